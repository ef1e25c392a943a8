import { stringify } from 'csv-stringify/sync';
import { clip } from '../../runtime/base/text.ts';
import { columns } from '../report.ts';
import type { Format } from './options.ts';

const WIDEST_CELL = 80;
const BAR_WIDTH = 30;

export const isRowList = (rows: unknown): rows is object[] =>
  Array.isArray(rows) && rows.every((row) => row !== null && typeof row === 'object');

export const printJson = (data: object): void => console.log(JSON.stringify(data));

const textOf = (cell: unknown): string => (typeof cell === 'string' ? cell : JSON.stringify(cell));

/** A spreadsheet runs a cell that starts like a formula, even after spaces. A plain number is left alone. */
const neutralised = (text: string): string =>
  /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/.test(text) && !/^-\d+(\.\d+)?$/.test(text) ? `'${text}` : text;

export function printRows(rows: object[], format: Format): void {
  const records = rows.map((row) => new Map(Object.entries(row).filter(([, cell]) => cell !== undefined)));
  const names = [...new Set(records.flatMap((record) => [...record.keys()]))];
  if (!names.length) return;
  const grid = [names, ...records.map((record) => names.map((name) => textOf(record.get(name) ?? '')))];
  if (format === 'csv') {
    // Where lists are separated by semicolons, an unquoted one would start a new cell.
    process.stdout.write(
      stringify(
        grid.map((cells) => cells.map(neutralised)),
        { quoted_match: /[;\t\r]/ },
      ),
    );
    return;
  }
  // Text from a page must not steer the terminal. The last column pushes no other aside, so it is left whole.
  const shown = (text: string, at: number): string =>
    clip(text.replace(/\p{Cc}+/gu, ' '), at < names.length - 1 && names[at] !== 'error' ? WIDEST_CELL : Infinity);
  console.log(columns(grid.map((cells) => cells.map(shown))).join('\n'));
}

/** Drawn by hand, since clack's takes over Ctrl-C and would end the process in the middle of a row. */
export function progressBar(total: number): { advance(): void; end(): void } {
  let done = -1;
  const advance = (): void => {
    const filled = Math.floor((++done / total) * BAR_WIDTH);
    process.stderr.write(`\r${'█'.repeat(filled).padEnd(BAR_WIDTH, '░')} ${done}/${total}`);
  };
  advance();
  return { advance, end: () => void process.stderr.write('\n') };
}
