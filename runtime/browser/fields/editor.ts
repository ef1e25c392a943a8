// Rich text and code editors, which keep their own model and must be told through events.
import type { SetResult } from '../../page/fields/fill.ts';
import type { Proof } from '../../page/fields/steps.ts';
import { asText } from '../../page/fields/values.ts';
import type { Task } from './task.ts';

const MOST_UNDOS = 4;
const MOST_REFOCUSES = 3;
/** A code editor may take a paste a few frames later. One that is still starting drops it, and is quicker given it again. */
const PASTE_MS = 100;

export async function setEditor(task: Task): Promise<SetResult> {
  const { job } = task;
  const { input } = task.driver;
  const text = asText(job.value).replace(/\r\n?/g, '\n');
  const wanted = (job.options.append ? asText(job.before) : '') + text;
  const { shortcut, isCode } = await task.call('takeUp', job);
  const toEnd = shortcut === 'Meta' ? 'Meta+ArrowDown' : 'Control+End';

  async function proveCode(): Promise<Proof> {
    await input.press(`${shortcut}+a`);
    await task.call('nextFrame');
    return task.call('prove', job, wanted, true);
  }

  /** A dialog that has just opened may take the focus for a field of its own, which must not get the text. */
  async function select(): Promise<void> {
    for (let tries = 0; tries < MOST_REFOCUSES; tries++) {
      await input.press(`${shortcut}+a`, ...(job.options.append ? ['ArrowRight'] : []));
      // Editors learn of the selection from an event that comes later.
      if (await task.call('hasFocusNextFrame', job)) return;
      await task.call('takeUp', job);
    }
    throw task.refusal({ refused: 'does not keep the focus' });
  }

  async function enter(byPasting: boolean): Promise<Proof> {
    await select();
    if (!text && !job.options.append) await input.press('Backspace');
    else if (!byPasting || !(await task.call('paste', job, text))) await input.insertText(text);
    if (job.options.keys) await input.press('End');
    if (!isCode) return task.prove(wanted);
    let proof = await proveCode();
    if ('refused' in proof) {
      await task.settle(byPasting ? PASTE_MS : undefined);
      proof = await proveCode();
    }
    await input.press(toEnd);
    await task.call('nextFrame');
    return proof;
  }

  async function undo(): Promise<void> {
    for (let undos = 0; undos < MOST_UNDOS && (await task.call('heldFor', job)) !== job.before; undos++) {
      await input.press(`${shortcut}+z`);
      await task.call('nextFrame');
    }
  }

  task.changed = true;
  let proof = await enter(isCode);
  if ('refused' in proof) {
    await undo();
    proof = await enter(!isCode);
  }
  if ('refused' in proof) {
    await undo();
    throw task.refusal(proof);
  }
  if (job.options.leave) await task.call('leave');
  return proof;
}
