// Fields that take only keys: codes and dates in boxes, and sliders.
import { quote } from '../../base/text.ts';
import type { SetResult } from '../../page/fields/fill.ts';
import { asText } from '../../page/fields/values.ts';
import { Stale } from '../frames.ts';
import type { Task } from './task.ts';

const MOST_SLIDER_KEYS = 1000;

async function typePieces(task: Task, value: string): Promise<void> {
  const pieces = await task.call('piecesFor', task.job, value);
  if ('refused' in pieces) throw task.refusal(pieces);
  await task.surfaceOf(pieces[0]?.id ?? 0);
  task.changed = true;
  for (const { id, text } of value ? pieces : pieces.toReversed()) {
    await task.call('takeUpPiece', id);
    if (!text) await task.driver.input.press('Backspace');
    for (const character of text) {
      await task.driver.input.type(character);
      await task.pause();
    }
  }
}

export async function setPieces(task: Task): Promise<SetResult> {
  const value = asText(task.job.value);
  await typePieces(task, value);
  // A complete code is often sent at once, and the page moves on.
  const proof = await task
    .prove(task.job.kind === 'cells' ? value.replace(/[\s-]/g, '') : value)
    .catch((error: unknown) => {
      if (error instanceof Stale) return { readback: '', matchMethod: 'exact' as const };
      throw error;
    });
  if ('readback' in proof) return proof;
  const before = asText(task.job.before);
  await typePieces(task, 'refused' in (await task.call('piecesFor', task.job, before)) ? '' : before);
  throw task.refusal(proof);
}

/** Gives the value that the slider has come to, which is the nearest that it can take. */
async function slideTo(task: Task, wanted: number): Promise<number> {
  const read = async (): Promise<number> => Number(await task.call('heldFor', task.job));
  let [now, step] = [await read(), Infinity];
  while (now !== wanted) {
    const count = Math.min(Math.round(Math.abs(wanted - now) / step), MOST_SLIDER_KEYS);
    if (!count && step !== Infinity) break;
    await task.driver.input.press(...Array<string>(count || 1).fill(wanted > now ? 'ArrowUp' : 'ArrowDown'));
    await task.call('calm', 100, false);
    const [last, next] = [now, await read()];
    if (step === Infinity) step = Math.abs(next - last);
    now = next;
    if (Math.abs(wanted - next) >= Math.abs(wanted - last)) break;
  }
  return now;
}

export async function setSlider(task: Task): Promise<SetResult> {
  const { job } = task;
  const text = asText(job.value);
  if (!text.trim() || !Number.isFinite(Number(text)))
    throw task.refusal({ refused: `takes a number, not ${quote(text)}` });
  await task.surfaceOf(job.widgetId);
  await task.call('takeUp', job);
  task.changed = true;
  const reached = await slideTo(task, Number(text));
  const proof = await task.call('prove', job, text);
  if ('readback' in proof) return proof;
  await slideTo(task, Number(job.before));
  throw task.refusal({ refused: `cannot be set to ${text}: it stops at ${reached}` });
}
