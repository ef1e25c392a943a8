// The one way to set a field.
import { Failure, refusal } from '../../base/failure.ts';
import { rememberSecret } from '../../base/secrets.ts';
import { ELEMENT_GONE } from '../../page/dom/handles.ts';
import type { Job, Outcome, SetOptions, SetResult } from '../../page/fields/fill.ts';
import { asList, asText, type Value } from '../../page/fields/values.ts';
import { DialogOpen, type Driver } from '../driver.ts';
import { type Frame, type Handle, Stale } from '../frames.ts';
import { Blocked } from '../input.ts';
import { setButtons } from './buttons.ts';
import { setChoices } from './choices.ts';
import { setDate } from './date.ts';
import { setEditor } from './editor.ts';
import { setPieces, setSlider } from './pieces.ts';
import { refusedBy, Task } from './task.ts';
import { setText } from './text.ts';
import { uploadFiles } from './upload.ts';

export { type Expectation, type Mismatch, recheck } from './recheck.ts';
export type { SetOptions, SetResult, Value };

export interface Fill {
  handle: Handle;
  value: Value;
  options?: SetOptions;
}

async function setOnceUnlocked(task: Task): Promise<SetResult> {
  const { driver, frame, job } = task;
  await task.press(job.widgetId);
  await task.settle();
  return setField(driver, { frame, id: job.id }, job.value, { ...job.options, wasPressed: true });
}

const SETTERS: Partial<Record<Job['kind'], (task: Task) => Promise<SetResult>>> = {
  dropdown: setChoices,
  listbox: setChoices,
  calendar: setDate,
  locked: setOnceUnlocked,
  cells: setPieces,
  segments: setPieces,
  slider: setSlider,
  editor: setEditor,
  toggle: setButtons,
  radios: setButtons,
  checkboxes: setButtons,
  file: ({ driver, frame, job }) => uploadFiles(driver, { frame, id: job.widgetId }, asList(job.value)),
};

async function runJob(driver: Driver, frame: Frame, job: Job): Promise<SetResult | Failure> {
  const task = new Task(driver, frame, job);
  try {
    return await (SETTERS[job.kind] ?? setText)(task);
  } catch (error) {
    if (!(error instanceof Failure) || error instanceof DialogOpen || driver.deadline.expired) throw error;
    const invitesRetry = error instanceof Blocked || error instanceof Stale;
    return invitesRetry && task.changed ? refusal(`The field was left half set. ${error.message}`) : error;
  }
}

async function finish(driver: Driver, frame: Frame, outcome: Outcome): Promise<SetResult | Failure> {
  if ('done' in outcome) return outcome.done;
  if ('job' in outcome) return runJob(driver, frame, outcome.job);
  if ('refused' in outcome) return refusedBy(outcome.label, outcome);
  return 'blocked' in outcome ? new Blocked(outcome.blocked) : new Stale(ELEMENT_GONE);
}

/**
 * Sets fields in order, each run of plain ones in one round trip. Gives a result or a Failure for each field that it
 * tried, and tries no more once one has failed. A `Blocked` or `Stale` field is unchanged, so it may be tried again.
 */
export async function setFields(driver: Driver, fills: Fill[]): Promise<Array<SetResult | Failure>> {
  const results: Array<SetResult | Failure> = [];
  while (results.length < fills.length && !results.some((result) => result instanceof Failure)) {
    const rest = fills.slice(results.length);
    const { frame } = (rest[0] as Fill).handle;
    const end = rest.findIndex(({ handle }) => handle.frame !== frame);
    const run = end < 0 ? rest : rest.slice(0, end);
    if (!frame.alive) return [...results, new Stale(ELEMENT_GONE)];
    driver.deadline.waitingFor = 'a field to take its value';
    driver.tab.noteAction();
    const requests = run.map(({ handle, value, options = {} }) => ({ id: handle.id, value, options }));
    const outcomes = await driver.call(frame, 'fillRun', requests).catch((error: unknown) => {
      throw error instanceof Stale ? refusal('The page was replaced while its fields were being set.') : error;
    });
    for (const [index, { secret }] of outcomes.entries()) if (secret) rememberSecret(asText(run[index]?.value ?? ''));
    for (const outcome of outcomes) results.push(await finish(driver, frame, outcome));
  }
  return results;
}

/** Sets any field and proves that it took. Throws `Blocked` or `Stale` only if nothing was changed. */
export async function setField(driver: Driver, handle: Handle, value: Value, options?: SetOptions): Promise<SetResult> {
  const [result] = await setFields(driver, [{ handle, value, options }]);
  if (result instanceof Failure) throw result;
  return result as SetResult;
}
