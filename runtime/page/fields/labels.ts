// What a person calls a widget, and each of its buttons.
import { clip, tidy } from '../../base/text.ts';
import { nameOf, nearbyLabel } from '../dom/names.ts';
import { textOf } from '../dom/text.ts';
import { closest, queryAll } from '../dom/tree.ts';
import { GROUPS, isShown, WIDGET_PARTS, type Widget } from './widgets.ts';

const LONGEST_LABEL = 300;
export const REQUIRED_MARK = /^[*∗✱]\s*|\s*(?:[*∗✱]|\(required\))[\s:]*$/i;

/** The text of a group's legend, or of the question above it. */
function questionOf({ element, parts }: Widget): string {
  const group = closest(parts[0] as Element, GROUPS);
  const members = new Set(parts);
  const isOwn = group && queryAll(WIDGET_PARTS, group).every((part) => members.has(part) || !isShown(part));
  const start = members.has(element) ? (element.closest('label') ?? element) : element;
  return (isOwn && nameOf(group)) || nearbyLabel(start, false) || (group ? nameOf(group) : '');
}

/** The label as it is written, with any mark for a required field. */
export function writtenLabel(widget: Widget): string {
  const label = widget.parts.length > 1 ? questionOf(widget) : nameOf(widget.element) || nearbyLabel(widget.element);
  return label || tidy(widget.parts[0]?.getAttribute('name') ?? '');
}

export const withoutMarks = (label: string): string =>
  clip(label.replace(REQUIRED_MARK, '').replace(/\s*:$/, ''), LONGEST_LABEL);

export const labelOf = (widget: Widget): string => withoutMarks(writtenLabel(widget));

export const buttonLabel = (button: Element): string =>
  nameOf(button) || textOf(button) || (button.getAttribute('value') ?? '');
