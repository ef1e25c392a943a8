import { theme } from '../kit/theme.ts';
import { linesOf, measurer } from '../layout/text.ts';
import {
  clips,
  numberOr,
  type Placed,
  paintOrder,
  placeChild,
  type Rect,
  type SceneNode,
  scrollRange,
} from '../wire/scene.ts';
import { stringOr } from '../wire/semantics.ts';

const FOCUS_RING = '#8fa0ff';
const SHORTEST_THUMB = 28;

function outline(context: CanvasRenderingContext2D, { x, y, width, height }: Rect, radius: number, inset = 0): void {
  context.beginPath();
  context.roundRect(x + inset, y + inset, width - 2 * inset, height - 2 * inset, Math.max(0, radius));
}

function stroke(
  context: CanvasRenderingContext2D,
  { bounds, node }: Placed,
  color: string,
  width: number,
  inset: number,
): void {
  outline(context, bounds, numberOr(node.props.borderRadius) - inset, inset);
  context.strokeStyle = color;
  context.lineWidth = width;
  context.stroke();
}

function paintText(context: CanvasRenderingContext2D, { bounds, node: { props } }: Placed): void {
  const font = props.font as string;
  const lineHeight = numberOr(props.lineHeight);
  const widthOf = measurer(font);
  context.font = font;
  context.fillStyle = stringOr(props.color) ?? theme.text;
  linesOf(props, bounds.width).forEach((line, index) => {
    // The server measured without this machine's fonts, so each line is fitted to the width it was given.
    const { width, fontBoundingBoxAscent: ascent, fontBoundingBoxDescent: descent } = context.measureText(line);
    context.save();
    context.translate(bounds.x, bounds.y + index * lineHeight + Math.round((lineHeight + ascent - descent) / 2));
    context.scale(widthOf(line) / (width || 1), 1);
    context.fillText(line, 0, 0);
    context.restore();
  });
}

function paintScrollbar(context: CanvasRenderingContext2D, { bounds, node }: Placed): void {
  const range = scrollRange(node).y;
  if (range === 0) return;
  const height = Math.max(SHORTEST_THUMB, bounds.height ** 2 / (bounds.height + range));
  const y = bounds.y + ((bounds.height - height) * numberOr(node.props.scrollY)) / range;
  outline(context, { x: bounds.x + bounds.width - 6, y, width: 4, height }, 2);
  context.fillStyle = `${theme.muted}99`;
  context.fill();
}

/** Draws a node and what it holds, on a canvas that ends at `bottom`. */
export function paint(context: CanvasRenderingContext2D, placed: Placed, bottom: number): void {
  const { node, bounds } = placed;
  const { props } = node;
  context.save();
  context.globalAlpha *= numberOr(props.opacity, 1);
  const background = stringOr(props.backgroundColor) ?? (placed.parent ? undefined : theme.background);
  outline(context, bounds, numberOr(props.borderRadius));
  if (background) {
    context.fillStyle = background;
    context.fill();
  }
  context.save();
  if (clips(node)) context.clip();
  if (node.kind === 'text') paintText(context, placed);
  const top = bounds.y - numberOr(props.scrollY);
  const inSight = ({ y, height, spills }: SceneNode): boolean => spills || (top + y < bottom && top + y + height > 0);
  for (const index of paintOrder(node, inSight)) paint(context, placeChild(placed, index), bottom);
  if (props.overflow === 'scroll' || !placed.parent) paintScrollbar(context, placed);
  context.restore();
  const border = numberOr(props.borderWidth);
  if (border > 0) stroke(context, placed, stringOr(props.borderColor) ?? theme.border, border, border / 2);
  if (node.semantic?.focused) stroke(context, placed, FOCUS_RING, 2, -2);
  context.restore();
}
