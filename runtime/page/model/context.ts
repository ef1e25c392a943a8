// Where a node is: its row or card, its section, and the question that it answers.
import { clip } from '../../base/text.ts';
import { ABSENT, closenessTo } from './closeness.ts';
import { ancestry, holdersOf, ITEM_ROLES, SECTION_ROLES, type UiTree, walk } from './ui-tree.ts';

const LONGEST_CONTEXT = 100;
/** How far above a text its controls can be, where no row, card or section marks the edge. */
const REACH = { item: 3, prompt: 4, section: 8 };
const SIBLINGS_READ = 30;

export type ContextKind = keyof typeof REACH;
export type Context = Partial<Record<ContextKind, string>>;

function holdsAction<Node>(tree: UiTree<Node>, scope: Node): boolean {
  for (const node of walk(tree, scope)) if (tree.isFocusable(node)) return true;
  return false;
}

/** A row or card that stands for one record, unlike a repeated line inside a card or a list of its buttons. */
function isRecord<Node>(tree: UiTree<Node>, node: Node): boolean {
  const role = tree.role(node);
  if (role === 'row' || role === 'article') return true;
  const isMarked = ITEM_ROLES.includes(role);
  if (!isMarked && !tree.isRepeated?.(node)) return false;
  const seen = { texts: 0, actions: 0, links: 0 };
  for (const part of walk(tree, node, (at) => at === node || !tree.isFocusable(at))) {
    if (part !== node && tree.isFocusable(part)) seen[tree.role(part) === 'link' ? 'links' : 'actions']++;
    else if (/^(text|heading|paragraph|cell)$/.test(tree.role(part))) seen.texts++;
    const parts = seen.texts + seen.actions + seen.links;
    if (seen.texts + seen.links > 0 && (parts > 1 || (isMarked && seen.texts))) return true;
  }
  return isMarked && seen.actions + seen.links === 0;
}

export const recordAround = <Node>(tree: UiTree<Node>, node: Node): Node | undefined =>
  ancestry(tree, node).find((at) => at !== node && isRecord(tree, at));

/** The siblings after a heading or question, up to the next one. */
function captioned<Node>(tree: UiTree<Node>, caption: Node): Node[] {
  const parent = tree.parent(caption);
  if (parent === undefined || holdsAction(tree, caption)) return [];
  const siblings = tree.children(parent);
  const after = siblings.slice(siblings.indexOf(caption) + 1);
  const role = tree.role(caption);
  const firstControl = after.findIndex((node) => holdsAction(tree, node));
  const end = after.findIndex(
    (node, index) =>
      tree.role(node) === 'heading' ||
      (role !== 'heading' && tree.role(node) === role && index > firstControl && !holdsAction(tree, node)),
  );
  return end < 0 ? after : after.slice(0, end);
}

/** Climbs from a text to the nearest nodes that `within` finds, but never into another record or section. */
function nearest<Node>(tree: UiTree<Node>, holder: Node, kind: ContextKind, within: (scope: Node) => Node[]): Node[] {
  const line = ancestry(tree, holder);
  const edge = line.findIndex((at) => isRecord(tree, at));
  if (edge < 0 && kind === 'item' && line.some((at) => /^(status|alert)$/.test(tree.role(at)))) return [];
  for (const at of line.slice(0, (edge < 0 ? REACH[kind] : edge) + 1)) {
    if (at === tree.root) break;
    const isOwn = (node: Node): boolean =>
      kind !== 'item' || edge >= 0 || line.includes(recordAround(tree, node) ?? holder);
    const inside = within(at).filter(isOwn);
    if (inside.length || (edge < 0 && SECTION_ROLES.includes(tree.role(at)))) return inside;
    if (kind === 'item' || at === line[edge]) continue;
    const following = captioned(tree, at);
    const after = following.flatMap(within);
    if (after.length || following.some((node) => holdsAction(tree, node))) return after;
  }
  return [];
}

/** The nodes that `within` finds in the context that `phrase` names, each with the closeness of that context. */
export function inContext<Node>(
  tree: UiTree<Node>,
  phrase: string,
  kinds: ContextKind[],
  within: (scope: Node) => Node[],
): Map<Node, number> {
  const grade = closenessTo(phrase);
  const found = new Map<Node, number>();
  const searched = new Map<Node, Node[]>();
  const once = (scope: Node): Node[] => searched.get(scope) ?? searched.set(scope, within(scope)).get(scope) ?? [];
  for (const holder of holdersOf(tree, phrase)) {
    const closeness = Math.min(grade(tree.text(holder)), grade(tree.name(holder)), grade(tree.value(holder)));
    if (closeness === ABSENT) continue;
    for (const node of kinds.flatMap((kind) => nearest(tree, holder, kind, once))) {
      found.set(node, Math.min(closeness, found.get(node) ?? ABSENT));
    }
  }
  return found;
}

/** What tells a node from others of the same name. */
export function contextOf<Node>(tree: UiTree<Node>, node: Node): Context {
  const context: Context = {};
  const note = (kind: ContextKind, text: string): void => {
    if (text && text !== tree.name(node)) context[kind] ??= clip(text, LONGEST_CONTEXT);
  };
  const record = recordAround(tree, node);
  if (record !== undefined) note('item', tree.text(record));
  for (const [level, at] of ancestry(tree, record ?? node).entries()) {
    if (level && SECTION_ROLES.includes(tree.role(at))) note('section', tree.name(at));
    const parent = tree.parent(at);
    if (context.section || parent === undefined) break;
    if (at === record) continue;
    const siblings = tree.children(parent);
    for (const before of siblings.slice(0, siblings.indexOf(at)).slice(-SIBLINGS_READ).reverse()) {
      const role = tree.role(before);
      if (role === 'heading') note('section', tree.name(before));
      else if (record === undefined && level < 2 && /^(text|paragraph)$/.test(role)) note('prompt', tree.text(before));
      if (context.section) break;
    }
  }
  return context;
}
