// Knows a table that is built from plain boxes by its layout: rows of cells that stand in columns.
import { textOf } from '../dom/text.ts';

const FEWEST_ROWS = 3;
const FEWEST_COLUMNS = 3;

function cellsIn(row: Element): Element[] {
  const cells = [...row.children].filter((child) => child.getBoundingClientRect().width > 0);
  return cells.length === 1 ? cellsIn(cells[0] as Element) : cells;
}

const leftOf = (cell: Element): number => Math.round(cell.getBoundingClientRect().left);

/** The cells of the rows, column by column, or nothing if the items are not laid out as a table. */
export function columnsOf(items: Element[]): Element[][] {
  const rows = items.map(cellsIn);
  const [first = []] = rows;
  const isAcross = first.every((cell, index) => !index || leftOf(cell) > leftOf(first[index - 1] as Element));
  if (rows.length < FEWEST_ROWS || !isAcross) return [];
  const columns = first
    .map((cell) => rows.flatMap((row) => row.find((other) => leftOf(other) === leftOf(cell)) ?? []))
    .filter((cells) => cells.length === rows.length && cells.filter(textOf).length * 2 > rows.length);
  return columns.length < FEWEST_COLUMNS ? [] : columns;
}
