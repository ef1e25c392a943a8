// Inputs that did not take their text at once, or that must get real keys.
import { setTimeout as pause } from 'node:timers/promises';
import type { SetResult } from '../../page/fields/fill.ts';
import type { Proof } from '../../page/fields/steps.ts';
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

const endOnKey: Way = async (task, text) => {
  const last = /[^\n\t]$/u.exec(text.slice(-2))?.[0] ?? '';
  if (!text) return clear(task);
  await task.call('replaceText', task.job, text.slice(0, text.length - last.length));
  await (last ? task.driver.input.type(last) : task.driver.input.press('End'));
};

/** Masks move the caret between keys, often in a timer. */
const typeKeys: Way = async (task, text) => {
  const { driver, job } = task;
  await clear(task);
  for (const character of text.replaceAll('\r\n', '\n')) {
    await task.call('calm', 50, false);
    // Enter and Tab would submit or leave the field.
    await (/[\n\t]/.test(character) ? driver.input.insertText(character) : driver.input.type(character));
    if (job.options.typingDelayMs) await driver.step(() => pause(job.options.typingDelayMs));
  }
};

/** Tries each way of entering `text` until the field holds `wanted`. */
export async function enterText(task: Task, text: string, wanted = text): Promise<Proof> {
  const { keys, typingDelayMs, leave } = task.job.options;
  const ways = typingDelayMs ? [typeKeys] : [keys ? endOnKey : insert, ...(text.length <= MOST_KEYS ? [typeKeys] : [])];
  let proof: Proof = { refused: 'did not keep the value' };
  task.changed = true;
  for (const way of ways) {
    await way(task, text);
    if (leave) await task.call('leave');
    proof = await task.prove(wanted);
    if ('readback' in proof) break;
  }
  return proof;
}

export async function setText(task: Task): Promise<SetResult> {
  const proof = await enterText(task, String(task.job.value));
  if ('readback' in proof) return proof;
  await task.call('replaceText', task.job, String(task.job.before));
  if (task.job.options.leave) await task.call('leave');
  throw task.refusal(proof);
}
