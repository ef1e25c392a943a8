// What a widget holds and what it offers.
import { tidy } from '../../base/text.ts';
import { isDisabled } from '../dom/state.ts';
import { isSecretField, valueOf } from './kinds.ts';
import { buttonLabel } from './labels.ts';
import type { Choice } from './matching.ts';
import type { Widget } from './widgets.ts';

export type Value = string | string[] | boolean;

export const isOn = (button: Element): boolean =>
  button instanceof HTMLInputElement ? button.checked : button.ariaChecked === 'true';

export const holdsSecret = ({ parts }: Widget): boolean => parts.some(isSecretField);

export const asText = (value: Value): string => (Array.isArray(value) ? value.join(', ') : String(value));

export const asList = (value: Value): string[] => (Array.isArray(value) ? value : [String(value)]);

export const takesSeveral = ({ kind, element }: Widget): boolean =>
  kind === 'checkboxes' || element.matches('select[multiple], [type=file][multiple]');

/** The options that are known without opening anything. */
export function choicesOf({ kind, element, parts }: Widget): Choice[] | undefined {
  if (element instanceof HTMLSelectElement) {
    return [...element.options].map((option) => ({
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

export function heldBy({ kind, element, parts }: Widget): Value {
  if (kind !== 'radios' && kind !== 'checkboxes') return valueOf(element);
  const chosen = parts.filter(isOn).map(buttonLabel);
  return kind === 'radios' ? (chosen[0] ?? '') : chosen;
}
