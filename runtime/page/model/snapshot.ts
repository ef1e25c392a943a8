// The whole interface, within a budget.
import { type Brief, brief, hasArea, rounded } from './describe.ts';
import { type Bounds, FIELD_ROLES, intersect, isMeaningful, keyIn, type UiTree, walk } from './ui-tree.ts';

/** Their name already says all that is in them. */
const LEAVES = /^(button|link|heading|img|option|tab|menuitem.*|status|alert)$/;
/** Structure that a flat list of what is on screen can do without. */
const SCAFFOLDING = /^(rowgroup|cell|gridcell|columnheader|rowheader|separator)$/;

const LONG_LIST = 100;

export interface SnapshotOptions {
  most: number;
  /** How many nodes to skip. */
  offset: number;
  /** The part to show, in place of everything. */
  id?: string;
}

export interface Shown<Entry> {
  nodes: Entry[];
  /** With the nested ones. */
  count: number;
  truncated: boolean;
  viewport?: object;
}

export type Nested<Entry> = Entry & { children?: Array<Nested<Entry>> };

function isLeaf<Node>(tree: UiTree<Node>, node: Node): boolean {
  const role = tree.role(node);
  const isWhole = LEAVES.test(role) || (FIELD_ROLES.includes(role) && role !== 'listbox');
  if (!isWhole) return false;
  for (const inner of walk(tree, node)) if (inner !== node && tree.isFocusable(inner)) return false;
  return true;
}

/** Text that only repeats the name of the row, paragraph or field that it belongs to. */
function isEcho<Node>(tree: UiTree<Node>, node: Node, names: string[]): boolean {
  if (tree.isFocusable(node) || !/^(text|paragraph|cell|gridcell)$/.test(tree.role(node))) return false;
  const name = tree.name(node);
  return names.some((outer) => outer.includes(name));
}

const scopeOf = <Node>(tree: UiTree<Node>, id?: string): Node | undefined =>
  id === undefined ? tree.root : tree.byKey(keyIn(id));

/** Visits the nodes worth showing, with the nearest such ancestor, until `visit` returns false. */
function visitShown<Node>(
  tree: UiTree<Node>,
  scope: Node,
  wanted: (node: Node) => boolean,
  visit: (node: Node, parent?: Node) => boolean,
  childrenOf = (node: Node): Node[] => tree.children(node),
): void {
  const pending: Array<{ node: Node; parent?: Node; names: string[] }> = [{ node: scope, names: [] }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { node, parent, names } = next;
    const isShown = wanted(node) && isMeaningful(tree, node) && !isEcho(tree, node, names);
    if (isShown && !visit(node, parent)) return;
    if (isShown && isLeaf(tree, node)) continue;
    const inner = isShown ? { parent: node, names: [...names, tree.name(node)] } : { parent, names };
    for (const child of childrenOf(node).toReversed()) pending.push({ node: child, ...inner });
  }
}

/** What is on screen, as a flat list. */
export function onScreen<Node>(
  tree: UiTree<Node>,
  { most, offset, id }: SnapshotOptions,
): Shown<Brief & { bounds: Bounds }> {
  const scope = scopeOf(tree, id);
  const found: Node[] = [];
  const screen = { x: 0, y: 0, ...tree.viewport };
  const isInView = (node: Node): boolean =>
    hasArea(intersect(tree.bounds(node), screen)) &&
    !SCAFFOLDING.test(tree.role(node)) &&
    hasArea(tree.visibleBounds(node));
  // Any box may hold something fixed to the screen, but the rows of a long list do not.
  const nearScreen = (node: Node): Node[] => {
    const children = tree.children(node);
    if (children.length < LONG_LIST) return children;
    return children.filter((child) => !hasArea(tree.bounds(child)) || hasArea(intersect(tree.bounds(child), screen)));
  };
  if (scope !== undefined) visitShown(tree, scope, isInView, (node) => found.push(node) <= offset + most, nearScreen);
  const nodes = found
    .slice(offset, offset + most)
    .map((node) => ({ ...brief(tree, node), bounds: rounded(tree.bounds(node)) }));
  return { nodes, count: nodes.length, viewport: tree.viewport, truncated: found.length > offset + most };
}

function nest<Node, Entry extends object>(
  { most, offset }: SnapshotOptions,
  entryFor: (node: Node) => Entry,
  traverse: (visit: (node: Node, parent?: Node) => boolean) => void,
): Shown<Nested<Entry>> {
  const top: Array<Nested<Entry>> = [];
  const entries = new Map<Node | undefined, Nested<Entry>>();
  let seen = 0;
  traverse((node, parent) => {
    if (++seen > offset + most) return false;
    if (seen <= offset) return true;
    const [entry, holder] = [entryFor(node), entries.get(parent)];
    entries.set(node, entry);
    (holder ? (holder.children ??= []) : top).push(entry);
    return true;
  });
  return { nodes: top, count: entries.size, truncated: seen > offset + most };
}

/** Everything, on screen or not, nested. */
export function outline<Node>(tree: UiTree<Node>, options: SnapshotOptions): Shown<Nested<Brief>> {
  const scope = scopeOf(tree, options.id);
  return nest<Node, Brief>(
    options,
    (node) => brief(tree, node),
    (visit) => scope !== undefined && visitShown(tree, scope, () => true, visit),
  );
}

/** Every box, nested. */
export function layout<Node>(tree: UiTree<Node>, options: SnapshotOptions): Shown<Nested<Bounds>> {
  const scope = scopeOf(tree, options.id);
  return nest<Node, Bounds>(
    options,
    (node) => rounded(tree.bounds(node)),
    (visit) => {
      if (scope !== undefined) for (const node of walk(tree, scope)) if (!visit(node, tree.parent(node))) return;
    },
  );
}
