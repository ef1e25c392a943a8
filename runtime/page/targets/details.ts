// Reads a page about one record: each label with its value is a cell of one row.
import { snakeCase, tidy } from '../../base/text.ts';
import { nameOf } from '../dom/names.ts';
import { isVisible } from '../dom/state.ts';
import { holdersIn, pieceOf, textOf } from '../dom/text.ts';
import { queryAll } from '../dom/tree.ts';
import { fieldsIn, isSecretField, kindOf, valueOf } from '../fields/kinds.ts';
import { isChrome } from './groups.ts';
import { type Cell, valueShownIn } from './rows.ts';

const LONGEST_LABEL = 50;
const MOST_LABELS = 600;
const LABELS = 'dt, th, td, label, b, strong, [role=term], [role=rowheader], [class*=label i], [class*=key i]';
const NAMED_AS_LABEL = /(^|[\s_-])(label|key)$/i;
const PRESSABLE = 'a, button, [role=button], select';
/** A label that stands on the page more often than this belongs to the cards of a list. */
const MOST_REPEATS = 2;

type Pair = [label: string, value: string];

function termValue(term: Element): string | undefined {
  const values: string[] = [];
  for (let at = term.nextElementSibling; at?.matches('dd, [role=definition]'); at = at.nextElementSibling)
    values.push(valueShownIn(at));
  return values.length ? values.join(', ') : undefined;
}

function cellValue(cell: HTMLTableCellElement, label: string): string | undefined {
  const next = cell.nextElementSibling;
  const table = cell.closest('table');
  if (next?.localName !== 'td' || !table || fieldsIn(next).length) return undefined;
  const hasHeadings = table.tHead !== null || !table.rows[0]?.querySelector('td');
  const width = cell.parentElement?.childElementCount ?? 0;
  const isLabel = cell.localName === 'th' || label.endsWith(':') || NAMED_AS_LABEL.test(cell.className);
  const alternates = width % 2 === 0 && cell.cellIndex % 2 === 0 && next.nextElementSibling?.localName !== 'td';
  return isLabel && !hasHeadings && (alternates || label.endsWith(':')) ? valueShownIn(next) : undefined;
}

/** What follows a label in its line or its box. */
function followingValue(label: Element): string | undefined {
  const parts: string[] = [];
  for (let at = label.nextSibling; at; at = at.nextSibling) {
    if (!(at instanceof Element)) parts.push(at instanceof Text ? at.data : '');
    else if (at.matches('br') || (at.localName === label.localName && at.className === label.className)) break;
    else if (at.matches('input, select, textarea') || fieldsIn(at).length) return undefined;
    else if (isVisible(at) && !at.matches('button')) parts.push(` ${valueShownIn(at)} `);
    if (at instanceof Element && getComputedStyle(at).display !== 'inline' && tidy(parts.join(''))) break;
  }
  return parts.length ? tidy(parts.join('')).replace(/^:\s*/, '') : undefined;
}

function pairAt(element: Element): Pair[] {
  if ((element.textContent?.trim().length ?? 0) > LONGEST_LABEL * 4 || element.closest(PRESSABLE)) return [];
  const label = textOf(element);
  if (!/\p{L}/u.test(label) || label.length > LONGEST_LABEL || (element as HTMLLabelElement).control) return [];
  const isMarked =
    element.matches('label, [role=rowheader]') || NAMED_AS_LABEL.test(element.getAttribute('class') ?? '');
  const hasColon = label.endsWith(':') || element.nextSibling?.nodeValue?.startsWith(':');
  if (element.parentElement?.closest('dt, th, label')) return [];
  const value = element.matches('dt, [role=term]')
    ? termValue(element)
    : element instanceof HTMLTableCellElement
      ? cellValue(element, label)
      : isMarked || hasColon
        ? followingValue(element)
        : undefined;
  return value === undefined ? [] : [[label, value]];
}

/** A record is often shown only as the form that edits it. */
function pairOfField(field: Element): Pair[] {
  const isSearch = field.matches('[type=search], [role=searchbox], [role=search] *');
  if (
    isSearch ||
    isSecretField(field) ||
    /radio|file/.test(kindOf(field)) ||
    field.closest('tbody:has(> tr > td + td + td)')
  )
    return [];
  const label = nameOf(field);
  return label && label.length <= LONGEST_LABEL ? [[label, [valueOf(field)].flat().join(', ')]] : [];
}

export function detailCells(): Cell[] {
  const fields = new Set(fieldsIn());
  const endsInColon = (holder: Element): boolean => pieceOf(holder).endsWith(':');
  const labels = [...queryAll(LABELS), ...holdersIn(undefined, (raw) => raw.endsWith(':')).filter(endsInColon)];
  const pairs = [...new Set([...fields, ...labels])]
    .slice(0, MOST_LABELS)
    .filter((element) => isVisible(element) && !isChrome(element))
    .sort((a, b) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1))
    .flatMap((element) => (fields.has(element) ? pairOfField(element) : pairAt(element)));
  const byLabel = new Map<string, string[]>();
  for (const [written, value] of pairs) {
    const label = written.replace(/[\s:*]+$/, '').toLowerCase();
    byLabel.set(label, [...(byLabel.get(label) ?? []), value]);
  }
  const cells = [...byLabel].flatMap(([label, same]) =>
    same.length > MOST_REPEATS
      ? []
      : same.map((text, copy) => ({
          slot: `label ${label}${copy ? ` ${copy + 1}` : ''}`,
          name: snakeCase(label) || 'field',
          text,
        })),
  );
  const heading = queryAll('h1').findLast((element) => isVisible(element) && !isChrome(element));
  return heading && cells.length ? [{ slot: 'heading', name: 'heading', text: textOf(heading) }, ...cells] : cells;
}
