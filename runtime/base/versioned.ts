import { stat } from 'node:fs/promises';
import { refusal } from './failure.ts';
import { checked, type Schema } from './schema.ts';
import { readJson } from './stored.ts';

export interface StoredFormat {
  /** What such a file is called in messages. */
  noun: string;
  version: number;
  schema: Schema;
  mostBytes: number;
}

/** Reads one of our own files. One that is missing, too large, damaged or from a later release is named. */
export async function readVersioned<T>(path: string, { noun, version, schema, mostBytes }: StoredFormat): Promise<T> {
  const size = (await stat(path).catch(() => undefined))?.size;
  if (size === undefined) throw refusal(`There is no ${noun} at ${path}.`);
  if (size > mostBytes) throw refusal(`${path} has ${size} bytes, and a ${noun} may have at most ${mostBytes}.`);
  const data = (await readJson(path)) as { formatVersion?: unknown } | null;
  if (typeof data?.formatVersion === 'number' && data.formatVersion > version) {
    throw refusal(
      `${path} has format ${data.formatVersion}, newer than this release reads (${version}). Upgrade webmcp-learner.`,
    );
  }
  return checked<T>(schema, data, `${noun} ${path}`);
}
