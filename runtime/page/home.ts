// Ways back to an operation's start page from inside a document, and the view that it showed at our first action.
import { tidy } from '../base/text.ts';
import { isVisible } from './dom/state.ts';
import { queryAll } from './dom/tree.ts';
import { GAVE_INPUT } from './probe/signals.ts';
import { beginAction } from './watch.ts';

const PLACE_MARKS = 'h1, [aria-current=page], [role=tab][aria-selected=true], li.active';
const MOST_MARKS = 10;

let homeSign: string | undefined;

/** What tells one view of an app from another. Counts in it may change. */
const sign = (): string =>
  [
    document.title,
    ...queryAll(PLACE_MARKS)
      .filter(isVisible)
      .slice(0, MOST_MARKS)
      .map(({ textContent }) => tidy(textContent ?? '')),
  ]
    .join('\n')
    .replace(/\(\d+\)/g, '');

export const noteHomeAtFirstAction = (): void =>
  addEventListener(GAVE_INPUT, () => (homeSign = sign()), { once: true });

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
  isHome: (): boolean => sign() === homeSign,
};
