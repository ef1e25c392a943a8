// Nodes as results show them.
import { clip } from '../../base/text.ts';
import { type Context, contextOf } from './context.ts';
import { ancestry, type Bounds, type NodeState, type UiTree } from './ui-tree.ts';

const LONGEST_VALUE = 500;

export type Detail = 'terse' | 'minimal' | 'verbose';

export interface Brief {
  id: string;
  role: string;
  name?: string;
  /** What the node shows, where that is more than its name. */
  text?: string;
  value?: string;
  state?: NodeState;
  validation?: { error: string };
}

export interface Described extends Brief {
  context?: Context;
  bounds?: Bounds;
  center?: { x: number; y: number };
  visibility?: Record<string, boolean>;
}

export const rounded = ({ x, y, width, height }: Bounds): Bounds => ({
  x: Math.round(x),
  y: Math.round(y),
  width: Math.round(width),
  height: Math.round(height),
});

export const hasArea = ({ width, height }: Bounds): boolean => width > 0 && height > 0;

export const unlessEmpty = <T extends object>(value: T): T | undefined =>
  Object.values(value).some((part) => part !== undefined) ? value : undefined;

export function brief<Node>(tree: UiTree<Node>, node: Node, prefix = 'n'): Brief {
  const [role, name, value, error] = [tree.role(node), tree.name(node), tree.value(node), tree.error(node)];
  return {
    id: `${prefix}:${tree.key(node)}`,
    role,
    name: name || undefined,
    text: /^(status|alert|log)$/.test(role) ? clip(tree.text(node), LONGEST_VALUE) || undefined : undefined,
    value: value ? clip(value, LONGEST_VALUE) : undefined,
    state: unlessEmpty(tree.state(node)),
    validation: error ? { error } : undefined,
  };
}

export function isFullyVisible<Node>(tree: UiTree<Node>, node: Node): boolean {
  const [whole, seen] = [tree.bounds(node), tree.visibleBounds(node)];
  return hasArea(seen) && seen.width >= whole.width - 1 && seen.height >= whole.height - 1;
}

export function describe<Node>(tree: UiTree<Node>, node: Node, detail: Detail): Described {
  if (detail === 'terse') return brief(tree, node);
  const bounds = rounded(tree.bounds(node));
  const visibleBounds = rounded(tree.visibleBounds(node));
  const center = { x: Math.round(bounds.x + bounds.width / 2), y: Math.round(bounds.y + bounds.height / 2) };
  const visibility = { intersectsViewport: hasArea(visibleBounds), fullyVisible: isFullyVisible(tree, node) };
  const described = { ...brief(tree, node), context: unlessEmpty(contextOf(tree, node)), bounds, center, visibility };
  if (detail === 'minimal') return described;
  const { width, height } = tree.viewport;
  const overhang = (start: number, size: number, room: number): number =>
    start < 0 ? start : Math.max(0, start + size - room);
  const line = ancestry(tree, node).reverse();
  const verbose = {
    ...described,
    visibleBounds,
    visibility: {
      ...visibility,
      offscreenAbove: bounds.y + bounds.height <= 0,
      offscreenBelow: bounds.y >= height,
      offscreenLeft: bounds.x + bounds.width <= 0,
      offscreenRight: bounds.x >= width,
    },
    scrollHint: {
      status: visibility.fullyVisible ? 'visible' : visibility.intersectsViewport ? 'partial' : 'offscreen',
      revealDeltaX: overhang(bounds.x, bounds.width, width),
      revealDeltaY: overhang(bounds.y, bounds.height, height),
    },
    focusable: tree.isFocusable(node),
    path: line.slice(1).map((at, depth) => tree.children(line[depth] as Node).indexOf(at)),
  };
  return verbose;
}
