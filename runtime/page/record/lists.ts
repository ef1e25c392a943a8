// Describes the repeated structures of a page, any of which may be the result of a read.
import { clip } from '../../base/text.ts';
import { isMarkedAsItem } from '../dom/items.ts';
import { holdersIn, pieceOf } from '../dom/text.ts';
import { lineage } from '../dom/tree.ts';
import { detailCells } from '../targets/details.ts';
import { FeatureReader } from '../targets/features.ts';
import { groupsOf, isChrome, likenessOfRows } from '../targets/groups.ts';
import { type Cell, cellsOf, wordingOf } from '../targets/rows.ts';
import { appearedAfterMs, isOld } from '../watch.ts';
import type { FinalView, List } from './events.ts';
import { isOurs } from './report.ts';
import { isNamedApart } from './scopes.ts';

const MOST_TEXTS = 4000;
const MOST_LISTS = 60;
const MOST_ROWS = 25;
const MOST_CELLS = 60;
const MOST_BESIDE = 300;

interface Wording {
  digest: string;
  line: Element[];
}

function areaOf(rows: Element[]): number {
  const sizes = rows.slice(0, MOST_ROWS).map((row) => row.getBoundingClientRect());
  return Math.min(1, sizes.reduce((sum, { width, height }) => sum + width * height, 0) / (innerWidth * innerHeight));
}

const clipped = (cells: Cell[]): Cell[] =>
  cells.slice(0, MOST_CELLS).map((cell) => ({ ...cell, text: clip(cell.text, 300) }));

/** What the page says apart from the rows, nearest to them first. */
function besideOf(rows: Element[], wordings: Wording[]): string[] {
  const own = new Set(rows);
  const ancestors = new Map(lineage(rows[0] as Element).map((at, level) => [at, level]));
  const inRows = new Set(wordings.filter(({ line }) => line.some((at) => own.has(at))).map(({ digest }) => digest));
  const rest = wordings
    .filter(({ digest }) => !inRows.has(digest))
    .map(({ digest, line }) => ({ digest, level: ancestors.get(line.find((at) => ancestors.has(at)) as Element) ?? 0 }))
    .sort((a, b) => a.level - b.level);
  return [...new Set(rest.map(({ digest }) => digest))].slice(0, MOST_BESIDE);
}

function describe(rows: Element[], reader: FeatureReader, wordings: Wording[]): List {
  const sample = rows.slice(0, MOST_ROWS);
  const [first, ...rest] = sample as [Element, ...Element[]];
  const cells = sample.map((row) => clipped(cellsOf(row)));
  const others = rest.map((row) => new Set(reader.own(row)));
  return {
    ...likenessOfRows(rows, reader),
    count: rows.length,
    rows: cells,
    beside: besideOf(rows, wordings).join(' '),
    newShare: rows.filter((row) => !isOld(row)).length / rows.length,
    appearsMs: Math.max(...sample.map(appearedAfterMs)),
    isMarked: isMarkedAsItem(first),
    isLayout: isNamedApart(reader.own(first), others, cells[0]?.map(({ text }) => text) ?? []),
    isChrome: isChrome(first),
    area: areaOf(rows),
    inFrame: window !== top,
  };
}

/** The page's labels and their values, as a list of one row. */
function details(holders: Element[]): List[] {
  const cells = clipped(detailCells());
  if (cells.filter(({ slot, text }) => slot !== 'heading' && text).length < 2) return [];
  const values = holders.filter((holder) => cells.some(({ text }) => text === pieceOf(holder)));
  const flags = { isDetail: true, isMarked: false, isLayout: false, isChrome: false, inFrame: window !== top };
  const newShare = values.filter((holder) => !isOld(holder)).length / (values.length || 1);
  const appearsMs = Math.max(0, ...values.map(appearedAfterMs));
  return [{ features: [], rivals: [], count: 1, rows: [cells], newShare, appearsMs, area: 0, ...flags }];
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
  const wordings = holders.map((holder) => ({ digest: wordingOf(holder, wanted), line: lineage(holder) }));
  const lists = groups
    .sort((a, b) => b.merit - a.merit)
    .slice(0, MOST_LISTS)
    .map(({ rows }) => describe(rows, reader, wordings));
  return {
    title: document.title,
    texts: [...new Set(holders.map((holder) => clip(pieceOf(holder), 300)))],
    lists: [...lists, ...details(holders)],
  };
}
