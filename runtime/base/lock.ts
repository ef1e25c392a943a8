import { dirname } from 'node:path';
import { refusal } from './failure.ts';
import { privateFolder } from './stored.ts';

const LONGEST_PAUSE_MS = 100;

export interface LockTimes {
  /** After this long without a sign of life, the holder counts as killed. */
  staleMs: number;
  /** How long to wait for the lock. It has to outlast `staleMs`. */
  patienceMs: number;
}

/** Runs `work` while no other caller, in any process, holds `path`. It calls `checkHeld` just before it writes. */
export async function withLock<T>(
  path: string,
  { staleMs, patienceMs }: LockTimes,
  work: (checkHeld: () => void) => Promise<T>,
): Promise<T> {
  const { default: lockfile } = await import('proper-lockfile');
  await privateFolder(dirname(path));
  let isLost = false;
  const release = await lockfile.lock(path, {
    realpath: false,
    stale: staleMs,
    retries: { retries: patienceMs / LONGEST_PAUSE_MS, minTimeout: 10, maxTimeout: LONGEST_PAUSE_MS, randomize: true },
    onCompromised: () => (isLost = true),
  });
  try {
    return await work(() => {
      if (isLost) throw refusal(`Another process took over ${path}, so it was not changed. Try again.`);
    });
  } finally {
    await release().catch(() => {});
  }
}
