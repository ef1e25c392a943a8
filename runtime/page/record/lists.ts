// Finds the repeated structures of a page, any of which may be the result of a read.
import { clip } from '../../base/text.ts';
import { areAlike, isItem, isMarkedAsItem } from '../dom/items.ts';
import { isVisible } from '../dom/state.ts';
import { holdersIn, pieceOf, textOf } from '../dom/text.ts';
import { closest, lineage, parentOf, queryAll } from '../dom/tree.ts';
import { FeatureReader, trimmed } from '../targets/features.ts';
import { credit, isContext, share } from '../targets/fingerprint.ts';
import { cellsOf, isFiller } from '../targets/rows.ts';
import { appearedAfterMs, isOld } from '../watch.ts';
import type { FinalView, List } from './events.ts';
import { isOurs } from './report.ts';
import { isNamedApart, varyingIn } from './scopes.ts';

const MOST_TEXTS = 4000;
const MOST_LISTS = 60;
const MOST_ROWS = 25;
const CHROME =
  'nav, header, footer, aside, [role=navigation], [role=menubar], [role=toolbar], [role=tablist], [role=banner]';
const NAMED_AS_ITEM = /item|card|row|result|entry/i;

function groupsOf(holders: Element[], wanted: string[]): Element[][] {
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

function areaOf(rows: Element[]): number {
  const sizes = rows.slice(0, MOST_ROWS).map((row) => row.getBoundingClientRect());
  return Math.min(1, sizes.reduce((sum, { width, height }) => sum + width * height, 0) / (innerWidth * innerHeight));
}

function describe(rows: Element[], reader: FeatureReader): List {
  const [first, ...rest] = rows as [Element, ...Element[]];
  const own = reader.own(first);
  const others = rest.slice(0, MOST_ROWS).map((row) => new Set(reader.own(row)));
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
    if (
      strangers.size >= 40 ||
      parent === parentOf(first) ||
      strangers.has(parent) ||
      share(steady, new Set(reader.own(element))) < 0.6
    )
      continue;
    if (isVisible(element) && !rows.some((row) => row.contains(element)) && !isFiller(element))
      strangers.set(parent, element);
  }
  const rivals = [...strangers.values()].map((element) => {
    const has = new Set([...reader.own(element), ...reader.context(element)]);
    return { has, lacks: features.filter((feature) => credit(feature, has) === 0), sample: clip(textOf(element), 200) };
  });
  const cells = rows.slice(0, MOST_ROWS).map((row) =>
    cellsOf(row)
      .slice(0, 40)
      .map((cell) => ({ ...cell, text: clip(cell.text, 300) })),
  );
  return {
    features,
    rivals: rivals
      .filter(({ has }) => share(features.filter(isContext), has) >= 0.4)
      .map(({ lacks, sample }) => ({ lacks, sample })),
    count: rows.length,
    rows: cells,
    newShare: rows.filter((row) => !isOld(row)).length / rows.length,
    appearsMs: Math.max(...rows.slice(0, MOST_ROWS).map(appearedAfterMs)),
    isMarked: isMarkedAsItem(first),
    isLayout: isNamedApart(own, others, cells[0]?.map(({ text }) => text) ?? []),
    isChrome: closest(first, CHROME) !== undefined,
    area: areaOf(rows),
    inFrame: window !== top,
  };
}

/** `wanted` are texts that the results are known to show. */
export function finalView(wanted: string[]): FinalView {
  const holders = holdersIn(undefined, Boolean, MOST_TEXTS).filter(
    (holder) => !isOurs(holder) && !holder.matches('input'),
  );
  const needles = wanted.map((text) => text.toLowerCase());
  const showsWanted = (rows: Element[]): boolean =>
    rows.some((row) => needles.some((text) => row.textContent?.toLowerCase().includes(text)));
  const merit = (rows: Element[]): number =>
    Number(showsWanted(rows)) * 2 + areaOf(rows) + Math.min(rows.length, 20) / 20;
  const groups = groupsOf(holders, needles).map((rows) => ({ rows, merit: merit(rows) }));
  const reader = new FeatureReader();
  return {
    title: document.title,
    texts: [...new Set(holders.map((holder) => clip(pieceOf(holder), 300)))],
    lists: groups
      .sort((a, b) => b.merit - a.merit)
      .slice(0, MOST_LISTS)
      .map(({ rows }) => describe(rows, reader)),
  };
}
