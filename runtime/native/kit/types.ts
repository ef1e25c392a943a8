// The types that an app sees.

export type Length = number | `${number}%`;
type Sides<Name extends string, Value> = {
  [Key in `${Name}${'' | 'Top' | 'Right' | 'Bottom' | 'Left' | 'Horizontal' | 'Vertical'}`]?: Value;
};
type Alignment = 'flex-start' | 'center' | 'flex-end' | 'stretch';

export interface Semantic {
  role?: string;
  tag?: string;
  ariaLabel?: string;
  valueText?: string;
  placeholder?: string;
  ariaChecked?: boolean | 'mixed';
  ariaSelected?: boolean;
  ariaDisabled?: boolean;
  ariaReadOnly?: boolean;
  ariaExpanded?: boolean;
  ariaInvalid?: boolean;
  ariaRequired?: boolean;
  ariaBusy?: boolean;
  validationError?: string;
  /** On the root: the address of the current screen, for apps that have routes. */
  pageUrl?: string;
}

/** What any element takes. */
export interface ItemProps extends Sides<'margin', Length | 'auto'> {
  /** Tells siblings apart across renders. Give one to every row of a list that changes. */
  key?: string | number;
  semantic?: Semantic;
  width?: Length | 'auto';
  height?: Length | 'auto';
  minWidth?: Length;
  minHeight?: Length;
  maxWidth?: Length;
  maxHeight?: Length;
  flex?: number;
  flexGrow?: number;
  flexShrink?: number;
  flexBasis?: Length | 'auto';
  alignSelf?: Alignment | 'baseline' | 'auto';
  aspectRatio?: number;
  position?: 'relative' | 'absolute';
  top?: Length;
  right?: Length;
  bottom?: Length;
  left?: Length;
  zIndex?: number;
  display?: 'flex' | 'none';
  opacity?: number;
  backgroundColor?: string;
}

export interface PointerEvent {
  x: number;
  y: number;
  /** From the corner of the box whose handler runs. */
  localX: number;
  localY: number;
}

export interface WheelEvent extends PointerEvent {
  deltaX: number;
  deltaY: number;
}

export interface KeyEvent {
  key: string;
  code: string;
  shiftKey: boolean;
  ctrlKey: boolean;
  metaKey: boolean;
  altKey: boolean;
}

export interface CompositionEvent {
  data: string;
}

/** A handler may return a promise; the view is rendered again when it settles. */
export type Handler<Event> = (event: Event) => unknown;

export interface Handlers {
  onClick?: Handler<PointerEvent>;
  onPointerDown?: Handler<PointerEvent>;
  onPointerUp?: Handler<PointerEvent>;
  onPointerMove?: Handler<PointerEvent>;
  onWheel?: Handler<WheelEvent>;
  onKeyDown?: Handler<KeyEvent>;
  onKeyUp?: Handler<KeyEvent>;
  onCompositionStart?: Handler<CompositionEvent>;
  onCompositionUpdate?: Handler<CompositionEvent>;
  onCompositionEnd?: Handler<CompositionEvent>;
  onFocus?: () => unknown;
  onBlur?: () => unknown;
}

export interface BoxProps extends ItemProps, Handlers, Sides<'padding', Length> {
  flexDirection?: 'row' | 'column' | 'row-reverse' | 'column-reverse';
  flexWrap?: 'nowrap' | 'wrap' | 'wrap-reverse';
  justifyContent?: 'flex-start' | 'center' | 'flex-end' | 'space-between' | 'space-around' | 'space-evenly';
  alignItems?: Alignment | 'baseline';
  alignContent?: Alignment | 'space-between' | 'space-around';
  gap?: Length;
  rowGap?: Length;
  columnGap?: Length;
  overflow?: 'visible' | 'hidden' | 'scroll';
  /** Give these, with `onWheel`, to keep the scroll position yourself. Otherwise the server keeps it. */
  scrollX?: number;
  scrollY?: number;
  /** Takes focus when it appears, or when this turns true. */
  autoFocus?: boolean;
  /** Is scrolled into sight when it appears, or when this turns true. */
  scrollIntoView?: boolean;
  /** On a child of the focused box, such as a caret: that box scrolls to keep it in sight. */
  keepInView?: boolean;
  borderColor?: string;
  borderWidth?: number;
  borderRadius?: number;
  cursor?: string;
  pointerEvents?: 'auto' | 'none';
}

export interface TextProps extends ItemProps {
  text: string;
  /** CSS shorthand with a size in pixels, such as `bold 14px sans-serif`. */
  font?: string;
  lineHeight?: number;
  color?: string;
  whiteSpace?: 'normal' | 'nowrap';
}

/** Made by `box` and `text`, and never changed: returning the same element again skips all work on it. */
export interface Element {
  readonly kind: 'box' | 'text';
  readonly key?: string;
  readonly props: Readonly<Record<string, string | number | boolean | undefined>>;
  readonly semantic?: Semantic;
  readonly handlers?: Handlers;
  readonly children: readonly Element[];
  readonly depth: number;
  readonly size: number;
}

/** `false`, `null` and `undefined` are left out, so `condition && box(…)` works. */
export type Child = Element | false | null | undefined;
