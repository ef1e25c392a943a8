// The operations that exploration has found so far.
import { messageOf } from '../../runtime/base/failure.ts';
import { statementsOf } from '../emit/statements.ts';
import { infer, type Lesson } from '../infer/infer.ts';
import { isOperationName } from '../names.ts';
import type { Trace } from '../record/trace.ts';

const MOST_NOTED = 30;

export interface Finding {
  trace: Trace;
  lesson: Lesson;
}

/** The same for two ways to one form or list. */
function purposeOf({ operation: { ending, parameters, steps } }: Lesson): string {
  const names = parameters
    .filter(({ required }) => required)
    .map(({ name }) => name)
    .sort();
  const fields = ending.kind === 'commit' && ending.evidence.readBack?.expects === 'edit' ? ending.proof.carries : [];
  const what = ending.kind === 'commit' ? [ending.proof.request, ending.evidence.readBack?.expects] : [steps];
  const isBare = ending.kind === 'commit' && ending.evidence.readBack?.expects === 'change';
  return JSON.stringify([what, names, fields, isBare && steps.at(-1)]);
}

export class Findings {
  readonly all: Finding[] = [];
  /** What was seen and not learned, and why. */
  readonly skipped = new Map<string, string>();
  private readonly purposes = new Set<string>();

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
      if (this.purposes.has(purposeOf(finding.lesson))) return undefined;
      this.purposes.add(purposeOf(finding.lesson));
      this.all.push(finding);
      this.skipped.delete(name);
      return finding;
    } catch (error) {
      return this.skip(name, messageOf(error));
    }
  }

  skip(what: string, why: string): undefined {
    if (this.skipped.size < MOST_NOTED && !this.all.some(({ trace }) => trace.name === what))
      this.skipped.set(what, why);
    return undefined;
  }
}
