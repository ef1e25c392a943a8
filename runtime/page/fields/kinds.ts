// What kind of field an element is, and what it holds.
import { cardNumbersIn } from '../../base/cards.ts';
import { tidy } from '../../base/text.ts';
import { closest, lineage, queryAll } from '../dom/tree.ts';

export type FieldKind = 'text' | 'picker' | 'editor' | 'select' | 'toggle' | 'radio' | 'file';

/** Code editors draw their text as lines and take input through a hidden element. */
export const CODE_EDITORS = '.monaco-editor, .cm-editor, .CodeMirror, .ace_editor';
const CODE_LINES = '.view-line, .cm-line, .CodeMirror-code .CodeMirror-line, .ace_line';
export const TOGGLES = 'input[type=checkbox], [role=checkbox], [role=switch]';
export const NATIVE =
  'input:not([type=hidden], [type=submit], [type=button], [type=reset], [type=image]), select, textarea';
const BLOCKS = 'p, div, h1, h2, h3, h4, h5, h6, ul, ol, li, blockquote, pre';
const PICKER_TYPES = /^(date|time|datetime-local|month|week|color|range)$/;
const SECRET_AUTOCOMPLETE = /password|one-time-code|cc-(number|csc)/;
const SECRET_NAME =
  /passw(or)?d|passphrase|\b(otp|totp|cvv|cvc|pin)\b|card.?(number|no\b)|(verification|security|one.?time|auth\w*|2fa|mfa|sms).?code|api.?key|secret|access.?token/i;

/** A label says more than a name does, so all of it has to fit: a "Password hint" is no secret. */
const SECRET_LABEL =
  /^(password|pin|otp|cv[cv]|(credit )?card number|(verification|security|one.time|authentication|2fa) code)\W*$/i;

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

const CELLS = 'input:is([maxlength="1"], [size="1"], [autocomplete=one-time-code])';
const FEWEST_CELLS = 4;
const MOST_CELLS = 12;

/** The boxes of a code that is typed one character to a box, if `input` is one of them. */
export function cellsAround(input: Element): Element[] | undefined {
  if (!input.matches(CELLS)) return undefined;
  for (const row of lineage(input).slice(1, 5)) {
    if (row.childElementCount > MOST_CELLS * 3 || (row.matches('td') && !input.matches('[maxlength]'))) break;
    const cells = queryAll(CELLS, row).filter((cell) => cell.checkVisibility());
    if (cells.length < FEWEST_CELLS) continue;
    const [first, second] = cells.map((cell) => cell.getBoundingClientRect().top);
    return cells.length <= MOST_CELLS && first === second ? cells : undefined;
  }
  return undefined;
}

/** The value of the field, or of all the cells that it is one of. */
export const wholeValue = (input: HTMLInputElement): string =>
  cellsAround(input)
    ?.map((cell) => (cell as HTMLInputElement).value)
    .join('') ?? input.value;

/** A card number is sometimes typed into four boxes. */
function isCardPart(input: HTMLInputElement): boolean {
  const hasFour = (row: Element): boolean =>
    row.childElementCount <= MOST_CELLS && row.querySelectorAll('input[maxlength="4"]').length === 4;
  return input.maxLength === 4 && lineage(input).slice(1, 3).some(hasFour);
}

/** Passwords, one-time codes and card numbers. A password stays one after "show password" is pressed. */
export function isSecretField(field: Element): boolean {
  if (!(field instanceof HTMLInputElement) || kindOf(field) !== 'text') return false;
  // Dropdowns claim to be new passwords, to keep autofill away.
  if (field.role === 'combobox') return false;
  const label = tidy((field.closest('label') ?? field.previousElementSibling?.closest('label'))?.textContent ?? '');
  const hints = `${field.name} ${field.id} ${field.ariaLabel ?? ''}`.replaceAll('_', ' ');
  if (
    field.type === 'password' ||
    SECRET_AUTOCOMPLETE.test(field.autocomplete) ||
    SECRET_NAME.test(hints) ||
    SECRET_LABEL.test(label) ||
    cellsAround(field) ||
    isCardPart(field)
  )
    onceSecret.add(field);
  return onceSecret.has(field) || cardNumbersIn(field.value).length > 0;
}

/** One line for each paragraph, where `innerText` would leave a blank one between them. */
function richText(block: HTMLElement): string {
  if (block.matches('[contenteditable=false]:is([class*=placeholder i], [data-slate-placeholder])')) return '';
  const nodes = [...block.childNodes].filter((node) => node instanceof Element || node.textContent?.trim());
  const isParagraphs = nodes.length > 0 && nodes.every((node) => node instanceof HTMLElement && node.matches(BLOCKS));
  return isParagraphs ? (nodes as HTMLElement[]).map(richText).join('\n') : block.innerText.replace(/\n$/, '');
}

function editorText(editor: Element): string {
  if (!editor.matches(CODE_EDITORS))
    return richText(editor as HTMLElement)
      .replaceAll('\u00a0', ' ')
      .replace(/[\u200b\ufeff]|\n+$/g, '');
  const lines = queryAll(CODE_LINES, editor).sort(
    (a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top,
  );
  return lines.map((line) => (line.textContent ?? '').replaceAll('\u00a0', ' ').replaceAll('\u200b', '')).join('\n');
}

/** Some libraries give a checkbox the state of a button or an option. */
export const isOn = (button: Element): boolean =>
  button instanceof HTMLInputElement && !(button.role === 'switch' && button.ariaChecked)
    ? button.checked
    : (button.ariaChecked ?? button.ariaPressed ?? button.ariaSelected) === 'true';

/** Text for text, labels for a select, file names for an upload, and on or off for a toggle or one radio button. */
export function valueOf(field: Element): string | string[] | boolean {
  const input = field as HTMLInputElement;
  switch (kindOf(field)) {
    case 'toggle':
    case 'radio':
      return isOn(field);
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
