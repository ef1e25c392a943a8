// The fields of a document, form by form.
import { elementOf, idOf } from '../dom/handles.ts';
import { DIALOGS, isVisible } from '../dom/state.ts';
import { contains, queryAll } from '../dom/tree.ts';
import { type FieldInfo, formFields } from '../fields/describe.ts';
import { ABSENT, INSIDE_A_WORD } from './closeness.ts';
import { shownName } from './dom-facts.ts';
import type { DomTree } from './dom-tree.ts';
import { contextsFor, type Filter } from './filter.ts';
import { groupByForm } from './forms.ts';

export interface FormInfo {
  id: number;
  name: string;
  /** A modal dialog is in front of it. */
  isBehind: boolean;
  fields: FieldInfo[];
}

export function formsIn(): FormInfo[] {
  const modal = queryAll(DIALOGS).findLast(
    (dialog) => dialog.matches(':modal, [aria-modal=true]') && isVisible(dialog),
  );
  return [...groupByForm(formFields(), ({ id }) => elementOf(id))].map(([form, fields]) => ({
    id: idOf(form),
    name: shownName(form, 'form'),
    isBehind: modal !== undefined && !fields.some(({ id }) => contains(modal, elementOf(id))),
    fields,
  }));
}

/** Those of the elements that best fit the filter's row, section or question. */
export function closestInContext(tree: DomTree, ids: number[], filter: Filter): number[] {
  const elements = ids.map(elementOf);
  const contexts = contextsFor(tree, filter, (scope) => elements.filter((element) => contains(scope, element)));
  const grades = elements.map((element) => Math.max(...contexts.map((context) => context.get(element) ?? ABSENT)));
  const best = Math.min(...grades);
  return best < INSIDE_A_WORD ? ids.filter((_, at) => grades[at] === best) : [];
}
