// Reads what a list shows at one moment, and how to get to the rest of it.
import { idOf } from '../dom/handles.ts';
import { isVisible } from '../dom/state.ts';
import { holdersIn } from '../dom/text.ts';
import { parentOf, queryAll } from '../dom/tree.ts';
import { scrollerOf } from '../model/scrolling.ts';
import { inputsSoFar, isOld, isParsed, touchedAgo } from '../watch.ts';
import { explainAbsence } from './absence.ts';
import { detailCells } from './details.ts';
import { recordsLike } from './explain.ts';
import type { RowsShape } from './fingerprint.ts';
import type { Query } from './locate.ts';
import { depthIn, scrollPast, scrollToStart, startsAbove, waysOnward } from './onward.ts';
import { isMore, type Way } from './pagers.ts';
import { type Cell, cellsOf, digestOf, rowsLike, saysLoading, showsLoading } from './rows.ts';

const MOST_EXAMINED = 200;

export interface Line {
  cells: Cell[];
  /** The element that holds it and its siblings. */
  list: number;
  /** Where it is in the list, however that is scrolled. */
  x: number;
  y: number;
}

/** Stands for the rows that a list showed. */
export interface Bookmark {
  count: number;
  digest: string;
  /** Where the first was. */
  y?: number;
}

/** Where a list is, and the ways on from there. */
export interface Position {
  bookmark: Bookmark;
  ways: Way[];
  /** The first row, if the list is scrolled past its start. */
  rewind?: number;
}

export interface Sheet extends Position {
  lines: Line[];
  /** The rows of the bookmark are still there, and `lines` are those after them. */
  continues: boolean;
  /** How many actions ago the list last changed. Absent if it has not since the first. */
  changedAgo?: number;
  /** Nobody has given this document any input. */
  isUntouched: boolean;
}

/** A list that reuses its elements places them by style, in any order. */
export function inShownOrder(rows: Element[]): Element[] {
  const isPlaced = (element: Element | null | undefined): boolean =>
    element instanceof HTMLElement && (element.style.top !== '' || element.style.transform !== '');
  if (
    !isPlaced(rows.at(-1)) &&
    !(rows.at(-1)?.parentElement?.childElementCount === 1 && isPlaced(rows.at(-1)?.parentElement))
  )
    return rows;
  const boxes = new Map(rows.map((row) => [row, row.getBoundingClientRect()]));
  const boxOf = (row: Element): DOMRect => boxes.get(row) as DOMRect;
  return rows.toSorted((a, b) => boxOf(a).top - boxOf(b).top || boxOf(a).left - boxOf(b).left);
}

/** A row that is yet to be filled, or that only offers more rows. */
function isPlaceholder(row: Element, index: number, rows: Element[]): boolean {
  const text = row.textContent?.trim() ?? '';
  if (!text) return !holdersIn(row, Boolean, 1).length && !row.querySelector('img[alt]');
  const control = index === rows.length - 1 ? row.querySelector('a, button') : null;
  return saysLoading(text) || (control !== null && control.textContent?.trim() === text && isMore(control));
}

function bookmarkOf(rows: Element[]): Bookmark {
  const [first] = rows;
  const text = rows.map((row) => row.textContent || JSON.stringify(cellsOf(row))).join('\n');
  const y = first && depthIn(scrollerOf(parentOf(first)), first);
  return { count: rows.length, digest: `${digestOf(text)}${text.length}`, y };
}

export const positionOf = (rows: Element[]): Position => ({
  bookmark: bookmarkOf(rows),
  ways: waysOnward(rows),
  rewind: rows[0] && startsAbove(rows) ? idOf(rows[0]) : undefined,
});

/** Pointing at a row may restyle it, so attributes count only where they hide one. */
function changedAgo(rows: Element[]): number {
  const sample = rows.slice(0, MOST_EXAMINED);
  if (sample.some((row) => !isOld(row))) return 0;
  const lists = [...new Set(sample.flatMap((row) => parentOf(row) ?? []))];
  const hidden = lists
    .flatMap((list) => [...list.children].slice(0, MOST_EXAMINED * 5))
    .filter((row) => !isVisible(row));
  const parts = [...lists, ...sample, ...sample.slice(0, 20).flatMap((row) => queryAll('*', row))];
  return Math.min(
    ...parts.map((part) => touchedAgo(part, 'content')),
    ...hidden.map((row) => touchedAgo(row, 'attributes')),
  );
}

function readDetails(): Sheet {
  const cells = detailCells();
  const lines = cells.length ? [{ cells, list: 0, x: 0, y: 0 }] : [];
  return { ...positionOf([]), lines, continues: false, isUntouched: inputsSoFar() === 0 };
}

export const sheetsApi = {
  /** Reads up to `most` rows, leaving out those of `since` if the list has only grown. Half a page is not read. */
  readSheet(shape: RowsShape, most: number, since?: Bookmark): Sheet | undefined {
    if (window === top && !isParsed()) return undefined;
    if (shape.isDetail) return readDetails();
    const rows = inShownOrder(rowsLike(shape)).filter((...row) => !isPlaceholder(...row));
    const start = since && bookmarkOf(rows.slice(0, since.count));
    const continues = since !== undefined && start?.digest === since.digest && (since.y ?? start.y) === start.y;
    const from = continues ? since.count : 0;
    const read = rows.slice(from, from + most);
    const scroller = scrollerOf(rows[0] ? parentOf(rows[0]) : null);
    const ago = changedAgo(rows);
    return {
      ...positionOf(rows),
      lines: read.map((row) => ({
        cells: cellsOf(row),
        list: idOf(parentOf(row) ?? row),
        x: Math.round(row.getBoundingClientRect().left),
        y: depthIn(scroller, row),
      })),
      continues,
      changedAgo: ago < Infinity ? ago : undefined,
      isUntouched: inputsSoFar() === 0,
    };
  },

  /** The position of the list in which the record of `query` is missing. */
  listPosition: (query: Query): Position => positionOf(inShownOrder(recordsLike(query))),

  explainAbsence,
  scrollPast,
  scrollToStart,
  showsLoading,
};
