// A page in a few lines: its parts, its main actions, and what it is complaining about.
import { clip } from '../../base/text.ts';
import { type Brief, brief, hasArea, rounded } from './describe.ts';
import { matchAll } from './filter.ts';
import {
  ACTION_ROLES,
  ancestry,
  type Bounds,
  DIALOG_ROLES,
  FIELD_ROLES,
  ITEM_ROLES,
  LANDMARK_ROLES,
  LIST_ROLES,
  search,
  type UiTree,
} from './ui-tree.ts';

const MOST_MESSAGES = 8;
const ACTIONS_WEIGHED = 200;
const WIZARD_STEP = /^(next|(save (and|&) )?continue|next step)\b/i;

export interface Part {
  id: string;
  role: string;
  name?: string;
  bounds: Bounds;
  fieldCount?: number;
  actionCount?: number;
  itemCount?: number;
}

export interface Overview {
  viewport: { width: number; height: number };
  archetypes: string[];
  summary: Record<'landmarkCount' | 'formCount' | 'dialogCount' | 'listCount' | 'focusableCount', number>;
  headings: string[];
  primaryActions: Brief[];
  landmarks: Part[];
  forms: Part[];
  dialogs: Part[];
  lists: Part[];
  status: string[];
}

export interface OverviewOptions {
  maxPrimaryActions: number;
  maxSectionsPerKind: number;
}

const messagesIn = <Node>(tree: UiTree<Node>, roles: string[]): string[] =>
  search(tree, tree.root, { roles })
    .map((node) => clip(tree.text(node) || tree.name(node), 300))
    .filter(Boolean);

/** Those in a dialog first, then those in a form, then the page's own, and last those of its menus and rows. */
function byImportance<Node>(tree: UiTree<Node>, actions: Node[], forms: Node[]): Node[] {
  const weight = (node: Node): number => {
    const around = ancestry(tree, node).slice(1);
    const isIn = (roles: string[]): boolean => around.some((at) => roles.includes(tree.role(at)));
    const place = isIn(DIALOG_ROLES) ? 8 : isIn([...ITEM_ROLES, 'navigation', 'banner', 'contentinfo']) ? 0 : 3;
    const isInForm = forms.some((form) => around.includes(form));
    return (
      place + Number(isInForm) * 2 + Number(tree.role(node) !== 'link') * 2 + Number(hasArea(tree.visibleBounds(node)))
    );
  };
  const ends = new Set([...actions.slice(0, ACTIONS_WEIGHED), ...actions.slice(-ACTIONS_WEIGHED / 4)]);
  return [...ends]
    .filter((node) => tree.name(node))
    .map((node) => ({ node, weight: weight(node) }))
    .sort((a, b) => b.weight - a.weight)
    .map(({ node }) => node);
}

/** The rows of a list, without those of the lists inside them. */
export function itemsOf<Node>(tree: UiTree<Node>, list: Node, roles = ITEM_ROLES): Node[] {
  const items = new Set(search(tree, list, { roles }).filter((node) => node !== list));
  const isNested = (item: Node): boolean =>
    tree.role(item) !== 'treeitem' && ancestry(tree, item).some((at) => at !== item && items.has(at));
  return [...items].filter((item) => !isNested(item));
}

export function overview<Node>(
  tree: UiTree<Node>,
  { maxPrimaryActions, maxSectionsPerKind }: OverviewOptions,
): Overview {
  const all = (roles: string[], scope = tree.root): Node[] => search(tree, scope, { roles });
  const [landmarks, dialogs, lists] = [all(LANDMARK_ROLES), all(DIALOG_ROLES), all(LIST_ROLES)];
  const [actions, fields] = [all(ACTION_ROLES), all(FIELD_ROLES)];
  const forms = tree.forms?.() ?? all(['form']);
  const parts = (nodes: Node[], prefix: string, counts?: (node: Node) => Partial<Part>): Part[] =>
    nodes.slice(0, maxSectionsPerKind).map((node) => {
      const { id, role, name } = brief(tree, node, prefix);
      return { id, role, name, bounds: rounded(tree.bounds(node)), ...counts?.(node) };
    });
  const controls = (node: Node): Partial<Part> => ({
    fieldCount: all(FIELD_ROLES, node).length,
    actionCount: all(ACTION_ROLES, node).length,
  });
  const isMenu = (node: Node): boolean =>
    tree.role(node) === 'menu' || ancestry(tree, node).some((at) => tree.role(at) === 'navigation');
  const contentLists = lists.filter((node) => !isMenu(node));
  const listParts = parts(contentLists, 'ls', (node) => ({ itemCount: itemsOf(tree, node).length }));
  const important = byImportance(tree, actions, forms);
  const archetypes = Object.entries({
    shell: landmarks.some((node) => tree.role(node) === 'navigation'),
    form: forms.length > 0,
    wizard: forms.length > 0 && important.some((node) => WIZARD_STEP.test(tree.name(node))),
    dialog: dialogs.length > 0,
    results: listParts.some(({ itemCount = 0 }) => itemCount > 2),
    dashboard: contentLists.length > 1 && landmarks.filter((node) => tree.role(node) === 'region').length > 1,
  }).flatMap(([name, applies]) => (applies ? [name] : []));
  return {
    viewport: tree.viewport,
    archetypes: archetypes.length ? archetypes : ['content'],
    summary: {
      landmarkCount: landmarks.length,
      formCount: forms.length,
      dialogCount: dialogs.length,
      listCount: contentLists.length,
      focusableCount: actions.length + fields.length,
    },
    headings: all(['heading'])
      .slice(0, maxSectionsPerKind)
      .map((node) => tree.name(node)),
    primaryActions: important.slice(0, maxPrimaryActions).map((node) => brief(tree, node)),
    landmarks: parts(landmarks, 'lm'),
    forms: parts(forms, 'fm', controls),
    dialogs: parts(dialogs, 'dg', controls),
    lists: listParts,
    status: messagesIn(tree, ['status', 'alert']).slice(0, MOST_MESSAGES),
  };
}

export interface Signals {
  dialogCount: number;
  busyCount: number;
  alertCount: number;
  invalidCount: number;
  alerts: string[];
  invalidFields: Array<{ id: string; name?: string; error?: string }>;
}

/** What stands in the way of going on. With `key`, only that form's fields count; with `untouched`, empty required ones too. */
export function signals<Node>(tree: UiTree<Node>, { key, untouched }: { key?: string; untouched: boolean }): Signals {
  const alerts = messagesIn(tree, ['alert']);
  const scope = (key === undefined ? undefined : tree.byKey(key)) ?? tree.root;
  const invalid =
    tree.invalid?.(scope, untouched) ?? matchAll(tree, { invalid: true }, FIELD_ROLES).map(({ node }) => node);
  return {
    dialogCount: search(tree, tree.root, { roles: DIALOG_ROLES }).length,
    busyCount: (tree.busy?.() ?? matchAll(tree, { busy: true })).length,
    alertCount: alerts.length,
    invalidCount: invalid.length,
    alerts: alerts.slice(0, MOST_MESSAGES),
    invalidFields: invalid.slice(0, MOST_MESSAGES * 2).map((node) => {
      const { id, name, validation } = brief(tree, node);
      return { id, name, error: validation?.error };
    }),
  };
}
