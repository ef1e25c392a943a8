// Joins what a list showed at different moments into one sequence, and types it. Pure.
import type { RowsShape } from '../page/targets/fingerprint.ts';
import type { Cell } from '../page/targets/rows.ts';
import type { Line } from '../page/targets/sheets.ts';
import type { Row } from './api.d.ts';

/** How many of the last rows may have changed their text before the join is made by position alone. */
const MOST_ANCHORS = 5;

export const isNumeral = (text: string): boolean => /^-?(0|[1-9]\d{0,14})(\.\d+)?$/.test(text);
export const isTruthValue = (text: string): boolean => /^(true|false)$/i.test(text);

const contentOf = ({ cells }: Line): string => JSON.stringify(cells);
const urlOf = ({ cells }: Line): string | undefined => cells.find(({ slot }) => slot === 'url')?.text;

export const textOf = (cells: Cell[]): string =>
  cells.flatMap(({ slot, text }) => (slot === 'url' ? [] : text)).join(' ');

export function toRow(cells: Cell[], { columns, ignored }: RowsShape): Row {
  const row = new Map<string, Row[string]>();
  const isTaken = (slot: string): boolean => cells.some((cell) => cell.slot === slot);
  for (const { slot, name, text } of cells) {
    // A heading that has gained a sort arrow, or a part that has moved, is still the same column.
    const column =
      columns.find((known) => known.slot === slot) ??
      columns.find((known) => known.name === name && name !== 'text' && !isTaken(known.slot) && !row.has(name));
    if (ignored.includes(slot) || (!column && !text)) continue;
    let key = column?.name ?? name;
    for (let copy = 2; !column && (row.has(key) || columns.some((known) => known.name === key)); copy++)
      key = `${name}_${copy}`;
    const isNumber = column?.type === 'number' && isNumeral(text);
    const isFlag = column?.type === 'boolean' && isTruthValue(text);
    row.set(key, isNumber ? Number(text) : isFlag ? text.toLowerCase() === 'true' : text);
  }
  return Object.fromEntries(row);
}

/** Search results that are only links are often listed again, in a list for each way in which they match. */
export function withoutEchoes(lines: Line[]): Line[] {
  const firstList = new Map<string, number>();
  return lines.filter((line) => {
    if (line.cells.length !== 2 || !urlOf(line)) return true;
    if (!firstList.has(contentOf(line))) firstList.set(contentOf(line), line.list);
    return firstList.get(contentOf(line)) === line.list;
  });
}

/** The rows of `shown` that come after `known`, in one list that has scrolled or grown. Equal rows differ in place. */
export function linesAfter(known: Line[], shown: Line[]): Line[] | undefined {
  for (const [back, anchor] of known.slice(-MOST_ANCHORS).reverse().entries()) {
    const distance = ({ x, y }: Line): number => Math.abs(x - anchor.x) + Math.abs(y - anchor.y);
    const [same] = shown
      .filter((line) => contentOf(line) === contentOf(anchor))
      .sort((a, b) => distance(a) - distance(b));
    if (same) return shown.slice(shown.indexOf(same) + back + 1);
  }
  return undefined;
}

/** A record added meanwhile pushes the end of one page onto the next. Only a row's own link can show that. */
export function withoutOverlap(page: Line[], next: Line[]): Line[] {
  const hasOwnLinks = (lines: Line[]): boolean =>
    new Set(lines.flatMap((line) => urlOf(line) ?? [])).size === lines.length;
  if (page.length < 2 || !hasOwnLinks(page) || !hasOwnLinks(next)) return next;
  const earlier = new Set(page.map(contentOf));
  return next.filter((line) => !earlier.has(contentOf(line)));
}
