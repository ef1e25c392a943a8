// Custom dropdowns and list boxes, with one value or several.
import { Failure } from '../../base/failure.ts';
import { quote } from '../../base/text.ts';
import type { Pick } from '../../page/fields/choosing.ts';
import type { SetResult } from '../../page/fields/fill.ts';
import { loosest, matchChoice, type Refusal } from '../../page/fields/matching.ts';
import { asList, asText } from '../../page/fields/values.ts';
import { Stale } from '../frames.ts';
import { Blocked } from '../input.ts';
import { List } from './list.ts';
import type { Task } from './task.ts';

/** Lists move and redraw while they open and filter. */
const MOST_PRESSES = 5;
const CLOSING_MS = 500;

class Chooser {
  readonly list: List;
  picks: Pick[] = [];
  /** What the open list showed as chosen before our first press. */
  original?: string[];
  /** The picks that the open list showed as chosen, for controls that show only a count. */
  private ticked: string[] = [];
  private readonly pressed: string[] = [];

  constructor(private readonly task: Task) {
    this.list = new List(task);
  }

  /** Makes `values` the chosen ones, or adds them. */
  async choose(values: string[], keepOthers: boolean): Promise<Refusal | undefined> {
    const { task } = this;
    this.picks = [];
    for (const value of values) {
      const pick = (await this.alreadyChosen(value)) ?? (await this.press(value, true));
      if ('refused' in pick) return pick;
      this.picks.push(pick);
      this.pressed.push(...pick.names);
    }
    const now = await task.call('chosenNow', task.job);
    if (now.multiple) this.ticked = now.values;
    if (keepOthers || (values.length && !now.multiple)) return undefined;
    // Pressing an option that only seems to be chosen would choose it.
    const wasChosen = (value: string): boolean =>
      this.pressed.includes(value) || (this.original ?? now.values).includes(value);
    const isWanted = (value: string): boolean => this.picks.some(({ names }) => names.includes(value));
    for (const value of now.values.filter((held) => !isWanted(held) && wasChosen(held))) {
      if (!(await this.remove(value, now.multiple))) return { refused: `has no way to take ${quote(value)} away` };
    }
    return undefined;
  }

  async prove(): Promise<{ readback: string } | Refusal> {
    const { task } = this;
    const proof = await task.call('proveChoices', task.job, this.picks, this.ticked);
    if ('readback' in proof) return proof;
    await task.settle();
    return task.call('proveChoices', task.job, this.picks, this.ticked);
  }

  /** Lists of several values often leave the chosen ones out. */
  private async alreadyChosen(value: string): Promise<Pick | undefined> {
    const { values, multiple } = await this.task.call('chosenNow', this.task.job);
    const match =
      multiple &&
      matchChoice(
        values.map((label) => ({ label })),
        value,
        this.task.job.options,
      );
    if (!match || 'refused' in match || match.matchMethod === 'fuzzy') return undefined;
    const label = values[match.index] as string;
    return { id: 0, label, names: [label], matchMethod: match.matchMethod, isChosen: true };
  }

  private async press(value: string, toChoose: boolean): Promise<Pick | Refusal> {
    const { task } = this;
    for (let presses = 1; ; presses++) {
      const pick = await this.list.find(value);
      if ('refused' in pick || (toChoose && pick.isChosen)) return pick;
      const { values, multiple } = await task.call('chosenNow', task.job);
      if (multiple) this.original ??= values;
      try {
        await task.driver.input.click({ frame: task.frame, id: pick.id });
      } catch (error) {
        if (presses === MOST_PRESSES || !(error instanceof Blocked || error instanceof Stale)) throw error;
        await task.call('nextFrame');
        continue;
      }
      task.changed = true;

      const after = multiple ? await task.call('chosenAfter', task.job, values, CLOSING_MS) : [];
      // A chip need not read like its option.
      const [chip, other] = after.filter((value) => !values.includes(value));
      return chip && !other && toChoose && pick.label.includes(chip) ? { ...pick, names: [...pick.names, chip] } : pick;
    }
  }

  private async remove(value: string, multiple: boolean): Promise<boolean> {
    const { task, list } = this;
    const { job } = task;
    if (!multiple) await task.driver.input.hover({ frame: task.frame, id: await task.surfaceOf(job.widgetId) });
    const { values } = await task.call('chosenNow', job);
    const remover = await task.call('removerFor', job, multiple ? value : undefined);
    task.changed = true;
    if (remover) {
      await list.close();
      await task.press(remover);
    } else if (multiple) await this.press(value, false);
    else await list.search('');
    return !(await task.call('chosenAfter', job, values, CLOSING_MS)).includes(value);
  }
}

/** An input that sends its own text needs no option, if the text outlasts leaving the field. */
async function keepAsText(task: Task, list: List, text: string): Promise<SetResult | undefined> {
  if (task.job.options.exact || !(await task.call('takesFreeText', task.job))) return undefined;
  await list.search(text);
  await task.settle();
  await task.call('leave');
  await task.settle();
  await list.close();
  return (await task.call('heldFor', task.job)) === text ? { readback: text, matchMethod: 'exact' } : undefined;
}

async function restore(task: Task, chooser: Chooser): Promise<void> {
  const { job } = task;
  const { list } = chooser;
  const isAsBefore = async (): Promise<boolean> => {
    await list.close();
    await task.call('leave');
    await task.settle(CLOSING_MS);
    return asText(await task.call('heldFor', job)) === asText(job.before);
  };
  if (await isAsBefore()) return;
  if (list.searched) await list.search(job.multiple ? '' : asText(job.before));
  if (!chooser.picks.length && (await isAsBefore()) && (!job.before || (await task.call('takesFreeText', job)))) return;
  await chooser.choose(chooser.original ?? asList(job.before).filter(Boolean), false);
  await isAsBefore();
}

async function attempt(task: Task, chooser: Chooser, values: string[]): Promise<SetResult | Refusal> {
  const { job } = task;
  const { list } = chooser;
  const refusal = await chooser.choose(values, job.options.append ?? false);
  if (refusal)
    return (refusal.missing && values.length === 1 && (await keepAsText(task, list, values[0] as string))) || refusal;
  const { multiple } = await task.call('chosenNow', job);
  const hasClosed = job.kind === 'listbox' || (await task.call('closed', multiple ? 0 : CLOSING_MS));
  if (!hasClosed) await list.close();
  // Our own search text must not pass for the chosen value.
  if (job.options.leave || (list.searched && !hasClosed)) await task.call('leave');
  const proof = await chooser.prove();
  return 'refused' in proof
    ? proof
    : { ...proof, matchMethod: loosest(chooser.picks.map(({ matchMethod }) => matchMethod)) };
}

export async function setChoices(task: Task): Promise<SetResult> {
  const chooser = new Chooser(task);
  const values = asList(task.job.value).filter(Boolean);
  await chooser.list.takeUp();
  const outcome = await attempt(task, chooser, values).catch(async (error: unknown) => {
    // Choosing may load another page.
    if (error instanceof Stale && !task.frame.alive && task.changed)
      return { readback: values.join(', '), matchMethod: 'exact' as const };
    if (error instanceof Failure && task.frame.alive) await chooser.list.close();
    throw error;
  });
  if ('readback' in outcome) return outcome;
  await restore(task, chooser);
  throw task.refusal(outcome);
}
