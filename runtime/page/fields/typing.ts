// Puts text into inputs and editors from inside the page.
import { contains, focusedElement, queryAll } from '../dom/tree.ts';
import { ownEdit } from './edits.ts';
import { CODE_EDITORS } from './kinds.ts';

export type TextInput = HTMLInputElement | HTMLTextAreaElement;

/** The browser lays a textarea out again for each line that is inserted. */
const MOST_INSERTED_LINES = 50;

export const isTextInput = (element: unknown): element is TextInput =>
  element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;

export function hasFocus(field: Element): boolean {
  const focused = focusedElement();
  return focused !== null && contains(field, focused);
}

export function focusOn(field: Element): boolean {
  const inner = field.matches(CODE_EDITORS) ? queryAll('[role=textbox], [contenteditable=true], textarea', field) : [];
  // The body of a frame counts as focused even while the frame is not.
  if (!document.hasFocus()) window.focus();
  ((inner.find((part) => part.ariaHidden !== 'true') ?? field) as HTMLElement).focus({ preventScroll: true });
  return hasFocus(field);
}

export function announce(field: Element, ...types: string[]): void {
  for (const type of types) field.dispatchEvent(new Event(type, { bubbles: true, composed: type === 'input' }));
}

/** For controls that take no typed text, such as dates and colours. */
export const assign = (field: TextInput, value: string): void =>
  ownEdit(field, () => {
    field.value = value;
    announce(field, 'input', 'change');
  });

/** Replaces the text of the focused input. */
export function replaceText(field: TextInput, text: string): void {
  if (text.split('\n', MOST_INSERTED_LINES + 1).length > MOST_INSERTED_LINES) return assign(field, text);
  ownEdit(field, () => {
    field.select();
    if (text || field.value) document.execCommand(text ? 'insertText' : 'delete', false, text);
    // Older apps take a field's value when a key comes up.
    field.dispatchEvent(new KeyboardEvent('keyup', { key: 'Unidentified', bubbles: true, composed: true }));
  });
}

function clipboardEvent(type: 'copy' | 'paste', clipboardData: DataTransfer): boolean {
  const event = new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true });
  focusedElement()?.dispatchEvent(event);
  return event.defaultPrevented;
}

/** Editors take pasted text as it is, with no indenting or closing of brackets. The real clipboard is left alone. */
export function paste(editor: Element, text: string): boolean {
  const data = new DataTransfer();
  data.setData('text/plain', text);
  return ownEdit(editor, () => clipboardEvent('paste', data));
}

/** The selected text of an editor, even the lines that it has not drawn. */
export function copiedText(): string {
  const data = new DataTransfer();
  clipboardEvent('copy', data);
  return data.getData('text/plain').replaceAll('\r\n', '\n');
}
