import { childrenOf, closest } from './tree.ts';

/** Whether the element takes up room. It may still be transparent, covered or scrolled away. */
export function isVisible(element: Element): boolean {
  if (element instanceof HTMLOptionElement) {
    const list = element.closest('select');
    return list !== null && isVisible(list);
  }
  if (!element.checkVisibility({ visibilityProperty: true })) {
    if (getComputedStyle(element).display !== 'contents') return false;
  } else {
    const { width, height } = element.getBoundingClientRect();
    if (width > 0 && height > 0) return true;
    if (getComputedStyle(element).overflow !== 'visible') return false;
  }
  // A box with no size of its own still shows its floating or positioned children.
  return [...childrenOf(element)].some((child) => child instanceof Element && isVisible(child));
}

export const isDisabled = (element: Element): boolean =>
  element.matches(':disabled') || closest(element, '[aria-disabled=true], button:disabled, [inert]') !== undefined;

export const DIALOGS = 'dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]';

export const CONTROLS = [
  'a[href], button, input, select, textarea, summary, label, option, [contenteditable=""], [contenteditable=true]',
  '[role=button], [role=link], [role=tab], [role=option], [role=treeitem], [role^=menuitem], [role=checkbox]',
  '[role=radio], [role=switch], [role=combobox], [role=textbox], [role=searchbox], [role=slider], [onclick]',
].join(', ');
