// Small questions about the page as a whole.
import { clip, tidy } from '../base/text.ts';
import { nameOf, roleOf } from './dom/names.ts';
import { DIALOGS, isVisible } from './dom/state.ts';
import { holdersIn, pieceOf, textOf } from './dom/text.ts';
import { focusedElement, queryAll } from './dom/tree.ts';

const count = (selector: string): number => queryAll(selector).filter(isVisible).length;

const MOST_TEXTS = 1000;

export const pageTexts = (): string[] => [
  ...new Set(holdersIn(undefined, Boolean, MOST_TEXTS).map((holder) => clip(pieceOf(holder), 300))),
];

export const overviewApi = {
  pageText: (): string => clip(textOf(document.querySelector('main') ?? document.body), 300),

  pageTexts,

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

  /** The address of the one record that a link with one of these texts leads to. */
  linkNamed(texts: string[]): string | undefined {
    const wanted = new Set(texts.map(tidy));
    const links = queryAll<HTMLAnchorElement>('a[href]').filter((link) => wanted.has(tidy(link.textContent ?? '')));
    const [only, another] = new Set(links.map(({ href }) => href));
    return another === undefined && only?.startsWith('http') ? only : undefined;
  },
};
