// Checkboxes, switches and radio buttons, alone or in groups.
import type { SetResult } from '../../page/fields/fill.ts';
import { Stale } from '../frames.ts';
import type { Task } from './task.ts';

/** A button that leaves the page when it is pressed, as a done item's does, has taken the press. */
const hasState = (task: Task, id: number, on: boolean): Promise<boolean> =>
  task.call('isOn', id).then(
    (state) => state === on,
    (error: unknown) => error instanceof Stale || Promise.reject(error),
  );

export async function setButtons(task: Task): Promise<SetResult> {
  const plan = await task.call('planPresses', task.job);
  if ('refused' in plan) throw task.refusal(plan);
  const pressed: number[] = [];
  for (const { id, on } of plan.buttons) {
    await task.press(id);
    task.changed = true;
    if (!(await hasState(task, id, on))) {
      await task.settle();
      if (!(await hasState(task, id, on))) {
        for (const earlier of pressed) await task.press(earlier);
        throw task.refusal({ refused: `stayed ${on ? 'unchecked' : 'checked'} when it was pressed` });
      }
    }
    pressed.push(id);
  }
  return { readback: plan.readback, matchMethod: plan.matchMethod };
}
