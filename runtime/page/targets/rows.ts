// Reads the rows of a list, table or set of cards.
import { snakeCase, tidy } from '../../base/text.ts';
import { areAlike } from '../dom/items.ts';
import { isVisible } from '../dom/state.ts';
import { holdersIn, pieceOf, textOf } from '../dom/text.ts';
import { contains, elementAt, lineage, queryAll } from '../dom/tree.ts';
import { columnOf, FeatureReader } from './features.ts';
import { type Column, fitOf, isContext, type RowsShape, share, valueIn } from './fingerprint.ts';

const MOST_PIECES = 200;
const PARKED_AT_PX = -9000;
/** Classes that say how a part looks, not what it is. */
const STYLE_CLASS =
  /^(css|sc|jsx|tw|col|d|p[xytblr]?|m[xytblr]?|w|h|bg|text|font|flex|items|justify|gap|rounded|border|is|has|js)([-:]|$)|\d|^(ui|muted|small|bold|truncate|left|right|inline|block|hidden|active|selected|grid)$/i;
const GENERIC_WORD =
  /^(item|cell|text|content|wrapper|container|inner|value|field|col|row|list|result|link|button|btn|ellipsis|invisible|gr[ae]y|black|light|dark|secondary|url|js|wrap|meta)$/;
const FIELD_WORD =
  /^(title|name|subject|author|owner|user|assignee|date|time|price|amount|total|count|status|state|type|category|tag|label|email|phone|address|description|summary|id|index|number)$/;

export interface Cell {
  slot: string;
  /** What the page suggests calling it. */
  name: string;
  text: string;
  /** All of its text is on buttons. */
  isButtons?: boolean;
}

function nameFrom(token: string): string {
  const parts = snakeCase(token).split('_');
  // Two letters in front are a library's prefix.
  const isPrefix = (part: string, index: number): boolean => !index && part.length === 2 && parts.length > 1;
  return parts.findLast((part, index) => !GENERIC_WORD.test(part) && !isPrefix(part, index)) ?? 'text';
}

/** The last row of a table's head may hold filters, under the row of headings. */
function headingAbove(cell: Element): string {
  if (!(cell instanceof HTMLTableCellElement)) return '';
  const { length } = (cell.parentElement as HTMLTableRowElement).cells;
  const rows = [...(cell.closest('table')?.tHead?.rows ?? [])].filter(({ cells }) => cells.length === length);
  return rows.map(({ cells }) => cells[cell.cellIndex]?.textContent?.trim()).find(Boolean) ?? '';
}

/** The heading over what is only styled as a table's cell. */
function headingOfStandIn(cell: Element): string | undefined {
  const row = cell.parentElement;
  const headings = row instanceof HTMLTableRowElement ? row.closest('table')?.tHead?.rows[0]?.cells : undefined;
  const heading = tidy(headings?.[[...(row?.children ?? [])].indexOf(cell)]?.textContent ?? '');
  // One that counts the rows is another each time.
  return heading && !/\d/.test(heading) ? heading.toLowerCase() : undefined;
}

/** Which part of `row` the text in `holder` is: the same answer for every row made from one template. */
export function slotOf(holder: Element, row: Element): Omit<Cell, 'text'> {
  const line = lineage(holder);
  const path = line.slice(0, line.indexOf(row));
  for (const element of path.toReversed()) {
    const column = columnOf(element) ?? headingOfStandIn(element);
    const authored = ['data-testid', 'data-field', 'data-column', 'data-label', 'col-id', 'itemprop'].map((name) =>
      element.getAttribute(name),
    );
    const isCellOfRow = element.parentElement === row || element.parentElement?.childElementCount !== 1;
    const field = authored.find(
      (value) => value && isCellOfRow && /^[\p{L} _-]+$/u.test(value) && !value.includes(pieceOf(holder)),
    );
    if (column && !/^\d+$/.test(column)) return { slot: `column ${column}`, name: snakeCase(column) || 'column' };
    if (field) return { slot: `field ${field}`, name: snakeCase(field) };
    if (column) return { slot: `column ${column}`, name: snakeCase(headingAbove(element)) || `column_${column}` };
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
  const marks = path.slice(0, 2).flatMap((element) => [...element.classList].filter((name) => !STYLE_CLASS.test(name)));
  const field = marks.map(nameFrom).find((word) => FIELD_WORD.test(word));
  // The classes of a link say how it looks or where it leads.
  const isTitle = !field && holder.matches('a[href]') && row.querySelector('a[href]') === holder;
  const own = anchorClass && !isTitle ? nameFrom(anchorClass) : 'text';
  return {
    slot: [anchorClass, ...steps].filter(Boolean).join(' ') || 'text',
    name: kind ?? (own === 'text' ? (field ?? (isTitle && anchorClass ? 'title' : own)) : own),
  };
}

/** A row's commands may wait far to the left of the window until the row is pointed at. */
function parkedIn(scope: Element): Element | undefined {
  const commands = scope.querySelectorAll('a[href], button');
  const isParked = (part: Element): boolean => part.getBoundingClientRect().left < PARKED_AT_PX;
  const parked = commands.length > 1 ? [...commands].find(isParked) : undefined;
  const line = parked ? lineage(parked) : [];
  return line.slice(0, line.indexOf(scope)).findLast(isParked);
}

/** What a cell says: its text or, lacking any, its picture's, its box's or its field's. */
export function valueShownIn(cell: Element): string {
  const parked = parkedIn(cell);
  const text = parked ? tidy(textOf(cell).replace(textOf(parked), '')) : textOf(cell);
  const part = text
    ? null
    : cell.querySelector('img[alt], [role=img][aria-label], input:is([type=text], [type=checkbox])');
  if (part instanceof HTMLInputElement) return part.type === 'checkbox' ? String(part.checked) : tidy(part.value);
  return text || tidy(part?.getAttribute('alt') ?? part?.ariaLabel ?? '') || answerDrawnIn(cell);
}

/** A tick or a cross that is not there to be pressed. */
function answerDrawnIn(cell: Element): string {
  const icon = cell.querySelector('a, button, [role=button], [onclick]') ? null : cell.querySelector('svg, i');
  const marks = `${icon?.getAttribute('class')} ${icon?.getAttribute('data-icon')}`;
  return /\b(check|tick)\b/.test(marks) ? 'true' : /-(x|xmark|times|cross)\b/.test(marks) ? 'false' : '';
}

const isOnButton = (holder: Element): boolean => holder.closest('button, [role=button], a[href="#"]') !== null;

/** A script can make a row of links that are only styled as cells. */
const isRowOfCells = (row: Element): row is HTMLTableRowElement =>
  row instanceof HTMLTableRowElement && (row.cells.length > 0 || !row.firstElementChild);

export function cellsOf(row: Element): Cell[] {
  const cells = new Map<string, Cell>();
  if (isRowOfCells(row)) {
    for (const cell of [...row.cells].filter(isVisible)) {
      const place = slotOf(cell, row);
      const slot = cells.has(place.slot) ? `${place.slot} ${cell.cellIndex}` : place.slot;
      const isButtons = cell.querySelector('button, a, [role=button]') && holdersIn(cell).every(isOnButton);
      // A box under no heading only selects the row.
      const isUnheaded = /^column select( all)?$/.test(slot) || (/^column \d+$/.test(slot) && !textOf(cell));
      const selects = isUnheaded && cell.querySelector('[type=checkbox]');
      cells.set(slot, {
        slot,
        name: place.name,
        text: selects ? '' : valueShownIn(cell),
        ...(isButtons && { isButtons }),
      });
    }
  } else {
    const parked = parkedIn(row);
    for (const holder of holdersIn(row, Boolean, MOST_PIECES)) {
      if (parked && contains(parked, holder)) continue;
      const { slot, name } = slotOf(holder, row);
      const text = tidy(`${cells.get(slot)?.text ?? ''} ${pieceOf(holder)}`);
      cells.set(slot, { slot, name, text, ...(isOnButton(holder) && !isOnButton(row) && { isButtons: true }) });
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
  isRowOfCells(row)
    ? [...row.cells].every((cell) => cell.localName === 'th') ||
      (row.cells.length === 1 && (row.cells[0]?.colSpan ?? 1) > 1)
    : row.querySelector(':scope > [role=columnheader]') !== null;

/** Rows that were all in one state in the demonstration, such as unread, have siblings that are not. */
function isOneOf(element: Element, known: Element, columns: Column[]): boolean {
  if (element.localName !== known.localName || !isVisible(element) || isFiller(element)) return false;
  const wanted = columns.filter(({ slot }) => slot !== 'url');
  const slots = new Set(cellsOf(element).flatMap(({ slot, text }) => (text ? slot : [])));
  const shared = wanted.filter(({ slot }) => slots.has(slot)).length;
  return shared * 2 > wanted.length && (shared > 1 || areAlike(element, known));
}

export function rowsLike(shape: RowsShape): Element[] {
  const reader = new FeatureReader();
  const own = shape.features.filter((feature) => !isContext(feature));
  const contexts = new Map<Element | null, string[]>();
  const sameTag = queryAll(CSS.escape(valueIn(shape.features, 'tag=') ?? 'tr'));
  const fitting = sameTag.filter((element) => {
    const features = reader.own(element);
    if (share(own, new Set(features)) < 0.6) return false;
    const context = contexts.get(element.parentElement) ?? reader.context(element);
    contexts.set(element.parentElement, context);
    const fit = fitOf(shape, new Set([...features, ...context]));
    return fit.context >= 0.75 && fit.edge > 0.5 && isVisible(element) && !isFiller(element);
  });
  const all = new Set(fitting);
  const known = new Map(fitting.map((row) => [row.parentElement, row]));
  const isRow = (element: Element): boolean => {
    const sibling = known.get(element.parentElement);
    return all.has(element) || (sibling !== undefined && isOneOf(element, sibling, shape.columns));
  };
  const isNested = (row: Element): boolean =>
    lineage(row)
      .slice(1)
      .some((at) => all.has(at));
  return sameTag.filter((row) => isRow(row) && (row.matches('li, [role=treeitem]') || !isNested(row)));
}

const SPINNERS =
  '[aria-busy=true], [role=progressbar]:not([aria-valuenow]), [class*=spinner i], [class*=skeleton i], [class~=loading], [class*=is-loading], [class~=loader]';

export const saysLoading = (text: string): boolean =>
  /^(loading|searching|fetching|please wait)\b.{0,20}(…|\.\.\.)$/i.test(text);

const saysStarting = (text: string): boolean =>
  /^(initiali[sz]ing|starting up|connecting to)\b.{0,60}(…|\.\.\.)$/i.test(text);

function isInWindow(element: Element): boolean {
  const { top, bottom, left, width } = element.getBoundingClientRect();
  const shown = elementAt(left + width / 2, Math.min(innerHeight - 1, (Math.max(top, 0) + bottom) / 2));
  return top < innerHeight && bottom > 0 && shown !== null && (contains(element, shown) || contains(shown, element));
}

/** The page shows that something is on its way. An endless list always says so at its end, which is not `inView`. */
export function showsLoading(inView = false): boolean {
  const signs = [
    ...queryAll(SPINNERS).filter((element) => isVisible(element) && element.checkVisibility({ opacityProperty: true })),
    ...holdersIn(undefined, (text) => saysLoading(text) || saysStarting(text), 50),
  ];
  return inView ? signs.some(isInWindow) : signs.length > 0;
}

/** Four characters that stand for a text, and from which it cannot be read back. */
export function digestOf(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(36).padStart(4, '0').slice(-4);
}

/** The digest of what a holder says, whichever of `queries` it repeats and whatever it counts, other than nothing. */
export function wordingOf(holder: Element, queries: string[]): string {
  const text = queries.reduce((rest, query) => rest.replaceAll(query.toLowerCase(), ''), pieceOf(holder).toLowerCase());
  return digestOf(text.replace(/[1-9]\d*/g, '#'));
}
