// Says what is on the page instead, when a target is not.
import { clip, quote } from '../../base/text.ts';
import { itemsAround } from '../dom/items.ts';
import { nameOf, roleOf } from '../dom/names.ts';
import { CONTROLS, isVisible } from '../dom/state.ts';
import { holdersIn, pieceOf, textOf } from '../dom/text.ts';
import { queryAll } from '../dom/tree.ts';
import { FeatureReader } from './features.ts';
import { fitOf, isContext, type Slot, share, valueIn } from './fingerprint.ts';
import type { Query } from './locate.ts';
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

/** The names of the records or options that are on the page, where the one asked for is not. */
export function existingNames({ print, text }: Query, isItemMissing: boolean): string[] {
  const ofText = !isItemMissing && text !== undefined;
  const slot: Slot | undefined = ofText ? print?.text : print?.item?.slots[0];
  const features = ofText ? print?.features : print?.item?.features;
  if (!slot || !features) return [];
  const reader = new FeatureReader();
  const context = features.filter(isContext);
  const inPlace = holdersIn(undefined, Boolean, MOST_EXAMINED).filter((holder) => {
    if (holder.localName !== valueIn(slot.features, 'tag=')) return false;
    const item = itemOf(holder, features, slot.up, reader);
    return item && fillsSlot(holder, item, slot, reader, false) && share(context, new Set(reader.context(item))) >= 0.8;
  });
  return [...new Set(inPlace.map(pieceOf))];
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
