// Sets a run of fields in one visit, and hands Node those that need real input.
import { elementIfThere, idOf } from '../dom/handles.ts';
import type { Obstacle } from '../pointer.ts';
import { isReacting, nextTask } from '../watch.ts';
import { inFormatOf, opensCalendar } from './calendar.ts';
import { isKept } from './compare.ts';
import { type Day, dayIn } from './dates.ts';
import { isReadOnly } from './describe.ts';
import { selectBehind } from './dropdowns.ts';
import { ownEdit } from './edits.ts';
import { valueOf } from './kinds.ts';
import { labelOf } from './labels.ts';
import { loosest, type MatchMethod, type MatchOptions, matchChoice, type Refusal } from './matching.ts';
import { ambiguityOf, pickerValue } from './pickers.ts';
import { currentOf, lossOf, noteProof, readBack } from './proof.ts';
import { type RangeEnd, rangeOf, wasSetAlong } from './ranges.ts';
import { surfaceOf } from './reach.ts';
import { announce, assign, focusOn, replaceText, type TextInput } from './typing.ts';
import { asList, asText, choicesOf, heldBy, holdsSecret, takesSeveral, type Value } from './values.ts';
import { type Widget, type WidgetKind, widgetToSet } from './widgets.ts';

export interface SetOptions extends MatchOptions {
  /** Keep the text or the choices that are there, and add to them. */
  append?: boolean;
  /** The text must end on a real keystroke. */
  keys?: boolean;
  /** Type key by key, with this pause between keys. */
  typingDelayMs?: number;
  /** Only type into an input that offers suggestions, and pick none. */
  plain?: boolean;
  /** What to type into a dropdown's search box, instead of the value. */
  query?: string;
  /** Leave the field afterwards, as a person does who moves on, so that the app commits and checks it. */
  leave?: boolean;
  /** The input has just been pressed, so if it is read-only now it stays so. */
  wasPressed?: boolean;
}

export interface SetResult {
  /** What the field holds now. Never a secret. */
  readback: string;
  matchMethod: MatchMethod;
  reformatted?: boolean;
}

export interface Request {
  id: number;
  value: Value;
  options: SetOptions;
}

/** A field that needs real input. */
export interface Job extends Request {
  /** A `locked` input may take text once it has been pressed. */
  kind: WidgetKind | 'calendar' | 'locked';
  /** The widget's own element. */
  widgetId: number;
  label: string;
  before: Value;
  multiple: boolean;
  /** What to type, where that is not the value as it was given. */
  text?: string;
  /** The text is in place but for this character, which is to be a real key. */
  lastKey?: string;
  /** The day to pick from a calendar, where the format to type is unknown. */
  day?: Day;
  /** It is one end of these two, which are set together. */
  range?: RangeEnd[];
}

export type Outcome = { secret?: boolean } & (
  | { done: SetResult }
  | { blocked: Obstacle }
  | { gone: true }
  | { job: Job }
  | (Refusal & { label: string })
);

/** An edit that has been made, and can be judged now and again after the page has reacted. */
type Verdict = () => Outcome;

const refuse =
  (widget: Widget, refusal: Refusal): Verdict =>
  () => ({ ...refusal, label: labelOf(widget) });

function jobFor(widget: Widget, request: Request, before: Value): Job {
  const { kind, element } = widget;
  return { ...request, kind, widgetId: idOf(element), label: labelOf(widget), before, multiple: takesSeveral(widget) };
}

function judge(
  widget: Widget,
  request: Request,
  wanted: Value,
  matchMethod: MatchMethod,
  failed: (now: Widget, loss: string) => Outcome,
  before: Value,
): Verdict {
  let verdict: Outcome | undefined;
  return () => {
    const element = currentOf(widget.element);
    if (verdict && (!element.isConnected || !('done' in verdict))) return verdict;
    const now = { ...widget, element, parts: [element] };
    const reading = readBack(now, wanted);
    if (!isKept(reading.likeness)) return (verdict = failed(now, lossOf(reading, asText(before))));
    noteProof(request.id, now, request.value, reading);
    const reformatted = reading.likeness === 'reformatted' || undefined;
    return (verdict = { done: { readback: reading.actual, matchMethod, reformatted } });
  };
}

function fillText(widget: Widget, request: Request): Verdict {
  const field = widget.element as TextInput;
  const { keys, typingDelayMs, append } = request.options;
  const before = field.value;
  const day = append ? undefined : dayIn(asText(request.value));
  const text = (day && inFormatOf(field, day)) ?? (append ? before : '') + asText(request.value);
  if (field.maxLength >= 0 && field.type !== 'number' && text.replace(/[\s()\-./]/g, '').length > field.maxLength)
    return refuse(widget, {
      refused: `takes at most ${field.maxLength} characters, and would truncate these ${text.length}`,
    });
  const retype = (now: Widget): Outcome => ({ job: { ...jobFor(now, request, before), text } });
  if (typingDelayMs || (keys && !text)) return () => retype(widget);
  if (keys) {
    const lastKey = /[^\n\t]$/u.exec(text.slice(-2))?.[0] ?? '';
    replaceText(field, text.slice(0, text.length - lastKey.length));
    return () => ({ job: { ...jobFor(widget, request, before), text, lastKey } });
  }
  replaceText(field, text);
  return judge(widget, request, text, 'exact', retype, before);
}

/** A date is typed if its format is known, or if the caller seems to know it. Otherwise it is picked. */
function planDate(widget: Widget, request: Request, run: Request[]): Verdict {
  const field = widget.element;
  const range = rangeOf(field, run);
  if (range) return () => ({ job: { ...jobFor(widget, request, valueOf(field)), kind: 'calendar', range } });
  const isEditable = field.matches('input:read-write');
  const [given, day] = [asText(request.value), dayIn(asText(request.value))];
  if (!isEditable && (!day || request.options.keys) && field.matches('input') && !request.options.wasPressed)
    return () => ({ job: { ...jobFor(widget, request, valueOf(field)), kind: 'locked' } });
  if (!isEditable && !day)
    return refuse(widget, ambiguityOf(given) ?? { refused: 'takes only a day from its calendar, such as 2030-01-31' });
  const text = day && inFormatOf(field, day);
  const isTyped = isEditable && (text || !/^\d{4}-|\p{L}/u.test(given));
  return () => ({
    job: { ...jobFor(widget, request, valueOf(field)), kind: 'calendar', text, day: isTyped ? undefined : day },
  });
}

function fillPicker(widget: Widget, request: Request): Verdict {
  const field = widget.element as HTMLInputElement;
  const before = field.value;
  const value = pickerValue(field, asText(request.value));
  if (typeof value !== 'string') return refuse(widget, value);
  assign(field, value);
  const undo = (now: Widget, refused: string): Outcome => {
    assign(now.element as TextInput, before);
    return refuse(now, { refused })();
  };
  return judge(widget, request, value, 'exact', undo, before);
}

function select(list: HTMLSelectElement, indexes: number[]): void {
  ownEdit(list, () => {
    if (list.multiple) for (const option of list.options) option.selected = indexes.includes(option.index);
    else list.selectedIndex = indexes[0] ?? -1;
    announce(list, 'input', 'change');
  });
}

function fillSelect(widget: Widget, request: Request): Verdict {
  const list = widget.element as HTMLSelectElement;
  const choices = choicesOf(widget) ?? [];
  const matches = asList(request.value)
    .filter((text) => text || !list.multiple)
    .map((text) => matchChoice(choices, text, request.options));
  const refusal = matches.find((match) => 'refused' in match);
  if (refusal) return refuse(widget, refusal);
  const found = matches.filter((match) => 'index' in match);
  const [before, selected] = [heldBy(widget), [...list.selectedOptions].map(({ index }) => index)];
  const indexes = [...(request.options.append && list.multiple ? selected : []), ...found.map(({ index }) => index)];
  select(list, indexes);
  const undo = (now: Widget, refused: string): Outcome => {
    if (asText(heldBy(now)) !== asText(before)) select(now.element as HTMLSelectElement, selected);
    return refuse(now, { refused })();
  };
  const labels = indexes.map((index) => choices[index]?.label ?? '');
  return judge(widget, request, labels, loosest(found.map(({ matchMethod }) => matchMethod)), undo, before);
}

const IN_PAGE: Partial<Record<WidgetKind, typeof fillText>> = {
  text: fillText,
  picker: fillPicker,
  select: fillSelect,
};

/** A read-only input that invites a click is filled from a popup. */
const opensSomething = (input: Element): boolean =>
  input.hasAttribute('aria-haspopup') || getComputedStyle(input).cursor === 'pointer';

function fillWidget(widget: Widget, request: Request, run: Request[]): Verdict {
  const { value, options } = request;
  const fill = IN_PAGE[widget.kind];
  if (Array.isArray(value) && value.length > 1 && !takesSeveral(widget) && !/file|dropdown/.test(widget.kind))
    return refuse(widget, { refused: `takes one value, not ${value.length}` });
  if (widget.kind === 'dropdown' && selectBehind(widget.element)?.disabled)
    return () => ({ blocked: { obstacle: 'disabled', reason: 'disabled' } });
  if (widget.kind === 'text' && wasSetAlong(widget.element, value))
    return judge(widget, request, value, 'exact', (now, refused) => refuse(now, { refused })(), '');
  if (widget.kind === 'dropdown' && opensCalendar(widget.element)) return planDate(widget, request, run);
  if (fill || widget.kind === 'editor') {
    const surface = surfaceOf(widget.element);
    if (!(surface instanceof Element)) return () => ({ blocked: surface });
    const isTypedOnly = (options.plain || options.append) && !widget.element.hasAttribute('readonly');
    if (widget.kind === 'text' && opensCalendar(widget.element) && !isTypedOnly) return planDate(widget, request, run);
    const hasFocus = focusOn(widget.element);
    // Some apps put another input in its place when it gets the focus.
    widget.element = currentOf(widget.element);
    if (!hasFocus && !focusOn(widget.element))
      return () => ({ blocked: { obstacle: 'covered', reason: 'not taking the focus' } });
  }
  // Checked after the focus, which some fields wait for to keep autofill out.
  if (isReadOnly(widget) && widget.kind === 'text' && opensSomething(widget.element))
    return () => ({ job: { ...jobFor(widget, request, heldBy(widget)), kind: 'dropdown' } });
  if (isReadOnly(widget)) return () => ({ blocked: { obstacle: 'disabled', reason: 'read-only' } });
  return fill ? fill(widget, request) : () => ({ job: jobFor(widget, request, heldBy(widget)) });
}

/** Stops after the first field that is not done. */
export async function fillRun(requests: Request[]): Promise<Outcome[]> {
  const verdicts: Verdict[] = [];
  for (const request of requests) {
    const element = elementIfThere(request.id);
    const widget = element && widgetToSet(element, request.options);
    const noField: Outcome = element ? { refused: 'is not something that takes a value', label: '' } : { gone: true };
    const verdict = widget ? fillWidget(widget, request, requests) : () => noField;
    verdicts.push(() => ({ ...verdict(), secret: widget && holdsSecret(widget) }));
    // Frameworks draw in a microtask.
    await Promise.resolve();
    if (!('done' in verdict())) break;
    if (request.options.leave) (currentOf((widget as Widget).element) as HTMLElement).blur();
  }
  if (isReacting()) await nextTask();
  return verdicts.map((verdict) => verdict());
}
