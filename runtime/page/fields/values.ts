// What a widget holds and what it offers.
import { tidy } from '../../base/text.ts';
import { isDisabled } from '../dom/state.ts';
import { queryAll } from '../dom/tree.ts';
import { isMultiple, selectBehind, shownIn } from './dropdowns.ts';
import { isOn, isSecretField, valueOf } from './kinds.ts';
import { buttonLabel } from './labels.ts';
import type { Choice } from './matching.ts';
import { isChosen, optionAt } from './popup.ts';
import { dateIn } from './segments.ts';
import type { Widget } from './widgets.ts';

export type Value = string | string[] | boolean;

export const holdsSecret = ({ parts }: Widget): boolean => parts.some(isSecretField);

export const asText = (value: Value): string => (Array.isArray(value) ? value.join(', ') : String(value));

export const asList = (value: Value): string[] => (Array.isArray(value) ? value : [String(value)]);

export const takesSeveral = ({ kind, element }: Widget): boolean =>
  kind === 'dropdown'
    ? isMultiple(element)
    : kind === 'checkboxes' || element.matches('select[multiple], [type=file][multiple], [aria-multiselectable=true]');

/** The options that are known without opening anything. */
export function choicesOf({ kind, element, parts }: Widget): Choice[] | undefined {
  if (kind === 'listbox') return queryAll('[role=option]', element).map(optionAt);
  const select = kind === 'dropdown' ? selectBehind(element) : element;
  if (select instanceof HTMLSelectElement) {
    return [...select.options].map((option) => ({
      label: tidy(option.label),
      value: option.value,
      disabled: option.matches(':disabled'),
    }));
  }
  if (kind !== 'radios' && kind !== 'checkboxes') return undefined;
  return parts.map((button) => ({
    label: buttonLabel(button),
    value: button.getAttribute('value') ?? undefined,
    disabled: isDisabled(button),
  }));
}

export function heldBy(widget: Widget): Value {
  const { kind, element, parts } = widget;
  const oneOrAll = (chosen: string[]): Value => (takesSeveral(widget) ? chosen : chosen.join(' '));
  switch (kind) {
    case 'radios':
    case 'checkboxes':
      return oneOrAll(parts.filter(isOn).map(buttonLabel));
    case 'dropdown':
      return oneOrAll(shownIn(element));
    case 'listbox':
      return oneOrAll(
        queryAll('[role=option]', element)
          .filter(isChosen)
          .map((option) => optionAt(option).label),
      );
    case 'slider':
      return element.ariaValueNow ?? '';
    case 'file':
      return element instanceof HTMLInputElement ? valueOf(element) : [];
    case 'cells':
      return parts.map(valueOf).join('');
    case 'segments':
      return dateIn(parts);
    default:
      return valueOf(element);
  }
}
