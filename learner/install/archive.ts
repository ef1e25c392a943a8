import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { Parser, type ReadEntry } from 'tar';
import { messageOf, refusal } from '../../runtime/base/failure.ts';
import { quote } from '../../runtime/base/text.ts';

export const LARGEST_ARCHIVE_MB = 16;
const LARGEST_UNPACKED_MB = 64;
const MOST_ENTRIES = 2000;
const DEEPEST = 20;

export const isGzip = (bytes: Buffer): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;

/** Whether a path from elsewhere stays inside the folder it is joined to, on every system. */
export const staysInside = (path: string): boolean =>
  !/^\/|[\\:\0]/.test(path) && path.split('/').every((name) => name === '.' || !/^[. ]+$/.test(name));

function faultOf({ path, type }: ReadEntry): string | undefined {
  if (!staysInside(path)) return `${quote(path)} leads outside its folder`;
  if (path.split('/').length > DEEPEST) return `${quote(path)} is more than ${DEEPEST} folders deep`;
  return ['File', 'OldFile', 'Directory'].includes(type)
    ? undefined
    : `${quote(path)} is not an ordinary file (${type})`;
}

async function filesOf(archive: Buffer): Promise<Map<string, Buffer[]>> {
  if (!isGzip(archive)) throw new Error('it is not a .tgz file');
  const tar = await promisify(gunzip)(archive, { maxOutputLength: LARGEST_UNPACKED_MB * 2 ** 20 }).catch((error) => {
    throw error instanceof RangeError ? new Error(`it unpacks to more than ${LARGEST_UNPACKED_MB} MB`) : error;
  });
  // The parser would unpack a second layer of compression, with no limit.
  if (isGzip(tar) || tar.toString('latin1', 257, 262) !== 'ustar') throw new Error('it holds no tar archive');
  const files = new Map<string, Buffer[]>();
  let entries = 0;
  const parser = new Parser({ strict: true, brotli: false, zstd: false });
  parser.on('entry', (entry: ReadEntry) => {
    const fault = ++entries > MOST_ENTRIES ? `it has more than ${MOST_ENTRIES} entries` : faultOf(entry);
    if (fault) return parser.abort(new Error(fault));
    const chunks: Buffer[] = [];
    if (entry.type !== 'Directory') files.set(entry.path, chunks);
    entry.on('data', (chunk) => chunks.push(chunk));
  });
  const parsed = once(parser, 'end');
  parser.on('error', () => {}).end(tar);
  await parsed;
  return files;
}

/** Checks the whole archive, then writes its files, and nothing but plain files, under `folder`. */
export async function unpack(archive: Buffer, folder: string): Promise<void> {
  const files = await filesOf(archive).catch((error: unknown) => {
    throw refusal(`The archive cannot be installed: ${messageOf(error)}.`);
  });
  await mkdir(folder, { recursive: true });
  for (const [path, chunks] of files) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), chunks);
  }
}
