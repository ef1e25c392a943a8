// Reads the rows of a list, table or set of cards.
import { snakeCase, tidy } from '../../base/text.ts';
import { isVisible } from '../dom/state.ts';
import { holdersIn, pieceOf, textOf } from '../dom/text.ts';
import { lineage, queryAll } from '../dom/tree.ts';
import { columnOf, FeatureReader } from './features.ts';
import { fitOf, isContext, type Likeness, share, valueIn } from './fingerprint.ts';

const MOST_PIECES = 200;
/** Classes that say how a part looks, not what it is. */
const STYLE_CLASS =
  /^(css|sc|jsx|tw|col|d|p[xytblr]?|m[xytblr]?|w|h|bg|text|font|flex|items|justify|gap|rounded|border|is|has|js)([-:]|$)|\d|^(ui|muted|small|bold|truncate|left|right|inline|block|hidden|active|selected|grid)$/i;
const GENERIC_WORD = /^(item|cell|text|content|wrapper|container|inner|value|field|col|row|list|result|link)$/;

export interface Cell {
  slot: string;
  /** What the page suggests calling it. */
  name: string;
  text: string;
}

function nameFrom(token: string): string {
  const parts = snakeCase(token).split('_');
  return parts.findLast((part) => !GENERIC_WORD.test(part)) ?? 'text';
}

/** Which part of `row` the text in `holder` is: the same answer for every row made from one template. */
export function slotOf(holder: Element, row: Element): Omit<Cell, 'text'> {
  const line = lineage(holder);
  const path = line.slice(0, line.indexOf(row));
  for (const element of path.toReversed()) {
    const column = columnOf(element);
    const authored = ['data-testid', 'data-field', 'data-column', 'data-label', 'col-id', 'itemprop'].map((name) =>
      element.getAttribute(name),
    );
    const isCellOfRow = element.parentElement === row || element.parentElement?.childElementCount !== 1;
    const field = authored.find(
      (value) => value && isCellOfRow && /^[\p{L} _-]+$/u.test(value) && !value.includes(pieceOf(holder)),
    );
    if (column && !/^\d+$/.test(column)) return { slot: `column ${column}`, name: snakeCase(column) || 'column' };
    if (field) return { slot: `field ${field}`, name: snakeCase(field) };
    if (column) return { slot: `column ${column}`, name: `column_${column}` };
  }
  const place = (element: Element): string => {
    const twins = [...(element.parentElement?.children ?? [])].filter(
      (other) => other.localName === element.localName && other.className === element.className,
    );
    return `${element.localName}${twins.indexOf(element) || ''}`;
  };
  const classOf = (element: Element): string | undefined =>
    [...element.classList].findLast((name) => !STYLE_CLASS.test(name));
  const anchor = path.findIndex((element) => classOf(element) !== undefined);
  const anchorClass = path[anchor] && classOf(path[anchor]);
  const steps = path
    .slice(0, anchor < 0 ? undefined : anchor + 1)
    .map(place)
    .reverse();
  const kind = path.some(({ localName }) => /^h\d$/.test(localName))
    ? 'title'
    : holder.matches('time, [datetime]')
      ? 'time'
      : undefined;
  return {
    slot: [anchorClass, ...steps].filter(Boolean).join(' ') || 'text',
    name: kind ?? (anchorClass ? nameFrom(anchorClass) : 'text'),
  };
}

export function cellsOf(row: Element): Cell[] {
  const cells = new Map<string, Cell>();
  if (row instanceof HTMLTableRowElement) {
    for (const cell of row.cells) {
      const picture =
        cell.querySelector('img[alt]')?.getAttribute('alt') ??
        cell.querySelector<HTMLInputElement>('input[type=text]')?.value;
      const { slot, name } = slotOf(cell, row);
      const text = textOf(cell) || tidy(picture ?? '');
      if (isVisible(cell))
        cells.set(cells.has(slot) ? `${slot} ${cell.cellIndex}` : slot, {
          slot: cells.has(slot) ? `${slot} ${cell.cellIndex}` : slot,
          name,
          text,
        });
    }
  } else {
    for (const holder of holdersIn(row, Boolean, MOST_PIECES)) {
      const { slot, name } = slotOf(holder, row);
      cells.set(slot, { slot, name, text: tidy(`${cells.get(slot)?.text ?? ''} ${pieceOf(holder)}`) });
    }
  }
  const links = [...(row.matches('a[href]') ? [row] : []), ...queryAll('a[href]', row)] as HTMLAnchorElement[];
  const link = links.find(
    (anchor) => anchor.href.startsWith('http') && !/^#?$/.test(anchor.getAttribute('href') ?? '') && textOf(anchor),
  );
  return [...cells.values(), ...(link ? [{ slot: 'url', name: 'url', text: link.href }] : [])];
}

/** A table's headings, and the one wide cell in which it says that it is empty. */
export const isFiller = (row: Element): boolean =>
  row instanceof HTMLTableRowElement
    ? [...row.cells].every((cell) => cell.localName === 'th') ||
      (row.cells.length === 1 && (row.cells[0]?.colSpan ?? 1) > 1)
    : row.querySelector(':scope > [role=columnheader]') !== null;

export function rowsLike(shape: Likeness): Element[] {
  const reader = new FeatureReader();
  const own = shape.features.filter((feature) => !isContext(feature));
  const contexts = new Map<Element | null, string[]>();
  const rows = queryAll(CSS.escape(valueIn(shape.features, 'tag=') ?? 'tr')).filter((element) => {
    const features = reader.own(element);
    if (share(own, new Set(features)) < 0.6) return false;
    const context = contexts.get(element.parentElement) ?? reader.context(element);
    contexts.set(element.parentElement, context);
    const fit = fitOf(shape, new Set([...features, ...context]));
    return fit.context >= 0.75 && fit.edge > 0.5 && isVisible(element) && !isFiller(element);
  });
  const all = new Set(rows);
  const isNested = (row: Element): boolean =>
    lineage(row)
      .slice(1)
      .some((at) => all.has(at));
  return rows.filter((row) => row.matches('li, [role=treeitem]') || !isNested(row));
}

const SPINNERS =
  '[aria-busy=true], [role=progressbar]:not([aria-valuenow]), [class*=spinner i], [class*=skeleton i], [class~=loading], [class*=is-loading], [class~=loader]';

/** The page shows that something is on its way. */
export const showsLoading = (): boolean =>
  queryAll(SPINNERS).some((element) => isVisible(element) && element.checkVisibility({ opacityProperty: true })) ||
  holdersIn(undefined, (raw) => /^(loading|searching|please wait)\b.{0,20}(…|\.\.\.)$/i.test(raw), 1).length > 0;
