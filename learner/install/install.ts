import { resolve } from 'node:path';
import increment from 'semver/functions/inc.js';
import validVersion from 'semver/functions/valid.js';
import { Failure, refusal } from '../../runtime/base/failure.ts';
import { homeFolder } from '../../runtime/base/settings.ts';
import { Catalogue, type CataloguedServer, holdsServer, isOriginalServer } from '../../runtime/router/catalogue.ts';
import {
  appIn,
  editCatalogue,
  readCatalogueFile,
  type ServerEntry,
  userCataloguePath,
} from '../../runtime/router/catalogue-file.ts';
import { patternOf, webAddress } from '../../runtime/router/match.ts';
import { consentNeeded } from '../../runtime/router/servers.ts';
import { useVersion, versionOf } from '../../runtime/router/versions.ts';
import { type Candidate, examine, type Plan } from './candidates.ts';
import { contentHash, sha256 } from './content-hash.ts';
import { checkAppName, publish } from './publish.ts';
import { findCatalogued, findSource } from './sources.ts';
import { withStaging } from './staging.ts';

export interface InstallOptions {
  url?: string;
  as?: string;
  sha256?: string;
  allowOrigin?: string[];
  /** Asks the person at the command line whether code that we did not generate may run. */
  consent(what: string): Promise<boolean>;
}

export type Installed = Plan['leftOut'] & {
  app: string;
  version: string;
  url?: string;
  path: string;
  operationCount?: number;
};

const isAlreadyInstalled = (error: unknown): boolean => Failure.from(error).details.alreadyInstalled === true;

function installationAddress(text: string): string {
  const url = webAddress(text);
  if (url.username || url.password) throw refusal('Leave the user name and password out of the address: it is stored.');
  return url.origin + url.pathname;
}

/** `webmcp install`. Until its last step it changes nothing outside a temporary folder. */
export function install(source: string, options: InstallOptions): Promise<Installed> {
  if (options.as !== undefined) checkAppName(options.as);
  const url = options.url === undefined ? undefined : installationAddress(options.url);
  const allowedOrigins = (options.allowOrigin ?? []).map((origin) => webAddress(origin).origin);
  return withStaging(async (staging) => {
    const found = await findSource(source, staging, options.sha256);
    const candidate = await examine(found);
    const app = checkAppName(options.as ?? candidate.name);
    const foreign = candidate.foreignCode && `${candidate.name} ${candidate.foreignCode}`;
    if (foreign && !(await options.consent(foreign))) throw consentNeeded(foreign, source);
    const inPlace = !url && isOriginalServer(found.folder) ? await allowInPlace(app, found.folder) : undefined;
    return inPlace ?? addVersion(candidate, { app, url, allowedOrigins });
  });
}

/** A program that the user's catalogue already lists needs only the consent. */
async function allowInPlace(app: string, folder: string): Promise<Installed | undefined> {
  const isThere = ({ path }: { path: string }): boolean => resolve(homeFolder(), path) === folder;
  if (!(await Catalogue.current()).apps.get(app)?.entry.mcps.some(isThere)) return undefined;
  return editCatalogue((catalogue) => {
    const entry = appIn(catalogue, app);
    const server = entry?.mcps.find(isThere);
    if (!server) return undefined;
    server.codeAllowed = true;
    return { app, version: versionOf(server), url: entry?.url, path: folder, operationCount: server.operationCount };
  });
}

/** Nothing is replaced: a version number that is taken by other content moves on to the next free one. */
async function addVersion(
  candidate: Candidate,
  target: { app: string; url?: string; allowedOrigins: string[] },
): Promise<Installed> {
  const { app } = target;
  const known = appIn(await readCatalogueFile(userCataloguePath()), app);
  // An update stays on the user's installation, where their sign-in and secrets belong.
  const url = target.url ?? known?.url ?? candidate.url;
  const installedFrom = sha256(JSON.stringify([candidate.hash, url, target.allowedOrigins]));
  const present = (known?.mcps ?? []).filter(({ path }) => holdsServer(resolve(homeFolder(), path)));
  let { version } = candidate;
  while (present.some((server) => server.version === version)) version = increment(version, 'patch') as string;
  const { release, write, leftOut } = candidate.plan({ ...target, url, version });
  const facts = { url, operationCount: release.server.operationCount, ...leftOut };

  const isSame = (server: ServerEntry): boolean =>
    server.installedFrom === installedFrom ||
    (server.contentHash === candidate.hash &&
      server.url === url &&
      !candidate.foreignCode &&
      !target.allowedOrigins.length);
  for (const server of present.filter(isSame)) {
    const path = resolve(homeFolder(), server.path);
    if (server.contentHash !== (await contentHash(path))) continue;
    await useVersion(app, server.version);
    return { app, version: versionOf(server), path, ...facts };
  }
  Object.assign(release.server, { installedFrom, codeAllowed: candidate.foreignCode ? true : undefined });
  try {
    return { app, version, path: await publish(release, write), ...facts };
  } catch (error) {
    if (isAlreadyInstalled(error)) return addVersion(candidate, target);
    throw error;
  }
}

/** Installs a catalogued server on its first use. Nobody is there to give consent, so it runs no foreign code. */
export function downloadServer(server: CataloguedServer): Promise<void> {
  const { app, entry } = server;
  return withStaging(async (staging) => {
    const candidate = await examine(await findCatalogued(server, staging));
    if (candidate.foreignCode) throw consentNeeded(`${app.name} ${candidate.foreignCode}`, app.name);
    // The user's catalogue says where the app is; the download's own address counts only if that agrees.
    const theirs = candidate.url && URL.canParse(candidate.url) ? new URL(candidate.url) : undefined;
    const agrees = theirs && patternOf(app)?.specificity(theirs) !== undefined;
    const url = entry.url ?? app.entry.url ?? (agrees ? candidate.url : undefined);
    const version = validVersion(entry.version) ?? candidate.version;
    const { release, write } = candidate.plan({ app: app.name, url, version, allowedOrigins: [] });
    const { mcps: _, ...about } = app.entry;
    const pinned = { ...release.server, contentHash: candidate.hash };
    await publish({ app: app.name, about, server: pinned, restores: entry.path }, write).catch((error: unknown) => {
      if (!isAlreadyInstalled(error)) throw error;
    });
  });
}
