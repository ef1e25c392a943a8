// Notices when an app fills fields a while after an edit, as it does a slug from a title or a total from a price.
import { DIALOGS } from '../dom/state.ts';
import { closest, queryAll } from '../dom/tree.ts';
import { CODE_EDITORS } from '../fields/kinds.ts';

/** What the app sets this soon is set in a replay too before the next step. */
const AT_ONCE_MS = 20;
const MOST_FIELDS = 300;

export const edited = new WeakSet<Element>();
let scope: Element | undefined;
let held = new Map<HTMLInputElement, string>();
let timer: ReturnType<typeof setTimeout> | undefined;

function noteValues(): void {
  const fields = scope?.isConnected ? queryAll<HTMLInputElement>('input, select, textarea', scope) : [];
  // A code editor takes its keys through a box of its own, which it keeps rewriting.
  const own = fields.slice(0, MOST_FIELDS).filter((field) => !closest(field, CODE_EDITORS));
  held = new Map(own.map((field) => [field, field.value]));
}

/** Call it at each input. Says whether the app has set a field since the one before. */
export function hasDerived(): boolean {
  const isDerived = [...held].some(
    ([field, value]) => field.isConnected && !edited.has(field) && field.value !== value,
  );
  held.clear();
  clearTimeout(timer);
  if (scope) timer = setTimeout(noteValues, AT_ONCE_MS);
  return isDerived;
}

export function noteEdited(field: Element): void {
  edited.add(field);
  scope = closest(field, 'form') ?? closest(field, DIALOGS) ?? document.body;
}
