// Finds the steps that two demonstrations of one task have in common.
import type { Operation, Step, StepTarget, Text } from '../../runtime/operations/manifest.ts';
import { type Fingerprint, fitOf, isName } from '../../runtime/page/targets/fingerprint.ts';
import { isSame } from './revise.ts';

/** Aligning takes time with the product of the two lengths. */
export const MOST_ALIGNED_STEPS = 300;
/** How alike two targets have to be: less if they have one name than if nothing but their looks can tell. */
const ALIKE = { named: 0.4, unnamed: 0.7 };
/** Fields may be filled in any order, so a click or a key is the better landmark. */
const LANDMARK_WEIGHT = 3;

/** What one demonstration has at one place in a step: a parameter, or a constant. */
export type Filler = { param: string } | { constant: string | boolean };

/** A place that both demonstrations fill, each in its own way. */
export interface Blank {
  older: Filler;
  newer: Filler;
  /** What the page calls it. */
  label: string;
}

/** Decides what stands at a blank in the joined step, and returns that parameter's name. */
export type Fill = (blank: Blank) => string;

export interface Pairing {
  older?: Step;
  newer?: Step;
}

export interface Rivals {
  older: Operation;
  newer: Operation;
  /** Texts that stood beside those clicked in the newer demonstration, and so could have been clicked instead. */
  alternatives: ReadonlySet<string>;
}

class Mismatch extends Error {}

function mismatch(): never {
  throw new Mismatch();
}

export const setsField = ({ action }: Step): boolean => action === 'fill' || action === 'choose' || action === 'upload';

const fillersOf = (value: Text | boolean): Filler[] =>
  [value].flat().map((piece) => (typeof piece === 'object' ? piece : { constant: piece }));

function joinValues<Value extends Text | boolean>(older: Value, newer: Value, label: string, fill: Fill): Value | Text {
  if (typeof newer !== 'object' && older === newer) return newer;
  const [before, now] = [fillersOf(older), fillersOf(newer)];
  if (before.length !== now.length) mismatch();
  return now.map((filler, index) => {
    const other = before[index] as Filler;
    if ('constant' in filler && isSame(filler, other)) return String(filler.constant);
    if (now.length > 1 && !('param' in filler && 'param' in other)) mismatch();
    return { param: fill({ older: other, newer: filler, label }) };
  });
}

/** Two paths are one route if they differ only in parameters, or in at most half of their values. */
function joinPaths(older: string, newer: string, fill: Fill): string {
  const [before, now] = [older.split(/([/?&=#])/), newer.split(/([/?&=#])/)];
  if (before.length !== now.length) mismatch();
  let differences = 0;
  const joined = now.map((part, index) => {
    const other = before[index] as string;
    if (part === other && !part.includes('{')) return part;
    const isValue = index % 2 === 0 && now[index + 1] !== '=' && part && other && !now[index - 4]?.endsWith(':');
    if (!isValue) mismatch();
    const fillerOf = (text: string): Filler => {
      const param = /^\{(\w+)\}$/.exec(text)?.[1];
      return param ? { param } : { constant: text };
    };
    if (!part.startsWith('{') && !other.startsWith('{')) differences++;
    const label = before[index - 2] === now[index - 2] ? (now[index - 2] ?? '').replace(/\{.*|s$/, '') : '';
    return `{${fill({ older: fillerOf(other), newer: fillerOf(part), label: label || 'name' })}}`;
  });
  if (differences * 2 > now.filter((part, index) => part && index % 2 === 0).length) mismatch();
  return joined.join('');
}

const nameless = ({ features, rivals }: Fingerprint): Fingerprint => ({
  features: features.filter((feature) => !isName(feature)),
  rivals: rivals.filter((lacks) => !lacks.some(isName)),
});

function areAlike(a: Fingerprint | undefined, b: Fingerprint | undefined, least: number): boolean {
  if (!a || !b) return false;
  const fits = [fitOf(nameless(a), new Set(b.features)), fitOf(nameless(b), new Set(a.features))];
  return isSame(a.nth?.[0], b.nth?.[0]) && fits.some(({ score, edge }) => score >= least && edge > 0.5);
}

function joinTargets(older: StepTarget, newer: StepTarget, rivals: Rivals, fill: Fill): StepTarget {
  const [before, now] = [older.text ?? older.name, newer.text ?? newer.name];
  const isNamed = typeof newer.name === 'string' && older.name === newer.name;
  const prints = [rivals.older.fingerprints[older.ref], rivals.newer.fingerprints[newer.ref]] as const;
  const isTwin = older.role === newer.role && older.item?.length === newer.item?.length;
  if (!isTwin || !areAlike(...prints, isNamed ? ALIKE.named : ALIKE.unnamed)) mismatch();
  const item = newer.item?.map((text, index) => joinValues(older.item?.[index] ?? '', text, 'name', fill));
  if (before === undefined || now === undefined) return before === now ? { ...newer, item } : mismatch();
  // Another name is another choice only if the page offered both. Otherwise it is another control.
  const areBothConstant = typeof before === 'string' && typeof now === 'string';
  if (areBothConstant && before !== now && !rivals.alternatives.has(before)) mismatch();
  const label = joinValues(before, now, newer.role === 'tab' ? 'tab' : 'choice', fill);
  if (older.text && !newer.text) return { ...older, text: label, item };
  const isStillName = !newer.text && typeof now === typeof label && typeof before === typeof label;
  return isStillName ? { ...newer, name: label, item } : { ...newer, name: undefined, text: label, item };
}

/** The one step that does what each of the two did. Its `when` and `each` are left to the caller. */
export function joinSteps(older: Step, newer: Step, rivals: Rivals, fill: Fill): Step {
  // A dropdown that was left alone is a field to fill, and one that was used is a choice.
  const isSameKind = older.action === newer.action || (setsField(older) && setsField(newer));
  if (!isSameKind || Boolean(older.dialog) !== Boolean(newer.dialog)) mismatch();
  if (older.action === 'open' && newer.action === 'open')
    return { ...newer, path: joinPaths(older.path, newer.path, fill) };
  const fields = (step: Step): Partial<{ key: string; append: boolean; target: StepTarget; to: StepTarget }> =>
    step as object;
  const [before, now] = [fields(older), fields(newer)];
  if (before.key !== now.key || before.append !== now.append) mismatch();
  const model = newer.when && !older.when ? older : newer;
  const joined: Record<string, unknown> = { ...model };
  for (const key of ['target', 'to'] as const) {
    const [a, b] = [before[key], now[key]];
    if (!a || !b) {
      if (a !== b) mismatch();
      continue;
    }
    if (setsField(newer) && typeof a.name === 'string' && typeof b.name === 'string' && a.name !== b.name) {
      if (!rivals.alternatives.has(a.name) || !('value' in newer) || newer.value !== true) mismatch();
    }
    joined[key] = { ...joinTargets(a, b, rivals, fill), ...(model === older && { ref: a.ref }) };
  }
  const label = typeof now.target?.name === 'string' ? now.target.name : 'value';
  if ('value' in older && 'value' in newer) joined.value = joinValues(older.value, newer.value, label, fill);
  if (newer.dialog?.text !== undefined)
    joined.dialog = { text: joinValues(older.dialog?.text ?? '', newer.dialog.text, 'text', fill) };
  return joined as Step;
}

function areSameStep(older: Step, newer: Step, rivals: Rivals): boolean {
  try {
    joinSteps(older, newer, rivals, () => '');
    return true;
  } catch (error) {
    if (error instanceof Mismatch) return false;
    throw error;
  }
}

/** The heaviest common subsequence, with the steps that only one side has in their places. */
function inOrder(older: Step[], newer: Step[], rivals: Rivals): Pairing[] {
  const weights = older.map((a) =>
    newer.map((b) => (areSameStep(a, b, rivals) ? (setsField(b) ? 1 : LANDMARK_WEIGHT) : 0)),
  );
  const best = Array.from({ length: older.length + 1 }, () => new Uint16Array(newer.length + 1));
  const at = (a: number, b: number): number => best[a]?.[b] ?? 0;
  const joined = (a: number, b: number): number => {
    const weight = weights[a - 1]?.[b - 1];
    return weight ? at(a - 1, b - 1) + weight : -1;
  };
  for (const [a, row] of best.entries())
    for (let b = 0; b < row.length; b++) row[b] = Math.max(joined(a, b), at(a - 1, b), at(a, b - 1));
  const pairings: Pairing[] = [];
  for (let [a, b] = [older.length, newer.length]; a || b; ) {
    if (joined(a, b) === at(a, b)) pairings.push({ older: older[--a], newer: newer[--b] });
    else if (b && at(a, b - 1) === at(a, b)) pairings.push({ newer: newer[--b] });
    else pairings.push({ older: older[--a] });
  }
  return pairings.reverse();
}

/** Every step of both demonstrations, once, in an order that suits both. */
export function align(rivals: Rivals): Pairing[] {
  const pairings = inOrder(rivals.older.steps, rivals.newer.steps, rivals);
  // A field that was filled in at another moment stands where it was really used.
  for (const own of pairings) {
    const { newer } = own;
    if (own.older || !newer || !setsField(newer)) continue;
    const other = pairings.find(({ older, newer: taken }) => older && !taken && areSameStep(older, newer, rivals));
    if (!other) continue;
    const [kept, left] = newer.when && !other.older?.when ? [other, own] : [own, other];
    Object.assign(kept, { older: other.older, newer });
    Object.assign(left, { older: undefined, newer: undefined });
  }
  return pairings.filter(({ older, newer }) => older ?? newer);
}
