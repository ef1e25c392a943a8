import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { refusal } from '../../runtime/base/failure.ts';
import { isOriginalServer } from '../../runtime/router/catalogue.ts';
import { CATALOGUE_FILE } from '../../runtime/router/catalogue-file.ts';

/** All that an install takes from one of our servers. The rest is generated again. */
export const SOURCE_FILES = ['manifest.json', 'src/overrides.ts'];

export const COMMANDS_FILE = 'src/commands.ts';

export const sha256 = (bytes: Buffer | string): string => createHash('sha256').update(bytes).digest('hex');

/** The same whichever line endings git gave the text. */
export const textHash = (text: string): string => sha256(text.replaceAll('\r\n', '\n'));

export const commandsHash = (folder: string): Promise<string | undefined> =>
  readFile(join(folder, COMMANDS_FILE)).then(sha256, () => undefined);

/** The files under `folder`, with `/` between names, apart from dependencies, hidden ones and a pack's catalogue. */
export async function filesIn(folder: string, prefix = ''): Promise<string[]> {
  const files: string[] = [];
  for (const entry of await readdir(join(folder, prefix), { withFileTypes: true })) {
    const path = prefix + entry.name;
    if (entry.name === 'node_modules' || entry.name.startsWith('.') || path === CATALOGUE_FILE) continue;
    if (entry.isDirectory()) files.push(...(await filesIn(folder, `${path}/`)));
    else if (entry.isFile()) files.push(path);
    else throw refusal(`A server may hold only ordinary files and folders, and ${path} is neither.`);
  }
  return files.sort();
}

/** Identifies what an install takes from a server, whichever line endings git gave its files. */
export async function contentHash(folder: string): Promise<string> {
  const files = isOriginalServer(folder)
    ? await filesIn(folder)
    : SOURCE_FILES.filter((file) => existsSync(join(folder, file)));
  const hash = createHash('sha256');
  for (const file of files) {
    const content = (await readFile(join(folder, file), 'latin1')).replaceAll('\r\n', '\n');
    hash.update(`${file}\0${content.length}\0`).update(content, 'latin1');
  }
  return `sha256-${hash.digest('hex')}`;
}
