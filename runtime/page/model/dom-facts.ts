// What one element is, is called and holds, as the generic tools show it.
import { clip, tidy } from '../../base/text.ts';
import { isMarkedAsItem } from '../dom/items.ts';
import { nameOf, roleOf } from '../dom/names.ts';
import { isDisabled, isVisible } from '../dom/state.ts';
import { pieceOf, textOf } from '../dom/text.ts';
import { focusedElement, lineage, parentOf, queryAll, shadowRootOf } from '../dom/tree.ts';
import { isShown as isPartShown, WIDGET_PARTS } from '../fields/parts.ts';
import { HIDDEN_VALUE } from '../fields/proof.ts';
import { asText, heldBy, holdsSecret } from '../fields/values.ts';
import { widgetOf } from '../fields/widgets.ts';
import { ACTION_ROLES, FIELD_ROLES, type NodeState, SECTION_ROLES } from './ui-tree.ts';

const LONGEST_NAME = 300;
export const HEADINGS = 'h1, h2, h3, h4, h5, h6, [role=heading]';
const NAMED_BY_TEXT = /^(text|paragraph|status|alert|listitem|row|cell|gridcell|tooltip)$/;
const NAMED_BY_PLAIN_CONTENT = /^(button|link|heading|tab|menuitem|option|columnheader|rowheader)$/;
const PROSE_ROLES = /^(generic|legend|term|definition|paragraph|document)$/;

export const isShown = (element: Element): boolean =>
  element.matches(WIDGET_PARTS) ? isPartShown(element) : isVisible(element);

const hasOwnText = (element: Element): boolean =>
  [...element.childNodes, ...(shadowRootOf(element)?.childNodes ?? [])].some(
    (child) => child instanceof Text && /\S/.test(child.data),
  );

export function shownRole(element: Element): string {
  const role = roleOf(element);
  if (PROSE_ROLES.test(role)) return hasOwnText(element) ? 'text' : 'generic';
  return element.matches(':is(article, aside, main, section, dialog) :is(header, footer):not([role])')
    ? 'generic'
    : role;
}

export function shownName(element: Element, role: string): string {
  if (!element.hasAttribute('aria-labelledby')) {
    const label = tidy(element.getAttribute('aria-label') ?? '');
    if (label) return clip(label, LONGEST_NAME);
    const isPlain = !element.firstElementChild && !shadowRootOf(element) && NAMED_BY_PLAIN_CONTENT.test(role);
    const plain = isPlain ? tidy(element.textContent ?? '') : '';
    if (plain) return clip(plain, LONGEST_NAME);
    if (role === 'text' && (element.textContent?.length ?? 0) > LONGEST_NAME * 3)
      return clip(pieceOf(element), LONGEST_NAME);
    if (NAMED_BY_TEXT.test(role)) return clip(textOf(element), LONGEST_NAME);
  }
  const isBox = SECTION_ROLES.includes(role) && !element.matches('fieldset, [aria-labelledby], [title]');
  const name = isBox || (role === 'generic' && !element.matches('[aria-labelledby], [title]')) ? '' : nameOf(element);
  if (name || !SECTION_ROLES.includes(role)) return name;
  const heading = queryAll(HEADINGS, element).find(isVisible);
  // The heading of the first card or subsection is not the name of the whole.
  const between = heading ? lineage(heading).slice(1, lineage(heading).indexOf(element)) : [];
  return heading && !between.some((at) => isMarkedAsItem(at) || at.matches('section, fieldset'))
    ? clip(textOf(heading), LONGEST_NAME)
    : '';
}

export function takesInput(element: Element, role: string): boolean {
  if (ACTION_ROLES.includes(role) || FIELD_ROLES.includes(role) || role === 'option' || role === 'treeitem')
    return true;
  if (element.matches('label, label *, body, svg *')) return false;
  if (element.hasAttribute('onclick') || element.matches('[tabindex="0"]:not([role])')) return true;
  const points = (at: Element | null): boolean => at !== null && getComputedStyle(at).cursor === 'pointer';
  return points(element) && !points(parentOf(element));
}

export function shownValue(element: Element, role: string): string | undefined {
  const spoken = element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow');
  if (spoken) return spoken;
  const holdsText =
    (FIELD_ROLES.includes(role) && !/checkbox|radio|switch/.test(role)) || element.matches('[type=file]');
  const widget = holdsText ? widgetOf(element) : undefined;
  if (!widget) return undefined;
  const value = asText(heldBy(widget)) || (element instanceof HTMLInputElement ? element.value : '');
  return value && holdsSecret(widget) ? HIDDEN_VALUE : value;
}

export const isMarkedInvalid = (element: Element): boolean =>
  element.matches(':user-invalid, [aria-invalid]:not([aria-invalid=false], [aria-invalid=""])');

export function stateOf(element: Element, role: string): NodeState {
  const aria = (name: string): string | null => element.getAttribute(`aria-${name}`);
  const native = element.matches('input:is([type=checkbox], [type=radio])') ? (element as HTMLInputElement) : undefined;
  const ticked = native
    ? native.indeterminate
      ? 'mixed'
      : String(native.checked)
    : (aria('checked') ?? aria('pressed'));
  const unfolded = element.matches('summary') ? String(element.matches('[open] > *')) : aria('expanded');
  return {
    checked: ticked === 'mixed' ? 'mixed' : ticked ? ticked === 'true' : undefined,
    expanded: unfolded ? unfolded === 'true' : undefined,
    disabled: (role !== 'text' && isDisabled(element)) || undefined,
    focused: (element !== document.body && element === focusedElement()) || undefined,
    selected: element.matches('option:checked, [aria-selected=true]') || undefined,
    invalid: isMarkedInvalid(element) || undefined,
    required: element.matches(':required, [aria-required=true]') || undefined,
    busy: aria('busy') === 'true' || undefined,
  };
}
