// Finds the text that names a record, and the row or card that it belongs to.
import { tidy } from '../../base/text.ts';
import { areAlike, isItem, isMarkedAsItem, siblingsLike } from '../dom/items.ts';
import { roleOf } from '../dom/names.ts';
import { isVisible } from '../dom/state.ts';
import { holdersIn, pieceOf } from '../dom/text.ts';
import { contains, lineage } from '../dom/tree.ts';
import type { FeatureReader } from './features.ts';
import { fitOf, isContext, type Slot, share } from './fingerprint.ts';
import { fitsPattern } from './pattern.ts';

/** How much further from its text an item may be than in the demonstration, beside a wrapper for every other level. */
const EXTRA_LEVELS = 3;

/** A long name is often cut short on the page, with the whole of it in a tooltip. */
function wholeText(holder: Element): string {
  const piece = pieceOf(holder);
  const start = /^(.+?)\s?(…|\.\.\.)$/.exec(piece)?.[1];
  const title = start && tidy(holder.closest('[title]')?.getAttribute('title') ?? '');
  return start && title?.startsWith(start) ? title : piece;
}

export const names = (holder: Element, value: string, slot?: Slot): boolean =>
  holder.isConnected && fitsPattern(wholeText(holder), tidy(value), slot?.pattern);

/** The elements whose text is `value`. By default, only those that are shown count. */
export function holdersOf(value: string, slot: Slot | undefined, scope?: Element, counts = isVisible): Element[] {
  const wanted = tidy(value);
  const firstWord = wanted.split(' ', 1)[0] ?? '';
  const couldBe = (raw: string): boolean => raw.normalize().includes(firstWord) || wanted.includes(raw);
  return wanted ? holdersIn(scope, couldBe, Infinity, counts).filter((holder) => names(holder, wanted, slot)) : [];
}

/** Whether the text stands where the record's name stood, and not in some other column. */
export function fillsSlot(
  holder: Element,
  item: Element,
  slot: Slot,
  reader: FeatureReader,
  isLoose: boolean,
): boolean {
  const { score, edge } = fitOf(slot, new Set([...reader.own(holder), ...reader.context(holder, item)]));
  return isLoose ? edge > 0.3 : score >= 0.4 && edge > 0.5;
}

/** The ancestor of `holder` that is most like the recorded item, and nearest to where that was. */
export function itemOf(holder: Element, features: string[], up: number, reader: FeatureReader): Element | undefined {
  const own = features.filter((feature) => !isContext(feature));
  const ranked = lineage(holder)
    .slice(0, Math.ceil(up * 1.5) + EXTRA_LEVELS + 1)
    .map((element, level) => ({
      element,
      level,
      fit: share(own, new Set([...reader.own(element), `role=${roleOf(element)}`])),
    }))
    .filter(({ element, fit }) => fit >= 0.6 && own.includes(`tag=${element.localName}`));
  const merit = ({ fit, level }: (typeof ranked)[number]): number => fit - Math.abs(level - up) * 0.05;
  return ranked.sort((a, b) => merit(b) - merit(a))[0]?.element;
}

/** With nothing recorded to go by: the smallest item around `holder` that has what is wanted, short of a whole list. */
export function nearestItem(holder: Element, hasWanted: (item: Element) => boolean): Element | undefined {
  // Where the next record has what is wanted and this one does not, a larger item would only offer that record's.
  const isNamedAlike = (other: Element): boolean =>
    holdersIn(other, Boolean, 40).some(
      (at) => at.localName === holder.localName && areAlike(at, holder) && !at.closest('button'),
    );
  for (const element of lineage(holder)) {
    if (isItem(element) && hasWanted(element)) return element;
    if (isItem(element) && siblingsLike(element).some((other) => isNamedAlike(other) && hasWanted(other))) break;
    const isRecord = isMarkedAsItem(element) || (isItem(element) && element.querySelector('button, a[href], input'));
    if (isRecord && element.localName !== 'td' && holdersIn(element, Boolean, 2).length > 1) break;
  }
  return undefined;
}

/** In a tree or a thread, an item holds other items, whose controls are not its own. */
export function belongsTo(element: Element, item: Element): boolean {
  const isTemplate = isMarkedAsItem(item) || item.classList.length > 0;
  const between = lineage(element).filter((at) => at !== item && contains(item, at));
  return (
    !isTemplate ||
    !between.some(
      (at) =>
        at.className === item.className &&
        areAlike(at, item) &&
        at.parentElement?.className === item.parentElement?.className,
    )
  );
}

/** Links that script takes over often share an address such as `#`, which says nothing. */
export function leadToSamePlace(a: Element, b: Element): boolean {
  const href = a.getAttribute('href');
  const isAddress = href !== null && !/^(#[!/]?|javascript:.*|)$/.test(href);
  const dataOf = (link: Element): string => JSON.stringify((link as HTMLElement).dataset);
  return isAddress && href === b.getAttribute('href') && dataOf(a) === dataOf(b);
}
