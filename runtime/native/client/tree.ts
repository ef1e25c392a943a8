// A native app's scene as the tree that the generic tools read.
import { createHash } from 'node:crypto';
import {
  ancestry,
  type Bounds,
  ITEM_ROLES,
  intersect,
  type NodeState,
  type Search,
  type UiTree,
} from '../../page/model/ui-tree.ts';
import type { MirroredNode as Node, Texts } from '../wire/mirror.ts';
import { numberOr, pathTo, type SceneNode } from '../wire/scene.ts';
import { isFocusable, nameOf, roleOf, stringOr, takesText, textOf, valueOf } from '../wire/semantics.ts';
import type { Connection } from './connection.ts';

// biome-ignore format: a table
const FLAGS = [
  ['disabled', 'ariaDisabled'], ['invalid', 'ariaInvalid'], ['required', 'ariaRequired'], ['busy', 'ariaBusy'],
  ['focused', 'focused'],
] as const;
const CHECKABLE = /^(checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/;

function derived(node: Node): NonNullable<Node['derived']> {
  if (!node.derived) {
    const role = roleOf(node);
    node.derived = { role: role === 'group' && !node.semantic?.role && !node.semantic?.ariaLabel ? 'generic' : role };
  }
  return node.derived;
}

/** A field with no name is known by the text just before it, or else by its placeholder. */
function captionOf(field: Node): string {
  const siblings = field.parent?.children ?? [];
  const before = siblings[siblings.indexOf(field) - 1];
  if (before?.kind === 'text') return textOf(before);
  return valueOf(field) ? '' : textOf(field);
}

/** What is written in a node, outside its fields. It is the same array until something in the node changes. */
export function textsIn(node: Node): Texts[] {
  if (node.kind === 'text') return (derived(node).texts ??= [String(node.props.text)]);
  return (derived(node).texts ??= takesText(node) ? [] : node.children.map(textsIn));
}

export class NativeTree implements UiTree<Node> {
  /** The field known to have focus, on a server that does not say. */
  knownFocus?: number[];

  constructor(private readonly connection: Connection) {}

  get root(): Node {
    return this.connection.root;
  }

  get viewport(): { width: number; height: number } {
    return { width: this.root.width, height: this.root.height };
  }

  children = (node: Node): Node[] => node.children;
  parent = (node: Node): Node | undefined => node.parent;
  role = (node: Node): string => derived(node).role;
  text = (node: Node): string => (derived(node).text ??= textOf(node));
  error = (node: Node): string | undefined => stringOr(node.semantic?.validationError);
  isFocusable = (node: Node): boolean => isFocusable(node) || node.semantic?.ariaDisabled === true;
  isRepeated = (node: Node): boolean => node.key !== undefined && node.children.length > 1;

  name(node: Node): string {
    const name = (derived(node).name ??= nameOf(node));
    return name || !takesText(node) ? name : captionOf(node);
  }

  value(node: Node): string | undefined {
    const value = valueOf(node);
    return value && node.semantic?.inputType === 'password' ? '•'.repeat(value.length) : value;
  }

  state(node: Node): NodeState {
    const { semantic = {} } = node;
    const state: NodeState = {};
    for (const [flag, source] of FLAGS) if (semantic[source] === true) state[flag] = true;
    if (this.knownFocus && this.at(this.knownFocus) === node) state.focused = true;
    if (typeof semantic.ariaExpanded === 'boolean') state.expanded = semantic.ariaExpanded;
    if (CHECKABLE.test(this.role(node))) {
      const checked = semantic.ariaChecked ?? semantic.ariaSelected;
      state.checked = checked === 'mixed' ? checked : checked === true;
    } else if (semantic.ariaSelected === true) state.selected = true;
    return state;
  }

  path(node: Node): number[] {
    return node.parent ? [...this.path(node.parent), node.parent.children.indexOf(node)] : [];
  }

  at(path: number[]): Node | undefined {
    return path.reduce<Node | undefined>((node, index) => node?.children[index], this.root);
  }

  first(test: (node: SceneNode) => boolean): Node | undefined {
    const path = pathTo(this.root, test);
    return path && this.at(path);
  }

  /**
   * Where the node is, by our server's id or else by path. Another row can take the same place, so the key of a
   * control or a row also holds a digest of what it is called and which row it is in.
   */
  key(node: Node): string {
    const place =
      node.id?.toString(36) ??
      (this.path(node)
        .map((index) => index.toString(36))
        .join('.') ||
        'root');
    const row = ancestry(this, node).find((at) => ITEM_ROLES.includes(this.role(at)));
    if (!this.isFocusable(node) && row !== node) return place;
    const identity = [this.role(node), takesText(node) ? '' : this.name(node), row && (row.key ?? this.name(row))];
    return `${place}-${createHash('sha256').update(JSON.stringify(identity)).digest('hex').slice(0, 6)}`;
  }

  byKey(key: string): Node | undefined {
    const [place = ''] = key.split('-');
    const steps = place === 'root' ? [] : place.split('.').map((step) => Number.parseInt(step, 36));
    const node = this.connection.mirror.extended ? this.first(({ id }) => id === steps[0]) : this.at(steps);
    return node && this.key(node) === key ? node : undefined;
  }

  bounds(node: Node): Bounds {
    let { x, y } = node;
    for (let at = node.parent; at; at = at.parent) {
      x += at.x - numberOr(at.props.scrollX);
      y += at.y - numberOr(at.props.scrollY);
    }
    return { x, y, width: node.width, height: node.height };
  }

  visibleBounds(node: Node): Bounds {
    let visible = this.bounds(node);
    for (let at = node.parent; at; at = at.parent)
      if (!at.spills || !at.parent) visible = intersect(visible, this.bounds(at));
    return visible;
  }

  contentTop(node: Node): number {
    return -ancestry(this, node).reduce((sum, at) => sum + (at === node ? 0 : numberOr(at.props.scrollY)), 0);
  }

  search(scope: Node, { roles }: Search): Node[] {
    const found: Node[] = [];
    const visit = (node: Node): void => {
      const role = this.role(node);
      if (roles ? roles.includes(role) : role !== 'generic' || this.isFocusable(node)) found.push(node);
      for (const child of node.children) visit(child);
    };
    visit(scope);
    return found;
  }
}
