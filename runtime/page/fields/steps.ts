// The page's half of setting a field with real input. Each step names the job's widget by its id.
import { quote } from '../../base/text.ts';
import { elementOf, idOf } from '../dom/handles.ts';
import { focusedElement } from '../dom/tree.ts';
import type { Obstacle } from '../pointer.ts';
import { beginAction, nextFrame, nextTask } from '../watch.ts';
import { truthOf } from './aliases.ts';
import { compareText, isKept } from './compare.ts';
import type { Job, SetResult } from './fill.ts';
import { CODE_EDITORS, isOn } from './kinds.ts';
import { loosest, type MatchMethod, matchChoice, type Refusal } from './matching.ts';
import { currentOf, lossOf, noteProof, readBack } from './proof.ts';
import { surfaceOf } from './reach.ts';
import { type Piece, piecesOf } from './segments.ts';
import { copiedText, focusOn, hasFocus, isTextInput, paste, replaceText } from './typing.ts';
import { asList, asText, choicesOf, heldBy, type Value } from './values.ts';
import { type Widget, widgetToSet } from './widgets.ts';

export type Proof = SetResult | Refusal;

export interface Presses {
  /** The buttons whose state must change. */
  buttons: Array<{ id: number; on: boolean }>;
  matchMethod: MatchMethod;
  readback: string;
}

let inHand: { id: number; kind: Job['kind']; widget: Widget } | undefined;

/** The job's widget, or what the app has drawn in its place. */
export function widgetFor({ widgetId, kind, options }: Job): Widget {
  if (inHand?.id !== widgetId || inHand.kind !== kind) {
    const widget = widgetToSet(elementOf(widgetId), options) as Widget;
    inHand = {
      id: widgetId,
      kind,
      widget: { ...widget, kind: kind === 'calendar' || kind === 'locked' ? 'text' : kind },
    };
  }
  const { element } = inHand.widget;
  const now = currentOf(element);
  if (now !== element) inHand.widget = widgetToSet(now, options) ?? inHand.widget;
  return inHand.widget;
}

function planPresses(job: Job): Presses | Refusal {
  const widget = widgetFor(job);
  const { value, options } = job;
  const target = elementOf(job.id);
  const choices = choicesOf(widget);
  const changing = (button: Element, on: boolean): Presses['buttons'] =>
    // A half-checked box is checked by the first press.
    (button.ariaChecked === 'mixed' ? [true, ...(on ? [] : [false])] : isOn(button) === on ? [] : [on]).map(
      (state) => ({ id: idOf(button), on: state }),
    );
  if (!choices || (typeof value === 'boolean' && widget.parts.includes(target))) {
    const button = choices ? target : widget.element;
    const on = truthOf(asText(value));
    if (on === undefined) return { refused: `takes true or false, not ${quote(asText(value))}` };
    if (!on && widget.kind === 'radios' && isOn(button))
      return { refused: 'is a radio button: choose another one instead' };
    return { buttons: changing(button, on), matchMethod: 'exact', readback: String(on) };
  }
  const matches = asList(value)
    .filter((text) => text || !job.multiple)
    .map((text) => matchChoice(choices, text, options));
  const refusal = matches.find((match) => 'refused' in match);
  if (refusal) return refusal;
  const found = matches.filter((match) => 'index' in match);
  const isWanted = (button: Element, at: number): boolean =>
    found.some(({ index }) => index === at) || (job.multiple && options.append === true && isOn(button));
  return {
    buttons: widget.parts.flatMap((button, at) =>
      isWanted(button, at) || job.multiple ? changing(button, isWanted(button, at)) : [],
    ),
    matchMethod: loosest(found.map(({ matchMethod }) => matchMethod)),
    readback: widget.parts.flatMap((button, at) => (isWanted(button, at) ? [choices[at]?.label] : [])).join(', '),
  };
}

export const stepsApi = {
  planPresses,

  isOn: (id: number): boolean => isOn(elementOf(id)),

  surfaceOf(id: number): number | Obstacle {
    const surface = surfaceOf(elementOf(id));
    return surface instanceof Element ? idOf(surface) : surface;
  },

  /** Focuses the field, and selects the text of an input. Says which key gives shortcuts on this system. */
  takeUp(job: Job): { shortcut: 'Meta' | 'Control'; isCode: boolean } {
    const { element } = widgetFor(job);
    if (!focusOn(element)) throw new Error('The field does not keep the focus.');
    if (isTextInput(element)) element.select();
    else beginAction();
    return {
      shortcut: navigator.userAgent.includes('Macintosh') ? 'Meta' : 'Control',
      isCode: element.matches(CODE_EDITORS),
    };
  },

  hasFocusNextFrame: (job: Job): Promise<boolean> => nextFrame().then(() => hasFocus(widgetFor(job).element)),

  replaceText(job: Job, text: string): void {
    const field = widgetFor(job).element;
    if (isTextInput(field) && focusOn(field)) replaceText(field, text);
  },

  piecesFor: (job: Job, value: string): Piece[] | Refusal => piecesOf(widgetFor(job), value),

  takeUpPiece(id: number): void {
    const part = elementOf(id);
    focusOn(part);
    if (isTextInput(part)) part.select();
  },

  /** Date pickers take typed text on Enter. A real one would also submit the form. */
  feignEnter: (): void =>
    void focusedElement()?.dispatchEvent(
      new KeyboardEvent('keydown', {
        key: 'Enter',
        code: 'Enter',
        keyCode: 13,
        bubbles: true,
        cancelable: true,
        composed: true,
      }),
    ),

  paste: (job: Job, text: string): boolean => paste(widgetFor(job).element, text),

  leave: (): void => (focusedElement() as HTMLElement | null)?.blur(),

  heldFor: (job: Job): Value => heldBy(widgetFor(job)),

  /** Code must be exact, and is read from the selection, which must be all of it. */
  async prove(job: Job, wanted: Value, isCode = false): Promise<Proof> {
    await nextTask();
    const widget = widgetFor(job);
    const actual = isCode ? copiedText() : '';
    const reading = actual ? { likeness: compareText(asText(wanted), actual), actual } : readBack(widget, wanted);
    if (isCode ? reading.likeness !== 'same' : !isKept(reading.likeness))
      return { refused: lossOf(reading, asText(job.before)) };
    noteProof(job.id, widget, job.value, reading);
    return {
      readback: reading.actual,
      matchMethod: 'exact',
      reformatted: reading.likeness === 'reformatted' || undefined,
    };
  },
};
