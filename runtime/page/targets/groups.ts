// Finds the repeated structures of a page, and says how to know one again.
import { clip } from '../../base/text.ts';
import { areAlike, isItem } from '../dom/items.ts';
import { isVisible } from '../dom/state.ts';
import { pieceOf, textOf } from '../dom/text.ts';
import { closest, lineage, parentOf, queryAll } from '../dom/tree.ts';
import { type FeatureReader, trimmed } from './features.ts';
import { credit, isContext, share, varyingIn } from './fingerprint.ts';
import { isFiller } from './rows.ts';

const MOST_COMPARED = 25;
const MOST_STRANGERS = 40;
const CHROME = 'nav, aside, [role=navigation], [role=menubar], [role=toolbar], [role=tablist], [role=banner]';
const NAMED_AS_ITEM = /item|card|row|result|entry/i;

/** Whether the element is in the app's navigation, header or footer. A card may have a header of its own. */
export function isChrome(element: Element): boolean {
  const edge = closest(element, 'header, footer');
  return closest(element, CHROME) !== undefined || (edge !== undefined && !closest(edge, 'article, li'));
}

/** The sets of like siblings around the texts in `holders`. `wanted` are lower-case texts that results show. */
export function groupsOf(holders: Element[], wanted: string[]): Element[][] {
  const byParent = new Map<Element | null, Element[][]>();
  const visited = new Set<Element>();
  for (const holder of holders) {
    const isWanted = wanted.some((text) => pieceOf(holder).toLowerCase().includes(text));
    for (const at of lineage(holder)) {
      if (visited.has(at) && !isWanted) break;
      // A list with one result has nothing to be compared with.
      const isLoneResult =
        isWanted && NAMED_AS_ITEM.test(at.getAttribute('class') ?? '') && parentOf(at)?.childElementCount === 1;
      visited.add(at);
      if (!(isItem(at) || isLoneResult) || isFiller(at)) continue;
      const groups = byParent.get(parentOf(at)) ?? [];
      const group = groups.find(([first]) => first && areAlike(first, at));
      if (!group) byParent.set(parentOf(at), [...groups, [at]]);
      else if (group.at(-1) !== at) group.push(at);
    }
  }
  return [...byParent.values()].flat().map((group) => [...new Set(group)]);
}

export interface RowsLikeness {
  features: string[];
  /** Similar rows elsewhere on the page. */
  rivals: Array<{ lacks: string[]; sample: string }>;
}

export function likenessOfRows(rows: Element[], reader: FeatureReader): RowsLikeness {
  const [first, ...rest] = rows as [Element, ...Element[]];
  const own = reader.own(first);
  const others = rest.slice(0, MOST_COMPARED).map((row) => new Set(reader.own(row)));
  const varying = new Set(varyingIn(own, others));
  const steady = own.filter(
    (feature) =>
      !varying.has(feature) &&
      !feature.startsWith(':') &&
      (rest.length > 0 || !/^(#(?!~)|@(href|data-(?!test)))/.test(feature)),
  );
  const features = trimmed([...steady, ...reader.context(first)]);
  const strangers = new Map<Element | null, Element>();
  for (const element of queryAll(CSS.escape(first.localName))) {
    const parent = parentOf(element);
    if (strangers.size >= MOST_STRANGERS || parent === parentOf(first) || strangers.has(parent)) continue;
    if (share(steady, new Set(reader.own(element))) < 0.6) continue;
    if (isVisible(element) && !rows.some((row) => row.contains(element)) && !isFiller(element))
      strangers.set(parent, element);
  }
  const rivals = [...strangers.values()].flatMap((element) => {
    const has = new Set([...reader.own(element), ...reader.context(element)]);
    if (share(features.filter(isContext), has) < 0.4) return [];
    return { lacks: features.filter((feature) => credit(feature, has) === 0), sample: clip(textOf(element), 200) };
  });
  return { features, rivals };
}
