// Plain GEOM v1, for clients that are not ours.
//
// Coordinates are relative to the parent, but one widespread client reads them as absolute. So every ancestor of a
// control is sent at 0,0, where the two readings agree, and its paint moves to a first child at its true place.
import {
  type Edit,
  type Placed,
  placeChild,
  placeRoot,
  type Rect,
  rectOf,
  type SceneNode,
  sameRect,
  type Values,
} from '../wire/scene.ts';
import { nameOf, roleOf } from '../wire/semantics.ts';

const MOST_PATCHES = 20;

interface TreeNode extends Pick<SceneNode, 'kind' | 'key' | 'props' | 'semantic' | 'handlers'> {
  children?: TreeNode[];
}

interface LayoutNode extends Rect {
  children: LayoutNode[];
  text?: string;
  lineCount?: number;
}

type Pair = [TreeNode, LayoutNode];

/** Roles and names are spelled out, since other clients derive fewer of them. */
function semanticOf(node: SceneNode): Values | undefined {
  if (node.kind !== 'box' || (!node.semantic && !node.handlers)) return node.semantic;
  const role = roleOf(node);
  return { ...node.semantic, role, ariaLabel: nameOf(node, role) || undefined };
}

function pair(tree: TreeNode, { x, y, width, height }: Rect, children: Pair[]): Pair {
  tree.children = children.map(([child]) => child);
  return [tree, { x, y, width, height, children: children.map(([, layout]) => layout) }];
}

function relative(node: SceneNode, rect: Rect = node, children = node.children.map((child) => relative(child))): Pair {
  const { kind, key, props, handlers, lineCount } = node;
  const tree = { kind, key, props, semantic: semanticOf(node), handlers };
  if (kind === 'box') return pair(tree, rect, children);
  return [tree, { ...rectOf(rect), children: [], text: props.text as string, lineCount }];
}

const holdsControl = (node: SceneNode): boolean => node.children.some((child) => child.handlers || holdsControl(child));

function anchored(placed: Placed): Pair {
  const { node, bounds } = placed;
  if (!holdsControl(node)) return relative(node, bounds);
  const children = node.children.map((_, index) => anchored(placeChild(placed, index)));
  const { scrollX: _x, scrollY: _y, ...props } = node.props;
  const { backgroundColor, borderColor, borderWidth, borderRadius, ...unpainted } = props;
  if (bounds.x === 0 && bounds.y === 0) return relative({ ...node, props }, bounds, children);

  const reach = {
    x: 0,
    y: 0,
    width: Math.max(0, bounds.x + bounds.width),
    height: Math.max(0, bounds.y + bounds.height),
  };
  const paint = { backgroundColor, borderColor, borderWidth, borderRadius };
  // A control has to keep its true bounds, so one that holds others goes beside them.
  if (node.handlers) {
    const control = relative({ ...node, props: paint }, bounds, []);
    return pair({ kind: 'box', props: unpainted }, reach, [control, ...children]);
  }
  if (backgroundColor || borderWidth) children.unshift(pair({ kind: 'box', props: paint }, bounds, []));
  return relative({ ...node, props: unpainted }, reach, children);
}

function collectMoves(before: LayoutNode, after: LayoutNode, path: number[], moves: Edit[]): void {
  if (moves.length > MOST_PATCHES) return;
  if (!sameRect(before, after)) moves.push({ path, ...rectOf(after) });
  after.children.forEach((child, at) => collectMoves(before.children[at] as LayoutNode, child, [...path, at], moves));
}

const frames = new WeakMap<SceneNode, { tree: string; layout: LayoutNode }>();

function frameOf(scene: SceneNode): { tree: string; layout: LayoutNode } {
  let frame = frames.get(scene);
  if (!frame) {
    const [tree, layout] = anchored(placeRoot(scene));
    frame = { tree: JSON.stringify(tree), layout };
    frames.set(scene, frame);
  }
  return frame;
}

/** The body of the message that takes a client from `before` to `after`, if any is needed. */
export function encodePlain(before: SceneNode | undefined, after: SceneNode): string | undefined {
  const { tree, layout } = frameOf(after);
  if (before && frameOf(before).tree === tree) {
    const moves: Edit[] = [];
    collectMoves(frameOf(before).layout, layout, [], moves);
    if (moves.length === 0) return undefined;
    if (moves.length <= MOST_PATCHES) return `"type":"patch","patches":${JSON.stringify(moves)}`;
  }
  return `"type":"frame","layout":${JSON.stringify(layout)},"tree":${tree}`;
}
