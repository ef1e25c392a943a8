// Text inputs with a calendar.
import type { SetResult } from '../../page/fields/fill.ts';
import type { Refusal } from '../../page/fields/matching.ts';
import type { RangeEnd } from '../../page/fields/ranges.ts';
import type { Proof } from '../../page/fields/steps.ts';
import { asText } from '../../page/fields/values.ts';
import { OPENING_MS, type Task } from './task.ts';

const CLOSING_MS = 400;

async function closeCalendar(task: Task): Promise<void> {
  await task.call('leave');
  if (await task.call('calendarIs', false, 0)) return;
  await task.call('pressBeside', task.job);
  if (await task.call('calendarIs', false, CLOSING_MS)) return;
  await task.call('takeUpPiece', task.job.widgetId);
  await task.driver.input.press('Escape');
  await task.call('calendarIs', false, CLOSING_MS);
}

/** Pickers judge typed text only when they are left, so it is read back after that. */
async function typeDate(task: Task, text: string, withEnter: boolean): Promise<void> {
  task.changed = true;
  await task.call('replaceText', task.job, text);
  await task.driver.input.press('End');
  await task.call('calm', 100, false);
  if (withEnter) await task.call('feignEnter');
  await closeCalendar(task);
  await task.settle();
}

async function openCalendar(task: Task): Promise<boolean> {
  const opensAfter = async (id: number, patienceMs: number): Promise<boolean> => {
    await task.press(id);
    if (!(await task.call('calendarIs', true, 0))) await task.settle();
    return task.call('calendarIs', true, patienceMs);
  };
  const { widgetId } = task.job;
  const button = await task.call('calendarButtonOf', widgetId);
  return (
    (await opensAfter(widgetId, button ? CLOSING_MS : OPENING_MS)) ||
    (button !== undefined && opensAfter(button, OPENING_MS))
  );
}

/** Picking a day leaves the format to the app. Gives nothing if no calendar opens. */
async function pickDate(task: Task): Promise<Proof | undefined> {
  const { job } = task;
  if (!job.day) return undefined;
  if (!(await openCalendar(task))) return undefined;
  const cell = await task.call('turnTo', job.day);
  if (typeof cell === 'number') {
    await task.press(cell);
    task.changed = true;
    await task.call('calendarIs', false, CLOSING_MS);
  }
  await closeCalendar(task);
  return typeof cell === 'number' ? task.prove(job.value) : cell;
}

async function enterRange(task: Task, ends: RangeEnd[]): Promise<Refusal | undefined> {
  const isPicked = ends.every(({ day }) => day);
  for (const [at, { id, text, day }] of ends.entries()) {
    if (!isPicked || !at) await task.press(id);
    await task.settle();
    task.changed = true;
    if (isPicked && day) {
      await task.call('calendarIs', true, OPENING_MS);
      const cell = await task.call('turnTo', day);
      if (typeof cell !== 'number') return cell;
      await task.press(cell);
    } else {
      await task.call('takeUpPiece', id);
      await task.driver.input.insertText(text);
      await task.settle();
      await task.call('feignEnter');
    }
  }
  await task.call('calendarIs', false, CLOSING_MS);
  return undefined;
}

async function setRange(task: Task, ends: RangeEnd[]): Promise<SetResult> {
  const refusal = await enterRange(task, ends);
  await closeCalendar(task);
  await task.settle();
  const proof = refusal ?? (await task.prove(task.job.value));
  if ('readback' in proof) return proof;
  throw task.refusal(proof);
}

export async function setDate(task: Task): Promise<SetResult> {
  const { job } = task;
  const text = job.text ?? asText(job.value);
  await task.call('leave');
  await task.call('noteCalendars');
  if (job.range) return setRange(task, job.range);
  let proof = await pickDate(task);
  const isPicked = proof !== undefined;
  for (const withEnter of isPicked ? [] : [false, true]) {
    await typeDate(task, text, withEnter);
    proof = await task.call('prove', job, text);
    if ('readback' in proof) break;
  }
  if (proof && 'readback' in proof) return proof;
  if ((await task.call('heldFor', job)) !== job.before) await typeDate(task, asText(job.before), false);
  throw task.refusal(proof ?? { refused: 'did not keep the date' });
}
