// The elements that widgets are made of.
import { isVisible } from '../dom/state.ts';
import { contains, controlOf, lineage, parentOf, queryAll } from '../dom/tree.ts';
import { CODE_EDITORS, NATIVE, TOGGLES } from './kinds.ts';
import { memoized } from './memo.ts';

export const RADIOS = 'input[type=radio], [role=radio]';
export const CHECKBOXES = 'input[type=checkbox]:not([role=switch]), [role=checkbox]';
export const GROUPS = 'fieldset, [role=group], [role=radiogroup]';
export const TRIGGERS =
  ':is([role=combobox], [aria-haspopup=listbox]:not([tabindex="-1"]), input[aria-autocomplete=list], input[aria-autocomplete=both]):not(select, textarea, [contenteditable])';
export const STEPPERS = ':is([role=slider], [role=spinbutton]):not(input)';
/** Buttons that may open a calendar. */
export const OPENERS = 'button:is([aria-haspopup=dialog], [aria-haspopup=grid])';
export const WIDGET_PARTS = `${NATIVE}, ${TOGGLES}, ${RADIOS}, ${TRIGGERS}, ${STEPPERS}, ${CODE_EDITORS}, [role=listbox], [contenteditable]:not([contenteditable=false])`;

/** The browser's own `labels` searches the whole document for each control. */
const labelsIn = memoized((root: Node) => {
  const byControl = new Map<Element | undefined, Element[]>();
  for (const label of (root as Document).querySelectorAll('label')) {
    const control = (label.htmlFor && (root as Document).getElementById?.(label.htmlFor)) || controlOf(label);
    byControl.set(control, [...(byControl.get(control) ?? []), label]);
  }
  return byControl;
});

/** Also of elements that the browser does not let a label be for. */
export const labelsOf = (element: Element): Element[] => labelsIn(element.getRootNode()).get(element) ?? [];

export const partsIn = memoized((scope: Element) => queryAll(WIDGET_PARTS, scope));

export const classesOf = (element: Element): string => element.getAttribute('class') ?? '';

const CLIP_DEPTH = 4;

function isClippedAway(element: Element): boolean {
  const { clip, clipPath, overflow } = getComputedStyle(element);
  if (/^rect\(([01]px,? ?){4}/.test(clip) || /^inset\((50|100)%/.test(clipPath)) return true;
  if (overflow === 'visible' || element.matches('html, body')) return false;
  const { width, height } = element.getBoundingClientRect();
  return width <= 1 || height <= 1;
}

/** Visible to more than a screen reader. */
export function isSeen(element: Element): boolean {
  if (!isVisible(element)) return false;
  const isFarOff = element.getBoundingClientRect().right + scrollX < -500 && document.dir !== 'rtl';
  let at: Element | null = element;
  for (let depth = 0; at && depth < CLIP_DEPTH && !isFarOff; depth++, at = parentOf(at))
    if (isClippedAway(at)) return false;
  return !isFarOff;
}

/** Whether a person sees the part or, for a styled button, what stands in for it. */
export function isShown(part: Element): boolean {
  // Libraries keep a native control beside their own, only to send its value.
  if (part.matches('[aria-hidden=true][tabindex="-1"], select[hidden]')) return false;
  if (!part.matches(`${RADIOS}, ${TOGGLES}`))
    return isSeen(part) || (part.matches(`${TRIGGERS}, [autocomplete=one-time-code], [type=range]`) && isVisible(part));
  return isVisible(part) || labelsOf(part).some(isVisible);
}

/** Whether `scope` shows a part that has nothing to do with `own`. */
export const holdsStranger = (scope: Element, own: Element): boolean =>
  partsIn(scope).some(
    (part) => !contains(own, part) && !contains(part, own) && isShown(part) && !isFloating(part, own),
  );

/** Whether `element` is in a layer of its own, such as a popup, that `anchor` is not in. */
export const isFloating = (element: Element, anchor: Element): boolean => layerOf(element, anchor) !== undefined;

export function layerOf(element: Element, anchor: Element): Element | undefined {
  const shared = new Set(lineage(anchor));
  return lineage(element).findLast(
    (at) => !shared.has(at) && !at.matches('input, label') && /absolute|fixed/.test(getComputedStyle(at).position),
  );
}

/** `element` and those of its nearest ancestors that hold no other field, nearest first. */
export function wrappersOf(element: Element, most: number): Element[] {
  const wrappers = [element];
  for (const at of lineage(element).slice(1, most + 1)) {
    if (at.matches('form, body, tr, dialog, [role=dialog], [role=row]') || holdsStranger(at, element)) break;
    wrappers.push(at);
  }
  return wrappers;
}

export function commonAncestor(parts: Element[]): Element {
  const [first, last] = [parts[0] as Element, parts.at(-1) as Element];
  return lineage(first).find((at) => at !== first && contains(at, last)) ?? first;
}

/** The elements that an attribute such as `aria-controls` names. */
export const referredBy = (element: Element, attribute: string): Element[] =>
  (element.getAttribute(attribute)?.split(/\s+/) ?? []).flatMap(
    (id) => (element.getRootNode() as Document).getElementById?.(id) ?? [],
  );
