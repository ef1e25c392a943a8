// Inputs that did not take their text at once, or that must get real keys.

import type { SetResult } from '../../page/fields/fill.ts';
import type { Proof } from '../../page/fields/steps.ts';
import { asText } from '../../page/fields/values.ts';
import type { Task } from './task.ts';

/** Longer texts are not typed key by key unless the caller asks for that. */
const MOST_KEYS = 300;

type Way = (task: Task, text: string) => Promise<void>;

async function clear(task: Task): Promise<void> {
  await task.call('takeUp', task.job);
  await task.driver.input.press('Backspace');
}

const insert: Way = async (task, text) => {
  await task.call('takeUp', task.job);
  await (text ? task.driver.input.insertText(text) : task.driver.input.press('Backspace'));
};

const endOnKey: Way = ({ driver: { input }, job: { lastKey } }) => (lastKey ? input.type(lastKey) : input.press('End'));

const typeKeys: Way = async (task, text) => {
  const { driver } = task;
  await clear(task);
  for (const character of text.replaceAll('\r\n', '\n')) {
    await task.pause();
    // Enter and Tab would submit or leave the field.
    await (/[\n\t]/.test(character) ? driver.input.insertText(character) : driver.input.type(character));
  }
};

/** Tries each way of entering `text` until the field holds it. */
async function enterText(task: Task, text: string): Promise<Proof> {
  const { typingDelayMs, leave } = task.job.options;
  const first = task.job.lastKey === undefined ? insert : endOnKey;
  const ways = typingDelayMs ? [typeKeys] : [first, ...(text.length <= MOST_KEYS ? [typeKeys] : [])];
  let proof: Proof = { refused: 'did not keep the value' };
  task.changed = true;
  for (const way of ways) {
    await way(task, text);
    if (leave) await task.call('leave');
    proof = await task.prove(text);
    if ('readback' in proof) break;
  }
  return proof;
}

export async function setText(task: Task): Promise<SetResult> {
  const proof = await enterText(task, task.job.text ?? asText(task.job.value));
  if ('readback' in proof) return proof;
  await task.call('replaceText', task.job, String(task.job.before));
  if (task.job.options.leave) await task.call('leave');
  throw task.refusal(proof);
}
