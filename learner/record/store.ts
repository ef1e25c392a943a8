// Traces on disk: WEBMCP_HOME/recordings/<app>/. Those that a server has been generated from move to `generated/`.
import { existsSync } from 'node:fs';
import { readdir, rename, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { messageOf } from '../../runtime/base/failure.ts';
import { homeFolder } from '../../runtime/base/settings.ts';
import { privateFolder, readJson, writeJson } from '../../runtime/base/stored.ts';
import { readVersioned, type StoredFormat } from '../../runtime/base/versioned.ts';
import { Catalogue } from '../../runtime/router/catalogue.ts';
import type { Recording } from '../infer/revise.ts';
import { checkAppName } from '../install/publish.ts';
import { TRACE_FORMAT } from './trace.ts';

const GENERATED = 'generated';
const JOURNAL = 'generating.journal';
const listOf = (...required: string[]): Record<string, unknown> => ({
  type: 'array',
  items: { type: 'object', required },
});

const FORMAT: StoredFormat = {
  noun: 'recording',
  version: TRACE_FORMAT,
  mostBytes: 200_000_000,
  schema: {
    type: 'object',
    required: ['formatVersion', 'app', 'name', 'startUrl', 'hints', 'steps', 'requests', 'messages', 'ending'],
    properties: {
      name: { type: 'string' },
      startUrl: { type: 'string', pattern: '^https?://' },
      hints: { type: 'object' },
      review: { type: 'object', properties: { dropped: { type: 'array' }, parameters: listOf('inferredName') } },
      steps: listOf('action', 'at', 'url'),
      requests: listOf('at', 'method', 'url', 'carries', 'words'),
      messages: listOf('at', 'text'),
      ending: { type: 'object', required: ['at', 'url', 'texts', 'lists'] },
    },
  },
};

export interface StoredTrace {
  path: string;
  trace: Recording;
}

/** A recording that was left out, and why. */
export interface Skipped {
  path: string;
  reason: string;
}

export interface Shelf {
  /** Oldest first. */
  recordings: StoredTrace[];
  damaged: Skipped[];
}

/** For each operation of one version, the names of the recordings that it was made from. */
export type Sources = Record<string, string[]>;

/** Written before a version is published. Once the catalogue lists that version, its recordings count as generated. */
interface Journal {
  app: string;
  version: string;
  files: string[];
}

export const recordingsFolder = (app: string): string => join(homeFolder(), 'recordings', checkAppName(app));

const earlierFolder = (app: string): string => join(recordingsFolder(app), GENERATED);
const sourcesPath = (app: string, version: string): string => join(earlierFolder(app), `${version}.sources`);

const pathOf = ({ app, recordedAt, name }: Recording): string =>
  join(recordingsFolder(app), `${recordedAt.replace(/\D/g, '')}-${name}.json`);

export const readTrace = (path: string): Promise<Recording> => readVersioned(path, FORMAT);

/** `before` is where the same recording was stored until now. */
export async function saveTrace(trace: Recording, before?: string): Promise<string> {
  const path = pathOf(trace);
  await writeJson(before ?? path, trace, 0);
  if (before) await rename(before, path);
  return path;
}

async function shelfOf(paths: string[]): Promise<Shelf> {
  const shelf: Shelf = { recordings: [], damaged: [] };
  for (const path of paths) {
    try {
      shelf.recordings.push({ path, trace: await readTrace(path) });
    } catch (error) {
      shelf.damaged.push({ path, reason: messageOf(error) });
    }
  }
  return shelf;
}

const filesIn = async (folder: string): Promise<string[]> =>
  (await readdir(folder).catch(() => [])).filter((name) => /^[^.].*\.json$/.test(name)).sort();

async function publishedJournal(app: string): Promise<Journal | undefined> {
  const journal = (await readJson(join(recordingsFolder(app), JOURNAL))) as Journal | undefined;
  const listed = journal && (await Catalogue.current()).apps.get(journal.app);
  return listed?.shipped === false && listed.entry.mcps.some(({ version }) => version === journal?.version)
    ? journal
    : undefined;
}

/** The recordings that no server has been generated from yet: all of an app's, or those of one operation. */
export async function waitingTraces(app: string, operation?: string): Promise<Shelf> {
  const done = new Set((await publishedJournal(app))?.files);
  const files = (await filesIn(recordingsFolder(app))).filter(
    (file) => !done.has(file) && (!operation || file.endsWith(`-${operation}.json`)),
  );
  return shelfOf(files.map((file) => join(recordingsFolder(app), file)));
}

/** The recordings that servers have been generated from: those named, or all. */
export async function earlierTraces(app: string, files?: string[]): Promise<Shelf> {
  return shelfOf(
    (files ?? (await filesIn(earlierFolder(app)))).map((file) => join(earlierFolder(app), basename(file))),
  );
}

export const sourcesOf = async (app: string, version: string): Promise<Sources> =>
  ((await readJson(sourcesPath(app, version))) ?? {}) as Sources;

/** Notes that `version` of `target` is about to be published with some of `app`'s waiting recordings. */
export async function beginGenerating(
  app: string,
  { app: target, version }: Omit<Journal, 'files'>,
  used: string[],
  sources: Sources,
): Promise<void> {
  await writeJson(sourcesPath(target, version), sources);
  await writeJson(join(recordingsFolder(app), JOURNAL), { app: target, version, files: used });
}

/** Puts away the recordings of a version that was published, whether just now or by a process that was then killed. */
export async function finishGenerating(app: string): Promise<void> {
  const journal = await publishedJournal(app);
  for (const file of journal?.files ?? []) {
    const path = join(recordingsFolder(app), file);
    if (journal && existsSync(path)) await rename(path, join(await privateFolder(earlierFolder(journal.app)), file));
  }
  await rm(join(recordingsFolder(app), JOURNAL), { force: true });
}
