// Finds the point at which a click reaches an element, and stops the click if something else has got there first.
import { clip, quote } from '../base/text.ts';
import { elementOf, idOf } from './dom/handles.ts';
import { skipAnimations } from './dom/motion.ts';
import { CONTROLS, isDisabled, isVisible } from './dom/state.ts';
import { textOf } from './dom/text.ts';
import { closest, contains, elementAt, labelsOf, lineage, shadowRootOf } from './dom/tree.ts';
import { beginAction, listen } from './watch.ts';

/** Where to try, as fractions of a box: the middle first. */
const SPOTS = [
  [0.5, 0.5],
  [0.2, 0.5],
  [0.8, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
  [0.04, 0.5],
  [0.96, 0.5],
] as const;
const GUARD_MS = 5000;
const REVEALER_REACH = 6;
const PRESS_EVENTS = [
  'pointerdown',
  'mousedown',
  'pointerup',
  'mouseup',
  'click',
  'auxclick',
  'dblclick',
  'contextmenu',
] as const;

export interface Point {
  x: number;
  y: number;
}

export interface Obstacle {
  obstacle: 'hidden' | 'disabled' | 'covered' | 'changed';
  /** Completes "it is …". */
  reason: string;
}

export type Aim = (Point & { scrolled: boolean }) | Obstacle;

const identityChecks = new WeakMap<Element, () => boolean>();
let guard: { element: Element; outcome?: 'hit' | 'missed'; onHit?: () => void; presses: number } | undefined;

/** Lists reuse their elements for other records. `check` says whether this one still is what it was found as. */
export const keepIdentity = (element: Element, check: () => boolean): void => void identityChecks.set(element, check);

export const hasItsIdentity = (element: Element): boolean => identityChecks.get(element)?.() ?? true;

function reaches(hit: Element | null, element: Element): boolean {
  if (!hit) return false;
  const owner = [element, ...labelsOf(element)].find((candidate) => contains(candidate, hit));
  // A link inside a label, like "terms" beside a checkbox, takes the click for itself.
  if (owner)
    return owner === element || !closest(hit, 'a[href]') || contains(closest(hit, 'a[href]') as Element, owner);
  const isPassive = getComputedStyle(element).pointerEvents === 'none' && !element.matches(CONTROLS);
  return isPassive && element.parentElement !== null && contains(element.parentElement, hit);
}

function spotOn(element: Element): Point | undefined {
  let crowded: Point | undefined;
  for (const shape of [element, ...labelsOf(element), ...element.children].slice(0, 6)) {
    for (const box of [...shape.getClientRects()].slice(0, 3)) {
      const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth)];
      const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
      if (right - left < 1 || bottom - top < 1) continue;
      for (const [across, down] of SPOTS) {
        const point = { x: Math.floor(left + (right - left) * across), y: Math.floor(top + (bottom - top) * down) };
        const hit = elementAt(point.x, point.y);
        if (!hit || !reaches(hit, element)) continue;
        // A row's own buttons would take a click that is meant for the row.
        const inner = closest(hit, CONTROLS);
        if (!inner || inner === element || !contains(element, inner)) return point;
        crowded ??= point;
      }
    }
  }
  return crowded;
}

function describeCover(element: Element): string {
  const { left, top, width, height } = element.getBoundingClientRect();
  const cover = elementAt(left + width / 2, top + height / 2);
  if (!cover) return 'outside the window';
  const text = lineage(cover)
    .slice(0, 3)
    .filter((at) => !contains(at, element))
    .map(textOf)
    .find(Boolean);
  return `covered by ${text ? quote(clip(text, 80)) : `a <${cover.localName}>`}`;
}

/** Scrolls the element into view if need be, and says where to point at it or what is in the way. */
export function aimAt(element: Element, needsEnabled = true): Aim {
  if (!hasItsIdentity(element)) return { obstacle: 'changed', reason: 'now showing something else' };
  if (needsEnabled && isDisabled(element)) return { obstacle: 'disabled', reason: 'disabled' };
  const shown = [element, ...labelsOf(element)].find(isVisible);
  if (!shown) {
    skipAnimations();
    return { obstacle: 'hidden', reason: 'not visible' };
  }
  const spot = spotOn(element) ?? (skipAnimations() ? spotOn(element) : undefined);
  if (spot) return { ...spot, scrolled: false };
  // Sticky headers and footers cover different places.
  for (const block of ['center', 'end', 'start'] as const) {
    shown.scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });
    const revealed = spotOn(element);
    if (revealed) return { ...revealed, scrolled: true };
  }
  return { obstacle: 'covered', reason: describeCover(shown) };
}

/** A press can move its own target, as when the field that it leaves shows a hint. The click then goes to an ancestor. */
function hasSlippedFrom({ type, clientX: x, clientY: y, target }: MouseEvent, element: Element): boolean {
  if (type !== 'click' || !(element instanceof HTMLElement) || target === element) return false;
  if (!(target instanceof Element) || !contains(target, element) || reaches(elementAt(x, y), element)) return false;
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return (x < left || x > right || y < top || y > bottom) && isVisible(element) && hasItsIdentity(element);
}

function guardPress(event: MouseEvent): void {
  if (!guard || !event.isTrusted) return;
  if (!guard.outcome) {
    const target = event.composedPath()[0] as Element;
    const hit = target instanceof Element && shadowRootOf(target) ? elementAt(event.clientX, event.clientY) : target;
    const isRight = hit instanceof Element && reaches(hit, guard.element) && hasItsIdentity(guard.element);
    guard.outcome = isRight ? 'hit' : 'missed';
  }
  if (event.type === 'pointerdown') guard.presses++;
  const isStray = guard.outcome === 'hit' && guard.presses === 1 && hasSlippedFrom(event, guard.element);
  if (guard.outcome === 'hit' && !isStray) return guard.onHit?.();
  event.preventDefault();
  event.stopImmediatePropagation();
  // A second press could repeat what the first began.
  if (isStray) (guard.element as HTMLElement).click();
}

export function startGuardingPresses(): void {
  for (const type of PRESS_EVENTS) listen(type, guardPress);
}

export const pointerApi = {
  aim: (id: number): Aim => aimAt(elementOf(id), false),

  /** Aims, and from now on lets a press through only if it lands on this element. */
  aimToPress(id: number): Aim {
    const element = elementOf(id);
    const aim = aimAt(element);
    if ('obstacle' in aim) return aim;
    const mine = { element, presses: 0 };
    guard = mine;
    // A call that is cut short must not leave the page deaf to its user.
    setTimeout(() => guard === mine && (guard = undefined), GUARD_MS);
    beginAction();
    return aim;
  },

  /** No press will follow. */
  dropAim: (): void => (guard = undefined),

  /** The nearest ancestor that can be pointed at. A row may keep its controls out of reach until it is. */
  revealerOf(id: number): number | undefined {
    const near = lineage(elementOf(id)).slice(1, REVEALER_REACH);
    const revealer = near.find(
      (at) => at.getBoundingClientRect().height < innerHeight / 2 && !('obstacle' in aimAt(at, false)),
    );
    return revealer && idOf(revealer);
  },

  /** Asked before the press is sent, so that the usual answer costs no round trip. */
  untilPressHits: (): Promise<boolean> =>
    new Promise((resolve) => {
      if (!guard || guard.outcome) return resolve(guard?.outcome === 'hit');
      guard.onHit = () => resolve(true);
      setTimeout(resolve, GUARD_MS, false);
    }),

  /** Whether the press reached the element. If not, the page saw nothing of it. */
  pressLanded(): boolean {
    const landed =
      !guard || guard.outcome === 'hit' || (!guard.outcome && guard.element.matches('iframe, embed, object'));
    guard = undefined;
    return landed;
  },

  /** Turns a point in a frame into a point in the document that holds the frame. */
  throughFrame(id: number, { x, y }: Point): Point | Obstacle {
    const frame = elementOf(id) as HTMLElement;
    for (const scroll of [false, true]) {
      if (scroll) frame.scrollIntoView({ block: y > frame.clientHeight / 2 ? 'end' : 'center', behavior: 'instant' });
      const box = frame.getBoundingClientRect();
      const { paddingLeft, paddingTop } = getComputedStyle(frame);
      const scale = box.width / frame.offsetWidth;
      const point = {
        x: box.left + (frame.clientLeft + Number.parseFloat(paddingLeft) + x) * scale,
        y: box.top + (frame.clientTop + Number.parseFloat(paddingTop) + y) * scale,
      };
      if (elementAt(point.x, point.y) === frame) return point;
      skipAnimations();
    }
    return { obstacle: 'covered', reason: `in a frame that is ${describeCover(frame)}` };
  },
};
