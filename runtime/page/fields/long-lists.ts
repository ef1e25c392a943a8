// Lists that draw only the rows in view, or load more as they are scrolled.
import { lineage } from '../dom/tree.ts';
import { calm, nextFrame, waitUntil } from '../watch.ts';
import type { Option, Popup } from './popup.ts';

const LOADING_MS = 3000;
const MOST_ROWS = 5000;
const inOrder = new Intl.Collator(undefined, { numeric: true, sensitivity: 'base' }).compare;

export interface Sighting extends Option {
  scrollTop: number;
}

export function scrollerOf([first]: Option[]): Element | undefined {
  const scrolls = (at: Element): boolean =>
    at.scrollHeight > at.clientHeight + 8 &&
    /auto|scroll|hidden/.test(getComputedStyle(at).overflowY) &&
    !at.matches('html, body');
  return first && lineage(first.element).slice(1, 8).find(scrolls);
}

/** Whether there is room in the list for rows that are not drawn. */
export function isPartlyDrawn(options: Option[]): boolean {
  const scroller = scrollerOf(options);
  if (!scroller) return false;
  const boxes = options.map(({ element }) => element.getBoundingClientRect());
  const drawn = Math.max(...boxes.map(({ bottom }) => bottom)) - Math.min(...boxes.map(({ top }) => top));
  return scroller.scrollHeight - drawn > Math.max(100, 3 * (boxes[0]?.height ?? 0));
}

export async function scrollTo(popup: Popup, scroller: Element, top: number): Promise<Option[]> {
  scroller.scrollTo({ top, behavior: 'instant' });
  await nextFrame();
  const view = scroller.getBoundingClientRect();
  const isInView = ({ element }: Option): boolean => {
    const box = element.getBoundingClientRect();
    return box.top < view.top + view.height / 2 + box.height && box.bottom > view.top + view.height / 2 - box.height;
  };
  await waitUntil(() => popup.options().some(isInView), 300);
  return popup.options();
}

/** Scrolls until a row is `wanted` or the list ends, and gives every row that went by. */
export async function scrollThrough(popup: Popup, scroller: Element, wanted: string): Promise<Sighting[]> {
  const seen = new Map<string, Sighting>();
  let isFound = false;
  async function look(top: number): Promise<string[]> {
    const options = await scrollTo(popup, scroller, top);
    const offset = scroller.scrollTop - scroller.getBoundingClientRect().top;
    for (const option of options) {
      const scrollTop = Math.round(option.element.getBoundingClientRect().top + offset);
      seen.set(`${option.label} ${Math.round(scrollTop / 20)}`, { ...option, scrollTop });
    }
    isFound = options.some(({ label }) => label.toLowerCase() === wanted.toLowerCase());
    return options.map(({ label }) => label);
  }

  // A sorted list is bisected.
  for (let [low, high] = [0, scroller.scrollHeight]; high - low > scroller.clientHeight / 2 && !isFound; ) {
    const middle = (low + high) / 2;
    const labels = await look(middle - scroller.clientHeight / 2);
    if (labels.some((label, at) => at > 0 && inOrder(labels[at - 1] as string, label) > 0)) break;
    if (inOrder(wanted, labels[labels.length >> 1] ?? '') < 0) high = middle;
    else low = middle;
  }
  for (let top = 0; !isFound && seen.size < MOST_ROWS; top = scroller.scrollTop + scroller.clientHeight) {
    await look(top);
    const isAtEnd = (): boolean => scroller.scrollTop + scroller.clientHeight >= scroller.scrollHeight - 2;
    if (isFound || !isAtEnd()) continue;
    await calm(LOADING_MS, false);
    await waitUntil(() => !popup.isLoading, LOADING_MS);
    if (isAtEnd()) break;
  }
  const rows = [...seen.values()].sort((a, b) => a.scrollTop - b.scrollTop);
  return rows.filter(
    (row, at) => row.label !== rows[at - 1]?.label || row.scrollTop - (rows[at - 1]?.scrollTop ?? 0) > 10,
  );
}
