// What kind of field an element is, and what it holds.
import { tidy } from '../../base/text.ts';
import { closest, lineage, queryAll } from '../dom/tree.ts';

export type FieldKind = 'text' | 'picker' | 'editor' | 'select' | 'toggle' | 'radio' | 'file';

/** Code editors draw their text as lines and take input through a hidden element. */
export const CODE_EDITORS = '.monaco-editor, .cm-editor, .CodeMirror, .ace_editor';
const CODE_LINES = '.view-line, .cm-line, .CodeMirror-code .CodeMirror-line, .ace_line';
export const TOGGLES = 'input[type=checkbox], [role=checkbox], [role=switch]';
export const NATIVE =
  'input:not([type=hidden], [type=submit], [type=button], [type=reset], [type=image]), select, textarea';
const PICKER_TYPES = /^(date|time|datetime-local|month|week|color|range)$/;
const SECRET_AUTOCOMPLETE = /password|one-time-code|cc-(number|csc)/;
const SECRET_NAME = /passw(or)?d|passphrase|\b(otp|totp|cvv|cvc|pin)\b|card.?number|api.?key|secret|access.?token/i;

const onceSecret = new WeakSet<Element>();

/** The field that `element` is, or is a part of. */
export function fieldOf(element: Element): Element | undefined {
  const editable = lineage(element).findLast((at) => at instanceof HTMLElement && at.isContentEditable);
  return closest(element, CODE_EDITORS) ?? closest(element, `${NATIVE}, ${TOGGLES}`) ?? editable;
}

export function fieldsIn(scope?: Element): Element[] {
  const parts = queryAll(`${NATIVE}, ${TOGGLES}, ${CODE_EDITORS}, [contenteditable]`, scope);
  return [...new Set(parts.flatMap((part) => fieldOf(part) ?? []))];
}

export function kindOf(field: Element): FieldKind {
  if (field.matches(TOGGLES)) return 'toggle';
  if (field instanceof HTMLSelectElement) return 'select';
  if (!(field instanceof HTMLInputElement)) return field instanceof HTMLTextAreaElement ? 'text' : 'editor';
  if (field.type === 'radio' || field.type === 'file') return field.type;
  return PICKER_TYPES.test(field.type) ? 'picker' : 'text';
}

/** Passwords, one-time codes and card numbers. A password stays one after "show password" is pressed. */
export function isSecretField(field: Element): boolean {
  if (!(field instanceof HTMLInputElement) || kindOf(field) !== 'text') return false;
  const hints = `${field.name} ${field.id} ${field.ariaLabel ?? ''}`.replaceAll('_', ' ');
  if (field.type === 'password' || SECRET_AUTOCOMPLETE.test(field.autocomplete) || SECRET_NAME.test(hints))
    onceSecret.add(field);
  return onceSecret.has(field);
}

function editorText(editor: Element): string {
  if (!editor.matches(CODE_EDITORS))
    return (editor as HTMLElement).innerText.replaceAll('\u00a0', ' ').replace(/\n+$/, '');
  const lines = queryAll(CODE_LINES, editor).sort(
    (a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top,
  );
  return lines.map((line) => (line.textContent ?? '').replaceAll('\u00a0', ' ').replaceAll('\u200b', '')).join('\n');
}

/** Text for text, labels for a select, file names for an upload, and on or off for a toggle or one radio button. */
export function valueOf(field: Element): string | string[] | boolean {
  const input = field as HTMLInputElement;
  switch (kindOf(field)) {
    case 'toggle':
    case 'radio':
      return input.checked ?? field.ariaChecked === 'true';
    case 'select': {
      const labels = [...(field as HTMLSelectElement).selectedOptions].map((option) => tidy(option.label));
      return input.multiple ? labels : (labels[0] ?? '');
    }
    case 'file':
      return [...(input.files ?? [])].map((file) => file.name);
    case 'editor':
      return editorText(field);
    default:
      return input.value;
  }
}
