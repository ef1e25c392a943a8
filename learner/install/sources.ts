import { createReadStream, existsSync, statSync } from 'node:fs';
import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { refusal } from '../../runtime/base/failure.ts';
import { homeFolder } from '../../runtime/base/settings.ts';
import { quote, quoteAll } from '../../runtime/base/text.ts';
import { Catalogue, type CataloguedServer, holdsServer, ORIGINAL_ENTRY } from '../../runtime/router/catalogue.ts';
import {
  type AppEntry,
  appIn,
  CATALOGUE_FILE,
  readCatalogueFile,
  type ServerEntry,
} from '../../runtime/router/catalogue-file.ts';
import { entryAt, splitVersion } from '../../runtime/router/versions.ts';
import { isGzip, staysInside, unpack } from './archive.ts';
import { SOURCE_FILES, sha256 } from './content-hash.ts';
import { isAppName } from './publish.ts';
import { clone, download, withinLimit } from './transfer.ts';

/** A server's files on this machine, not yet trusted, and what the catalogue they came with says of them. */
export interface Found {
  folder: string;
  listing?: Listing;
}

interface Listing {
  name: string;
  app: AppEntry;
  server: ServerEntry;
}

/** A folder that holds a server or a catalogue. One on a plain web server is filled file by file. */
interface Tree {
  root: string;
  shownAs: string;
  fetch?(paths: string[]): Promise<void>;
}

const OWNER_AND_NAME = /^\w[\w-]*\/[\w.-]+$/;
const GITHUB = /^(?:https:\/\/)?(?:www\.)?github\.com\/([\w-]+\/[\w.-]+?)(?:\.git)?\/?$/i;
const GIT_REMOTE = /^(ssh|git):\/\/|^[\w.-]+@[\w.-]+:|^https?:\/\/(.+\.git\/?$|[^/]+@)/i;
const ARCHIVE = /\.(tgz|tar\.gz)(\?.*)?$/i;
const SERVED_FILES = [...SOURCE_FILES, ORIGINAL_ENTRY, 'commands.mjs', 'package.json'];

/** Brings what `location` names under `staging`, unless it is a folder already. Relative paths start at `base`. */
async function openTree(location: string, base: string, staging: string, archiveHash?: string): Promise<Tree> {
  const tree = { root: join(staging, 'source'), shownAs: location };
  const unpacked = async (archive: Buffer): Promise<Tree> => {
    if (archiveHash && sha256(archive) !== archiveHash.toLowerCase())
      throw refusal(`${location} has the SHA-256 hash ${sha256(archive)}, not ${archiveHash}.`);
    await unpack(archive, tree.root);
    return tree;
  };
  const address = location.replace(/^git\+/, '');
  const path = address.startsWith('file:') ? fileURLToPath(address) : resolve(base, address);
  const local = existsSync(path) ? statSync(path) : undefined;
  if (local?.isFile()) return unpacked(await withinLimit(createReadStream(path), location));
  const github = local ? undefined : (OWNER_AND_NAME.exec(address)?.[0] ?? GITHUB.exec(address)?.[1]);
  const isGit = github || address !== location || GIT_REMOTE.test(address);
  const isWeb = !isGit && /^https?:\/\//i.test(address);
  if (isWeb) {
    const body = await download(address);
    if (body && (isGzip(body) || ARCHIVE.test(address))) return unpacked(body);
  }
  if (ARCHIVE.test(address) || !(local || isGit || isWeb))
    throw refusal(`There is nothing to install at ${location}.`, { notFound: true });
  if (archiveHash) throw refusal(`--sha256 checks a .tgz file, and ${location} is not one.`);
  if (local && !isGit && !existsSync(join(path, 'HEAD'))) return { ...tree, root: path };
  const served = isWeb ? await servedTree(address, tree) : undefined;
  if (served) return served;
  await clone(github ? `https://github.com/${github.replace(/\.git$/, '')}.git` : local ? path : address, tree.root);
  return tree;
}

/** The tree, if a plain web server has a catalogue at this address. */
async function servedTree(address: string, tree: Tree): Promise<Tree | undefined> {
  const get = (path: string): Promise<Buffer | undefined> =>
    download(`${address.replace(/\/(catalogue\.json)?$/, '')}/${path.split('/').map(encodeURIComponent).join('/')}`);
  async function fetch(paths: string[]): Promise<void> {
    for (const path of paths) {
      const body = await get(path);
      // Some hosts answer every path with a web page.
      if (!body || /^\s*</.test(body.toString('utf8', 0, 100))) continue;
      await mkdir(dirname(join(tree.root, path)), { recursive: true });
      await writeFile(join(tree.root, path), body);
    }
  }
  await fetch([CATALOGUE_FILE]);
  return existsSync(join(tree.root, CATALOGUE_FILE)) ? { ...tree, fetch } : undefined;
}

async function listedServer(tree: Tree, listing: Listing): Promise<Found> {
  const { path } = listing.server;
  if (!staysInside(path)) throw refusal(`The path ${quote(path)} of ${listing.name} leads outside ${tree.shownAs}.`);
  await tree.fetch?.(SERVED_FILES.map((file) => `${path.replace(/\/$/, '')}/${file}`));
  const folder = join(tree.root, path);
  if (holdsServer(folder)) return { folder, listing };
  throw refusal(`${tree.shownAs} has no server at ${path}.`, { notFound: true });
}

const catalogueOf = ({ root, shownAs }: Tree): ReturnType<typeof readCatalogueFile> =>
  readCatalogueFile(join(root, CATALOGUE_FILE), `${CATALOGUE_FILE} of ${shownAs}`);

/** The server named `wanted` in the tree's catalogue, or else the only one that the tree holds. */
async function serverIn(tree: Tree, wanted?: string): Promise<Found> {
  const { root, shownAs } = tree;
  const catalogue = await catalogueOf(tree);
  const names = Object.keys(catalogue.applications);
  if (names.length) {
    const [name, version] = splitVersion(wanted ?? (names.length === 1 ? names.join() : ''));
    const app = appIn(catalogue, name);
    if (app) return listedServer(tree, { name, app, server: entryAt(name, app, version) });
    const problem = wanted ? `has no app named ${quote(name)}` : 'has several apps: add #NAME to choose one';
    throw refusal(`${shownAs} ${problem}. It has ${quoteAll(names)}.`, { notFound: true });
  }
  if (holdsServer(root) && !wanted) return { folder: root };
  const folders = (await readdir(root, { withFileTypes: true }))
    .filter((entry) => entry.isDirectory() && !entry.name.startsWith('.'))
    .map(({ name }) => name);
  const inner = folders.length === 1 ? folders[0] : folders.find((name) => name === 'server');
  if (inner) return serverIn({ ...tree, root: join(root, inner) }, wanted);
  const missing = wanted ? CATALOGUE_FILE : `manifest.json, ${ORIGINAL_ENTRY} or ${CATALOGUE_FILE}`;
  throw refusal(`${shownAs} holds no server: it has no ${missing}.`, { notFound: true });
}

async function openRepository(staging: string, without: string): Promise<Tree> {
  const { repository } = await Catalogue.current();
  if (repository) return openTree(repository, homeFolder(), staging);
  throw refusal(`${without}, and the catalogue names no repository to download it from.`, { notFound: true });
}

/** A catalogued server: from its folder, or else from the same path in the catalogue's repository. */
export async function findCatalogued({ app, entry, folder }: CataloguedServer, staging: string): Promise<Found> {
  const listing = { name: app.name, app: app.entry, server: entry };
  // The user may have edited their own copy since its hash was taken.
  if (holdsServer(folder)) return { folder, listing: { ...listing, server: { ...entry, contentHash: undefined } } };
  const tree = await openRepository(staging, `${app.name} is missing from ${folder}`);
  const theirs = appIn(await catalogueOf(tree), app.name)?.mcps.find(({ path }) => path === entry.path);
  return listedServer(tree, {
    ...listing,
    server: { ...entry, contentHash: entry.contentHash ?? theirs?.contentHash },
  });
}

/** Whether `source` is `APP` or `APP@VERSION`, and not a file or a server's folder of that name. */
function isCatalogueName(source: string): boolean {
  if (!isAppName(splitVersion(source)[0]) || /[:/\\]/.test(source) || ARCHIVE.test(source)) return false;
  return !['manifest.json', ORIGINAL_ENTRY, CATALOGUE_FILE, 'server'].some((file) => existsSync(join(source, file)));
}

/** Finds the server that `webmcp install SOURCE` means. */
export async function findSource(source: string, staging: string, archiveHash?: string): Promise<Found> {
  if (!isCatalogueName(source) || archiveHash) {
    const [location = '', wanted] = existsSync(source) ? [source] : source.split(/#(?=[^#]*$)/);
    return serverIn(await openTree(location, process.cwd(), staging, archiveHash), wanted);
  }
  const catalogue = await Catalogue.current();
  const [name, version] = splitVersion(source);
  const known = catalogue.apps.get(name)?.entry.mcps.some((server) => !version || server.version === version);
  if (known) return findCatalogued(catalogue.server(source), staging);
  return serverIn(
    await openRepository(staging, `${quote(source)} is no file, server folder or catalogued app`),
    source,
  );
}
