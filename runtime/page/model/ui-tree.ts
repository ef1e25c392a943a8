// What the generic tools need to know about a user interface. A document and a native app each provide one.

export interface Bounds {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Only what is true, apart from `checked` and `expanded`, which are given wherever they apply. */
export interface NodeState {
  checked?: boolean | 'mixed';
  expanded?: boolean;
  disabled?: boolean;
  focused?: boolean;
  selected?: boolean;
  invalid?: boolean;
  required?: boolean;
  busy?: boolean;
}

export interface Search {
  /** Any of these. Without it, every node that `isMeaningful`. */
  roles?: string[];
  /** A hint: nodes whose name, value, text and error cannot hold this phrase may be left out. */
  phrase?: string;
}

/** Holds only nodes that are shown, though they may be scrolled out of view. */
export interface UiTree<Node> {
  readonly root: Node;
  readonly viewport: { width: number; height: number };
  children(node: Node): Node[];
  parent(node: Node): Node | undefined;
  /** The part of an id after `n:`. It lasts as long as the node, and is never given to another. */
  key(node: Node): string;
  byKey(key: string): Node | undefined;
  /** An ARIA role; `text` for plain text, `generic` for a box that means nothing. */
  role(node: Node): string;
  name(node: Node): string;
  /** All that a person reads in the node and its descendants. */
  text(node: Node): string;
  value(node: Node): string | undefined;
  state(node: Node): NodeState;
  /** The validation message. */
  error(node: Node): string | undefined;
  /** Relative to the viewport. */
  bounds(node: Node): Bounds;
  /** What scrolling ancestors and the viewport leave of `bounds`; see `intersect`. */
  visibleBounds(node: Node): Bounds;
  /** It takes clicks or keys. */
  isFocusable(node: Node): boolean;
  /** It is one of several alike, such as a card, though its role does not say so. */
  isRepeated?(node: Node): boolean;
  /** The dialog keeps input from what is behind it. */
  isModal?(dialog: Node): boolean;
  /** It is drawn, but the app has put it out of use, as it does a closed drawer. */
  isSetAside?(node: Node): boolean;
  /** Scrolls to the node, where a reader can do that itself and so save a round trip. */
  reveal?(node: Node): void;
  /** A faster way to what `search` finds by walking. */
  search?(scope: Node, search: Search): Node[];
  /** A faster way to what `holdersOf` finds by walking. It may return too many. */
  holders?(phrase: string): Node[];
  /** Where there is more to know than roles and states say: the forms, the invalid fields, and what is loading. */
  forms?(): Node[];
  invalid?(scope: Node, untouched: boolean): Node[];
  busy?(): Node[];
  /** The `y` at which the scrolled content around the node starts: negative once it has been scrolled. */
  contentTop?(node: Node): number;
  /** Told of the node that an action is about to use. */
  chosen?(node: Node): void;
}

const roles = (names: string): string[] => names.split(' ');
export const FIELD_ROLES = roles('textbox searchbox combobox listbox checkbox radio switch slider spinbutton');
export const ACTION_ROLES = roles('button link tab menuitem menuitemcheckbox menuitemradio');
export const ITEM_ROLES = roles('row listitem article option treeitem');
export const DIALOG_ROLES = roles('dialog alertdialog');
export const LIST_ROLES = roles('list table grid treegrid tree feed menu');
export const LANDMARK_ROLES = roles('banner navigation main complementary contentinfo search region');
export const SECTION_ROLES = [...LANDMARK_ROLES, ...DIALOG_ROLES, ...roles('form group radiogroup tabpanel')];

export const isMeaningful = <Node>(tree: UiTree<Node>, node: Node): boolean =>
  tree.role(node) !== 'generic' || tree.isFocusable(node);

/** `scope` and its descendants in reading order, leaving out what is inside a node that `enter` turns down. */
export function* walk<Node>(tree: UiTree<Node>, scope: Node, enter?: (node: Node) => boolean): Generator<Node> {
  const pending = [scope];
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    yield node;
    if (enter && !enter(node)) continue;
    for (const child of tree.children(node).toReversed()) pending.push(child);
  }
}

/** `node` and its ancestors, nearest first. */
export function ancestry<Node>(tree: UiTree<Node>, node: Node): Node[] {
  const line: Node[] = [];
  for (let at: Node | undefined = node; at !== undefined; at = tree.parent(at)) line.push(at);
  return line;
}

export function search<Node>(tree: UiTree<Node>, scope: Node, wanted: Search): Node[] {
  if (tree.search) return tree.search(scope, wanted);
  return [...walk(tree, scope)].filter((node) => wanted.roles?.includes(tree.role(node)) ?? isMeaningful(tree, node));
}

/** The innermost nodes whose text holds the phrase, and those whose name does. */
export function holdersOf<Node>(tree: UiTree<Node>, phrase: string): Node[] {
  if (tree.holders) return tree.holders(phrase);
  const holds = (text: string): boolean => text.toLowerCase().includes(phrase.toLowerCase());
  const isInnermost = (node: Node): boolean =>
    holds(tree.text(node)) && !tree.children(node).some((child) => holds(tree.text(child)));
  return [...walk(tree, tree.root)].filter((node) => isInnermost(node) || holds(tree.name(node)));
}

export function intersect(a: Bounds, b: Bounds): Bounds {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const width = Math.max(0, Math.min(a.x + a.width, b.x + b.width) - x);
  const height = Math.max(0, Math.min(a.y + a.height, b.y + b.height) - y);
  return { x, y, width, height };
}

/** The key in an id such as `n:1.a` or `dg:1.a`. */
export const keyIn = (id: string): string => id.slice(id.indexOf(':') + 1);
