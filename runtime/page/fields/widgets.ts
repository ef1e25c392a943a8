// A widget is one field as a person sees it, however many elements it is made of.
import { isVisible } from '../dom/state.ts';
import { closest, contains, lineage, queryAll } from '../dom/tree.ts';
import { CODE_EDITORS, fieldOf, kindOf, NATIVE, TOGGLES } from './kinds.ts';

export type WidgetKind =
  | 'text'
  | 'picker'
  | 'editor'
  | 'select'
  | 'toggle'
  | 'file'
  | 'radios'
  | 'checkboxes'
  | 'dropdown'
  | 'listbox'
  | 'slider'
  | 'cells'
  | 'segments';

export interface Widget {
  kind: WidgetKind;
  /** What stands for the whole. */
  element: Element;
  /** The buttons of a group, or the boxes of a code or date. */
  parts: Element[];
}

const RADIOS = 'input[type=radio], [role=radio]';
const CHECKBOXES = 'input[type=checkbox]:not([role=switch]), [role=checkbox]';
export const GROUPS = 'fieldset, [role=group], [role=radiogroup]';
export const WIDGET_PARTS = `${NATIVE}, ${TOGGLES}, ${RADIOS}, ${CODE_EDITORS}, [contenteditable]:not([contenteditable=false])`;

const single = (kind: WidgetKind, element: Element): Widget => ({ kind, element, parts: [element] });

export const isShown = (element: Element): boolean =>
  isVisible(element) || [...((element as HTMLInputElement).labels ?? [])].some(isVisible);

function commonAncestor(parts: Element[]): Element {
  const [first, last] = [parts[0] as Element, parts.at(-1) as Element];
  return lineage(first).find((at) => at !== first && contains(at, last)) ?? first;
}

function namesakesOf(button: Element, selector: string): Element[] {
  if (!(button instanceof HTMLInputElement) || !button.name) return [];
  const named = (button.getRootNode() as Document).querySelectorAll(`input[name="${CSS.escape(button.name)}"]`);
  return [...named].filter((other) => other.matches(selector) && (other as HTMLInputElement).form === button.form);
}

function groupOf(button: Element): Widget {
  const [kind, selector] = button.matches(RADIOS)
    ? (['radios', RADIOS] as const)
    : (['checkboxes', CHECKBOXES] as const);
  let parts = namesakesOf(button, selector);
  const group = closest(button, GROUPS);
  if (parts.length < 2 && group) {
    const inside = queryAll(WIDGET_PARTS, group).filter(isShown);
    if (inside.every((part) => part.matches(selector))) parts = inside;
  }
  if (!parts.includes(button) || parts.length < 2) return single(kind === 'radios' ? kind : 'toggle', button);
  const holder = commonAncestor(parts);
  const members = new Set(parts);
  const holdsOthers = queryAll(WIDGET_PARTS, holder).some((part) => !members.has(part) && isShown(part));
  return { kind, element: holdsOthers ? (parts[0] as Element) : holder, parts };
}

/** The widget that a field, or a part of one, belongs to. */
export function widgetAround(part: Element): Widget | undefined {
  if (part.matches(`${RADIOS}, ${CHECKBOXES}`)) return groupOf(part);
  const field = fieldOf(part);
  return field && single(kindOf(field) as WidgetKind, field);
}

/** The widgets that a person sees, in document order. A file input counts even when it is hidden. */
export function widgetsIn(scope?: Element): Widget[] {
  const seen = new Set<Element>();
  return queryAll(WIDGET_PARTS, scope).flatMap((part) => {
    const widget = seen.has(part) ? undefined : widgetAround(part);
    if (!widget || widget.parts.some((own) => seen.has(own))) return [];
    for (const own of widget.parts) seen.add(own);
    return widget.kind === 'file' || widget.parts.some(isShown) ? [widget] : [];
  });
}

/** The widget that `element` is, belongs to, labels, or holds alone. */
export function widgetOf(element: Element): Widget | undefined {
  const around = widgetAround(element instanceof HTMLLabelElement ? (element.control ?? element) : element);
  if (around) return around;
  const inside = widgetsIn(element);
  return inside.length === 1 ? inside[0] : undefined;
}
