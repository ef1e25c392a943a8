// A recording under review. Each decision is checked, then stored with the trace.
import { rm } from 'node:fs/promises';
import { messageOf } from '../../runtime/base/failure.ts';
import { decoded } from '../../runtime/operations/address.ts';
import { mergedSoFar } from '../generation/so-far.ts';
import type { Taught } from '../generation/taught.ts';
import type { Lesson } from '../infer/infer.ts';
import {
  type Decision,
  decisionsAbout,
  exampleOf,
  inferKept,
  lessonOf,
  parameterName,
  type Recording,
  type Review,
} from '../infer/revise.ts';
import { operationName } from '../names.ts';
import { type StoredTrace, saveTrace } from '../record/store.ts';
import { meantSteps, stepLine } from './step-lines.ts';

export type Inferred = { lesson: Lesson; problem?: undefined } | { lesson?: undefined; problem: string };

function attempt(trace: Recording): Inferred {
  try {
    return { lesson: lessonOf(trace) };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}

export class Draft {
  inferred: Inferred;

  constructor(public stored: StoredTrace) {
    this.inferred = attempt(stored.trace);
  }

  get trace(): Recording {
    return this.stored.trace;
  }

  get steps(): Array<{ index: number; text: string; isDropped: boolean }> {
    return meantSteps(this.trace.steps).map(({ index, step }) => {
      const { verb, rest } = stepLine(step);
      return { index, text: `${verb} ${rest}`, isDropped: this.trace.review?.dropped?.includes(index) === true };
    });
  }

  /** The texts that inference left as they are, and that could be parameters. */
  get constants(): string[] {
    const { steps = [] } = this.inferred.lesson?.operation ?? {};
    const texts = steps.flatMap((step) => {
      if (step.action === 'open')
        return step.path
          .split(/[/#]|[?&][^=&]*=?/)
          .filter((part) => !part.includes('{'))
          .map(decoded);
      const { name, text, item = [] } = ('target' in step && step.target) || {};
      return ['value' in step ? step.value : name, text, ...item].filter((each) => typeof each === 'string');
    });
    return [...new Set(texts)].filter((text) => text && this.couldBeParameter(text));
  }

  /** The operation as it would be if the recording were kept under its present name. */
  async outlook(): Promise<Taught | undefined> {
    const { path, trace } = this.stored;
    return (
      this.inferred.lesson && mergedSoFar({ path, trace: { ...trace, review: { ...trace.review, isOpen: false } } })
    );
  }

  /** A name that was only suggested must not displace another task. */
  async avoidReplacing(): Promise<void> {
    const { name } = this.trace;
    for (let copy = 2; (await this.outlook())?.note; copy++) await this.rename(`${name}_${copy}`);
  }

  rename(name: string): Promise<void> {
    return this.change({ name: operationName(name) });
  }

  describe(description: string): Promise<void> {
    return this.change({ description: description.trim().slice(0, 1000) || undefined });
  }

  renameParameter(name: string, to: string): Promise<void> {
    return this.decide(name, { name: parameterName(to) });
  }

  setConstant(name: string, isConstant: boolean): Promise<void> {
    return this.decide(name, { isConstant });
  }

  makeParameter(constant: string, name: string): Promise<void> {
    return this.change(this.withParameter(constant, parameterName(name)));
  }

  /** Drops a step, or brings a dropped one back. */
  toggleStep(index: number): Promise<void> {
    const { dropped = [] } = this.trace.review ?? {};
    return this.review({
      dropped: dropped.includes(index) ? dropped.filter((at) => at !== index) : [...dropped, index],
    });
  }

  keep(): Promise<void> {
    return this.review({ isOpen: undefined });
  }

  discard(): Promise<void> {
    return rm(this.stored.path, { force: true });
  }

  private withParameter(constant: string, name: string): Pick<Recording, 'hints'> {
    const { hints } = this.trace;
    return { hints: { ...hints, further: { ...hints.further, [name]: constant } } };
  }

  private couldBeParameter(constant: string): boolean {
    return attempt({ ...this.trace, ...this.withParameter(constant, 'candidate') }).lesson !== undefined;
  }

  /** `name` is what the parameter is called now. */
  private decide(name: string, decision: Partial<Decision>): Promise<void> {
    const plain = inferKept(this.trace);
    const all = this.trace.review?.parameters ?? [];
    const about = decisionsAbout(plain, all);
    const inferredName =
      plain.operation.parameters.find((each) => (about.get(each.name)?.name ?? each.name) === name)?.name ?? name;
    const before = about.get(inferredName);
    const now = { ...before, ...decision, inferredName, example: exampleOf(plain, inferredName) };
    return this.review({ parameters: [...all.filter((other) => other !== before), now] });
  }

  private review(change: Review): Promise<void> {
    return this.change({ review: { ...this.trace.review, ...change } });
  }

  /** A change that would spoil a recording which could be learned is refused. */
  private async change(change: Partial<Recording>): Promise<void> {
    const trace = { ...this.trace, ...change };
    const inferred = this.inferred.lesson ? { lesson: lessonOf(trace) } : attempt(trace);
    this.stored = { trace, path: await saveTrace(trace, this.stored.path) };
    this.inferred = inferred;
  }
}
