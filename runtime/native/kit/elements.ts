import { checkProp } from '../layout/style.ts';
import { DEFAULT_FONT, fontSize } from '../layout/text.ts';
import { LIMITS } from '../wire/protocol.ts';
import type { Primitive, Values } from '../wire/scene.ts';
import type { BoxProps, Child, Element, ItemProps, TextProps } from './types.ts';

export const isElement = (value: unknown): value is Element => typeof (value as Element | null)?.depth === 'number';

function create(kind: Element['kind'], given: ItemProps, wanted: readonly Child[]): Element {
  const props: Values = {};
  let handlers: Record<string, unknown> | undefined;
  for (const name in given) {
    const value: unknown = given[name as keyof ItemProps];
    if (value === undefined || value === null || name === 'key' || name === 'semantic') continue;
    if (typeof value === 'function') (handlers ??= {})[name] = value;
    else {
      checkProp(name, value);
      props[name] = value as Primitive;
    }
  }
  const children: Element[] = [];
  let depth = 1;
  let size = 1;
  for (const child of wanted) {
    if (!child) continue;
    if (!isElement(child)) throw new TypeError('The children of a box must be made by box(), text() or a component.');
    if (child.props.display === 'none') continue;
    children.push(child);
    depth = Math.max(depth, child.depth + 1);
    size += child.size;
  }
  if (depth > LIMITS.viewDepth) throw new RangeError(`The view nests deeper than ${LIMITS.viewDepth} levels.`);
  if (size > LIMITS.nodes) throw new RangeError(`The view has more than ${LIMITS.nodes} nodes.`);
  return { kind, key: given.key?.toString(), props, semantic: given.semantic, handlers, children, depth, size };
}

/** A flexbox container, laid out as a row unless `flexDirection` says otherwise. */
export const box = (props: BoxProps = {}, children: readonly Child[] = []): Element => create('box', props, children);

/** Text that wraps to the room it is given. */
export function text(props: TextProps): Element {
  if (typeof props.text !== 'string') throw new TypeError('text() needs a string, as in text({ text: "Hello" }).');
  const font = props.font ?? DEFAULT_FONT;
  const lineHeight = props.lineHeight ?? Math.round(fontSize(font) * 1.4);
  if (!Number.isFinite(lineHeight)) throw new TypeError('"lineHeight" must be a number of pixels.');
  const complete: TextProps = { ...props, font, lineHeight };
  return create('text', complete, []);
}
