// The operations that exploration has found so far.
import { messageOf } from '../../runtime/base/failure.ts';
import { snakeCase } from '../../runtime/base/text.ts';
import type { Operation } from '../../runtime/operations/manifest.ts';
import { statementsOf } from '../emit/statements.ts';
import { infer, type Lesson } from '../infer/infer.ts';
import { isSame } from '../infer/revise.ts';
import { isOperationName } from '../names.ts';
import type { Trace } from '../record/trace.ts';

import { plural, spoken } from './naming.ts';

const MOST_NOTED = 30;

export interface Finding {
  trace: Trace;
  lesson: Lesson;
}

/** Whether two operations are two ways to one form, button or list. */
function isSameTask({ operation: a }: Lesson, { operation: b }: Lesson): boolean {
  if (a.ending.kind !== 'commit' || b.ending.kind !== 'commit') return isSame(a.steps, b.steps);
  const [first, second] = [a.ending, b.ending].map(({ proof }) => (proof.request ?? '').split('/')) as [
    string[],
    string[],
  ];
  const isOpen = (part = ''): boolean => /^[*{]/.test(part);
  const isSameRequest =
    first.length === second.length &&
    first.every((part, at) => part === second[at] || isOpen(part) || isOpen(second[at]));
  const button = ({ steps }: Operation): unknown =>
    steps.slice(-1).map((step) => 'target' in step && step.target?.name);
  const [own, other] = [a.ending, b.ending].map(({ proof, evidence }) => [evidence.readBack?.expects, proof.carries]);
  return isSameRequest && isSame(own, other) && isSame(button(a), button(b));
}

export class Findings {
  readonly all: Finding[] = [];
  /** What was seen and not learned, and why. */
  readonly skipped = new Map<string, string>();

  /** `demonstrated` are the names of operations that a person has shown, which are never replaced. */
  constructor(private readonly demonstrated: Set<string>) {}

  /** The first of the names that is not taken. */
  freeName(names: string[]): string | undefined {
    if (this.demonstrated.has(names[0] ?? '')) return undefined;
    const isTaken = (name: string): boolean =>
      this.demonstrated.has(name) || this.all.some(({ trace }) => trace.name === name);
    return names.find((name) => isOperationName(name) && !isTaken(name));
  }

  /** Infers the operation under the first free name, and keeps it unless it is known already. */
  add(names: string[], recorded: Trace): Finding | undefined {
    const name = this.freeName(names);
    if (!name) return undefined;
    const trace = { ...recorded, name };
    try {
      const finding = { trace, lesson: infer(trace) };
      // One operation that cannot be written as code must not keep the others from being generated.
      statementsOf(finding.lesson.operation);
      if (this.all.some(({ lesson }) => isSameTask(lesson, finding.lesson))) return undefined;
      this.all.push(finding);
      this.skipped.delete(name);
      return finding;
    } catch (error) {
      return this.skip(name, messageOf(error));
    }
  }

  /** A list with no heading was named after the app, until the app's forms said what it holds. */
  nameRecordsOf(app: string): void {
    const edits = this.all.filter(({ trace }) => trace.explored?.readBack?.record === 'name');
    const noun = edits.map(({ trace }) => /^update_(.+)/.exec(trace.name)?.[1]).find(Boolean);
    if (!noun) return;
    for (const [index, { trace }] of this.all.entries()) {
      const [verb = '', ...rest] = trace.name.split('_');
      const name =
        /^(list|search)$/.test(verb) && rest.join('_') === snakeCase(app) && this.freeName([`${verb}_${plural(noun)}`]);
      if (!name) continue;
      const renamed = {
        ...trace,
        name,
        description: trace.description?.replace(spoken(snakeCase(app)), spoken(plural(noun))),
      };
      this.all[index] = { trace: renamed, lesson: infer(renamed) };
    }
  }

  skip(what: string, why: string): undefined {
    if (this.skipped.size < MOST_NOTED && !this.all.some(({ trace }) => trace.name === what))
      this.skipped.set(what, why);
    return undefined;
  }
}
