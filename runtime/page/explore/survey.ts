// Surveys a page for the explorer. It changes nothing.
import { clip } from '../../base/text.ts';
import { elementOf, idOf } from '../dom/handles.ts';
import { roleOf } from '../dom/names.ts';
import { isDisabled, isVisible } from '../dom/state.ts';
import { textOf } from '../dom/text.ts';
import { closest, contains, lineage, parentOf, queryAll } from '../dom/tree.ts';
import { type FieldInfo, formFields } from '../fields/describe.ts';
import {
  BUTTONS,
  destinationOf,
  FOOTER,
  headingOver,
  isChrome,
  labelOf,
  OVERLAYS,
  PRESSABLE,
  pageHeading,
} from './parts.ts';
import { type Entry, hasHeadings, recordLists } from './records.ts';
import type { Control, Form, View } from './view.ts';

const MOST_CONTROLS = 600;
const SAVES = /^(save|submit|create|add|update|ok|done|confirm|apply|post|send|publish)\b/i;
const ASKS_TO_RETYPE = /\b(type|enter)\b[^.]{0,80}\bconfirm|\bconfirm\w*\b[^.]{0,40}\b(typ|enter)(e|ing)?\b/i;
const MENU_OPENERS = '[aria-haspopup]:not([aria-haspopup=false]), [aria-expanded=false], summary';

const isSubmit = (control: Element): boolean =>
  (control as HTMLButtonElement).type === 'submit' && Boolean((control as HTMLButtonElement).form);

function controlsOf(entries: Entry[]): Control[] {
  const byItem = new Map(entries.map((entry) => [entry.item, entry]));
  const copies = new Map<string, number>();
  const isSpent = (control: Element): boolean =>
    control.matches('details[open] > summary') ||
    document.getElementById(control.getAttribute('href')?.slice(1) ?? '')?.checkVisibility() === true;
  const all = queryAll(PRESSABLE).filter(
    (each) => !closest(each, FOOTER) && !isSpent(each) && (isVisible(each) || destinationOf(each)),
  );
  return all.slice(0, MOST_CONTROLS).map((control) => {
    const entry = lineage(control).flatMap((at) => byItem.get(at) ?? [])[0];
    const [label, isShown] = [labelOf(control), isVisible(control)];
    const kind = [control.localName, label, entry?.name, isShown].join('|');
    copies.set(kind, (copies.get(kind) ?? 0) + 1);
    return {
      id: idOf(control),
      key: `${kind}|${copies.get(kind)}`,
      label,
      hint: clip(control.getAttribute('title') ?? '', 120),
      href: destinationOf(control),
      isShown,
      isChrome: isChrome(control),
      isInDialog: closest(control, OVERLAYS) !== undefined,
      isTab: control.role === 'tab',
      isSubmit: isSubmit(control),
      isDisabled: isDisabled(control),
      opensMenu: control.matches(MENU_OPENERS) && control.role !== 'combobox',
      isRed: /danger|destructive|delete|\bred\b/i.test(control.getAttribute('class') ?? ''),
      record: entry?.name,
      opensRecord: entry?.link === control || undefined,
    };
  });
}

function isSearchBox({ id, kind, inputType, label, aliases }: FieldInfo): boolean {
  const element = elementOf(id);
  if (kind !== 'text' || !(element instanceof HTMLInputElement)) return false;
  const isNamedSo = [label, ...aliases].some((text) => /^(q|s|query|keywords?|(search|filter)\b.*)$/i.test(text));
  return inputType === 'search' || roleOf(element) === 'searchbox' || isNamedSo;
}

/** What holds a field and the button that saves it. A dialog's buttons may be outside its form. */
function formAround(field: Element, savers: Element[]): Element | undefined {
  const form = closest(field, 'form');
  if (form && queryAll(BUTTONS, form).some((button) => isSubmit(button) || savers.includes(button))) return form;
  const dialog = closest(field, OVERLAYS);
  const free = savers.filter((saver) => [undefined, form].includes(closest(saver, 'form')));
  return (
    dialog ?? lineage(field).find((at) => at !== document.body && free.some((saver) => contains(at, saver))) ?? form
  );
}

function formsOf(fields: FieldInfo[], entries: Entry[]): Form[] {
  const savers = queryAll(BUTTONS).filter((button) => isVisible(button) && SAVES.test(labelOf(button)));
  const scopes = new Map(fields.map((field) => [field, formAround(elementOf(field.id), savers)]));

  const isMarked = (scope: Element): boolean => scope.matches(`form, ${OVERLAYS}`);
  // Loose dropdowns and boxes act at once, and the buttons near them are not theirs.
  const held = [...scopes].flatMap(([{ kind }, scope]) =>
    scope && (isMarked(scope) || /text|editor/.test(kind)) ? scope : [],
  );
  const all = [...new Set(held)];
  const isPart = (scope: Element, whole: Element): boolean =>
    whole === scope || (!isMarked(scope) && contains(whole, scope));
  // A form around a list's rows only selects among them.
  const selects = (scope: Element): boolean =>
    isMarked(scope) && entries.some(({ item }) => contains(scope, item) && item.querySelector('[type=checkbox]'));
  return all
    .filter((scope) => !all.some((other) => other !== scope && isPart(scope, other)) && !selects(scope))
    .map((scope) => {
      const own = fields.filter((field) => scopes.get(field) && isPart(scopes.get(field) as Element, scope));
      const outside = queryAll(`[form="${CSS.escape(scope.getAttribute('id') ?? '')}"]`).filter(isSubmit);
      const first = elementOf((own[0] as FieldInfo).id);
      return {
        heading: headingOver(
          scope.matches('form') && !closest(scope, OVERLAYS) && !scope.querySelector('h1, h3') ? scope : first,
        ),
        fields: own,
        longIds: own
          .filter(({ id, kind }) => kind === 'editor' || elementOf(id).matches('textarea'))
          .map(({ id }) => id),
        buttonIds: [...queryAll(BUTTONS, scope), ...outside].filter(isVisible).map(idOf),
        frameIds: queryAll('iframe', scope).map(idOf),
        isMarked: isMarked(scope),
        asksToRetype: ASKS_TO_RETYPE.test(textOf(closest(scope, OVERLAYS) ?? scope)),
      };
    });
}

export function survey(): View {
  const lists = recordLists();
  const fields = formFields().filter(
    ({ disabled, readOnly, id }) => !disabled && !readOnly && !closest(elementOf(id), FOOTER),
  );
  const searchBoxes = fields.filter(isSearchBox);
  const landmarks = queryAll('main, aside, form, table, article, h1, h2').filter(isVisible);
  return {
    heading: pageHeading(),
    structure: [
      ...new Set([...landmarks.map(({ localName }) => localName), ...fields.map(({ aliases }) => aliases.join())]),
    ].join(),
    controls: controlsOf(lists.flat()),
    forms: formsOf(
      fields.filter((field) => !searchBoxes.includes(field)),
      lists.flat(),
    ),
    searchBoxes: searchBoxes.map(({ id, label }) => ({
      id,
      label,
      isChrome: isChrome(elementOf(id)),
      isInForm: closest(elementOf(id), 'form') !== undefined,
    })),
    lists: lists.map((entries) => {
      const { item, isInGrid = false } = entries[0] as Entry;
      return {
        id: idOf(parentOf(item) ?? item),
        heading: headingOver(item),
        names: entries.map(({ name }) => name),
        isTable: isInGrid || hasHeadings(item),
        isGrid: isInGrid,
      };
    }),
  };
}
