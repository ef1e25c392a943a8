import { chmod, mkdir, readdir, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { messageOf, refusal } from './failure.ts';
import { homeFolder } from './settings.ts';

/** Reads a JSON file; a damaged one is named. Returns undefined if there is none. */
export async function readJson(path: string): Promise<unknown> {
  try {
    return JSON.parse(new TextDecoder().decode(await readFile(path)));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw refusal(`${path} cannot be read, and was left as it is: ${messageOf(error)}`);
  }
}

/** An empty home that the user made for us is closed to others. One that holds their files keeps its mode. */
async function closeNewHome(): Promise<void> {
  const entries = await readdir(homeFolder()).catch(() => undefined);
  if (entries?.length === 0) await chmod(homeFolder(), 0o700).catch(() => {});
}

/** Creates a folder that only the user can enter. */
export async function privateFolder(path: string): Promise<string> {
  await closeNewHome();
  await mkdir(path, { recursive: true, mode: 0o700 });
  return path;
}

/** Leaves the old file or the new one, whenever the process is killed. */
export async function writeJson(path: string, data: unknown, indent = 2): Promise<void> {
  await privateFolder(dirname(path));
  await writeFileAtomic(path, `${JSON.stringify(data, null, indent)}\n`);
}
