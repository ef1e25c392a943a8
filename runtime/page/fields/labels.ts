// What a person calls a widget, and each of its buttons.
import { clip, tidy, words } from '../../base/text.ts';
import { nameOf, nearbyLabel } from '../dom/names.ts';
import { textOf } from '../dom/text.ts';
import { childrenOf, closest, contains, lineage } from '../dom/tree.ts';
import { boxOf, hiddenInputOf, inputOf, selectBehind, shownIn } from './dropdowns.ts';
import { TOGGLES } from './kinds.ts';
import { classesOf, GROUPS, isShown, labelsOf, partsIn, RADIOS, referredBy, wrappersOf } from './parts.ts';
import type { Widget } from './widgets.ts';

const LONGEST_LABEL = 300;
const EDITOR_DEPTH = 8;
export const REQUIRED_MARK = /^[*∗✱]\s*|\s*(?:[*∗✱]|\(required\))[\s:]*$/i;
/** What libraries call their controls when the app has not named them. */
const STOCK_NAME =
  /^(search|select|open|close|choose|toggle|editor|rich text|editable|editing area|otp|(please )?enter|cursor at|digit|character)\b/i;

/** The text of a label, less the control that it may be wrapped around. */
function textBeside(label: Element, control: Element): string {
  if (!contains(label, control)) return textOf(label);
  const parts = label === control ? [] : [...childrenOf(label)];
  const textIn = (node: Node): string =>
    node instanceof Element
      ? node.matches('select') || !isShown(node)
        ? ''
        : textBeside(node, control)
      : node instanceof Text
        ? node.data
        : '';
  return tidy(parts.map(textIn).join(' '));
}

/** For widgets whose accessible name is often their value or a stock phrase. `box` is the whole control. */
function labelAround(box: Element, controls: Element[]): string {
  const referred = controls
    .flatMap((control) => referredBy(control, 'aria-labelledby'))
    .filter((label) => label.matches('label') || !(contains(box, label) || closest(label, '[role=listbox]')));
  const linked = [...referred, ...controls.flatMap(labelsOf)].map((label) => textBeside(label, box)).find(Boolean);
  const given = controls.map((control) => tidy(control.ariaLabel ?? '')).find(Boolean) ?? '';
  if (linked || (given && !STOCK_NAME.test(given))) return linked || given;
  const inner = box.querySelector('label');
  const placeholder = controls
    .map((control) => control.getAttribute('placeholder') ?? control.getAttribute('data-placeholder'))
    .find(Boolean);
  return (inner && textOf(inner)) || nearbyLabel(box, false) || given || placeholder || '';
}

/** Some dropdowns always show their own caption, as "Labels" for `label_ids`, and their values beside it. */
function captionIn(trigger: Element): string {
  const [stem] = words(hiddenInputOf(trigger)?.name ?? '');
  const [shown = ''] = shownIn(trigger);
  return stem && words(shown).length === 1 && [stem, `${stem}s`].includes(shown.toLowerCase()) ? shown : '';
}

const dropdownLabel = (trigger: Element): string =>
  labelAround(boxOf(trigger), [trigger, inputOf(trigger) ?? [], selectBehind(trigger) ?? []].flat()) ||
  captionIn(trigger);

/** An editor is named after the textarea that it hides, which may be outside its frame. */
function editorLabel(editor: Element): string {
  const frame = editor === document.body || document.body.children.length === 1 ? frameElement : null;
  const around: Element[] = [];
  for (let at = frame; at && around.length < EDITOR_DEPTH; at = at.parentElement) around.push(at);
  const wrappers = frame
    ? around
    : lineage(editor)
        .slice(0, EDITOR_DEPTH)
        .filter((at) => at === editor || /edit|mirror|container|wrap/i.test(classesOf(at)));
  const hidden = wrappers
    .map((at) => at.previousElementSibling)
    .find((at) => at?.matches('textarea') && !at.checkVisibility());
  const [label] = hidden ? labelsOf(hidden) : [];
  if (label) return tidy(label.textContent ?? '');
  const input = editor.querySelector('[role=textbox], textarea') ?? editor;
  return labelAround(editor, [editor, input]) || tidy(frame?.getAttribute('title') ?? '');
}

/** The text of a group's legend, or of the question above it. */
function questionOf({ element, parts }: Widget): string {
  const group = closest(parts[0] as Element, GROUPS);
  const members = new Set(parts);
  const isOwn =
    group && partsIn(group).every((part) => members.has(part) || !isShown(part) || group.matches('[role=radiogroup]'));
  const start = members.has(element) ? (element.closest('label') ?? element) : element;
  const own = isOwn ? nameOf(group) : '';
  const inner = members.has(element) ? '' : nearbyLabel(parts[0]?.closest('label') ?? (parts[0] as Element), false);
  return (
    own ||
    (parts[0]?.matches('[type=radio], [type=checkbox]') && inner === buttonLabel(parts[0]) ? '' : inner) ||
    nearbyLabel(start, false) ||
    (group ? nameOf(group) : '')
  );
}

/** The name that the page gives a control. What is written beside it beats a name for screen readers that omits it. */
function givenName(control: Element): string {
  if (control.hasAttribute('aria-labelledby') || control.matches('[role]:not(input, select, textarea, [id])'))
    return nameOf(control);
  const written =
    labelsOf(control)
      .map((label) => textBeside(label, control))
      .find(Boolean) ?? '';
  const spoken = tidy(control.ariaLabel ?? '');
  return (
    (spoken.includes(withoutMarks(written)) && spoken) ||
    written ||
    (control.matches(`${TOGGLES}, ${RADIOS}`) ? textOf(control) : '')
  );
}

/** In a table with no headings of columns, a row's own heading names every field in it. */
export function rowHeadingOf(field: Element): string {
  const row = field.closest('tr');
  const heading = row?.querySelector(':scope > th:first-child:not(:has(a, input, select))');
  return heading && !row?.closest('table')?.querySelector('thead, th + th') ? textOf(heading) : '';
}

function plainLabel(field: Element): string {
  const name = givenName(field);
  if (name) return name;
  // A component may be labelled from outside, and a label that is not linked still beats a placeholder.
  const host = (field.getRootNode() as ShadowRoot).host as Element | undefined;
  const wrappers = wrappersOf(field, 4);
  const loose = wrappers
    .map((at) => at.previousElementSibling)
    .find((at) => at?.matches(':is(label, th, td, dt, [class*=label i]):not(:has(input, select, textarea))'));
  const isFree = loose && !(loose as HTMLLabelElement).control?.checkVisibility();
  const hostLabel = host && (labelsOf(host)[0] ?? host.closest('label'));
  return (
    (hostLabel && textBeside(hostLabel, host)) ||
    host?.ariaLabel ||
    host?.getAttribute('label') ||
    (isFree && textOf(loose)) ||
    tidy(field.getAttribute('placeholder') ?? field.getAttribute('title') ?? '') ||
    nearbyLabel(field) ||
    rowHeadingOf(field) ||
    (field.matches('select, textarea') ? '' : textOf(field))
  );
}

function labelByKind(widget: Widget): string {
  if (widget.parts.length > 1) return questionOf(widget);
  if (widget.kind === 'dropdown') return dropdownLabel(widget.element);
  return widget.kind === 'editor' ? editorLabel(widget.element) : plainLabel(widget.element);
}

/** The label as it is written, with any mark for a required field. */
export const writtenLabel = (widget: Widget): string =>
  labelByKind(widget) || tidy(widget.parts[0]?.getAttribute('name') ?? '');

export const withoutMarks = (label: string): string =>
  clip(label.replace(REQUIRED_MARK, '').replace(/\s*:$/, ''), LONGEST_LABEL);

export const labelOf = (widget: Widget): string => withoutMarks(writtenLabel(widget));

export const buttonLabel = (button: Element): string =>
  givenName(button) || nearbyLabel(button) || (button.getAttribute('value') ?? '');
