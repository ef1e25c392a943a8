import { clip } from '../../base/text.ts';
import { idOf } from '../dom/handles.ts';
import { isDisabled, isVisible } from '../dom/state.ts';
import { textOf } from '../dom/text.ts';
import { closest } from '../dom/tree.ts';
import { opensCalendar } from './calendar.ts';
import { REQUIRED_MARK, withoutMarks, writtenLabel } from './labels.ts';
import { referredBy } from './parts.ts';
import { choicesOf, heldBy, holdsSecret, takesSeveral, type Value } from './values.ts';
import { type Widget, type WidgetKind, widgetOf, widgetsIn } from './widgets.ts';

const LONGEST_MESSAGE = 200;

/** What is false or unknown is left out. */
export interface FieldInfo {
  /** For a group, its holder. Give that a label or labels; give one of `optionIds` true or false. */
  id: number;
  label: string;
  kind: WidgetKind;
  /** The `type` of an input. */
  inputType?: string;
  /** Other texts that a caller may know it by: its `aria-label`, placeholder, `name` and `id`. */
  aliases: string[];
  required?: boolean;
  disabled?: boolean;
  readOnly?: boolean;
  /** Also true of a required field that is still empty. */
  invalid?: boolean;
  validationMessage?: string;
  secret?: boolean;
  /** Whether it holds anything, which is all that is told of a secret. */
  filled: boolean;
  value?: Value;
  multiple?: boolean;
  options?: string[];
  /** The button of each option, in a group of radio buttons or checkboxes. */
  optionIds?: number[];
  /** How many boxes a code is typed into. */
  cellCount?: number;
}

export const isReadOnly = ({ kind, element }: Widget): boolean =>
  kind !== 'dropdown' &&
  !opensCalendar(element) &&
  element.matches('[aria-readonly=true], :is(input, textarea)[readonly]');

function complaintAbout({ parts }: Widget): string | undefined {
  const field = parts[0] as HTMLInputElement;
  const marked = closest(field, '[aria-invalid=true]');
  const native = field.willValidate && !field.validity.valid ? field.validationMessage : undefined;
  if (!marked) return native;

  const notes = referredBy(
    marked,
    marked.hasAttribute('aria-errormessage') ? 'aria-errormessage' : 'aria-describedby',
  ).filter(isVisible);
  return clip(notes.map(textOf).join(' '), LONGEST_MESSAGE) || (native ?? '');
}

function describeWidget(widget: Widget): FieldInfo {
  const { kind, element, parts } = widget;
  const first = parts[0] as Element;
  const [label, value, secret, complaint] = [
    writtenLabel(widget),
    heldBy(widget),
    holdsSecret(widget),
    complaintAbout(widget),
  ];
  const isRequired = first.hasAttribute('required') || closest(first, '[aria-required=true]') !== undefined;
  const isPrompt = element instanceof HTMLSelectElement && !element.value;
  return {
    id: idOf(element),
    label: withoutMarks(label),
    kind,
    inputType: element instanceof HTMLInputElement ? element.type : undefined,
    aliases: ['aria-label', 'placeholder', 'name', 'id'].flatMap((name) => first.getAttribute(name) || []),
    required: isRequired || REQUIRED_MARK.test(label) || undefined,
    disabled: parts.every(isDisabled) || undefined,
    readOnly: isReadOnly(widget) || undefined,
    invalid: complaint !== undefined || undefined,
    validationMessage: (!secret && complaint) || undefined,
    secret: secret || undefined,
    filled: !isPrompt && (typeof value === 'boolean' ? value : value.length > 0),
    value: secret ? undefined : isPrompt && !element.multiple ? '' : value,
    multiple: takesSeveral(widget) || undefined,
    options: choicesOf(widget)?.map((choice) => choice.label),
    optionIds: kind === 'radios' || kind === 'checkboxes' ? parts.map(idOf) : undefined,
    cellCount: kind === 'cells' ? parts.length : undefined,
  };
}

/** Describes the widget that `field` is or belongs to. */
export function describeField(field: Element): FieldInfo | undefined {
  const widget = widgetOf(field);
  return widget && describeWidget(widget);
}

/** Every field that a person sees, one entry per widget. */
export const formFields = (scope?: Element): FieldInfo[] => widgetsIn(scope).map(describeWidget);
