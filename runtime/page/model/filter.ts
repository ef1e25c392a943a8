// Which nodes a filter means.
import { ABSENT, closenessTo, EXACT, INSIDE_A_WORD } from './closeness.ts';
import { type ContextKind, inContext } from './context.ts';
import { ancestry, DIALOG_ROLES, keyIn, type NodeState, search, type UiTree } from './ui-tree.ts';

export interface Filter extends NodeState {
  id?: string;
  role?: string;
  name?: string;
  value?: string;
  text?: string;
  promptText?: string;
  sectionText?: string;
  itemText?: string;
  contextText?: string;
}

export interface Match<Node> {
  node: Node;
  /** Lower is better. */
  rank: number;
  /** A phrase was found only inside a longer word. */
  loose: boolean;
}

const FLAGS = ['disabled', 'focused', 'selected', 'expanded', 'invalid', 'required', 'busy'] as const;
const CONTEXTS: Array<['itemText' | 'promptText' | 'sectionText' | 'contextText', ContextKind[]]> = [
  ['itemText', ['item']],
  ['promptText', ['prompt']],
  ['sectionText', ['section']],
  ['contextText', ['item', 'section']],
];
/** Roles that people call by one name. */
const KINDRED: Record<string, string[]> = {
  dialog: DIALOG_ROLES,
  textbox: ['textbox', 'searchbox', 'spinbutton'],
  checkbox: ['checkbox', 'switch'],
  cell: ['cell', 'gridcell'],
  image: ['img'],
};

function hasState(state: NodeState, filter: Filter): boolean {
  if (filter.checked !== undefined && state.checked !== filter.checked) return false;
  return FLAGS.every((flag) => filter[flag] === undefined || filter[flag] === (state[flag] ?? false));
}

/** Returns a function that grades a node against each phrase of the filter, or gives nothing if it does not match. */
function grader<Node>(tree: UiTree<Node>, filter: Filter): (node: Node) => number[] | undefined {
  const [name, value, text] = [filter.name, filter.value, filter.text].map((phrase) =>
    phrase === undefined ? undefined : closenessTo(phrase),
  );
  const asksState = filter.checked !== undefined || FLAGS.some((flag) => filter[flag] !== undefined);
  return (node) => {
    const grades = [name?.(tree.name(node)) ?? EXACT, value?.(tree.value(node)) ?? EXACT];
    if (grades.includes(ABSENT) || (asksState && !hasState(tree.state(node), filter))) return undefined;
    if (!text) return grades;
    const said = Math.min(text(tree.name(node)), text(tree.value(node)), text(tree.error(node)));
    const readsInside = said === ABSENT && (filter.role || filter.id || tree.isFocusable(node));
    const grade = readsInside ? text(tree.text(node)) : said;
    return grade === ABSENT ? undefined : [...grades, grade];
  };
}

/** A button and the text in it are one match. So are a row and its cell, of which the cell says more. */
function withoutEchoes<Node>(tree: UiTree<Node>, matches: Array<Match<Node>>): Array<Match<Node>> {
  const matched = new Set(matches.map(({ node }) => node));
  const echoes = new Set<Node>();
  for (const node of matched) {
    for (const outer of ancestry(tree, node).filter((at) => at !== node && matched.has(at))) {
      const speaksForIt = tree.isFocusable(outer) || /^(status|alert|heading)$/.test(tree.role(outer));
      echoes.add(speaksForIt && !tree.isFocusable(node) ? node : outer);
    }
  }
  return matches.filter(({ node }) => !echoes.has(node));
}

/** For each context that the filter names, the nodes that `within` finds there and how close that context is. */
export const contextsFor = <Node>(
  tree: UiTree<Node>,
  filter: Filter,
  within: (scope: Node) => Node[],
): Array<Map<Node, number>> =>
  CONTEXTS.flatMap(([key, kinds]) => {
    const text = filter[key];
    return text ? [inContext(tree, text, kinds, within)] : [];
  });

/** Every node that the filter matches. `anyOf` stands in for a missing role. */
export function matchAll<Node>(tree: UiTree<Node>, filter: Filter, anyOf?: string[]): Array<Match<Node>> {
  const { id, role } = filter;
  const roles = role ? (Object.hasOwn(KINDRED, role) && KINDRED[role]) || [role] : anyOf;
  const grade = grader(tree, filter);
  const phrase = filter.name ?? filter.text;
  const named = id === undefined ? undefined : tree.byKey(keyIn(id));
  const grades = new Map<Node, number[] | undefined>();
  const fits = (node: Node): boolean =>
    (grades.has(node) ? grades : grades.set(node, grade(node))).get(node) !== undefined;
  const within = (scope: Node): Node[] => {
    if (id === undefined) return search(tree, scope, { roles, phrase }).filter(fits);
    const isThere = named !== undefined && ancestry(tree, named).includes(scope);
    return isThere && (roles?.includes(tree.role(named)) ?? true) && fits(named) ? [named] : [];
  };
  const contexts = contextsFor(tree, filter, within);
  const matches = [...(contexts[0]?.keys() ?? within(tree.root))].flatMap((node) => {
    const all = [...(grades.get(node) ?? []), ...contexts.map((context) => context.get(node) ?? ABSENT)];
    if (all.includes(ABSENT)) return [];
    const isKindred = role !== undefined && tree.role(node) !== role;
    const rank = all.reduce((sum, part) => sum + part, isKindred ? 0.5 : 0);
    return [{ node, rank, loose: all.includes(INSIDE_A_WORD) }];
  });
  return !roles && phrase && matches.length > 1 ? withoutEchoes(tree, matches) : matches;
}
