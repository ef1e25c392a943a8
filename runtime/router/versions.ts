import compareVersions from 'semver/functions/compare.js';
import validVersion from 'semver/functions/valid.js';
import { refusal } from '../base/failure.ts';
import { escapeRegExp, quote, quoteAll } from '../base/text.ts';
import { originOf } from '../base/urls.ts';
import { type AppEntry, appIn, editCatalogue, type ServerEntry } from './catalogue-file.ts';

export const versionOf = (server: ServerEntry): string => server.version ?? '0.0.0';

const rank = (server: ServerEntry): string => validVersion(server.version) ?? '0.0.0';

export const activeEntry = ({ mcps, activeVersion }: AppEntry): ServerEntry | undefined =>
  mcps.find((server) => versionOf(server) === activeVersion) ??
  mcps.toSorted((a, b) => compareVersions(rank(a), rank(b))).at(-1);

const originPattern = (url: string): string => `^${escapeRegExp(new URL(url).origin)}(/|$)`;

/** Makes `server` the app's version in use. A pattern edited by hand stays while the origin does. */
export function activate(app: AppEntry, server: ServerEntry): void {
  app.activeVersion = versionOf(server);
  if (!server.url) return;
  if (originOf(app.url) !== originOf(server.url) || !app.urlPattern) app.urlPattern = originPattern(server.url);
  app.url = server.url;
}

export function entryAt(app: string, entry: AppEntry, version: string | undefined): ServerEntry {
  const server = version ? entry.mcps.find((candidate) => versionOf(candidate) === version) : activeEntry(entry);
  if (server) return server;
  if (!version) throw refusal(`The catalogue lists no server for ${quote(app)}.`);
  throw refusal(`${quote(app)} has no version ${quote(version)}. It has ${quoteAll(entry.mcps.map(versionOf))}.`);
}

/** Reads `APP` or `APP@VERSION`. */
export function splitVersion(name: string): [app: string, version?: string] {
  const at = name.indexOf('@');
  return at < 0 ? [name] : [name.slice(0, at), name.slice(at + 1)];
}

/** Switches to `version`, or without one to the highest below the version in use. */
export function useVersion(app: string, version?: string): Promise<{ app: string; version: string; was: string }> {
  return editCatalogue((catalogue) => {
    const entry = appIn(catalogue, app);
    if (!entry) throw refusal(`${quote(app)} is not installed.`, { notFound: true });
    const current = entryAt(app, entry, undefined);
    const earlier = entry.mcps.filter((server) => compareVersions(rank(server), rank(current)) < 0);
    const server = version ? entryAt(app, entry, version) : activeEntry({ mcps: earlier });
    if (!server) throw refusal(`${quote(app)} has no version before ${versionOf(current)}.`);
    activate(entry, server);
    return { app, version: versionOf(server), was: versionOf(current) };
  });
}
