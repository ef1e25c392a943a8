// Tells lists of the user's records from menus and layout.
import { looksGenerated, words } from '../../base/text.ts';
import { areAlike, isItem } from '../dom/items.ts';
import { isVisible } from '../dom/state.ts';
import { holdersIn, pieceOf, textOf } from '../dom/text.ts';
import { closest, contains, lineage, parentOf, queryAll } from '../dom/tree.ts';
import { isFiller } from '../targets/rows.ts';
import { columnsOf } from './grids.ts';
import { BUTTONS, destinationOf, FOOTER, isChrome, labelOf, OVERLAYS, PRESSABLE } from './parts.ts';
import { MOST_NAMES } from './view.ts';

const MOST_TEXTS = 1500;

const LONGEST_NAME = 100;
const TYPED_INTO = 'textarea, select, input:not([type=hidden], [type=checkbox], [type=submit], [type=button])';
const NOT_LISTS = `${FOOTER}, ${OVERLAYS}, thead, tfoot, [role=menu], [role=tab], [role=toolbar], [role=listbox]`;
const ROW_COMMAND = /\b(edit|delete|remove|rename)\b/i;

export interface Entry {
  item: Element;
  name: string;
  /** The link that is its name. */
  link?: Element;
  /** It is a row of a table that only its layout makes one. */
  isInGrid?: boolean;
}

const unescaped = (address: string): string =>
  new URLSearchParams(`a=${address.replace(/[&+]/g, encodeURIComponent)}`).get('a') ?? '';

/** An app's own pages have fixed words in their addresses. A record's has an id, or its name as it is spelt. */
function leadsToRecord(link: Element, name: string): boolean {
  const { pathname, search, hash } = new URL((link as HTMLAnchorElement).href);
  const isInPage = link.getAttribute('href')?.startsWith('#');
  const path = unescaped(isInPage ? hash.slice(1) : pathname + hash);
  const own = new Set(unescaped(location.pathname).split('/'));
  const segments = path.split(/[/#]/).filter((segment) => segment && !own.has(segment));
  const isSlug = words(name).length > 2 && segments.some((each) => words(each).join() === words(name).join());
  const hasId = segments.some(looksGenerated) || /[?&]\w*(id|post|key)=[\w-]*\d/i.test(search);
  return hasId || isSlug || `/${path}/`.includes(`/${name}/`);
}

const isName = (text: string): boolean => /\p{L}/u.test(text) && text.length <= LONGEST_NAME;

/** Its own words only join the names in it: `From Ada on Friday`. */
const isSentence = (holder: Element): boolean => queryAll('a[href]', holder).filter(textOf).length > 1;

function entryOf(item: Element): Entry | undefined {
  const [first, second] = holdersIn(item, Boolean, 6).filter(
    (each) => isName(pieceOf(each)) && !closest(each, 'button, label') && !isSentence(each),
  );
  // In `owner / name`, the second is the record.
  const [outer, inner] = [first, second].map((each) => each && closest(each, 'a[href]')?.getAttribute('href'));
  const holder = second && inner === `${outer}/${pieceOf(second)}` ? second : first;
  if (!holder) return undefined;
  const anchor = closest(holder, 'a[href]');
  const link =
    anchor && contains(item, anchor) && URL.canParse((anchor as HTMLAnchorElement).href) ? anchor : undefined;
  return { item, name: pieceOf(holder), link };
}

export const hasHeadings = (item: Element): boolean =>
  (item.matches('tr') && item.closest('table')?.querySelector('thead th, tr:first-child > th + th') !== null) ||
  (item.matches('[role=row]') && item.closest('[role=grid], [role=table]') !== null);

function isRecord({ item, name, link }: Entry): boolean {
  const controls = queryAll(PRESSABLE, item).filter((control) => control !== link);
  // A link to what the page is in is a breadcrumb.
  const path = link && destinationOf(link) && (link as HTMLAnchorElement).pathname;
  if (
    path &&
    path !== location.pathname &&
    location.pathname.startsWith(path.replace(/\/?$/, '/')) &&
    !(link as HTMLAnchorElement).search
  )
    return false;
  if (link && leadsToRecord(link, name)) return true;
  if (link && destinationOf(link)) return false;
  if (queryAll(TYPED_INTO, item).some(isVisible) || textOf(item).length > 600) return false;
  const commands = controls.filter((control) => ROW_COMMAND.test(labelOf(control)) && labelOf(control) !== name);
  // A panel has the commands of the records that are listed in it.
  const isOwn = (command: Element): boolean =>
    !lineage(command).some(
      (at) => at !== item && contains(item, at) && at.matches('li, tr') && textOf(at) !== textOf(command),
    );
  return hasHeadings(item) || (commands.some(isOwn) && !closest(item, BUTTONS));
}

/** The column whose texts differ most names the rows. */
function gridEntries(items: Element[]): Entry[] {
  if (items.some((item) => queryAll(TYPED_INTO, item).some(isVisible))) return [];
  const columns = columnsOf(items).map((cells) =>
    cells.flatMap((cell, index): Entry | [] => {
      const name = holdersIn(cell, Boolean, 1).map(pieceOf).find(isName);
      return name ? { item: items[index] as Element, name, isInGrid: true } : [];
    }),
  );
  const [best = []] = columns.sort((a, b) => varietyOf(b) - varietyOf(a));
  return varietyOf(best) > 1 ? best : [];
}

const varietyOf = (entries: Entry[]): number => new Set(entries.map(({ name }) => name)).size;

/** Two links side by side that lead to different kinds of page are the cells of a lone row. */
function arePartsOfOne([first, second, third]: Entry[]): boolean {
  if (!first?.link || !second?.link || third) return false;
  const depthOf = (link: Element): number => (link as HTMLAnchorElement).pathname.split('/').length;
  const isBeside = second.item.getBoundingClientRect().left >= first.item.getBoundingClientRect().right;
  return isBeside && depthOf(first.link) !== depthOf(second.link);
}

function groupsOfItems(): Element[][] {
  const groups = new Map<Element | null, Element[][]>();
  const visited = new Set<Element>();
  for (const holder of holdersIn(undefined, Boolean, MOST_TEXTS)) {
    if (isChrome(holder) || closest(holder, NOT_LISTS)) continue;
    for (const at of lineage(holder)) {
      if (visited.has(at)) break;
      visited.add(at);
      const isLone = /(item|card|row)$/i.test(at.classList[0] ?? '') && /list/i.test(parentOf(at)?.className ?? '');
      const isInSentence = at.matches('a, span') && pieceOf(parentOf(at) ?? at) !== '';
      if (!(isItem(at) || isLone) || isFiller(at) || isInSentence) continue;
      const siblings = groups.get(parentOf(at)) ?? [];
      const group = siblings.find(([first]) => first && areAlike(first, at));
      if (group) group.push(at);
      else groups.set(parentOf(at), [...siblings, [at]]);
    }
  }
  return [...groups.values()].flat();
}

/** The page's lists of records, the longest first. */
export function recordLists(): Entry[][] {
  const lists = groupsOfItems().flatMap((items) => {
    const entries = items.slice(0, MOST_NAMES).flatMap((item) => entryOf(item) ?? []);
    const records = entries.filter(isRecord);
    if (arePartsOfOne(records)) return [];
    if (records.length * 3 > entries.length * 2 && varietyOf(records) * 2 > records.length) return [records];
    return [gridEntries(items.slice(0, MOST_NAMES))].filter(({ length }) => length > 0);
  });
  const outer = lists.sort((a, b) => b.length - a.length);
  // The parts of one row, and the columns that a list is in, are no lists of their own.
  return outer.filter((list, index) =>
    outer
      .slice(0, index)
      .every((longer) => !longer.some((a) => list.some((b) => contains(a.item, b.item) || contains(b.item, a.item)))),
  );
}
