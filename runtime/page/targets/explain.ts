// Says what is on the page instead, when a target is not.
import { clip, quote } from '../../base/text.ts';
import { areAlike, isItem, itemsAround } from '../dom/items.ts';
import { nameOf, roleOf } from '../dom/names.ts';
import { CONTROLS, isVisible } from '../dom/state.ts';
import { holdersIn, pieceOf, textOf } from '../dom/text.ts';
import { contains, lineage, queryAll } from '../dom/tree.ts';
import { FeatureReader } from './features.ts';
import { fitOf, isContext, type Slot, share, valueIn } from './fingerprint.ts';
import { type Query, search } from './locate.ts';
import { fillsSlot, itemOf } from './records.ts';
import { nameLikeness } from './repair.ts';

const MOST_EXAMINED = 3000;
const MOST_NEAREST = 5;

export const describe = (element: Element): string => `${roleOf(element)} ${quote(nameOf(element))}`;

/** What tells apart elements that are equally good. */
export function distinguish(element: Element): string {
  const items = itemsAround(element);
  const around = items.find((item) => textOf(item) !== textOf(element)) ?? element.parentElement ?? element;
  return clip(textOf(around), 120);
}

/** The records or options that are on the page, where the one asked for is not, each with the holder of its name. */
export function recordsInPlace(
  { print, text }: Query,
  isItemMissing: boolean,
): Array<[item: Element, holder: Element]> {
  const ofText = !isItemMissing && text !== undefined;
  const slot: Slot | undefined = ofText ? print?.text : print?.item?.slots[0];
  const features = ofText ? print?.features : print?.item?.features;
  if (!slot || !features) return [];
  const reader = new FeatureReader();
  const context = features.filter(isContext);
  const isInHead = context.some((feature) => feature.endsWith('^tag=thead'));
  return holdersIn(undefined, Boolean, MOST_EXAMINED).flatMap((holder): Array<[Element, Element]> => {
    if (holder.localName !== valueIn(slot.features, 'tag=') || (holder.closest('thead') && !isInHead)) return [];
    const item = itemOf(holder, features, slot.up, reader);
    const isInPlace =
      item && fillsSlot(holder, item, slot, reader, false) && share(context, new Set(reader.context(item))) >= 0.8;
    return isInPlace ? [[item, holder]] : [];
  });
}

export const existingNames = (query: Query, isItemMissing: boolean): string[] => [
  ...new Set(recordsInPlace(query, isItemMissing).map(([, holder]) => pieceOf(holder))),
];

/** The rows of the list that lacks the record asked for. There are none if the record is on the page. */
export function recordsLike(query: Query): Element[] {
  const { matches, items, hidden } = search({ ...query, repair: true });
  const isItemMissing = query.item !== undefined && !items.length;
  if (matches.length || hidden || !(isItemMissing || query.text !== undefined)) return [];
  return rowsOf(recordsInPlace(query, isItemMissing).map(([item]) => item));
}

/** The rows of the list that these records are in. */
export function rowsOf([first, ...rest]: Element[]): Element[] {
  if (!first) return [];
  // A link names its record, and the row is what stands beside the rows of the other links.
  const other = rest.find((item) => item !== first);
  const line = lineage(first);
  const row = (other && line[line.findIndex((at) => contains(at, other)) - 1]) ?? line.find(isItem) ?? first;
  const up = line.indexOf(row);
  const rows = new Set([first, ...rest].flatMap((item) => lineage(item)[up] ?? []));
  const last = [...rows].at(-1) as Element;
  // Only so many texts are examined, so a long list goes on.
  for (let next = last.nextElementSibling; next; next = next.nextElementSibling)
    if (rows.size > 1 && next.className === last.className && areAlike(next, last) && textOf(next)) rows.add(next);
  return [...rows];
}

export function nearestCandidates({ print, name, role }: Query, scope?: Element): string[] {
  const reader = new FeatureReader();
  const controls = queryAll(CONTROLS, scope).filter(
    (element) => !element.matches('label, option') && isVisible(element),
  );
  const scored = controls.slice(0, 500).map((element) => {
    const fit = print ? fitOf(print, new Set(reader.all(element))).score : Number(roleOf(element) === role);
    return { element, score: fit + nameLikeness(name ?? '', nameOf(element)) };
  });
  return [
    ...new Set(
      scored
        .sort((a, b) => b.score - a.score)
        .slice(0, MOST_NEAREST)
        .map(({ element }) => describe(element)),
    ),
  ];
}
