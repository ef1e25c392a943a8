// The running app: its layout, its focus, and what input does to it.
import { isElement } from '../kit/elements.ts';
import type { Element, Handlers, PointerEvent } from '../kit/types.ts';
import { Mounted, type Requests } from '../layout/mounted.ts';
import { type ClientMessage, type KeyMessage, type PointerMessage, TARGET_MOVED } from '../wire/protocol.ts';
import {
  clips,
  hitTest,
  lineage,
  numberOr,
  type Placed,
  type Point,
  pathOf,
  pathTo,
  placeAt,
  placeRoot,
  revealDelta,
  type SceneNode,
} from '../wire/scene.ts';
import { isFocusable, nameOf, pointerTarget, roleOf, takesText } from '../wire/semantics.ts';
import { Rejection } from './messages.ts';

const POINTER_EVENTS = new Set(['onClick', 'onPointerDown', 'onPointerUp', 'onPointerMove']);
const COMPOSITION_EVENTS = new Set(['onCompositionStart', 'onCompositionUpdate', 'onCompositionEnd']);
/** These come in floods, so they cause a render only if a handler ran. */
const PASSIVE_EVENTS = new Set(['onKeyUp', 'onPointerMove', 'onPointerDown', 'onPointerUp']);

const labelOf = (node: SceneNode): string => `${roleOf(node)} ${nameOf(node)}`;
const canFocus = (node: SceneNode): boolean => isFocusable(node) && !node.semantic?.ariaDisabled;

function pointerEvent({ bounds, node }: Placed, { x, y }: Point): PointerEvent {
  const { scrollX, scrollY } = node.props;
  return { x, y, localX: x - bounds.x + numberOr(scrollX), localY: y - bounds.y + numberOr(scrollY) };
}

export class Stage {
  scene!: SceneNode;
  private root?: Mounted;
  private focused?: Mounted;
  private readonly requests: Requests = {};
  private needsRender = false;

  /** `onPending` is given the promise of each handler that returns one. */
  constructor(
    private readonly view: () => Element,
    private readonly viewport: { width: number; height: number | 'auto' },
    private readonly onPending: (work: Promise<unknown>) => void,
  ) {
    this.render();
  }

  render(): void {
    const before = this.focused && labelOf(this.placed(this.focused).node);
    this.layOut();
    const { autoFocus, scrollIntoView } = this.requests;
    const next = autoFocus ?? (before === undefined ? undefined : this.successor(before));
    if (this.focus(next?.isFreed ? undefined : next)) this.layOut();
    // What asks for focus only because it was just given it has nothing more to get.
    this.requests.autoFocus = this.requests.scrollIntoView = undefined;
    for (const node of [scrollIntoView, autoFocus]) if (node && !node.isFreed) this.reveal(node);
    const caret = this.focused?.children.find((child) => child.element.props.keepInView);
    if (caret) this.reveal(caret, 1);
  }

  /** Runs an input message. Afterwards, even if it threw, `settle` has to be called. */
  dispatch(message: ClientMessage): void {
    if (message.type === 'resize' || !PASSIVE_EVENTS.has(message.eventType)) this.needsRender = true;
    if (message.type === 'event') this.point(message);
    else if (message.type === 'key') this.key(message);
    else if (message.type === 'resize') {
      this.viewport.width = message.width;
      if (this.viewport.height !== 'auto') this.viewport.height = message.height;
    } else if (COMPOSITION_EVENTS.has(message.eventType))
      this.run(this.focused, message.eventType, { data: message.data });
  }

  settle(): void {
    if (!this.needsRender) return;
    this.needsRender = false;
    this.render();
  }

  free(): void {
    this.root?.free();
  }

  private layOut(): void {
    const element = this.view();
    if (!isElement(element)) throw new TypeError('The view must return an element, such as box({}, […]).');
    if (this.root?.element.kind === element.kind && this.root.element.key === element.key) this.root.update(element);
    else {
      this.root?.free();
      this.root = new Mounted(element, undefined, this.requests);
    }
    const { width, height } = this.viewport;
    this.root.yoga.calculateLayout(width, height === 'auto' ? undefined : height);
    this.scene = this.root.snapshot();
    if (this.focused?.isFreed) this.focused = undefined;
  }

  private placed(node: Mounted): Placed {
    return placeAt(this.scene, node.path);
  }

  private mounted(placed: Placed): Mounted {
    return pathOf(placed).reduce((node, index) => node.children[index] as Mounted, this.root as Mounted);
  }

  private tabOrder(): Array<[Mounted, SceneNode]> {
    const found: Array<[Mounted, SceneNode]> = [];
    const visit = (mounted: Mounted, node: SceneNode): void => {
      if (canFocus(node)) found.push([mounted, node]);
      mounted.children.forEach((child, index) => visit(child, node.children[index] as SceneNode));
    };
    visit(this.root as Mounted, this.scene);
    return found;
  }

  /** Without keys, a control can be rebuilt or change places in a render. Focus then follows its role and name. */
  private successor(label: string): Mounted | undefined {
    const current = this.focused && this.placed(this.focused).node;
    const survivor = current && canFocus(current) ? this.focused : undefined;
    if (survivor && current && labelOf(current) === label) return survivor;
    const namesakes = this.tabOrder().filter(([, node]) => labelOf(node) === label);
    return namesakes.length === 1 ? namesakes[0]?.[0] : survivor;
  }

  /** Says whether focus moved. */
  private focus(next: Mounted | undefined): boolean {
    const previous = this.focused;
    if (next === previous) return false;
    this.focused = next;
    previous?.setFocus(false);
    next?.setFocus(true);
    this.run(previous, 'onBlur');
    this.run(next, 'onFocus');
    return true;
  }

  /** Scrolls the nearest `levels` ancestors until the node is in sight. */
  private reveal(node: Mounted, levels = Number.POSITIVE_INFINITY): void {
    const placed = this.placed(node);
    const target = { ...placed.bounds };
    for (const frame of lineage(placed).slice(1, 1 + levels)) {
      if (frame.parent && !clips(frame.node)) continue;
      const moved = this.mounted(frame).scrollBy(revealDelta(target, frame.bounds));
      target.x -= moved.x;
      target.y -= moved.y;
    }
    this.scene = (this.root as Mounted).snapshot();
  }

  private run(node: Mounted | undefined, name: string, event?: object): void {
    const handler = node?.element.handlers?.[name as keyof Handlers] as ((event?: object) => unknown) | undefined;
    if (!handler) return;
    this.needsRender = true;
    const result = handler(event);
    if (result instanceof Promise) this.onPending(result);
  }

  private point(message: PointerMessage): void {
    const { eventType, target } = message;
    if (eventType === 'onWheel') return this.wheel(message);
    if (!POINTER_EVENTS.has(eventType)) return;
    const hit = pointerTarget(this.scene, message, eventType);
    if (target && !(hit && hit.node.id === target.id && nameOf(hit.node) === target.name)) {
      throw new Rejection('The target moved before the event arrived.', TARGET_MOVED);
    }
    if (hit?.node.semantic?.ariaDisabled) return;
    const node = hit && this.mounted(hit);
    if (eventType === 'onClick') this.focus(node);
    if (hit) this.run(node, eventType, pointerEvent(hit, message));
  }

  /** The innermost box that can still move takes the wheel; a `target` names the box instead. */
  private wheel(message: PointerMessage): void {
    const { deltaX = 0, deltaY = 0, target } = message;
    const path = target && pathTo(this.scene, ({ id }) => id === target.id);
    const under = target ? path && placeAt(this.scene, path) : hitTest(placeRoot(this.scene), message, () => true);
    for (const placed of under ? lineage(under) : []) {
      const node = this.mounted(placed);
      if (node.element.handlers?.onWheel)
        return this.run(node, 'onWheel', { ...pointerEvent(placed, message), deltaX, deltaY });
      if (placed.parent && placed.node.props.overflow !== 'scroll') continue;
      const moved = node.scrollBy({ x: deltaX, y: deltaY });
      if (moved.x || moved.y || target) return;
    }
  }

  private key({ eventType, key, code, shiftKey, ctrlKey, metaKey, altKey }: KeyMessage): void {
    const event = { key, code, shiftKey, ctrlKey, metaKey, altKey };
    if (eventType === 'onKeyUp') return this.run(this.focused, eventType, event);
    if (eventType !== 'onKeyDown') return;
    if (event.key === 'Tab') return this.tab(event.shiftKey);
    const { focused } = this;
    if (!focused) return;
    if (focused.element.handlers?.onKeyDown) return this.run(focused, eventType, event);
    const placed = this.placed(focused);
    if ((event.key !== 'Enter' && event.key !== ' ') || takesText(placed.node)) return;
    const { x, y, width, height } = placed.bounds;
    this.run(focused, 'onClick', pointerEvent(placed, { x: x + width / 2, y: y + height / 2 }));
  }

  private tab(backwards: boolean): void {
    const order = this.tabOrder().map(([node]) => node);
    const at = this.focused ? order.indexOf(this.focused) : -1;
    const next = order.at(backwards ? Math.max(at, 0) - 1 : (at + 1) % order.length);
    this.focus(next);
    if (next) this.reveal(next);
  }
}
