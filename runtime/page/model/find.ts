// Queries, and the choice of one node to act on.
import { words } from '../../base/text.ts';
import { contextOf } from './context.ts';
import {
  brief,
  type Described,
  type Detail,
  describe,
  hasArea,
  isFullyVisible,
  rounded,
  unlessEmpty,
} from './describe.ts';
import { type Filter, type Match, matchAll } from './filter.ts';
import { ACTION_ROLES, ancestry, DIALOG_ROLES, search, type UiTree } from './ui-tree.ts';

const MOST_CANDIDATES = 6;
/** Less than any difference in wording, so these only settle ties. */
const PENALTY = { passive: 0.2, outOfUse: 0.1 };

export interface Found {
  count: number;
  matches: Described[];
}

export interface FindOptions {
  most: number;
  detail: Detail;
  anyOf?: string[];
  /** Leave out matches inside a longer word. */
  wholeWords?: boolean;
}

export function find<Node>(
  tree: UiTree<Node>,
  filter: Filter,
  { most, detail, anyOf, wholeWords }: FindOptions,
): Found {
  const matches = matchAll(tree, filter, anyOf)
    .filter(({ loose }) => !loose || !wholeWords)
    .sort((a, b) => a.rank - b.rank);
  return { count: matches.length, matches: matches.slice(0, most).map(({ node }) => describe(tree, node, detail)) };
}

export interface Choice {
  /** Of the best matches, to compare documents by. */
  rank: number;
  /** How many are equally good. */
  count: number;
  /** The first of those, with what tells them apart if there are several. */
  best: Described[];
  /** Whether the first can be seen whole. */
  fullyVisible?: boolean;
  /** It has been scrolled to. */
  revealed?: boolean;
}

function ranked<Node>(tree: UiTree<Node>, matches: Array<Match<Node>>): Array<Match<Node>> {
  if (matches.length < 2) return matches;
  const dialog = search(tree, tree.root, { roles: DIALOG_ROLES }).findLast((node) => hasArea(tree.visibleBounds(node)));
  return matches.map((match) => {
    const isBehind = dialog !== undefined && tree.isModal?.(dialog) && !ancestry(tree, match.node).includes(dialog);
    const penalty =
      (isBehind || tree.isSetAside?.(match.node) ? PENALTY.outOfUse : 0) +
      (tree.isFocusable(match.node) ? 0 : PENALTY.passive);
    return { ...match, rank: match.rank + penalty };
  });
}

/** The nodes that an action may mean, top to bottom. With `index`, that one of all the matches. */
export function choose<Node>(
  tree: UiTree<Node>,
  filter: Filter,
  { index, reveals }: { index?: number; reveals?: boolean } = {},
): Choice {
  const matches = ranked(
    tree,
    matchAll(tree, filter).filter(({ loose }) => !loose),
  );
  const rank = matches.reduce((lowest, match) => Math.min(lowest, match.rank), Number.MAX_SAFE_INTEGER);
  const ordered = matches
    .filter((match) => index !== undefined || match.rank === rank)
    .map(({ node }) => ({ node, ...rounded(tree.bounds(node)) }))
    .sort((a, b) => a.y - b.y || a.x - b.x);
  const shown = index === undefined ? ordered.slice(0, MOST_CANDIDATES) : ordered.slice(index, index + 1);
  const [first] = shown;
  if (!first) return { rank, count: ordered.length, best: [] };
  tree.chosen?.(first.node);
  const revealed = reveals && shown.length === 1 && tree.reveal !== undefined && !isFullyVisible(tree, first.node);
  if (revealed) tree.reveal?.(first.node);
  const best = shown.map(({ node, ...bounds }) =>
    shown.length > 1
      ? { ...brief(tree, node), context: unlessEmpty(contextOf(tree, node)), bounds }
      : brief(tree, node),
  );
  return { rank, count: ordered.length, best, revealed, fullyVisible: isFullyVisible(tree, first.node) };
}

/** What the caller may have meant by a filter that matches nothing. */
export function similar<Node>(tree: UiTree<Node>, filter: Filter): Described[] {
  const name = filter.name ?? filter.text ?? '';
  const [longest] = words(name).sort((a, b) => b.length - a.length);
  const { role } = filter;
  const looser: Filter[] = name ? [filter, { role, name }, { name }, { role, name: longest ?? name }] : [filter];
  for (const attempt of [...looser, { role }]) {
    const anyOf = attempt.name || attempt === filter ? undefined : ACTION_ROLES;
    const { matches } = find(tree, attempt, { most: MOST_CANDIDATES, detail: 'terse', anyOf });
    if (matches.length) return matches;
  }
  return [];
}
