// Small questions about the page as a whole.
import { clip } from '../base/text.ts';
import { nameOf, roleOf } from './dom/names.ts';
import { CONTROLS, DIALOGS, isVisible } from './dom/state.ts';
import { holdersIn, pieceOf, textOf } from './dom/text.ts';
import { focusedElement, queryAll } from './dom/tree.ts';
import { waitUntil } from './watch.ts';

const count = (selector: string): number => queryAll(selector).filter(isVisible).length;

const MOST_TEXTS = 1000;

export const pageTexts = (): string[] => [
  ...new Set(holdersIn(undefined, Boolean, MOST_TEXTS).map((holder) => clip(pieceOf(holder), 300))),
];

export const overviewApi = {
  pageText: (): string => clip(textOf(document.querySelector('main') ?? document.body), 300),

  /** Waits up to `ms` while a page with scripts shows nothing at all, and says whether it had to. */
  async waitWhileBlank(ms: number): Promise<boolean> {
    const isDrawn = (): boolean =>
      !document.scripts.length ||
      holdersIn(undefined, Boolean, 1).length > 0 ||
      queryAll(`${CONTROLS}, canvas, iframe`).some(isVisible);
    if (isDrawn()) return false;
    await waitUntil(isDrawn, ms);
    return true;
  },

  pageState(): Record<string, unknown> {
    const focused = focusedElement();
    const activeElement = focused && {
      tag: focused.localName,
      role: roleOf(focused),
      name: focused === document.body ? '' : nameOf(focused),
    };
    return {
      url: location.href,
      title: document.title,
      activeElement,
      openDialogs: count(DIALOGS),
      openMenus: count('[role=menu]'),
    };
  },
};
