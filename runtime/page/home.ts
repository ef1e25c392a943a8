// Ways back to an operation's start page from inside a document, and the view that it showed at our first action.
import { tidy } from '../base/text.ts';
import { isVisible } from './dom/state.ts';
import { queryAll } from './dom/tree.ts';
import { GAVE_INPUT } from './probe/signals.ts';
import { beginAction } from './watch.ts';

const PLACE_MARKS = 'h1, [aria-current=page], [role=tab][aria-selected=true], li.active';
const MOST_MARKS = 10;

interface Sign {
  element?: Element;
  text: string;
}

let homeSigns: Sign[] | undefined;

/** What tells one view of an app from another. Counts in it may change. */
const signs = (): Sign[] =>
  [
    { text: document.title },
    ...queryAll(PLACE_MARKS)
      .filter(isVisible)
      .slice(0, MOST_MARKS)
      .map((element) => ({ element, text: tidy(element.textContent ?? '') })),
  ].map((sign) => ({ ...sign, text: sign.text.replace(/\(\d+\)/g, '') }));

const withoutAmounts = (text: string): string => text.replace(/[-+−]?\d[\d.,' ]*/g, '');

/** A menu's entry may show a balance. A heading is the same element for "Week 1" and "Week 2". */
const isSameSign = (now: Sign, then?: Sign): boolean =>
  now.text === then?.text ||
  (now.element !== undefined &&
    now.element === then?.element &&
    !now.element.matches('h1') &&
    withoutAmounts(now.text) === withoutAmounts(then.text));

export const noteHomeAtFirstAction = (): void =>
  addEventListener(GAVE_INPUT, () => (homeSigns = signs()), { once: true });

export const homeApi = {
  /** Starts back to `url`, if this document has shown it before. */
  returnTo(url: string): boolean {
    const entry = navigation.entries().findLast((candidate) => candidate.sameDocument && candidate.url === url);
    if (!entry) return false;
    beginAction();
    navigation.traverseTo(entry.key);
    return true;
  },

  /** An error page stands at the address that failed, but cannot be moved within it. */
  reloadAt(url: string): boolean {
    if (new URL(url).origin !== origin) return false;
    history.replaceState(null, '', url);
    location.reload();
    return true;
  },

  /** An app may write its address without ever reading it. */
  isHome(): boolean {
    const now = signs();
    return now.length === homeSigns?.length && now.every((sign, at) => isSameSign(sign, homeSigns?.[at]));
  },
};
