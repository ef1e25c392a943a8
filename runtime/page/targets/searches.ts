// Search boxes that hold text. Some apps remember it from one visit to the next, and go on filtering by it.
import { words } from '../../base/text.ts';
import { idOf } from '../dom/handles.ts';
import { nameOf } from '../dom/names.ts';
import { isVisible } from '../dom/state.ts';
import { closest, queryAll } from '../dom/tree.ts';

const TEXT_INPUTS = 'input:is([type=text], [type=search], :not([type])):read-write:not([role=combobox])';
const SEARCHING = /^(search|filter|q|such(e|en)|recherche|rechercher|buscar|cerca|zoeken)$/;
const SAVING = /\b(save|update|create|publish)\b/i;

function isSearchBox(input: HTMLInputElement): boolean {
  if (input.matches('[type=search], [role=searchbox]') || closest(input, 'search, [role=search]')) return true;
  const isNamedSo = words(`${input.name} ${input.id} ${nameOf(input)}`).some((word) => SEARCHING.test(word));
  // A record may have a field of such a name.
  const buttons = input.form ? queryAll('button, [type=submit]', input.form) : [];
  return isNamedSo && !buttons.some((button) => SAVING.test(nameOf(button)));
}

export const filledSearches = (): HTMLInputElement[] =>
  queryAll<HTMLInputElement>(TEXT_INPUTS).filter(
    (input) => input.value.trim() && isVisible(input) && isSearchBox(input),
  );

/** The search box that holds something other than the call's own texts. */
export function leftoverSearch(ownTexts: string[]): { id: number; text: string } | undefined {
  const box = filledSearches().find(({ value }) => !ownTexts.includes(value));
  return box && { id: idOf(box), text: box.value };
}
