// Reads a widget back and says whether it holds what was asked for.
import { quote, tidy } from '../../base/text.ts';
import { elementIfThere, idOf } from '../dom/handles.ts';
import { focusedElement, queryAll } from '../dom/tree.ts';
import { waitUntil } from '../watch.ts';
import { truthOf } from './aliases.ts';
import { compareText, isKept, type Likeness } from './compare.ts';
import { CODE_EDITORS, isOn, NATIVE } from './kinds.ts';
import { labelOf } from './labels.ts';
import { matchChoice } from './matching.ts';
import { asList, asText, choicesOf, heldBy, holdsSecret, type Value } from './values.ts';
import { type Widget, widgetOf } from './widgets.ts';

export const HIDDEN_VALUE = '[secret]';

export interface Reading {
  likeness: Likeness;
  /** Never a secret. */
  actual: string;
}

export interface Difference extends Reading {
  /** Which of the fields that were asked about. */
  index: number;
  label: string;
  expected: string;
}

/** What a widget showed once it was proved to hold a value, which may be less than that value or another form of it. */
const proofs = new WeakMap<Element, { widget: Widget; wanted: string; shown: string; reading: Reading }>();
const successors = new Map<number, number>();

/** Some apps draw an input anew on each edit. */
export function currentOf(field: Element): Element {
  if (field.isConnected) return field;
  const keys = ['id', 'name', 'aria-label', 'placeholder'].filter((key) => field.getAttribute(key));
  const twins = queryAll(NATIVE).filter(
    (other) =>
      other.localName === field.localName && keys.every((key) => other.getAttribute(key) === field.getAttribute(key)),
  );
  const successor = keys.length && twins.length === 1 ? twins[0] : twins.find((twin) => twin === focusedElement());
  if (successor) successors.set(idOf(field), idOf(successor));
  return successor ?? field;
}

function holdsChoices(widget: Widget, wanted: string[], held: string[]): boolean {
  const choices = choicesOf(widget) ?? held.map((label) => ({ label }));
  const labels = wanted.filter(Boolean).map((text) => {
    if (held.includes(tidy(text))) return tidy(text);
    const match = matchChoice(choices, text);
    return 'index' in match ? choices[match.index]?.label : undefined;
  });
  return held.filter(Boolean).length === new Set(labels).size && labels.every((label) => held.includes(label ?? ''));
}

export function readBack(widget: Widget, wanted: Value): Reading {
  const held = heldBy(widget);
  const actual = asText(held);
  if (typeof held === 'boolean') return { likeness: truthOf(asText(wanted)) === held ? 'same' : 'changed', actual };
  if (Array.isArray(held) || /select|radios|dropdown|listbox/.test(widget.kind))
    return { likeness: holdsChoices(widget, asList(wanted), asList(held)) ? 'same' : 'changed', actual };
  const likeness = compareText(asText(wanted), held);
  if (!holdsSecret(widget)) return { likeness, actual };
  const isAltered = likeness === 'reformatted' && widget.element.matches('[type=password]');
  return { likeness: isAltered ? 'changed' : likeness, actual: held && HIDDEN_VALUE };
}

export function noteProof(id: number, widget: Widget, wanted: Value, reading: Reading): void {
  const proof = { widget, wanted: asText(wanted), shown: asText(heldBy(widget)), reading };
  proofs.set(elementIfThere(id) ?? widget.element, proof);
}

/** Completes "The field …". */
export function lossOf({ likeness, actual }: Reading, before: string): string {
  if (actual === HIDDEN_VALUE) return likeness === 'truncated' ? 'cut the value short' : 'did not keep the value';
  if (likeness === 'truncated') return `truncated the value to ${quote(actual)}`;
  if (actual === before) return actual ? `reverted to ${quote(actual)}` : 'rejected the value and stayed empty';
  return actual ? `changed the value to ${quote(actual)}` : 'rejected the value and emptied itself';
}

/** A code editor draws only the lines in view, and those change as it scrolls. */
function showsStill(widget: Widget, { shown, reading }: { shown: string; reading: Reading }): boolean {
  const now = asText(heldBy(widget));
  const squeezed = (text: string): string => text.replace(/\s/g, '');
  return (
    now === shown ||
    (widget.element.matches(CODE_EDITORS) &&
      /\S/.test(now) &&
      shown !== reading.actual &&
      squeezed(reading.actual).includes(squeezed(now)))
  );
}

function differenceAt({ id, expected }: { id: number; expected: Value }, index: number): Difference[] {
  const element = elementIfThere(id) ?? elementIfThere(successors.get(id) ?? 0);
  const proof = element && proofs.get(element);
  const widget = proof?.widget.element.isConnected ? proof.widget : element && widgetOf(element);
  // Apps empty a file input once they have taken its files.
  if (!element || !widget || widget.kind === 'file') return [];

  let reading: Reading;
  if (typeof expected === 'boolean' && /radios|checkboxes/.test(widget.kind) && widget.parts.includes(element)) {
    reading = { likeness: isOn(element) === expected ? 'same' : 'changed', actual: String(isOn(element)) };
  } else if (proof?.wanted === asText(expected) && showsStill(widget, proof)) reading = proof.reading;
  else reading = readBack(widget, expected);
  if (reading.likeness === 'same') return [];
  return [
    { ...reading, index, label: labelOf(widget), expected: holdsSecret(widget) ? HIDDEN_VALUE : asText(expected) },
  ];
}

/** The fields that hold anything but what is expected, at the first loss or after `watchMs`. */
export async function differences(
  fields: Array<{ id: number; expected: Value }>,
  watchMs: number,
): Promise<Difference[]> {
  let found: Difference[] = [];
  await waitUntil(() => (found = fields.flatMap(differenceAt)).some(({ likeness }) => !isKept(likeness)), watchMs);
  return found;
}
