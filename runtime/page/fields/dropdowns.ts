// Recognises custom dropdowns, and reads what a closed one shows.
import { tidy } from '../../base/text.ts';
import { isVisible } from '../dom/state.ts';
import { holdersIn, pieceOf } from '../dom/text.ts';
import { closest, contains, lineage, parentOf, queryAll } from '../dom/tree.ts';
import {
  classesOf,
  isFloating,
  isSeen,
  isShown,
  labelsOf,
  referredBy,
  TRIGGERS,
  WIDGET_PARTS,
  wrappersOf,
} from './parts.ts';

const BOX_DEPTH = 6;
const TALLEST_CLOSED = 120;
export const TEXT_BOXES = 'input:is(:not([type]), [type=text], [type=search], [type=email], [type=tel])';
/** Where a dropdown with no ARIA may be. */
export const LOOKALIKES = '[class*=select i], [class*=dropdown i], [class*=combo i], [class*=chosen i]';
const DROPDOWN_CLASS =
  /(^|[\s_-])(?<!(user|can|no|text|row)-)(drop-?down|(multi)?select(box|ize|2)?|combo-?(box)?|auto-?complete|typeahead|chosen)([_-]+(container|wrapper|control|trigger|toggle|input|field|box|button|btn))?(\s|$)/i;
const NOT_VALUES =
  'label, legend, style, [aria-live], [role=log], [role=status], [role=alert], [class*=placeholder i]:not(input, [class*=selected]:not([class*=transparent])), [data-placeholder]:is(button, span), [class*=hint i], [class*=help i], [class*=error i], [class*=icon i]:is(i, span), [class*=remove i]:is(a, button, span), .default.text';
const PROMPT = /^[-–—\s]*((please )?(select|choose|pick|search)\b.*)?$/i;
export const REMOVERS =
  '[aria-label*=remove i], [aria-label*=clear i], [aria-label*=delete i], [title*=remove i], [title*=clear i], [title*=deselect i], [class*=remove i], [class*=close i], [class*=delete i], [class*=clear i], [class*=deselect i]';

const isBehind = (control: Element): control is HTMLSelectElement =>
  control instanceof HTMLSelectElement && !isShown(control);

export const drawsEdge = (element: Element): boolean => {
  const { borderLeftWidth, borderBottomWidth, boxShadow } = getComputedStyle(element);
  return borderLeftWidth !== '0px' || borderBottomWidth !== '0px' || boxShadow !== 'none';
};

/** The outlined area that a person takes for the control. */
export function boxOf(trigger: Element): Element {
  const labels = [...referredBy(trigger, 'aria-labelledby'), ...labelsOf(trigger)];
  const wrappers = wrappersOf(trigger, BOX_DEPTH);
  const edged = wrappers.find(drawsEdge);
  const holdsLabel = (at: Element): boolean => labels.some((label) => label.matches('label') && contains(at, label));
  if (edged && (edged === trigger || !holdsLabel(edged))) return edged;
  if (!(trigger instanceof HTMLInputElement)) return trigger;
  const inner = wrappers.slice(0, 3).filter((at) => !holdsLabel(at) && !at.querySelector('label'));
  return inner.at(-1) ?? trigger;
}

/** The box with whatever else belongs to this field alone. */
export const regionOf = (trigger: Element): Element => wrappersOf(trigger, BOX_DEPTH + 2).at(-1) as Element;

/** The hidden `select` that a library has dressed up, and keeps up to date. */
export function selectBehind(trigger: Element): HTMLSelectElement | undefined {
  for (const at of wrappersOf(trigger, BOX_DEPTH)) {
    const before = at.previousElementSibling;
    const found = at.querySelector('select') ?? (before?.matches('select') ? before : undefined);
    if (found && isBehind(found)) return found;
  }
  return undefined;
}

/** The one hidden input that sends the dropdown's value. */
export function hiddenInputOf(trigger: Element): HTMLInputElement | undefined {
  const [carrier, other] = queryAll<HTMLInputElement>('input[type=hidden]', regionOf(trigger));
  return other || selectBehind(trigger) ? undefined : carrier;
}

export function isLookalike(element: Element): boolean {
  if (!DROPDOWN_CLASS.test(classesOf(element)) || element.matches('label, option, select, svg, [class*=menu i]'))
    return false;
  const { height } = element.getBoundingClientRect();
  if (!height || height > TALLEST_CLOSED || closest(element, 'nav, [role=navigation], [class*=toolbar i]'))
    return false;
  const parts = [element, ...queryAll(WIDGET_PARTS, element)].filter(
    (part) => part.matches(WIDGET_PARTS) && isShown(part) && !isFloating(part, element),
  );
  if (parts.length)
    return parts.length === 1 && parts.every((part) => part.matches(TEXT_BOXES) && !part.matches(TRIGGERS));
  // Menus of commands look the same, but have no label and send no value.
  const carrier = 'input[type=hidden], select, label';
  const { parentElement: parent, previousElementSibling: before } = element;
  const isBesideCarrier =
    before?.matches(`${carrier}, [class*=label i]`) ||
    (parent && parent.children.length <= 4 && parent.querySelector(`:scope > :is(${carrier})`));
  return Boolean(isBesideCarrier || element.querySelector('input[type=hidden], select'));
}

/** What opens the dropdown that `part` belongs to, if it belongs to one. */
export function triggerOf(part: Element): Element | undefined {
  if ((closest(part, 'search, [role=search]') && part.matches('input')) || part.matches('input[name=q]'))
    return undefined;
  if (isBehind(part)) {
    const dress = [closest(part, TRIGGERS), part.nextElementSibling, part.previousElementSibling, part.parentElement];
    for (const near of dress.filter((at) => at && isVisible(at)) as Element[]) {
      const inner = [near, ...queryAll(TRIGGERS, near)].find((at) => at.matches(TRIGGERS) && isShown(at));
      const trigger = inner || isLookalike(near) ? triggerOf(inner ?? near) : undefined;
      if (trigger && selectBehind(trigger) === part) return trigger;
    }
    return undefined;
  }
  if (part.matches(WIDGET_PARTS) && !part.matches(`${TRIGGERS}, ${TEXT_BOXES}`)) return undefined;
  const marked = lineage(part).findLast((at) => at.matches(TRIGGERS));
  if (marked) return marked;
  const near = lineage(part).slice(0, 4);
  return (
    near.findLast(isLookalike) &&
    near.filter(isLookalike).find((at) => !(parentOf(at) && isLookalike(parentOf(at) as Element)))
  );
}

/** The input in the closed control, if there is one. */
export const inputOf = (trigger: Element): HTMLInputElement | undefined =>
  [trigger, ...queryAll(TEXT_BOXES, trigger)].find(
    (part): part is HTMLInputElement => part instanceof HTMLInputElement && isShown(part) && !isFloating(part, trigger),
  );

/** The elements in `scope` whose text may be a chosen value: the value itself, or the chips of several. */
export function valueHolders(trigger: Element, scope = boxOf(trigger)): Element[] {
  const named = referredBy(trigger, 'aria-describedby');
  const slotted = queryAll<HTMLSlotElement>('slot', scope).flatMap((slot) => slot.assignedElements());
  return [scope, ...slotted]
    .flatMap((root) => holdersIn(root))
    .filter((holder) => {
      const note = closest(holder, NOT_VALUES);
      if (holder.matches('input, option') || (note && contains(scope, note) && !contains(note, trigger))) return false;
      const list = closest(holder, '[role=listbox]');
      if (list && !contains(list, trigger) && isFloating(holder, trigger)) return false;
      const isNote = named.some((other) => contains(other, holder) && !contains(trigger, other));
      return !isNote && isSeen(holder) && /[\p{L}\p{N}]/u.test(pieceOf(holder)) && !isInPopup(holder, trigger);
    });
}

/** Values are often laid over the input, so a layer counts as a popup only if it is outside the control. */
export function isInPopup(element: Element, trigger: Element): boolean {
  const [own, control] = [element.getBoundingClientRect(), trigger.getBoundingClientRect()];
  const middle = own.top + own.height / 2;
  return (middle < control.top || middle > control.bottom) && isFloating(element, trigger);
}

/** The control that takes one chosen value away again. */
export function removerOf(holder: Element, trigger: Element): Element | undefined {
  for (const chip of lineage(holder).slice(0, 3)) {
    if (contains(chip, trigger) || chip === trigger || chip.querySelector('input')) break;
    const remover = [...queryAll(REMOVERS, chip), ...queryAll('button, svg', chip)].find(isVisible);
    if (remover) return remover;
  }
  return undefined;
}

export function isMultiple(trigger: Element): boolean {
  const select = selectBehind(trigger);
  if (select) return select.multiple;
  if (referredBy(trigger, 'aria-controls').some((list) => list.ariaMultiSelectable === 'true')) return true;
  const wrappers = wrappersOf(trigger, BOX_DEPTH);
  const isMarked = (at: Element): boolean =>
    at.hasAttribute('multiple') || /multiple|[_-]multi(\s|$)/i.test(classesOf(at));
  const isChip = (holder: Element): boolean =>
    removerOf(holder, trigger)?.matches(REMOVERS) ||
    lineage(holder)
      .slice(0, 3)
      .some((at) => /chip|pill|(^|[\s_-])tag(\s|$|[_-])|multi-?value/i.test(classesOf(at)));
  return wrappers.some(isMarked) || valueHolders(trigger).some(isChip);
}

export function shownIn(trigger: Element): string[] {
  const select = selectBehind(trigger);
  if (select) return [...select.selectedOptions].filter(({ value }) => value).map(({ label }) => tidy(label));
  if (trigger.getAttribute('data-placeholder') === '') return [];
  const pieces = valueHolders(trigger)
    .map(pieceOf)
    .filter((piece) => !PROMPT.test(piece) && piece !== trigger.getAttribute('label'));
  const typed = tidy(inputOf(trigger)?.value ?? '');
  return pieces.length || !typed ? [...new Set(pieces)] : [typed];
}
