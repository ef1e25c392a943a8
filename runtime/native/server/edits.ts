// Our extension's encoding: the whole scene once, then only what changed.
import { type Edit, rectOf, type SceneNode, sameRect, sameValues } from '../wire/scene.ts';

function collect(before: SceneNode, after: SceneNode, path: number[], edits: Edit[]): void {
  const { children, ...own } = after;
  const unchanged =
    before.id === after.id &&
    before.key === after.key &&
    before.spills === after.spills &&
    before.lineCount === after.lineCount &&
    sameValues(before.props, after.props) &&
    sameValues(before.semantic, after.semantic) &&
    sameValues(before.handlers, after.handlers);
  if (!unchanged) edits.push({ path, node: own });
  else if (!sameRect(before, after)) edits.push({ path, ...rectOf(after) });

  const old = before.children;
  if (old === children) return;
  const shared = Math.min(old.length, children.length);
  let head = 0;
  while (head < shared && old[head]?.id === children[head]?.id) head++;
  let tail = 0;
  while (head + tail < shared && old.at(-1 - tail)?.id === children.at(-1 - tail)?.id) tail++;
  const remove = old.length - head - tail;
  const insert = children.slice(head, children.length - tail);
  if (remove > 0 || insert.length > 0) edits.push({ path, splice: { start: head, remove, insert } });
  children.forEach((child, at) => {
    if (at >= head && at < head + insert.length) return;
    const previous = old[at < head ? at : at - insert.length + remove] as SceneNode;
    if (previous !== child) collect(previous, child, [...path, at], edits);
  });
}

/** The body of the message that takes a client from `before` to `after`, if any is needed. */
export function encodeEdits(before: SceneNode | undefined, after: SceneNode): string | undefined {
  if (!before) return `"type":"frame","scene":${JSON.stringify(after)}`;
  const edits: Edit[] = [];
  collect(before, after, [], edits);
  return edits.length > 0 ? `"type":"patch","patches":${JSON.stringify(edits)}` : undefined;
}
