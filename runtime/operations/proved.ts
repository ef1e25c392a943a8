// Which explored operations a real call has proved. It is kept in WEBMCP_HOME/proved/, never in a server's folder.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { homeFolder } from '../base/settings.ts';
import { privateFolder } from '../base/stored.ts';
import type { Operation } from './manifest.ts';

/** The share of its confidence that an explored operation has until then. */
export const UNPROVED = 0.6;

/** The same in each version of the server, for as long as the operation is. */
function markOf(app: string, { steps, ending }: Operation): string {
  const hash = createHash('sha256').update(JSON.stringify([app, steps, ending]));
  return join(homeFolder(), 'proved', hash.digest('hex').slice(0, 32));
}

/** A server that runs where there is no catalogue leaves nothing behind. */
export async function noteProved(app: string, operation: Operation): Promise<void> {
  const mark = markOf(app, operation);
  if (existsSync(mark) || !existsSync(join(homeFolder(), 'catalogue.json'))) return;
  await privateFolder(dirname(mark))
    .then(() => writeFile(mark, ''))
    .catch(() => {});
}

export function confidenceIn(app: string, operation: Operation): number {
  const { source, confidence } = operation;
  const isProved = source === 'explored' && existsSync(markOf(app, operation));
  return isProved ? Math.min(1, Math.round((100 * confidence) / UNPROVED) / 100) : confidence;
}
