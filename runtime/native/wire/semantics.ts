// Roles, names and values of scene nodes.
import { tidy } from '../../base/text.ts';
import { hitTest, type Placed, type Point, type Primitive, placeRoot, type SceneNode } from './scene.ts';

// biome-ignore format: a table
const ROLE_OF_TAG = new Map<Primitive | undefined, string>([
  ['nav', 'navigation'], ['section', 'region'], ['ul', 'list'], ['ol', 'list'], ['li', 'listitem'], ['a', 'link'],
  ['input', 'textbox'], ['textarea', 'textbox'], ['main', 'main'], ['article', 'article'], ['form', 'form'],
  ['button', 'button'],
]);
const NAMED_BY_CONTENT = new Set(
  'button link checkbox radio switch tab option menuitem listitem heading status alert cell treeitem'.split(' '),
);
const TEXT_ROLES = new Set(['textbox', 'searchbox', 'combobox', 'spinbutton']);
const FOCUS_HANDLERS = 'onClick onKeyDown onKeyUp onCompositionStart onCompositionUpdate onCompositionEnd'.split(' ');
/** In Geometra's input, this is all that tells a placeholder from a value. */
const PLACEHOLDER_COLOR = '#64748b';

export const stringOr = (value: Primitive | undefined): string | undefined =>
  typeof value === 'string' ? value : undefined;

/** Whether a node has this handler, or may have: some servers send every set of handlers as `{}`. */
export function mayHandle({ handlers }: SceneNode, name: string): boolean {
  return handlers !== undefined && (Boolean(handlers[name]) || Object.keys(handlers).length === 0);
}

export const isFocusable = (node: SceneNode): boolean =>
  node.handlers !== undefined && FOCUS_HANDLERS.some((name) => mayHandle(node, name));

export function roleOf(node: SceneNode): string {
  const { kind, semantic } = node;
  const stated = stringOr(semantic?.role) || stringOr(semantic?.a11yRoleHint);
  if (stated) return stated;
  if (semantic?.tag && /^h[1-6]$/.test(String(semantic.tag))) return 'heading';
  if (kind !== 'box') return kind === 'text' ? 'text' : 'img';
  return ROLE_OF_TAG.get(semantic?.tag) ?? (mayHandle(node, 'onClick') ? 'button' : 'group');
}

export const takesText = (node: SceneNode): boolean => TEXT_ROLES.has(roleOf(node));

const textRuns = (node: SceneNode): string[] =>
  node.kind === 'text' ? [String(node.props.text ?? '')] : node.children.flatMap(textRuns);

export const textOf = (node: SceneNode): string => tidy(textRuns(node).join(' '));

export function nameOf(node: SceneNode, role: string = roleOf(node)): string {
  const { kind, props, semantic } = node;
  const stated = stringOr(semantic?.ariaLabel) || stringOr(semantic?.alt) || stringOr(props.alt);
  if (stated) return tidy(stated);
  if (kind === 'text' || NAMED_BY_CONTENT.has(role)) return textOf(node);
  return tidy(stringOr(semantic?.placeholder) ?? '');
}

/** A field that states no value shows it as text, split at the caret and with no-break spaces. */
export function valueOf(node: SceneNode): string | undefined {
  const stated = stringOr(node.semantic?.valueText) ?? stringOr(node.props.value);
  if (stated !== undefined || !takesText(node)) return stated;
  const shown = node.children.filter(({ props }) => props.color !== PLACEHOLDER_COLOR);
  return shown.flatMap(textRuns).join('').replaceAll('\u00a0', ' ');
}

/** The node that gets a pointer event. A click also stops at whatever can take focus, or is disabled. */
export function pointerTarget(root: SceneNode, point: Point, eventType: string): Placed | undefined {
  const stopsClicks = (node: SceneNode): boolean => takesText(node) || node.semantic?.ariaDisabled === true;
  const takes = (node: SceneNode): boolean => mayHandle(node, eventType);
  if (eventType !== 'onClick') return hitTest(placeRoot(root), point, takes);
  return (
    hitTest(placeRoot(root), point, (node) => takes(node) || stopsClicks(node)) ??
    hitTest(placeRoot(root), point, isFocusable)
  );
}
