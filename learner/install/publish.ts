import { existsSync } from 'node:fs';
import { mkdir, rename } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import validVersion from 'semver/functions/valid.js';
import { refusal } from '../../runtime/base/failure.ts';
import { homeFolder } from '../../runtime/base/settings.ts';
import { privateFolder } from '../../runtime/base/stored.ts';
import { quote } from '../../runtime/base/text.ts';
import { urlOf } from '../../runtime/operations/address.ts';
import type { Manifest } from '../../runtime/operations/manifest.ts';
import { Catalogue, holdsServer, serverOf } from '../../runtime/router/catalogue.ts';
import {
  type AppEntry,
  appIn,
  type CatalogueFile,
  editCatalogue,
  type ServerEntry,
} from '../../runtime/router/catalogue-file.ts';
import { activate, versionOf } from '../../runtime/router/versions.ts';
import { commandsHash, contentHash } from './content-hash.ts';
import { discard, withStaging } from './staging.ts';

const APP_NAME = /^[a-z\d]([\w.-]{0,62}[a-z\d])?$/i;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

/** Fills an empty folder with a server. */
export type WriteServer = (folder: string) => Promise<void>;

export interface Release {
  app: string;
  /** What the catalogue says of an app that it does not have yet. */
  about: Omit<AppEntry, 'mcps'>;
  server: Omit<ServerEntry, 'name' | 'path' | 'version'> & { version: string };
  /** The path of the listed version that this download fills in. The version in use does not change. */
  restores?: string;
}

export const isAppName = (app: string): boolean => APP_NAME.test(app) && !WINDOWS_DEVICE.test(app);

/** Returns the name, or refuses one that is not safe as a folder's name on every system. */
export function checkAppName(app: string): string {
  if (isAppName(app)) return app;
  const rule = 'Use up to 64 letters, digits, "-", "_" and ".", with a letter or digit at each end';
  throw refusal(`${quote(app)} cannot name an app. ${rule}, and no name that Windows reserves.`);
}

/** The user's own server of this app. One that we ship, or that has not been downloaded, does not count. */
export async function activeServer(app: string): Promise<{ folder: string; versions: string[] } | undefined> {
  const known = (await Catalogue.current()).apps.get(app);
  if (!known?.entry.mcps.length || known.shipped) return undefined;
  const { folder } = serverOf(known);
  return holdsServer(folder) ? { folder, versions: known.entry.mcps.map(versionOf) } : undefined;
}

export function releaseOf({ app, displayName, version, url, operations }: Manifest): Release {
  const total = operations.reduce((sum, { confidence }) => sum + confidence, 0);
  const confidence = Math.round((100 * total) / Math.max(1, operations.length)) / 100;
  const starts = operations.flatMap(({ steps: [first] }) =>
    url && first?.action === 'open' ? urlOf(url, first.path.split('{')[0] as string) : [],
  );
  const opens = [...new Set(starts.filter((start) => URL.canParse(start)).map((start) => new URL(start).pathname))];
  return {
    app,
    about: { displayName },
    server: { version, url, operationCount: operations.length, confidence, opens },
  };
}

/** Adds a version of an app, makes it the one in use, and returns its folder. */
export const publishServer = (manifest: Manifest, write: WriteServer): Promise<string> =>
  publish(releaseOf(manifest), write);

/** The folder is complete before the catalogue names it, so a kill at any moment leaves the old state or the new. */
export async function publish(release: Release, write: WriteServer): Promise<string> {
  const { app, about, server, restores } = release;
  checkAppName(app);
  if (validVersion(server.version) !== server.version)
    throw refusal(`${quote(server.version)} is not a version such as 1.2.0.`);
  return withStaging(async (staging) => {
    const built = join(staging, 'server');
    await mkdir(built);
    await write(built);
    const facts = {
      generatedAt: new Date().toISOString().slice(0, 10),
      contentHash: await contentHash(built),
      commandsHash: await commandsHash(built),
      ...server,
    };
    let placed: string | undefined;
    return editCatalogue(async (catalogue) => {
      const entry = appIn(catalogue, app) ?? { ...about, mcps: [] };
      const listed = entry.mcps.find((other) =>
        restores ? other.path === restores : versionOf(other) === server.version,
      );
      if (listed && holdsServer(resolve(homeFolder(), listed.path)))
        throw refusal(`${app} ${server.version} is already installed.`, { alreadyInstalled: true });
      const path = freePath(catalogue, release, listed);
      const folder = join(homeFolder(), path);
      await privateFolder(dirname(folder));
      await rename(built, folder);
      placed = folder;
      const added = Object.assign(listed ?? { name: `${app}-mcp` }, facts, { path });
      if (!listed) entry.mcps.push(added);
      if (!restores) activate(entry, added);
      catalogue.applications[app] = entry;
      return folder;
    }).catch(async (error: unknown) => {
      if (placed) await discard(placed);
      throw error;
    });
  });
}

/** A folder that is in the way is never replaced: it may be the user's own. */
function freePath({ applications }: CatalogueFile, { app, server }: Release, own?: ServerEntry): string {
  const servers = Object.values(applications).flatMap(({ mcps }) => mcps);
  const promised = new Set(servers.filter((other) => other !== own).map(({ path }) => path));
  for (let attempt = 0; ; attempt++) {
    const path = [`MCPs/${app}/server`, server.version, attempt].slice(0, attempt + 1).join('-');
    if (!promised.has(path) && !existsSync(join(homeFolder(), path))) return path;
  }
}
