// A laid-out tree, and the geometry that server, client and viewer all read from it.

export type Primitive = string | number | boolean;
export type Values = Record<string, Primitive | undefined>;

export interface Point {
  x: number;
  y: number;
}

export interface Rect extends Point {
  width: number;
  height: number;
}

/** GEOM's parallel `tree` and `layout` nodes as one. `x` and `y` are relative to the parent, before scrolling. */
export interface SceneNode extends Rect {
  /** Lasts as long as the node does. Only our own server sends it. */
  id?: number;
  kind: string;
  key?: string;
  props: Values;
  semantic?: Values;
  /** Empty when the server says only that there is some handler. */
  handlers?: Values;
  lineCount?: number;
  /** Something in it shows, and takes input, outside its bounds. Only our own server allows that. */
  spills?: boolean;
  children: SceneNode[];
}

/** A GEOM patch. `node` and `splice` belong to our extension. */
export interface Edit extends Partial<Rect> {
  path: number[];
  node?: Omit<SceneNode, 'children'>;
  splice?: { start: number; remove: number; insert: SceneNode[] };
}

/** A node and its place: `bounds` are in root coordinates, after scrolling. */
export interface Placed {
  node: SceneNode;
  bounds: Rect;
  parent?: Placed;
  /** Among the parent's children. */
  index: number;
}

export const numberOr = (value: Primitive | undefined, otherwise = 0): number =>
  typeof value === 'number' ? value : otherwise;

export const rectOf = ({ x, y, width, height }: Rect): Rect => ({ x, y, width, height });

export const sameRect = (a: Rect, b: Rect): boolean =>
  a.x === b.x && a.y === b.y && a.width === b.width && a.height === b.height;

export const contains = (rect: Rect, { x, y }: Point): boolean =>
  x >= rect.x && x <= rect.x + rect.width && y >= rect.y && y <= rect.y + rect.height;

export const clips = ({ props }: SceneNode): boolean => props.overflow === 'hidden' || props.overflow === 'scroll';

export const placeRoot = (node: SceneNode): Placed => ({ node, bounds: rectOf(node), index: 0 });

export function placeChild(parent: Placed, index: number): Placed {
  const node = parent.node.children[index] as SceneNode;
  const { scrollX, scrollY } = parent.node.props;
  const x = parent.bounds.x - numberOr(scrollX) + node.x;
  const y = parent.bounds.y - numberOr(scrollY) + node.y;
  return { node, bounds: { x, y, width: node.width, height: node.height }, parent, index };
}

export const placeAt = (root: SceneNode, path: number[]): Placed => path.reduce(placeChild, placeRoot(root));

/** The node and its ancestors, innermost first. */
export const lineage = (placed: Placed): Placed[] => (placed.parent ? [placed, ...lineage(placed.parent)] : [placed]);

export const pathOf = (placed: Placed): number[] => (placed.parent ? [...pathOf(placed.parent), placed.index] : []);

/** The path to the first node, in reading order, that passes a test. */
export function pathTo(node: SceneNode, test: (node: SceneNode) => boolean): number[] | undefined {
  if (test(node)) return [];
  for (let index = 0; index < node.children.length; index++) {
    const rest = pathTo(node.children[index] as SceneNode, test);
    if (rest) return [index, ...rest];
  }
  return undefined;
}

/** Child indexes from back to front. */
export function paintOrder({ children }: SceneNode, wanted: (child: SceneNode) => boolean): number[] {
  const order: number[] = [];
  children.forEach((child, index) => {
    if (wanted(child)) order.push(index);
  });
  const level = (index: number): number => numberOr(children[index]?.props.zIndex);
  return order.sort((a, b) => level(a) - level(b));
}

/** The frontmost, deepest node at a point that `accepts`. */
export function hitTest(placed: Placed, point: Point, accepts: (node: SceneNode) => boolean): Placed | undefined {
  const { node, bounds } = placed;
  const inside = contains(bounds, point);
  if (!inside && !(node.spills && placed.parent)) return undefined;
  const { scrollX, scrollY } = node.props;
  const local = { x: point.x - bounds.x + numberOr(scrollX), y: point.y - bounds.y + numberOr(scrollY) };
  for (const index of paintOrder(node, (child) => child.spills || contains(child, local)).reverse()) {
    const hit = hitTest(placeChild(placed, index), point, accepts);
    if (hit) return hit;
  }
  return inside && node.props.pointerEvents !== 'none' && accepts(node) ? placed : undefined;
}

export function spills(node: SceneNode): boolean {
  const { children, props, width, height } = node;
  if (children.length === 0 || clips(node)) return false;
  const sticksOut = (child: SceneNode): boolean =>
    child.spills || child.x < 0 || child.y < 0 || child.x + child.width > width || child.y + child.height > height;
  return Boolean(props.scrollX || props.scrollY) || children.some(sticksOut);
}

function reach(node: SceneNode, start: 'x' | 'y', size: 'width' | 'height'): number {
  let furthest = 0;
  for (const child of node.children) {
    const inner = child.spills ? reach(child, start, size) : 0;
    furthest = Math.max(furthest, child[start] + Math.max(child[size], inner));
  }
  return furthest;
}

/** The largest scroll offsets that still show content. */
export function scrollRange(node: SceneNode): Point {
  const { padding, paddingRight, paddingBottom, paddingHorizontal, paddingVertical } = node.props;
  const right = reach(node, 'x', 'width') + numberOr(paddingRight ?? paddingHorizontal ?? padding);
  const bottom = reach(node, 'y', 'height') + numberOr(paddingBottom ?? paddingVertical ?? padding);
  return { x: Math.max(0, right - node.width), y: Math.max(0, bottom - node.height) };
}

/** The least scrolling of `frame` that brings `target` inside it, or else its start. */
export function revealDelta(target: Rect, frame: Rect): Point {
  const along = (offset: number, size: number, room: number): number =>
    offset < 0 ? offset : Math.min(offset, Math.max(0, offset + size - room));
  return {
    x: along(target.x - frame.x, target.width, frame.width),
    y: along(target.y - frame.y, target.height, frame.height),
  };
}

export function sameValues(a: object | undefined, b: object | undefined): boolean {
  if (a === b) return true;
  if (!a || !b) return false;
  let surplus = 0;
  for (const name in a) {
    if ((a as Values)[name] !== (b as Values)[name]) return false;
    surplus++;
  }
  for (const _ in b) surplus--;
  return surplus === 0;
}
