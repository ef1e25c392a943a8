// Sets a list of entries: in order, in as few visits to the page as they allow, and proves that they stayed.
import { Failure, refusal } from '../../base/failure.ts';
import { quote } from '../../base/text.ts';
import { DialogOpen } from '../../browser/driver.ts';
import { type Fill, type Mismatch, recheck, type SetResult, setFields } from '../../browser/fields/set-field.ts';
import { Stale } from '../../browser/frames.ts';
import { Blocked } from '../../browser/input.ts';
import { folded } from '../../page/model/closeness.ts';
import { type Fallback, fallbackBy } from '../scene.ts';
import { patiently } from '../targets.ts';
import { type Entry, nameOf, noField, type Resolved, resolve } from './entries.ts';
import { kindOf } from './schema.ts';
import { type Form, survey, type TabScene } from './survey.ts';

/** How long the app's own timers may delay the last reading, and how long `verifyFills` then goes on watching. */
const SETTLE_MS = 300;
const WATCH_MS = 250;

export interface FillOptions {
  formId?: string;
  stopOnError?: boolean;
  skipPreFilled?: boolean;
  verifyFills?: boolean;
  timeoutMs?: number;
}

/** One entry, and what became of it. With neither result, it was never tried. */
export interface Step {
  index: number;
  entry: Entry;
  match?: Resolved;
  result?: SetResult;
  failure?: Failure;
  wasPreFilled?: boolean;
  /** What a later reading found in place of the value. */
  difference?: Mismatch;
}

function isPreFilled({ entry: { value }, match }: Step): boolean {
  const held = match?.handle === match?.field.handle ? match?.field.value : undefined;
  const comparable = (one: unknown): string => {
    const text = [one].flat().map(String).map(folded).sort().join('\n');
    return match?.field.inputType === 'tel' ? text.replace(/\D/g, '') : text;
  };
  return held !== undefined && match?.field.filled === true && comparable(held) === comparable(value);
}

const fillOf = ({ entry, match }: Step): Fill => ({
  handle: (match as Resolved).handle,
  value: entry.value,
  options: { leave: true, ...entry.options },
});

export class Filling<Final = never> {
  fallback?: Fallback;
  /** Asked along with the last reading of the fields, to save a round trip. It is kept if that reading stands. */
  final?: Final;
  private forms: Form[] = [];
  /** Fields have been set since `forms` was read, and may have changed the form. */
  private isOutdated = false;
  private hasSet = false;
  private readonly taken: string[];

  constructor(
    private readonly scene: TabScene,
    readonly steps: Step[],
    private readonly options: FillOptions,
    private readonly readFinal?: () => Promise<Final>,
  ) {
    this.taken = steps.map(({ entry }) => nameOf(entry).toLowerCase());
  }

  get failed(): Step[] {
    return this.steps.filter(({ failure }) => failure);
  }

  /** No field is set before `ready` has resolved. */
  async run(ready?: Promise<void>): Promise<void> {
    await Promise.all([ready, this.look(this.options.formId)]);
    try {
      for (let pending = this.pending(); pending.length && !this.mustStop(); pending = this.pending()) {
        const run = await this.readyRun(pending);
        await (run.length ? this.set(run) : this.awaitField(pending));
      }
      await this.verify();
    } catch (error) {
      // What has been set is still worth telling.
      const [next] = this.pending();
      if (!next && !(error instanceof DialogOpen)) throw error;
      if (next) next.failure = Failure.from(error);
    }
  }

  private pending(): Step[] {
    return this.steps.filter(({ result, failure }) => !result && !failure);
  }

  private mustStop(): boolean {
    return this.options.stopOnError !== false && this.failed.length > 0;
  }

  private async look(formId?: string): Promise<void> {
    const known = this.options.formId === undefined ? undefined : this.forms[0];
    const forms = await survey(this.scene, formId);
    // A form with no element of its own grows and shrinks with its fields.
    const isSame = (form: Form): boolean =>
      form.key === known?.key || form.fields.some(({ id }) => known?.fields.some((field) => field.id === id));
    this.forms = known ? forms.filter(isSame) : forms;
    this.isOutdated = false;
  }

  private async find(step: Step): Promise<Resolved | undefined> {
    return (step.match = await resolve(this.scene, this.forms, step.entry, this.taken));
  }

  /** The first steps whose fields are known. A doubtful one waits until those before it have had their effect. */
  private async readyRun(pending: Step[]): Promise<Step[]> {
    if (this.isOutdated) await this.look();
    const run: Step[] = [];
    for (const step of pending) {
      try {
        const match = await this.find(step);
        if (!match || (run.length && match.matchMethod === 'fuzzy')) break;
        if (match.matchMethod === 'fuzzy' && this.hasSet && (await this.scene.view.isBusy())) {
          await this.scene.view.driver.settle({ withinMs: SETTLE_MS * 5 });
          await this.look();
          if (!(await this.find(step))) break;
        }
        run.push(step);
      } catch (error) {
        if (!(error instanceof Failure) || error instanceof DialogOpen) throw error;
        if (!run.length) step.failure = error;
        break;
      }
    }
    return run;
  }

  /** The first pending step has no field yet. An earlier choice may be bringing it, or a later one may. */
  private async awaitField([step, ...later]: Step[]): Promise<void> {
    if (!step || this.failed.some(({ index }) => index === step.index)) return;
    const appears = async (): Promise<true | undefined> => {
      await this.look();
      return (await this.find(step).catch(() => true)) ? true : undefined;
    };
    if (await patiently(this.scene.view, this.options.timeoutMs, appears)) {
      this.fallback ??= fallbackBy('revision-retry');
      return;
    }
    const choices: Step[] = [];
    for (const other of later) {
      const match = await this.find(other).catch(() => undefined);
      if (match && match.matchMethod !== 'fuzzy' && /choice|toggle/.test(kindOf(match.field))) choices.push(other);
    }
    if (choices.length) await this.set(choices);
    else step.failure = noField(this.forms, step.entry);
  }

  private async set(run: Step[]): Promise<void> {
    for (const step of run) {
      if (!this.options.skipPreFilled || !isPreFilled(step)) continue;
      step.wasPreFilled = true;
      step.result = { readback: String(step.match?.field.value), matchMethod: 'exact' };
    }
    const steps = run.filter(({ result }) => !result);
    const results = await setFields(this.scene.view.driver, steps.map(fillOf));
    this.isOutdated = true;
    for (const [at, result] of results.entries()) {
      const step = steps[at] as Step;
      if (result instanceof Failure) await this.recover(step, result);
      else step.result = result;
      this.hasSet = true;
    }
  }

  /** A field that was left untouched may be waiting for the app: to be enabled, redrawn, or given its options. */
  private async recover(step: Step, first: Failure): Promise<void> {
    const { view } = this.scene;
    const isPassing = (failure: Failure): boolean =>
      failure instanceof Blocked ||
      failure instanceof Stale ||
      (step.match?.field.kind === 'select' && 'visibleOptions' in failure.details);
    let failure = first;
    const attempt = async (): Promise<true | undefined> => {
      await this.look();
      if (!(await this.find(step))) return undefined;
      const [result] = await setFields(view.driver, [fillOf(step)]);
      this.isOutdated = true;
      if (result instanceof Failure) failure = result;
      else step.result = result;
      return step.result || !isPassing(failure) ? true : undefined;
    };
    if (isPassing(first)) await patiently(view, this.options.timeoutMs, attempt);
    if (step.result) this.fallback ??= fallbackBy('revision-retry');
    else
      step.failure =
        failure instanceof Blocked
          ? refusal(`The field ${quote(step.match?.label ?? nameOf(step.entry))} is ${failure.why.reason}.`)
          : failure;
  }

  /** Reads every field again, and returns the steps whose values have gone. */
  private async reread(): Promise<Step[]> {
    const { view } = this.scene;
    const done = this.steps.filter(({ result }) => result);
    const expectations = done.map(({ match, entry }) => ({
      handle: (match as Resolved).handle,
      expected: entry.value,
    }));
    const watchMs = this.options.verifyFills ? WATCH_MS : 0;
    // On a page that is not reacting, which is found out in the same round trip, the first reading stands.
    const [isBusy, first, final] = await Promise.all([
      view.isBusy(),
      recheck(view.driver, expectations),
      this.readFinal?.(),
    ]);
    this.final = isBusy || watchMs ? undefined : final;
    if (isBusy) await view.driver.settle({ withinMs: SETTLE_MS });
    const { mismatches, reformatted } = isBusy || watchMs ? await recheck(view.driver, expectations, watchMs) : first;
    for (const [at, step] of done.entries())
      step.difference = [...mismatches, ...reformatted].find(({ index }) => index === at);
    return mismatches.map(({ index }) => done[index] as Step);
  }

  /** One field can undo another, as a country does its region. Setting that one again is then enough. */
  private async verify(): Promise<void> {
    let lost = await this.reread();
    const last = this.steps.findLast(({ result }) => result);
    const undone = lost.filter((step) => step !== last);
    if (undone.length && !this.failed.length) {
      this.final = undefined;
      await setFields(this.scene.view.driver, undone.map(fillOf));
      lost = await this.reread();
      if (!lost.length) this.fallback = fallbackBy('batched-invalid-readback');
    }
    for (const step of lost) {
      const { label, actual } = step.difference as Mismatch;
      step.result = undefined;
      step.failure = refusal(
        `The field ${quote(label)} took the value, but the page then ${actual ? `changed it to ${quote(actual)}` : 'emptied it'}.`,
      );
    }
  }
}
