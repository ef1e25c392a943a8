// Names the columns of a list that has no headings, where its markup suggests nothing better.
import type { List } from '../../runtime/page/record/events.ts';
import type { Cell } from '../../runtime/page/targets/rows.ts';

const BY_CONTENT: Array<[string, RegExp]> = [
  ['email', /^\S+@\S+\.\w+$/],
  ['date', /^\d{4}-\d\d-\d\d|^\d\d?[./]\d\d?[./]\d{2,4}\b|^\w{3,9} \d\d?, \d{4}|\bago$/],
  ['size', /^[\d.,]+ ?([kmgt]i?)?b$/i],
  ['amount', /^-?\p{Sc} ?-?[\d.,]+$|^-?[\d.,]+ ?\p{Sc}$/u],
];

/** `record` is the name of one of the list's records. */
export function withNamedColumns(list: List, record: string): List {
  const cells = list.rows.flat();
  const nameSlot = cells.find(({ text }) => text === record)?.slot;
  const nameOf = (cell: Cell): string => {
    const isNamed = /^(column|field) /.test(cell.slot) || cell.name === 'title';
    if (cell.slot === nameSlot && !isNamed) return 'name';
    if (cell.name !== 'text') return cell.name;
    const texts = cells.filter(({ slot, text }) => slot === cell.slot && text).map(({ text }) => text);
    const before = cells[cells.findIndex(({ slot }) => slot === cell.slot) - 1];
    const [kind] = BY_CONTENT.find(([, pattern]) => texts.every((text) => pattern.test(text))) ?? [];
    return kind ?? (/\bby$/.test(before?.text ?? '') ? 'author' : 'text');
  };
  const names = new Map(cells.toReversed().map((cell) => [cell.slot, cell]));
  const renamed = new Map([...names].map(([slot, cell]) => [slot, nameOf(cell)]));
  return {
    ...list,
    rows: list.rows.map((row) => row.map((cell) => ({ ...cell, name: renamed.get(cell.slot) ?? cell.name }))),
  };
}
