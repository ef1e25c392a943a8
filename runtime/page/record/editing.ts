// Records what is done to fields.
import { essence } from '../../base/text.ts';
import { idOf } from '../dom/handles.ts';
import { focusedElement } from '../dom/tree.ts';
import { onOwnEdit } from '../fields/edits.ts';
import { cellsAround, fieldOf, isSecretField, kindOf, valueOf, wholeValue } from '../fields/kinds.ts';
import { listenDeep } from '../watch.ts';
import { leaveCalendar } from './calendar.ts';
import type { Acted, Seen } from './events.ts';
import { isOurs, isRecording, reportAction, reportDerived, send } from './report.ts';
import { see } from './seen.ts';
import { touch } from './untouched.ts';

const MOST_UNCONFIRMED = 200;

interface Edit {
  field: Element;
  target: Seen;
  isReported: boolean;
  typed: boolean;
  value: string;
}

let edit: Edit | undefined;
let unconfirmed = 0;
let isEditingOurselves = false;
/** Fields that were typed into or chosen from, and the value that each was left with. */
const leftWith = new Map<Element, string>();

export function takesText(field: Element): boolean {
  const kind = kindOf(field);
  if (field instanceof HTMLInputElement) return !['toggle', 'radio', 'file'].includes(kind);
  return kind === 'editor' || field instanceof HTMLTextAreaElement;
}

const textIn = (field: Element): string =>
  field instanceof HTMLInputElement ? wholeValue(field) : String(valueOf(field));

function beginEdit(field: Element): Edit {
  if (edit?.field === field) return edit;
  leaveCalendar();
  endEdit();
  edit = { field, target: see(field), isReported: false, typed: false, value: textIn(field) };
  return edit;
}

function reportValue(current: Edit): void {
  const { field, target, typed } = current;
  current.value = textIn(field);
  touch(field);
  if (current.isReported) {
    reportDerived();
    send({ event: 'value', id: target.id, value: current.value, typed });
  } else reportAction({ action: 'fill', target, value: current.value, typed, isSecret: isSecretField(field) });
  current.isReported = true;
  leftWith.set(field, current.value);
}

/** Editors draw their text late and fire no input event, so the field is read once more before the next action. */
export function endEdit(): void {
  const text = edit?.field.isConnected ? textIn(edit.field) : '';
  if (edit && text && text !== edit.value) reportValue(edit);
  edit = undefined;
  for (const [field, value] of leftWith) {
    const [now, typed] = [essence(textIn(field)), essence(value)];
    if (field.isConnected && (now ? now.includes(typed) || typed.includes(now) : !typed)) continue;
    if (field.isConnected) send({ event: 'consumed', id: idOf(field) });
    leftWith.delete(field);
  }
}

function changeOf(field: Element): Acted {
  const kind = kindOf(field);
  const action = takesText(field)
    ? 'fill'
    : kind === 'file'
      ? 'upload'
      : field instanceof HTMLSelectElement
        ? 'select'
        : 'check';
  return { action, target: see(field), value: valueOf(field) };
}

function reportChange(field: Element, isReal: boolean): void {
  if (!isReal && (isSecretField(field) || ++unconfirmed > MOST_UNCONFIRMED)) return;
  if (!isReal) return send({ event: 'action', ...changeOf(field), unconfirmed: true });
  endEdit();
  touch(field);
  reportAction(changeOf(field));
  if (field instanceof HTMLSelectElement) leftWith.set(field, textIn(field));
}

function heardIn(listener: (event: Event, field: Element) => void): (event: Event, target: Element) => void {
  return (event, target) => {
    const field = isRecording() && !isEditingOurselves && !isOurs(target) ? fieldOf(target) : undefined;
    // A code that is typed cell by cell is one value, of its first cell.
    if (field) listener(event, cellsAround(field)?.[0] ?? field);
  };
}

export function listenToFields(): void {
  const begin = heardIn((event, field) => {
    const { isTrusted, key = '', ctrlKey, metaKey } = event as Partial<KeyboardEvent>;
    const isTyping = /^.$/u.test(key) && !ctrlKey && !metaKey;
    if (
      !isTrusted ||
      !takesText(field) ||
      (event.type === 'keydown' && !isTyping && !/^(Backspace|Delete)$/.test(key) && kindOf(field) !== 'picker')
    )
      return;
    beginEdit(field).typed ||= isTyping;
  });
  for (const type of ['beforeinput', 'keydown', 'paste', 'compositionstart'] as const) listenDeep(type, begin);

  listenDeep(
    'input',
    heardIn((event, field) => {
      // A page can fire a trusted input event with execCommand, but not the events that begin an edit.
      if (edit?.field === field) reportValue(edit);
      // A date or colour is set through the browser's own picker, or by a driver that stands in for it.
      else if (
        /^(date|time|month|week|color|range)/.test((field as HTMLInputElement).type) &&
        (event.isTrusted || focusedElement() === field)
      )
        reportValue(beginEdit(field));
    }),
  );

  listenDeep(
    'change',
    heardIn((event, field) => {
      const isOfItself = event.composedPath()[0] === field;
      if (isOfItself && (field instanceof HTMLSelectElement || kindOf(field) === 'file'))
        reportChange(field, event.isTrusted);
    }),
  );

  onOwnEdit((field) => {
    if (!isRecording()) return () => {};
    const current = takesText(field) ? beginEdit(field) : undefined;
    isEditingOurselves = true;
    return () => {
      isEditingOurselves = false;
      if (current) reportValue(current);
      else reportChange(field, true);
    };
  });
}
