// A closed shadow root that the parser made, or that is older than our probe, can be reached only through CDP.
import { addShadowRoot, parentOf, queryAll, shadowRootOf } from '../dom/tree.ts';

const MOST_MEASURED = 300;

/** An empty element that is as tall as its content has content that we cannot see. */
function isHollow(element: Element): boolean {
  const parent = parentOf(element);
  if (element.getBoundingClientRect().height < 10 || String(element.computedStyleMap().get('height')) !== 'auto')
    return false;
  return !parent || !/flex|grid/.test(getComputedStyle(parent).display) || element.localName.includes('-');
}

export const closedRootsApi = {
  /** Undefined while the document is still being parsed. */
  mayHideRoots(): boolean | undefined {
    if (document.readyState === 'loading') return undefined;
    const hosts = queryAll('*').filter(
      (at) => (at.localName.includes('-') || /^(div|span|section)$/.test(at.localName)) && !shadowRootOf(at),
    );
    const empty = hosts.filter((at) => !at.firstElementChild && !at.textContent?.trim());
    return (
      hosts.some((at) => at.localName.includes('-') && at.matches(':defined')) ||
      empty.slice(0, MOST_MEASURED).some(isHollow)
    );
  },

  takeRoot: addShadowRoot,
};
