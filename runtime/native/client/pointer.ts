// Clicking and scrolling in a native app.
import type { Deadline } from '../../base/deadline.ts';
import { Failure } from '../../base/failure.ts';
import { quote } from '../../base/text.ts';
import { NotPressed } from '../../geometra/not-pressed.ts';
import type { Spot } from '../../geometra/surface.ts';
import { hasArea } from '../../page/model/describe.ts';
import { ancestry, keyIn } from '../../page/model/ui-tree.ts';
import type { MirroredNode as Node } from '../wire/mirror.ts';
import { type PointerMessage, TARGET_MOVED } from '../wire/protocol.ts';
import { hitTest, type Point, placeRoot, revealDelta, type SceneNode, scrollRange } from '../wire/scene.ts';
import { nameOf, pointerTarget } from '../wire/semantics.ts';
import type { Connection } from './connection.ts';
import type { NativeTree } from './tree.ts';

/** Where in a node to try, as fractions of its width and height. */
// biome-ignore format: a table
const AIMS = [[0.5, 0.5], [0.02, 0.5], [0.98, 0.5], [0.5, 0.05], [0.5, 0.95]] as const;
const PAGE = 0.8;

const targetOf = (node: SceneNode | undefined): PointerMessage['target'] =>
  node?.id === undefined ? undefined : { id: node.id, name: nameOf(node) };

const mayScroll = (node: Node): boolean =>
  !node.parent || node.props.overflow === 'scroll' || node.handlers?.onWheel === true;

export class Pointer {
  constructor(
    private readonly connection: Connection,
    private readonly tree: NativeTree,
  ) {}

  /** Sends pointer events to a spot, and returns where that was and what is there. */
  async point(spot: Spot, eventTypes: string[], deadline: Deadline): Promise<{ at: Point; hit?: Node }> {
    if (typeof spot === 'string') await this.reveal(spot, deadline);
    const at = typeof spot === 'string' ? this.aim(this.node(spot)) : spot;
    const hit = this.clickedAt(at);
    const target = typeof spot === 'string' && eventTypes[0] === 'onClick' ? targetOf(hit) : undefined;
    const events = eventTypes.map(
      (eventType, index): PointerMessage => ({ type: 'event', eventType, ...at, target: index ? undefined : target }),
    );
    await this.connection.send(events, deadline).catch((error: unknown) => {
      const hasMoved = error instanceof Failure && error.details.code === TARGET_MOVED && events.length === 1;
      throw hasMoved ? new NotPressed('moving') : error;
    });
    return { at, hit };
  }

  async reveal(id: string, deadline: Deadline): Promise<void> {
    for (let level = 1; ; level++) {
      const node = this.node(id);
      const frame = ancestry(this.tree, node)[level];
      if (!frame) return;
      if (!mayScroll(frame)) continue;
      const delta = revealDelta(this.tree.bounds(node), this.tree.bounds(frame));
      if (delta.x || delta.y) await this.wheel(frame, delta, deadline);
    }
  }

  async scroll(spot: Spot | undefined, deltaY: number | undefined, deadline: Deadline): Promise<boolean> {
    for (const frame of this.framesFor(spot)) {
      if (await this.wheel(frame, { x: 0, y: deltaY ?? frame.height * PAGE }, deadline)) return true;
    }
    return false;
  }

  private node(id: string): Node {
    const node = this.tree.byKey(keyIn(id));
    if (!node) throw new NotPressed('gone');
    return node;
  }

  private clickedAt(point: Point): Node | undefined {
    return pointerTarget(this.tree.root, point, 'onClick')?.node;
  }

  /** A point at which a click goes to the node, or to the control that it is part of, and to nothing else. */
  private aim(node: Node): Point {
    const line = ancestry(this.tree, node);
    if (line.some(({ semantic }) => semantic?.ariaDisabled)) throw new NotPressed('disabled');
    const visible = this.tree.visibleBounds(node);
    if (!hasArea(visible))
      throw new NotPressed('outside the area that the app shows, and the app did not scroll to it');
    let obstacle: Node | undefined;
    for (const [across, down] of AIMS) {
      const point = {
        x: Math.round(visible.x + visible.width * across),
        y: Math.round(visible.y + visible.height * down),
      };
      const hit = this.clickedAt(point);
      if (!hit || line.includes(hit)) return point;
      obstacle ??= hit;
    }
    throw new NotPressed(`covered by ${this.tree.role(obstacle as Node)} ${quote(this.tree.name(obstacle as Node))}`);
  }

  /** What might scroll, most likely first. */
  private framesFor(spot: Spot | undefined): Node[] {
    const { root } = this.tree;
    if (spot === undefined) {
      const area = ({ width, height }: Node): number => width * height;
      const frames: Node[] = [];
      const visit = (node: Node): void => {
        if (mayScroll(node) && (node.handlers?.onWheel || scrollRange(node).y > 0)) frames.push(node);
        node.children.forEach(visit);
      };
      visit(root);
      return frames.sort((a, b) => area(b) - area(a));
    }
    const inner = typeof spot === 'string' ? this.node(spot) : hitTest(placeRoot(root), spot, () => true)?.node;
    return ancestry<Node>(this.tree, inner ?? root).filter(mayScroll);
  }

  /** Says whether anything changed. Servers that have no wheel event take it and do nothing. */
  private async wheel(frame: Node, delta: Point, deadline: Deadline): Promise<boolean> {
    const { x, y, width, height } = this.tree.visibleBounds(frame);
    const { revision } = this.connection;
    const target = frame.id === undefined ? undefined : { id: frame.id, name: '' };
    const at = { x: x + width / 2, y: y + height / 2 };
    await this.connection.send(
      [{ type: 'event', eventType: 'onWheel', ...at, deltaX: delta.x, deltaY: delta.y, target }],
      deadline,
    );
    return this.connection.revision !== revision;
  }
}
