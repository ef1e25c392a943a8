// The tree that lasts between renders. Only what changed is sent to Yoga, read back from it, or copied.
import Yoga, { FlexDirection, MeasureMode, type Node } from 'yoga-layout';
import type { Element } from '../kit/types.ts';
import { type Point, type SceneNode, sameRect, sameValues, scrollRange, spills, type Values } from '../wire/scene.ts';
import { restyle } from './style.ts';
import { linesOf, measurer } from './text.ts';

const config = Yoga.Config.create();
// Yoga's own rounding visits every node at every layout.
config.setPointScaleFactor(0);

let lastId = 0;

const handlerNames = ({ handlers }: Element): Values | undefined =>
  handlers && Object.fromEntries(Object.keys(handlers).map((name) => [name, true]));

/** What makes an element the same one as in the last render, along with its order among those alike. */
const identityOf = ({ kind, key, semantic }: Element): string =>
  key === undefined ? `${kind} ${semantic?.role ?? semantic?.tag}` : `${kind}:${key}`;

const REQUESTS = ['autoFocus', 'scrollIntoView'] as const;

/** The node on which each of these props last turned true. */
export type Requests = Partial<Record<(typeof REQUESTS)[number], Mounted>>;

export class Mounted {
  readonly id = ++lastId;
  readonly yoga: Node = Yoga.Node.create(config);
  children: Mounted[] = [];
  isFreed = false;
  private scene?: SceneNode;
  private handlers?: Values;
  private scroll?: Point;
  private hasFocus = false;
  private shrinks = false;
  /** Whether this node's own fields, or something below it, differ from `scene`. */
  private changed = true;
  private changedBelow = true;

  constructor(
    public element: Element,
    readonly parent: Mounted | undefined,
    private readonly requests: Requests,
  ) {
    this.yoga.setFlexDirection(FlexDirection.Row);
    restyle(this.yoga, {}, element.props);
    this.fitParent();
    this.handlers = handlerNames(element);
    if (element.kind === 'text') this.yoga.setMeasureFunc((width, mode) => this.measure(width, mode));
    this.noteRequests({});
    this.updateChildren(element.children);
  }

  get path(): number[] {
    return this.parent ? [...this.parent.path, this.parent.children.indexOf(this)] : [];
  }

  update(element: Element): void {
    const before = this.element;
    this.element = element;
    this.fitParent();
    if (element === before) return;
    if (!sameValues(before.props, element.props)) {
      restyle(this.yoga, before.props, element.props);
      if (element.kind === 'text') this.yoga.markDirty();
      this.noteRequests(before.props);
      this.touch();
    }
    if (!sameValues(before.semantic, element.semantic)) this.touch();
    if (before.handlers || element.handlers) {
      const handlers = handlerNames(element);
      if (!sameValues(this.handlers, handlers)) this.touch();
      this.handlers = handlers;
    }
    this.updateChildren(element.children);
  }

  setFocus(hasFocus: boolean): void {
    this.hasFocus = hasFocus;
    this.touch();
  }

  /** Scrolls as far as the content allows, and returns how far that was. */
  scrollBy(delta: Point): Point {
    const { x = 0, y = 0 } = this.scroll ?? {};
    if (!this.scene || (!delta.x && !delta.y)) return { x: 0, y: 0 };
    const to = this.clamped({ x: x + delta.x, y: y + delta.y }, this.scene);
    if (to.x !== x || to.y !== y) {
      this.scroll = to;
      this.touch();
    }
    return { x: to.x - x, y: to.y - y };
  }

  /** The laid-out node. It is the very same object for as long as nothing in it changes. */
  snapshot(): SceneNode {
    const before = this.scene;
    const laidOut = this.yoga.hasNewLayout();
    if (before && !laidOut && !this.changedBelow) return before;
    const { left, top, width, height } = this.yoga.getComputedLayout();
    if (laidOut) this.yoga.markLayoutSeen();
    const rect = { x: Math.round(left), y: Math.round(top), width: Math.round(width), height: Math.round(height) };
    const children = this.children.map((child) => child.snapshot());
    const sameChildren =
      before?.children.length === children.length && children.every((child, at) => child === before.children[at]);
    const changed = this.changed;
    this.changed = this.changedBelow = false;
    if (before && !changed && sameChildren && sameRect(before, rect)) return before;
    const { kind, key, props, semantic } = this.element;
    const scene: SceneNode = {
      id: this.id,
      kind,
      key,
      props,
      semantic: this.hasFocus ? { ...semantic, focused: true } : (semantic as Values | undefined),
      handlers: this.handlers,
      x: rect.x,
      y: rect.y,
      width: rect.width,
      height: rect.height,
      lineCount: kind === 'text' ? linesOf(props, rect.width).length : undefined,
      spills: undefined,
      children: sameChildren ? before.children : children,
    };
    scene.spills = spills(scene) || undefined;
    if (this.scroll) {
      this.scroll = this.clamped(this.scroll, scene);
      scene.props = { scrollX: this.scroll.x, scrollY: this.scroll.y, ...props };
    }
    this.scene = scene;
    return scene;
  }

  free(): void {
    this.isFreed = true;
    for (const child of this.children) child.free();
    this.yoga.free();
  }

  private clamped({ x, y }: Point, scene: SceneNode): Point {
    const range = scrollRange(scene);
    return { x: Math.max(0, Math.min(Math.round(x), range.x)), y: Math.max(0, Math.min(Math.round(y), range.y)) };
  }

  private noteRequests(before: Values): void {
    for (const name of REQUESTS) if (this.element.props[name] && !before[name]) this.requests[name] = this;
  }

  private touch(): void {
    this.changed = true;
    this.touchBelow();
  }

  private touchBelow(): void {
    if (this.changedBelow) return;
    this.changedBelow = true;
    this.parent?.touchBelow();
  }

  /** Yoga shrinks nothing by default, but text has to shrink to wrap in a row, and a scrolling box to scroll. */
  private fitParent(): void {
    const { kind, props } = this.element;
    const wraps = kind === 'text' && props.whiteSpace !== 'nowrap';
    const inColumn = (this.parent?.element.props.flexDirection as string | undefined)?.startsWith('column');
    const shrinks = props.flexShrink === undefined && (props.overflow === 'scroll' || (wraps && !inColumn));
    if (shrinks || this.shrinks) this.yoga.setFlexShrink(shrinks ? 1 : (props.flexShrink as number | undefined));
    this.shrinks = shrinks;
  }

  private measure(width: number, mode: MeasureMode): { width: number; height: number } {
    const { props } = this.element;
    const lines = linesOf(props, mode === MeasureMode.Undefined ? Number.POSITIVE_INFINITY : Math.round(width));
    const widthOf = measurer(props.font as string);
    const widest = lines.reduce((most, line) => Math.max(most, widthOf(line)), 0);
    return { width: Math.ceil(widest), height: lines.length * (props.lineHeight as number) };
  }

  private updateChildren(elements: readonly Element[]): void {
    const old = this.children;
    let start = 0;
    for (; start < old.length && start < elements.length; start++) {
      const [child, element] = [old[start] as Mounted, elements[start] as Element];
      if (child.element !== element && identityOf(child.element) !== identityOf(element)) break;
      child.update(element);
    }
    if (start === old.length && start === elements.length) return;

    const unused = new Map<string, Mounted[]>();
    for (const child of old.slice(start).reverse()) {
      const identity = identityOf(child.element);
      const alike = unused.get(identity);
      if (alike) alike.push(child);
      else unused.set(identity, [child]);
    }
    const rest = elements.slice(start).map((element) => {
      const child = unused.get(identityOf(element))?.pop();
      child?.update(element);
      return child ?? new Mounted(element, this, this.requests);
    });
    const gone = new Set([...unused.values()].flat());
    this.rearrange(old.slice(start), rest, gone, start);
    this.children = old.slice(0, start).concat(rest);
    this.touchBelow();
  }

  /** Taking a child out of Yoga discards its cached layout, so those that keep their order stay in. */
  private rearrange(old: Mounted[], wanted: Mounted[], gone: Set<Mounted>, offset: number): void {
    const order = new Map(wanted.map((child, at) => [child, at]));
    const staying = new Set<Mounted>();
    let reached = -1;
    for (const child of old) {
      const at = order.get(child) ?? -1;
      if (at > reached) {
        reached = at;
        staying.add(child);
      } else this.yoga.removeChild(child.yoga);
    }
    for (const child of gone) child.free();
    wanted.forEach((child, at) => {
      if (!staying.has(child)) this.yoga.insertChild(child.yoga, offset + at);
    });
  }
}
