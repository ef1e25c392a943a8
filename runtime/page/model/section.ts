// One part of a page in detail, a page of each collection at a time.
import { clip } from '../../base/text.ts';
import { type Brief, brief, rounded } from './describe.ts';
import { itemsOf } from './overview.ts';
import {
  ACTION_ROLES,
  ancestry,
  DIALOG_ROLES,
  FIELD_ROLES,
  ITEM_ROLES,
  keyIn,
  LIST_ROLES,
  search,
  type UiTree,
  walk,
} from './ui-tree.ts';

const MOST_PER_COLLECTION = 100;
/** Text past this length does not make a box more of a card, and a run this long is no mere layout. */
const CARD_TEXT = 60;
const MANY_CARDS = 10;

export interface SectionOptions {
  maxHeadings?: number;
  maxFields?: number;
  maxActions?: number;
  maxLists?: number;
  maxItems?: number;
  maxTextPreview?: number;
  fieldOffset?: number;
  actionOffset?: number;
  listOffset?: number;
  itemOffset?: number;
  textOffset?: number;
  onlyRequiredFields?: boolean;
  onlyInvalidFields?: boolean;
  includeBounds?: boolean;
}

function textPreview<Node>(tree: UiTree<Node>, scope: Node, offset: number, most: number): string[] {
  const isProse = (node: Node): boolean => /^(text|paragraph|status|alert)$/.test(tree.role(node));
  const isListedElsewhere = (node: Node): boolean =>
    node !== scope && (tree.isFocusable(node) || ['heading', ...ITEM_ROLES].includes(tree.role(node)));
  const texts: string[] = [];
  for (const node of walk(tree, scope, (at) => !isProse(at) && !isListedElsewhere(at))) {
    if (texts.length >= offset + most) break;
    if (isProse(node) && !isListedElsewhere(node) && tree.text(node)) texts.push(clip(tree.text(node), 1000));
  }
  return texts.slice(offset);
}

export function section<Node>(tree: UiTree<Node>, id: string, options: SectionOptions): object | undefined {
  const scope = tree.byKey(keyIn(id));
  if (scope === undefined) return undefined;
  const all = (roles: string[]): Node[] => search(tree, scope, { roles }).filter((node) => node !== scope);
  const isWanted = (node: Node): boolean =>
    (!options.onlyRequiredFields || tree.state(node).required === true) &&
    (!options.onlyInvalidFields || tree.state(node).invalid === true);
  const collections = {
    headings: [all(['heading']), 0, options.maxHeadings ?? 6, 'n'],
    fields: [all(FIELD_ROLES).filter(isWanted), options.fieldOffset ?? 0, options.maxFields ?? 18, 'n'],
    actions: [all(ACTION_ROLES), options.actionOffset ?? 0, options.maxActions ?? 12, 'n'],
    lists: [all(LIST_ROLES), options.listOffset ?? 0, options.maxLists ?? 8, 'ls'],
    items: [itemsOf(tree, scope), options.itemOffset ?? 0, options.maxItems ?? 20, 'n'],
  } satisfies Record<string, [Node[], number, number, string]>;
  const [summary, page, shown] = [{}, {}, {}] as [
    Record<string, number>,
    Record<string, object>,
    Record<string, Brief[]>,
  ];
  for (const [name, [nodes, offset, most, prefix]] of Object.entries(collections)) {
    const part = nodes.slice(offset, offset + Math.min(most, MOST_PER_COLLECTION));
    summary[`${name.slice(0, -1)}Count`] = nodes.length;
    page[name] = { offset, returned: part.length, total: nodes.length, hasMore: offset + part.length < nodes.length };
    shown[name] = part.map((node) => ({
      ...brief(tree, node, prefix),
      bounds: options.includeBounds ? rounded(tree.bounds(node)) : undefined,
    }));
  }
  const { role, name } = brief(tree, scope);
  const isForm = role === 'form' || id.startsWith('fm:');
  return {
    id,
    kind: isForm ? 'form' : DIALOG_ROLES.includes(role) ? 'dialog' : LIST_ROLES.includes(role) ? 'list' : 'landmark',
    role,
    name,
    bounds: rounded(tree.bounds(scope)),
    summary,
    page,
    ...shown,
    textPreview: textPreview(tree, scope, options.textOffset ?? 0, options.maxTextPreview ?? 6),
  };
}

export interface Item extends Brief {
  /** Where in the list it is. A long list reuses its nodes, so this is what tells two rows apart. */
  position: string;
}

export interface Listed {
  total: number;
  items: Item[];
}

/** The items that are there now. Without a role or a list, those of the kind that the page has most of. */
export function listed<Node>(
  tree: UiTree<Node>,
  wanted: { listId?: string; role?: string; most: number },
): Listed | undefined {
  const scope = wanted.listId === undefined ? tree.root : tree.byKey(keyIn(wanted.listId));
  if (scope === undefined) return undefined;
  const isContent = (node: Node): boolean =>
    scope !== tree.root || !ancestry(tree, node).some((at) => tree.role(at) === 'navigation');
  const [marked = []] = (wanted.role ? [wanted.role] : ITEM_ROLES)
    .map((role) => itemsOf(tree, scope, [role]).filter(isContent))
    .sort((a, b) => b.length - a.length);
  const nodes = marked.length || wanted.role ? marked : repeatedIn(tree, scope);
  const items = nodes.slice(0, wanted.most).map((node) => {
    const origin = tree.contentTop?.(node) ?? 0;
    const { x, y } = tree.bounds(node);
    const item = brief(tree, node);
    return {
      ...item,
      name: item.name ?? clip(tree.text(node), 300),
      position: `${Math.round(x)},${Math.round(y - origin)}`,
    };
  });
  return { total: nodes.length, items };
}

/** The run of cards that says the most, for lists that have no roles. A row of tabs says little. */
function repeatedIn<Node>(tree: UiTree<Node>, scope: Node): Node[] {
  let best = { cards: new Set<Node>(), weight: 0 };
  const isWorthEntering = (node: Node): boolean =>
    tree.role(node) !== 'navigation' && !(best.cards.size >= MANY_CARDS && best.cards.has(node));
  for (const node of walk(tree, scope, isWorthEntering)) {
    const children = tree.role(node) === 'navigation' ? [] : tree.children(node);
    if (children.length * CARD_TEXT <= best.weight) continue;
    const cards = children.filter((child) => tree.isRepeated?.(child) && tree.text(child));
    const weight = cards.slice(1).reduce((sum, card) => sum + Math.min(tree.text(card).length, CARD_TEXT), 0);
    if (weight > best.weight) best = { cards: new Set(cards), weight };
  }
  return [...best.cards];
}
