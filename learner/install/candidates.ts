import { existsSync } from 'node:fs';
import { cp, realpath } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import validVersion from 'semver/functions/valid.js';
import { refusal } from '../../runtime/base/failure.ts';
import { checked } from '../../runtime/base/schema.ts';
import { readJson } from '../../runtime/base/stored.ts';
import { originOf } from '../../runtime/base/urls.ts';
import { readManifest } from '../../runtime/operations/manifest-file.ts';
import { isOriginalServer } from '../../runtime/router/catalogue.ts';
import { type Binding, bind } from './binding.ts';
import { contentHash, filesIn } from './content-hash.ts';
import { type Release, releaseOf, type WriteServer } from './publish.ts';
import type { Found } from './sources.ts';
import { installDependencies } from './transfer.ts';

export interface Plan {
  release: Release;
  write: WriteServer;
  /** What the user should know was not installed. */
  leftOut: { withheldOrigins?: string[]; ignoredEdits?: string[] };
}

/** A server that has been read and checked, and none of whose code has run. */
export interface Candidate {
  name: string;
  version: string;
  url?: string;
  hash: string;
  /** Completes "NAME …", if it has code that we did not generate. */
  foreignCode?: string;
  plan(target: Omit<Binding, 'url'> & { url?: string; version: string }): Plan;
}

interface OriginalFacts {
  name?: string;
  version?: string;
  dependencies?: object;
  operations?: unknown[];
  targetApp?: { name?: string; url?: string; urlPattern?: string };
}

const text = { type: 'string' };
const ORIGINAL_FACTS = {
  type: 'object',
  properties: {
    name: text,
    version: text,
    operations: { type: 'array' },
    targetApp: { type: 'object', properties: { name: text, url: text, urlPattern: text } },
  },
};

const some = (list: string[]): string[] | undefined => (list.length ? list : undefined);

const unbound = (name: string): Error =>
  refusal(`${name} is not bound to an address. Add --url with the address of your installation.`);

export async function examine(found: Found): Promise<Candidate> {
  const hash = await contentHash(found.folder);
  const expected = found.listing?.server.contentHash;
  if (expected && expected !== hash)
    throw refusal(
      `The server's files have the hash ${hash}, not the ${expected} that its catalogue lists. Nothing was installed.`,
    );
  return { ...(await (isOriginalServer(found.folder) ? original(found) : learned(found))), hash };
}

async function learned({ folder, listing }: Found): Promise<Omit<Candidate, 'hash'>> {
  const theirs = await readManifest(folder);
  // The compiler is slow to load, so a refusal comes first.
  const { emitServer, ownCode } = await import('../emit/emit.ts');
  const { overrides, edited } = await ownCode(folder);
  return {
    name: listing?.name ?? theirs.app,
    version: theirs.version,
    url: theirs.url,
    foreignCode: overrides === undefined ? undefined : 'has hand-written code in src/overrides.ts',
    plan({ url, version, ...binding }) {
      if (!url) throw unbound(binding.app);
      const { manifest, withheldOrigins } = bind({ ...theirs, version }, { ...binding, url });
      return {
        release: releaseOf(manifest),
        write: (target) => emitServer(manifest, target, overrides),
        leftOut: {
          withheldOrigins: some(withheldOrigins),
          ignoredEdits: some(edited.filter((file) => file.endsWith('.ts'))),
        },
      };
    },
  };
}

/** A server of the original AutoWebMCP is a program, and is copied as it is. */
async function original({ folder, listing }: Found): Promise<Omit<Candidate, 'hash'>> {
  const read = async (file: string): Promise<OriginalFacts> =>
    checked(ORIGINAL_FACTS, (await readJson(join(folder, file))) ?? {}, file);
  const facts = { ...(await read('package.json')), ...(await read('manifest.json')) };
  const home = listing?.app.url ?? facts.targetApp?.url;
  const folderName = basename(basename(folder) === 'server' ? dirname(folder) : folder);

  async function write(target: string): Promise<void> {
    for (const file of await filesIn(folder)) await cp(join(folder, file), join(target, file));
    const modules = join(folder, 'node_modules');
    if (existsSync(modules))
      await cp(await realpath(modules), join(target, 'node_modules'), { recursive: true, verbatimSymlinks: true });
    else if (Object.keys(facts.dependencies ?? {}).length) await installDependencies(target);
  }
  return {
    name: listing?.name ?? facts.targetApp?.name ?? facts.name?.replace(/-mcp$/, '') ?? folderName,
    version: validVersion(listing?.server.version ?? facts.version) ?? '1.0.0',
    url: home,
    foreignCode: 'is a program made by the original AutoWebMCP',
    plan({ app, url, version }) {
      const urlPattern = listing?.app.urlPattern ?? facts.targetApp?.urlPattern;
      if (!url && !urlPattern) throw unbound(app);
      const builtFor = originOf(facts.targetApp?.url);
      if (builtFor && url !== home && originOf(url) !== builtFor)
        throw refusal(`${app} has ${builtFor} in its code, so it cannot be bound to ${url}.`);
      const { operationCount = facts.operations?.length, confidence } = listing?.server ?? {};
      const about = { displayName: listing?.app.displayName ?? app, url: home, urlPattern };
      return { release: { app, about, server: { version, url, operationCount, confidence } }, write, leftOut: {} };
    },
  };
}
