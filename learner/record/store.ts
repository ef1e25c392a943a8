// Traces on disk: WEBMCP_HOME/recordings/<app>/. Those that a server has been generated from move to `generated/`.
import { readdir, rename } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { homeFolder } from '../../runtime/base/settings.ts';
import { privateFolder, writeJson } from '../../runtime/base/stored.ts';
import { readVersioned, type StoredFormat } from '../../runtime/base/versioned.ts';
import { checkAppName } from '../install/publish.ts';
import { TRACE_FORMAT, type Trace } from './trace.ts';

const GENERATED = 'generated';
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
      steps: listOf('action', 'at', 'url'),
      requests: listOf('at', 'method', 'url', 'carries', 'words'),
      messages: listOf('at', 'text'),
      ending: { type: 'object', required: ['at', 'url', 'texts', 'lists'] },
    },
  },
};

export interface StoredTrace {
  path: string;
  trace: Trace;
}

const folderOf = (app: string): string => join(homeFolder(), 'recordings', checkAppName(app));

export const readTrace = (path: string): Promise<Trace> => readVersioned(path, FORMAT);

export async function saveTrace(trace: Trace): Promise<string> {
  const path = join(folderOf(trace.app), `${trace.recordedAt.replace(/\D/g, '')}-${trace.name}.json`);
  await writeJson(path, trace, 0);
  return path;
}

/** An app's traces, oldest first: those that are waiting to be generated or, with `generated`, the earlier ones. */
export async function tracesOf(app: string, generated = false): Promise<StoredTrace[]> {
  const folder = generated ? join(folderOf(app), GENERATED) : folderOf(app);
  const names = (await readdir(folder).catch(() => [])).filter((name) => name.endsWith('.json')).sort();
  return Promise.all(
    names.map(async (name) => ({ path: join(folder, name), trace: await readTrace(join(folder, name)) })),
  );
}

export async function markGenerated(traces: StoredTrace[]): Promise<void> {
  for (const { path } of traces)
    await rename(path, join(await privateFolder(join(dirname(path), GENERATED)), basename(path)));
}
