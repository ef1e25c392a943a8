// Gives a new demonstration the interface of the operation that it repairs, so that callers keep working. Pure.
import { refusal } from '../../runtime/base/failure.ts';
import { essence, quoteAll } from '../../runtime/base/text.ts';
import type { Operation, Parameter, Step } from '../../runtime/operations/manifest.ts';
import { align, joinSteps, MOST_ALIGNED_STEPS, setsField } from './align.ts';
import type { Lesson } from './infer.ts';
import { parametersIn } from './patterns.ts';
import { openParameters, renameParameters } from './revise.ts';

export interface Conformed {
  lesson: Lesson;
  /** Optional parameters whose fields the app no longer has. */
  lost: string[];
}

/** The old name of each new parameter that stands in the same place of the same step. */
function bySteps(older: Operation, newer: Operation): Map<string, string> {
  const same = new Map<string, string>();
  if (Math.max(older.steps.length, newer.steps.length) > MOST_ALIGNED_STEPS) return same;
  const rivals = { older, newer, alternatives: new Set<string>() };
  for (const pairing of align(rivals)) {
    if (!pairing.older || !pairing.newer) continue;
    joinSteps(pairing.older, pairing.newer, rivals, (blank) => {
      if ('param' in blank.older && 'param' in blank.newer) same.set(blank.newer.param, blank.older.param);
      return '';
    });
  }
  return same;
}

const takesSameValues = (old: Parameter, now: Parameter): boolean =>
  (old.type === 'boolean') === (now.type === 'boolean') &&
  (old.type !== 'array' || now.type === 'array') &&
  (old.kind === 'file') === (now.kind === 'file');

/** Each new parameter's predecessor. Order is no evidence, so it decides only when one of each is left. */
function predecessors(older: Operation, newer: Operation, chosenNames: string[]): Map<string, Parameter> {
  const found = new Map<string, Parameter>();
  const samePlace = bySteps(older, newer);
  const left = (): [Parameter[], Parameter[]] => [
    older.parameters.filter((old) => ![...found.values()].includes(old)),
    newer.parameters.filter(({ name }) => !found.has(name)),
  ];
  const isLast = (parameter: Parameter, side: 0 | 1): boolean =>
    parameter.required && left()[side].filter(({ required }) => required).length === 1;
  const clues: Array<(old: Parameter, now: Parameter) => boolean> = [
    (old, now) => old.name === now.name && chosenNames.includes(now.name),
    (old, now) => samePlace.get(now.name) === old.name,
    (old, now) => essence(old.name) === essence(now.name),
    (old, now) => essence(old.description) === essence(now.description),
    (old, now) => isLast(old, 0) && isLast(now, 1),
  ];
  for (const isSameBy of clues) {
    for (const now of left()[1]) {
      const [only, another] = left()[0].filter((old) => isSameBy(old, now) && takesSameValues(old, now));
      if (only && !another) found.set(now.name, only);
    }
  }
  return found;
}

export function conform(older: Operation, lesson: Lesson, chosenNames: string[] = []): Conformed {
  const found = predecessors(older, lesson.operation, chosenNames);
  const kept = new Set(found.values());
  const namesOf = (parameters: Parameter[]): string[] => parameters.map(({ name }) => name);
  const lost = openParameters(older).filter((old) => !kept.has(old));
  const missing = namesOf(lost.filter(({ required }) => required));
  const added = namesOf(lesson.operation.parameters.filter(({ name, required }) => required && !found.has(name)));
  const broken = (why: string): Error =>
    refusal(
      `Repairing ${older.name} would break its callers: ${why}. Show it again and give "values" under the old names (${quoteAll(namesOf(openParameters(older)))}), or use the mode "extend".`,
    );
  if (older.kind !== lesson.operation.kind)
    throw broken(`it was a ${older.kind}, and is now a ${lesson.operation.kind}`);
  if (missing.length) throw broken(`the new demonstration has nothing that is plainly ${quoteAll(missing)}`);
  if (added.length) throw broken(`the new demonstration also needs ${quoteAll(added)}`);

  const taken = new Set(namesOf(older.parameters));
  const renamed = renameParameters(lesson, (name) => found.get(name)?.name ?? (taken.has(name) ? `new_${name}` : name));
  const { parameters, steps, ending } = renamed.operation;
  const before = (name: string): Parameter | undefined => [...kept].find((old) => old.name === name);
  const conformed = parameters.map((now): Parameter => {
    const old = before(now.name);
    if (!old) return now;
    const type = now.type === 'array' ? now.type : old.type;
    const fallback = type === old.type || old.default === undefined ? old.default : [String(old.default)];
    return { ...old, type, default: fallback, kind: now.kind === 'secret' ? now.kind : old.kind };
  });
  const mayBeAbsent = (name: string): boolean =>
    conformed.some((it) => it.name === name && !it.required && it.default === undefined && it.kind !== 'document');
  const guarded = steps.map((step): Step => {
    const when = parametersIn(step).find(mayBeAbsent);
    if (!when || step.when || step.each) return step;
    if (!setsField(step)) throw broken(`"${when}" was optional, and the new demonstration cannot do without it`);
    return { ...step, when };
  });
  if (ending.kind === 'commit' && ending.proof.shows && mayBeAbsent(ending.proof.shows)) delete ending.proof.shows;
  const position = ({ name }: Parameter): number => namesOf(older.parameters).indexOf(name) + 1 || 1e6;
  const operation = {
    ...renamed.operation,
    name: older.name,
    parameters: conformed.sort((a, b) => position(a) - position(b)),
    steps: guarded,
  };
  return { lesson: JSON.parse(JSON.stringify({ ...renamed, operation })), lost: namesOf(lost) };
}
