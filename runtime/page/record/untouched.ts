// The fields of a form that a demonstration left alone. They become optional parameters.
import { elementIfThere } from '../dom/handles.ts';
import { itemsAround } from '../dom/items.ts';
import { DIALOGS } from '../dom/state.ts';
import { closest, lineage, queryAll } from '../dom/tree.ts';
import { describeField, formFields } from '../fields/describe.ts';
import { fieldsIn, isSecretField } from '../fields/kinds.ts';
import { isFloating } from '../fields/parts.ts';
import { edited, noteEdited } from './derived.ts';
import type { Seen } from './events.ts';
import { see } from './seen.ts';

const MOST_UNTOUCHED = 60;
const LISTS = 'select:is([multiple], [size]:not([size="1"])), [role=listbox]';
const MOVES = /^[<>«»‹›←→⇐⇒\s]+$|\b(choose|move|add|remove|transfer|right|left)\b/i;
const PAIR_REACH = 5;

/** The form that was last edited, until its other fields have been reported. */
let editedForm: Element | undefined;

export function touch(field: Element): void {
  noteEdited(field);
  const form = closest(field, 'form') ?? closest(field, DIALOGS);
  // A form around a whole list holds its filters and bulk actions, which are other tasks.
  const isAroundList = form?.querySelector('thead ~ tbody :is([type=checkbox], a[href])');
  editedForm = (isAroundList ? closest(field, 'tbody > tr') : form) ?? editedForm;
}

const wasTouched = (field: Element): boolean =>
  edited.has(field) ||
  fieldsIn(field).some((part) => edited.has(part)) ||
  [...document.getElementsByName((field as HTMLInputElement).name || '\0')].some((other) => edited.has(other));

/** In two lists with buttons that move options from one to the other, a selection alone stores nothing. */
function isTransferList(field: Element): boolean {
  const around = field.matches(LISTS) ? lineage(field).slice(1, PAIR_REACH) : [];
  const pair = around.find((at) => queryAll(LISTS, at).length > 1);
  const moves = (button: Element): boolean =>
    [button.textContent, button.ariaLabel, button.getAttribute('value'), button.getAttribute('title')].some((text) =>
      MOVES.test(text ?? ''),
    );
  return pair !== undefined && queryAll('button, [type=button], [role=button], a', pair).filter(moves).length > 1;
}

function seeField(field: Element): Seen {
  const seen = see(field, true);
  // What holds a group of buttons is no field itself, and its own text is that of all the options.
  const { label = '', multiple = false, kind } = describeField(field) ?? {};
  const facts = { label, type: '', multiple, isChoice: false, isNamedByNeighbour: false };
  return { ...seen, field: seen.field ?? { kind: kind === 'file' ? kind : 'dropdown', ...facts } };
}

/** Those of the form that was just edited. */
export function untouchedFields(): Seen[] | undefined {
  const form = editedForm;
  editedForm = undefined;
  if (!form?.isConnected) return undefined;
  const fields = formFields(form)
    .filter(({ disabled, readOnly, label }) => label && !disabled && !readOnly)
    .flatMap(({ id }) => elementIfThere(id) ?? []);
  const isOfRecord = (field: Element): boolean =>
    itemsAround(field).some(
      (item) => item !== form && item.matches('tr') && item.querySelector('th, label') === null,
    ) || /select all|^select this/i.test(field.ariaLabel ?? '');
  // Where a form's fields have names, one without is a filter or a helper, and is never sent.
  const hasName = (field: Element): boolean =>
    field.hasAttribute('name') || !field.matches('input:not([role=combobox]), select');
  const isSent = (field: Element): boolean =>
    (hasName(field) || !form.querySelector('input[name]:not([type=hidden])')) &&
    !isTransferList(field) &&
    !closest(field, '[role=toolbar]') &&
    !(field.matches('[role=listbox]') && isFloating(field, form));
  return fields
    .filter((field) => !wasTouched(field) && isSent(field) && !isSecretField(field) && !isOfRecord(field))
    .slice(0, MOST_UNTOUCHED)
    .map(seeField);
}
