// The log of calls: when, which tool, how it ended and what it did. Never an argument, a result or a message.
import { appendFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../base/failure.ts';
import { homeFolder } from '../base/settings.ts';

/** Past this the log becomes calls.1.jsonl, in place of the one before. */
const LARGEST_LOG_BYTES = 2 ** 20;

/** What calls that succeeded have done, where more is known than their tool's annotations say. */
export const knownEffects = new WeakMap<object, string>();

async function append(entry: object): Promise<void> {
  const path = join(homeFolder(), 'calls.jsonl');
  const size = statSync(path, { throwIfNoEntry: false })?.size;
  if (size === undefined) await (await import('../base/stored.ts')).privateFolder(homeFolder());
  else if (size > LARGEST_LOG_BYTES) renameSync(path, join(homeFolder(), 'calls.1.jsonl'));
  appendFileSync(path, `${JSON.stringify(entry)}\n`, { mode: 0o600 });
}

/** `effect` is that of a success: `none`, `done` for a proved write, or `unknown`. */
export async function logged<T extends object>(tool: string, effect: string, work: () => Promise<T>): Promise<T> {
  const time = new Date();
  // A full disk must not turn a write that was made into a failure.
  const note = (outcome: string, what: unknown): Promise<void> =>
    append({ time, tool, outcome, effect: what, ms: Date.now() - time.getTime() }).catch(() => {});
  try {
    const result = await work();
    if (!knownEffects.has(result)) knownEffects.set(result, effect);
    await note('success', knownEffects.get(result));
    return result;
  } catch (error) {
    const { category, details } = Failure.from(error);
    await note(details.forbidden ? 'forbidden' : category, details.effect ?? (effect === 'none' ? effect : 'unknown'));
    throw error;
  }
}
