// Rows, cards, tabs and options: elements that a page repeats, one for each record.
import { lineage } from './tree.ts';

const ALWAYS_ITEMS =
  'tr, li, article, option, [role=row], [role=listitem], [role=option], [role=tab], [role=treeitem], [role=article]';
const NEVER_ITEMS = 'html, body, form, td, th, [role=cell], [role=gridcell], slot';
const SIBLINGS_COMPARED = 12;

const outline = (element: Element): string => [...element.children].map((child) => child.localName).join();

/** Whether two elements come from the same template. */
export function areAlike(a: Element, b: Element): boolean {
  if (a.localName !== b.localName || a.getAttribute('role') !== b.getAttribute('role')) return false;
  if (a.matches(ALWAYS_ITEMS)) return true;
  const shared = [...a.classList].filter((name) => b.classList.contains(name)).length;
  const fewest = Math.min(a.classList.length, b.classList.length);
  if (fewest) return shared * 2 >= fewest;
  if (a.classList.length + b.classList.length > 1 || outline(a) !== outline(b)) return false;
  return a.firstElementChild && b.firstElementChild ? areAlike(a.firstElementChild, b.firstElementChild) : true;
}

/** Some of the siblings that are like `element`, nearest first. */
export function siblingsLike(element: Element, most = SIBLINGS_COMPARED): Element[] {
  const found: Element[] = [];
  let before = element.previousElementSibling;
  let after = element.nextElementSibling;
  for (let reach = 0; reach < most * 2 && found.length < most && (before || after); reach++) {
    for (const sibling of [after, before]) if (sibling && areAlike(element, sibling)) found.push(sibling);
    before = before?.previousElementSibling ?? null;
    after = after?.nextElementSibling ?? null;
  }
  return found;
}

export const isMarkedAsItem = (element: Element): boolean => element.matches(ALWAYS_ITEMS);

export const isItem = (element: Element): boolean =>
  isMarkedAsItem(element) || (!element.matches(NEVER_ITEMS) && siblingsLike(element, 1).length > 0);

/** The items that `element` is in, innermost first. */
export const itemsAround = (element: Element): Element[] => lineage(element).slice(1).filter(isItem);
