// What a keeper and its users tell each other. A user's open connection to the keeper is its lease.
import { join } from 'node:path';
import { readJson } from '../../base/stored.ts';

/** The keeper's one argument, as JSON. */
export interface KeeperOrder {
  profile: string;
  visible: boolean;
  throwaway: boolean;
  /** The socket of a browser whose keeper was killed, to take over rather than launch another. */
  orphan?: string;
}

export interface KeptBrowser {
  socketUrl: string;
  visible: boolean;
}

/** Kept in the profile, so that only those who can read the profile can use or end its browser. */
export interface KeeperRecord extends Partial<KeptBrowser> {
  pid: number;
  port: number;
  token: string;
}

/** The keeper's answer to the token, as one line of JSON. */
export type Greeting = KeptBrowser | { error: string };

/** From a user: end the browser. From the keeper: finish the call in hand and let go. */
export const RECALL = 'recall';

export const recordPath = (profile: string): string => join(profile, 'webmcp-keeper.json');

export const readRecord = (profile: string): Promise<KeeperRecord | undefined> =>
  readJson(recordPath(profile)).catch(() => undefined) as Promise<KeeperRecord | undefined>;

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
