import { elementOf } from '../dom/handles.ts';
import { isVisible } from '../dom/state.ts';
import { elementAt, labelsOf, parentOf, queryAll } from '../dom/tree.ts';
import type { Point } from '../pointer.ts';
import { beginAction, nextFrame } from '../watch.ts';

/** A step leaves some of the old rows in view, so that none is passed over. */
const STEP = 0.8;
const SMALLEST_SCROLLER_PX = 40;
const MOST_FRAMES = 30;

const scrolls = (element: Element): boolean =>
  element.scrollHeight > element.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(element).overflowY);

const page = (): Element => document.scrollingElement ?? document.documentElement;

/** What scrolls the element's content: itself, an ancestor or the page. */
export function scrollerOf(element: Element | null): Element {
  for (let at = element; at && at !== document.documentElement; at = parentOf(at)) if (scrolls(at)) return at;
  return page();
}

/** The area with the most to scroll through. */
function mainScroller(scope?: Element): Element | undefined {
  const inner = queryAll('*', scope).filter((at) => at.clientHeight >= SMALLEST_SCROLLER_PX && scrolls(at));
  const hidden = (element: Element): number => element.scrollHeight - element.clientHeight;
  return [...inner, ...(scope ? [] : [page()])].sort((a, b) => hidden(b) - hidden(a))[0];
}

/** Says whether anything moved. */
export function scrollFrom(spot: number | Point | undefined, deltaY?: number): boolean {
  const start = typeof spot === 'number' ? elementOf(spot) : spot ? elementAt(spot.x, spot.y) : undefined;
  const inside = start === undefined || (typeof spot === 'number' && start && !scrolls(start));
  const scroller = (inside ? mainScroller(start ?? undefined) : undefined) ?? scrollerOf(start ?? null);
  const before = scroller.scrollTop;
  beginAction();
  scroller.scrollBy({ top: deltaY ?? scroller.clientHeight * STEP, behavior: 'instant' });
  return scroller.scrollTop !== before;
}

export function reveal(id: number): void {
  const element = elementOf(id);
  const shown = isVisible(element) ? element : (labelsOf(element).find(isVisible) ?? element);
  shown.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
}

/** How far the area under a point is scrolled, once it has stopped moving. */
export async function scrolledAt({ x, y }: Point): Promise<Point> {
  const scroller = scrollerOf(elementAt(x, y));
  const now = (): Point => ({ x: Math.round(scroller.scrollLeft), y: Math.round(scroller.scrollTop) });
  await nextFrame();
  for (let frames = 0; frames < MOST_FRAMES; frames++) {
    const before = now();
    await nextFrame();
    if (before.x === now().x && before.y === now().y) break;
  }
  return now();
}
