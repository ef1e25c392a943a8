// What the generic tools ask of a document.
import { elementOf, idOf } from '../dom/handles.ts';
import { CONTROLS, isDisabled, isVisible } from '../dom/state.ts';
import { closest, elementAt, focusedElement, lineage } from '../dom/tree.ts';
import { fieldOf, isSecretField, valueOf } from '../fields/kinds.ts';
import { widgetOf } from '../fields/widgets.ts';
import { type Point, pointerApi } from '../pointer.ts';
import { beginAction, isReacting, waitUntil } from '../watch.ts';
import { barriers, isPartOfCaptcha } from './barriers.ts';
import { changesSinceMark, hasMoved, mark, type PageChanges } from './changes.ts';
import { type Context, contextOf } from './context.ts';
import { DomTree, type Placement } from './dom-tree.ts';
import { type Filter, matchAll } from './filter.ts';
import { type Choice, choose } from './find.ts';
import { closestInContext, formsIn } from './form-fields.ts';
import { type ReaderArgs, type ReaderName, read } from './readers.ts';
import { reveal, scrolledAt, scrollFrom } from './scrolling.ts';
import { keyIn } from './ui-tree.ts';

export interface Typing {
  id?: number;
  /** What the focused field holds. Nothing if the focus is on something else. */
  value?: string;
  secret: boolean;
  /** Nothing has the focus, or a frame does. */
  elsewhere: boolean;
}

/** For readings whose result holds no id and no place. */
const ANYWHERE: Placement = { serial: 0, x: 0, y: 0 };

export const modelApi = {
  modelRead: (placement: Placement, name: ReaderName, args: unknown[]): unknown =>
    read(new DomTree(placement), name, args as ReaderArgs<ReaderName>),
  modelMark: mark,

  /** Chooses, marks and aims in one visit. Gives nothing unless there is one match, which can be pressed as it is. */
  modelAimAtOnly(placement: Placement, filter: Filter): { choice: Choice; id: number; aim: Point } | undefined {
    const tree = new DomTree(placement);
    const choice = choose(tree, filter, { reveals: true });
    const element = choice.count === 1 && choice.fullyVisible && tree.byKey(keyIn(choice.best[0]?.id ?? ''));
    if (!element) return undefined;
    mark();
    const id = idOf(element);
    const aim = pointerApi.aimToPress(id);
    return 'obstacle' in aim ? undefined : { choice, id, aim };
  },

  modelHasMoved: hasMoved,
  modelChanges: (placement: Placement): PageChanges | undefined => changesSinceMark(new DomTree(placement)),
  /** Nothing if the page is still reacting. */
  // After a click, Chrome puts tasks off until it has drawn. Those that matter are known to the probe.
  modelChangesIfCalm(placement: Placement): PageChanges | undefined {
    return isReacting() ? undefined : changesSinceMark(new DomTree(placement));
  },
  modelIsReacting: isReacting,
  modelBarriers: barriers,
  modelReveal: reveal,
  modelScrolledAt: scrolledAt,
  modelMiddle: (): Point => ({ x: innerWidth / 2, y: innerHeight / 2 }),
  modelLoaded: (ms: number): Promise<unknown> => waitUntil(() => document.readyState === 'complete', ms),
  modelForms: formsIn,
  modelContexts: (ids: number[]): Context[] => ids.map((id) => contextOf(new DomTree(ANYWHERE), elementOf(id))),
  modelInContext: (ids: number[], filter: Filter): number[] => closestInContext(new DomTree(ANYWHERE), ids, filter),
  modelPartCount: (id: number): number => widgetOf(elementOf(id))?.parts.length ?? 1,

  /** The element at a point of the tab's viewport, if it is in this document. */
  modelElementAt(placement: Placement, { x, y }: Point): number | undefined {
    const hit = elementAt(x - placement.x, y - placement.y);
    return hit && !hit.matches('iframe, frame') ? idOf(hit) : undefined;
  },

  modelScroll: (spot: number | Point | null, deltaY: number | null): boolean =>
    scrollFrom(spot ?? undefined, deltaY ?? undefined),

  /** Where a frame's content starts. Nothing for a frame that is hidden, or is a CAPTCHA's. */
  modelFrameOrigin(id: number): Point | undefined {
    const frame = elementOf(id);
    const { x, y, width } = frame.getBoundingClientRect();
    if (width <= 1 || !isVisible(frame) || isPartOfCaptcha(frame)) return undefined;
    return { x: x + frame.clientLeft, y: y + frame.clientTop };
  },

  /** Why a press at this point must not be given. Completes "it is …". */
  modelObstacleAt({ x, y }: Point): string | undefined {
    const hit = elementAt(x, y);
    if (!hit) return 'outside the window';
    if (isPartOfCaptcha(hit)) return 'part of a CAPTCHA, which is for a person to solve';
    if (isDisabled(closest(hit, CONTROLS) ?? hit)) return 'disabled';
    beginAction();
    return undefined;
  },

  /** The nearest thing that shows around the one hidden element that matches, which hovering may bring out. */
  modelHoverHost(placement: Placement, filter: Filter): number | undefined {
    const [match, ...others] = matchAll(new DomTree(placement, () => true), filter).filter(({ loose }) => !loose);
    const host = match && !others.length ? lineage(match.node).find(isVisible) : undefined;
    return host && !host.matches('html, body') ? idOf(host) : undefined;
  },

  modelTyping(): Typing {
    const focused = focusedElement();
    const field = focused ? fieldOf(focused) : undefined;
    const value = field && valueOf(field);
    return {
      id: field && idOf(field),
      value: typeof value === 'string' ? value : undefined,
      secret: field !== undefined && isSecretField(field),
      elsewhere: !document.hasFocus() || (!field && (!focused || focused.matches('body, iframe, frame'))),
    };
  },
};
