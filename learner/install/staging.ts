import { mkdtemp, readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { homeFolder } from '../../runtime/base/settings.ts';
import { privateFolder } from '../../runtime/base/stored.ts';

const ABANDONED_AFTER_MS = 60 * 60_000;

export const discard = (folder: string): Promise<void> => rm(folder, { recursive: true, force: true, maxRetries: 3 });

/** Lends `work` an empty folder on the same disk as the servers, so that a rename moves it into place at once. */
export async function withStaging<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const home = await privateFolder(homeFolder());
  await sweep(home);
  const folder = await mkdtemp(join(home, '.staging-'));
  try {
    return await work(folder);
  } finally {
    await discard(folder);
  }
}

/** Removes what killed processes left. */
async function sweep(home: string): Promise<void> {
  for (const name of await readdir(home)) {
    if (!name.startsWith('.staging-')) continue;
    const stats = await stat(join(home, name)).catch(() => undefined);
    if (stats && Date.now() - stats.mtimeMs > ABANDONED_AFTER_MS) await discard(join(home, name));
  }
}
