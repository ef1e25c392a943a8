// Says where a record stands in its list, and whether the list goes on.
import { isMarkedAsItem, siblingsLike } from '../dom/items.ts';
import { pieceOf } from '../dom/text.ts';
import { contains, lineage, parentOf } from '../dom/tree.ts';
import { scrollerOf } from '../model/scrolling.ts';
import { isParsed } from '../watch.ts';
import { recordsInPlace, rowsOf } from './explain.ts';
import { type Query, search } from './locate.ts';
import { depthIn } from './onward.ts';
import type { Way } from './pagers.ts';
import { inShownOrder, positionOf } from './sheets.ts';

export interface Standing {
  /** Stands for the rows that are shown. */
  digest: string;
  /** The ways to rows that the list is known to have. */
  ways: Way[];
  /** How far down the list each record of the name is. */
  depths: number[];
  isSorted: boolean;
  isLast: boolean;
}

function areSorted(names: string[]): boolean {
  const orders = [
    new Intl.Collator().compare,
    new Intl.Collator(undefined, { numeric: true }).compare,
    (a: string, b: string): number => Number(a > b) - Number(a < b),
  ];
  return orders.some((compare) => {
    const steps = names.slice(1).map((name, index) => compare(names[index] as string, name));
    return steps.every((step) => step <= 0) || steps.every((step) => step >= 0);
  });
}

/** A quick test, which spares nearly every pick the reading of its list. */
function hasRowBelow(element: Element): boolean {
  const row = lineage(element).find(isMarkedAsItem);
  const { bottom } = element.getBoundingClientRect();
  return row !== undefined && siblingsLike(row, 2).some((other) => other.getBoundingClientRect().top >= bottom);
}

/** Unless `isThorough`, nothing is said of a record that has rows below it. */
export function standingOf(query: Query, isThorough: boolean): Standing | undefined {
  if (window === top && !isParsed()) return undefined;
  const { matches, items } = search({ ...query, repair: true });
  const found = query.item ? items : matches.map(({ element }) => element);
  if (!isThorough && found.every(hasRowBelow)) return undefined;
  const records = recordsInPlace(query, query.item !== undefined);
  const rows = inShownOrder(rowsOf(records.map(([item]) => item)));
  const last = rows.at(-1);
  if (!last) return undefined;
  const { bookmark, ways } = positionOf(rows);
  const holders = new Map(
    records.toReversed().flatMap(([item, holder]) => lineage(item).map((at) => [at, holder] as const)),
  );
  const names = rows.flatMap((row) => holders.get(row) ?? []).map(pieceOf);
  const scroller = scrollerOf(parentOf(last));
  return {
    digest: bookmark.digest,
    ways: ways.filter(({ kind, hasRoom, sends }) => !sends && (kind !== 'scroll' || hasRoom)),
    depths: found.map((element) => depthIn(scroller, element)),
    isSorted: areSorted(names),
    isLast: found.some((element) => contains(last, element)),
  };
}
