// Lets the person point at texts. The toolbar's layer covers the page meanwhile, so that nothing there is clicked.
import { holdersIn, pieceOf } from '../dom/text.ts';
import { lineage, shadowRootOf } from '../dom/tree.ts';
import type { View } from './view.ts';

const MOST_TEXTS = 3000;
const OUTLINE_GAP = 3;

interface Spot {
  element: Element;
  /** Where the element's document starts in the window. */
  x: number;
  y: number;
}

function spotAt(x: number, y: number, host: Element): Spot | undefined {
  let spot: Spot | undefined;
  let origin = { x: 0, y: 0 };
  for (let scope: Document | ShadowRoot | null = document; scope; ) {
    const element: Element | undefined = scope
      .elementsFromPoint(x - origin.x, y - origin.y)
      .find((each) => each !== host);
    if (!element || element === spot?.element) break;
    spot = { element, ...origin };
    const inner: Document | null = (element as HTMLIFrameElement).contentDocument ?? null;
    const { left, top } = element.getBoundingClientRect();
    if (inner) origin = { x: origin.x + left + element.clientLeft, y: origin.y + top + element.clientTop };
    scope = inner ?? shadowRootOf(element);
  }
  return spot;
}

export class Pointing {
  private spot?: Spot;

  constructor(private readonly view: View) {}

  /** The outlined text. */
  get text(): string {
    return this.spot ? pieceOf(this.spot.element) : '';
  }

  /** A press on the padding of a row or cell means its first text. */
  hover(x: number, y: number): void {
    const spot = spotAt(x, y, this.view.host);
    const isSmall = (element: Element): boolean => element.getBoundingClientRect().height < innerHeight / 3;
    const inside = spot && isSmall(spot.element) ? holdersIn(spot.element, undefined, 1)[0] : undefined;
    const element = spot && pieceOf(spot.element) ? spot.element : inside;
    this.outline(spot && element && { ...spot, element });
  }

  /** Moves to the next text, or with -1 to the one before. */
  step(direction: number): void {
    const holders = holdersIn(undefined, undefined, MOST_TEXTS);
    const current = holders.indexOf(this.spot?.element as Element);
    const main = document.querySelector('main, [role=main]');
    const first = holders.findIndex((each) => (main?.contains(each) ?? true) && each.getBoundingClientRect().top >= 0);
    const element = holders.at((current < 0 ? Math.max(0, first) : current + direction) % holders.length);
    element?.scrollIntoView({ block: 'nearest', behavior: 'instant' });
    this.outline(element && { element, x: 0, y: 0 });
  }

  /** The layer takes the wheel, so the part of the page beneath it is scrolled by hand. */
  scroll({ clientX, clientY, deltaX, deltaY }: WheelEvent): boolean {
    const under = spotAt(clientX, clientY, this.view.host)?.element;
    const scroller = (under ? lineage(under) : []).find(
      (at) => at.scrollHeight > at.clientHeight && /auto|scroll/.test(getComputedStyle(at).overflowY),
    );
    scroller?.scrollBy(deltaX, deltaY);
    this.outline(undefined);
    return scroller !== undefined;
  }

  outline(spot: Spot | undefined): void {
    this.spot = spot;
    this.view.outline.hidden = !spot;
    if (!spot) return;
    const { left, top, width, height } = spot.element.getBoundingClientRect();
    Object.assign(this.view.outline.style, {
      left: `${spot.x + left - OUTLINE_GAP}px`,
      top: `${spot.y + top - OUTLINE_GAP}px`,
      width: `${width + 2 * OUTLINE_GAP}px`,
      height: `${height + 2 * OUTLINE_GAP}px`,
    });
  }
}
