// Finds the ways from some rows to the rest of their list, and scrolls along it.
import { elementOf, idOf } from '../dom/handles.ts';
import { textOf } from '../dom/text.ts';
import { lineage, parentOf } from '../dom/tree.ts';
import { scrollerOf } from '../model/scrolling.ts';
import { beginAction } from '../watch.ts';
import { type Way, wayByPress } from './pagers.ts';

/** No list that loads in batches begins with fewer rows than this, unless they fill the window. */
const SMALLEST_BATCH = 10;

/** The part of the window in which a scroller shows its content. */
function viewOf(scroller: Element): { top: number; bottom: number } {
  return scroller === document.scrollingElement ? { top: 0, bottom: innerHeight } : scroller.getBoundingClientRect();
}

/** How far down its list the row is, however that is scrolled. */
export const depthIn = (scroller: Element, row: Element): number =>
  Math.round(row.getBoundingClientRect().top - viewOf(scroller).top + scroller.scrollTop);

/** Where the empty room after the row ends. */
function endOfRoom(row: Element, scroller: Element): number {
  for (const at of lineage(row)) {
    if (at === scroller) break;
    for (let next = at.nextElementSibling; next; next = next.nextElementSibling) {
      const isBelow = next.getBoundingClientRect().top >= row.getBoundingClientRect().bottom;
      if (isBelow && textOf(next)) return depthIn(scroller, next);
    }
  }
  return scroller.scrollHeight;
}

export function waysOnward(rows: Element[]): Way[] {
  const last = rows.at(-1);
  if (!last) return [];
  const press = wayByPress(rows);
  const scroller = scrollerOf(parentOf(last));
  const { bottom, height } = last.getBoundingClientRect();
  const end = endOfRoom(last, scroller);
  // A short list on a page that is stretched to the window's height has only empty space below it.
  const endsInSight =
    scroller === document.scrollingElement && !scroller.scrollTop && bottom < innerHeight - 2 * height;
  const hasRoom =
    !endsInSight &&
    end > scroller.scrollTop + scroller.clientHeight + 1 &&
    end - depthIn(scroller, last) > 2 * height - 2;
  const mayGrow = press === undefined && (rows.length >= SMALLEST_BATCH || bottom > viewOf(scroller).bottom - height);
  return [
    ...(hasRoom || mayGrow ? [{ kind: 'scroll' as const, id: idOf(last), hasRoom }] : []),
    ...(press ? [press] : []),
  ];
}

/** The row stays in view, so that the rows drawn next can be joined to it. */
export function scrollPast(id: number): void {
  const row = elementOf(id);
  const scroller = scrollerOf(parentOf(row));
  beginAction();
  scroller.scrollTo({ top: depthIn(scroller, row), behavior: 'instant' });
}

/** Whether a scrolled list may have dropped rows from its start. */
export function startsAbove([first]: Element[]): boolean {
  if (!first) return false;
  const scroller = scrollerOf(parentOf(first));
  const { top, height } = first.getBoundingClientRect();
  return scroller.scrollTop > 0 && top < viewOf(scroller).top + height && depthIn(scroller, first) >= height;
}

export function scrollToStart(id: number): void {
  beginAction();
  scrollerOf(parentOf(elementOf(id))).scrollTo({ top: 0, behavior: 'instant' });
}
