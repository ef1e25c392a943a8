// Flexbox props as Yoga settings.
import { Align, Edge, FlexDirection, Gutter, Justify, type Node, Overflow, PositionType, Wrap } from 'yoga-layout';
import type { Primitive, Values } from '../wire/scene.ts';

interface Setting {
  expects: string;
  accepts(value: unknown): boolean;
  /** `undefined` restores the default. */
  apply(node: Node, value: Primitive | undefined): void;
}

type Length = number | `${number}%` | undefined;

const amount = (set: (node: Node, value: number | undefined) => void): Setting => ({
  expects: 'a finite number',
  accepts: Number.isFinite,
  apply: (node, value) => set(node, value as number | undefined),
});

const length = (set: (node: Node, value: Length) => void, auto = false): Setting => ({
  expects: `a finite number${auto ? ', "auto"' : ''} or a percentage`,
  accepts: (value) =>
    typeof value === 'string' ? /^-?\d+(\.\d+)?%$/.test(value) || (auto && value === 'auto') : Number.isFinite(value),
  apply: (node, value) => set(node, value as Length),
});

/** The first choice is the default. */
const choice = <T>(choices: Record<string, T>, set: (node: Node, value: T) => void): Setting => ({
  expects: `one of ${Object.keys(choices).join(', ')}`,
  accepts: (value) => Object.hasOwn(choices, value as string),
  apply: (node, value) => set(node, choices[value as string] ?? (Object.values(choices)[0] as T)),
});

const ALIGN = { 'flex-start': Align.FlexStart, center: Align.Center, 'flex-end': Align.FlexEnd };
const ALIGN_ITEM = { stretch: Align.Stretch, ...ALIGN, baseline: Align.Baseline };
// biome-ignore format: a table
const EDGES = {
  '': Edge.All, Top: Edge.Top, Right: Edge.Right, Bottom: Edge.Bottom, Left: Edge.Left,
  Horizontal: Edge.Horizontal, Vertical: Edge.Vertical,
};

// biome-ignore format: a table
const SETTINGS = new Map<string, Setting>(Object.entries({
  width: length((node, value) => node.setWidth(value ?? 'auto'), true),
  height: length((node, value) => node.setHeight(value ?? 'auto'), true),
  minWidth: length((node, value) => node.setMinWidth(value)),
  minHeight: length((node, value) => node.setMinHeight(value)),
  maxWidth: length((node, value) => node.setMaxWidth(value)),
  maxHeight: length((node, value) => node.setMaxHeight(value)),
  flexBasis: length((node, value) => node.setFlexBasis(value ?? 'auto'), true),
  flex: amount((node, value) => node.setFlex(value)),
  flexGrow: amount((node, value) => node.setFlexGrow(value)),
  flexShrink: amount((node, value) => node.setFlexShrink(value)),
  aspectRatio: amount((node, value) => node.setAspectRatio(value)),
  gap: length((node, value) => node.setGap(Gutter.All, value)),
  rowGap: length((node, value) => node.setGap(Gutter.Row, value)),
  columnGap: length((node, value) => node.setGap(Gutter.Column, value)),
  top: length((node, value) => node.setPosition(Edge.Top, value)),
  right: length((node, value) => node.setPosition(Edge.Right, value)),
  bottom: length((node, value) => node.setPosition(Edge.Bottom, value)),
  left: length((node, value) => node.setPosition(Edge.Left, value)),
  flexDirection: choice(
    { row: FlexDirection.Row, column: FlexDirection.Column, 'row-reverse': FlexDirection.RowReverse,
      'column-reverse': FlexDirection.ColumnReverse },
    (node, value) => node.setFlexDirection(value)),
  justifyContent: choice(
    { 'flex-start': Justify.FlexStart, center: Justify.Center, 'flex-end': Justify.FlexEnd,
      'space-between': Justify.SpaceBetween, 'space-around': Justify.SpaceAround, 'space-evenly': Justify.SpaceEvenly },
    (node, value) => node.setJustifyContent(value)),
  alignItems: choice(ALIGN_ITEM, (node, value) => node.setAlignItems(value)),
  alignSelf: choice({ auto: Align.Auto, ...ALIGN_ITEM }, (node, value) => node.setAlignSelf(value)),
  alignContent: choice(
    { ...ALIGN, stretch: Align.Stretch, 'space-between': Align.SpaceBetween, 'space-around': Align.SpaceAround },
    (node, value) => node.setAlignContent(value)),
  flexWrap: choice({ nowrap: Wrap.NoWrap, wrap: Wrap.Wrap, 'wrap-reverse': Wrap.WrapReverse },
    (node, value) => node.setFlexWrap(value)),
  position: choice({ relative: PositionType.Relative, absolute: PositionType.Absolute },
    (node, value) => node.setPositionType(value)),
  overflow: choice({ visible: Overflow.Visible, hidden: Overflow.Hidden, scroll: Overflow.Scroll },
    (node, value) => node.setOverflow(value)),
}));
for (const [side, edge] of Object.entries(EDGES)) {
  SETTINGS.set(
    `padding${side}`,
    length((node, value) => node.setPadding(edge, value)),
  );
  SETTINGS.set(
    `margin${side}`,
    length((node, value) => node.setMargin(edge, value), true),
  );
}

/** Throws where the view is built, so that a bad value never reaches a layout that is half updated. */
export function checkProp(name: string, value: unknown): void {
  const setting = SETTINGS.get(name);
  if (setting && !setting.accepts(value)) {
    throw new TypeError(`"${name}" must be ${setting.expects}, not ${String(value)}.`);
  }
}

export function restyle(node: Node, before: Values, after: Values): void {
  for (const name in before) if (!(name in after)) SETTINGS.get(name)?.apply(node, undefined);
  for (const name in after) if (after[name] !== before[name]) SETTINGS.get(name)?.apply(node, after[name]);
}
