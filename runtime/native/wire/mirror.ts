// Reads a server's frames and patches into a scene. Everything here treats its input as untrusted.
import { isRecord, LIMITS } from './protocol.ts';
import type { Rect, SceneNode, Values } from './scene.ts';

const SIDES = ['x', 'y', 'width', 'height'] as const;

/** Texts, nested as their nodes are. */
export type Texts = string | Texts[];

export interface MirroredNode extends SceneNode {
  parent?: MirroredNode;
  children: MirroredNode[];
  /** What a reader worked out from this node and those in it. It is dropped when any of them changes. */
  derived?: { role: string; name?: string; text?: string; texts?: Texts[] };
}

export class MalformedFrame extends Error {}

function listOf(value: unknown, what: string): unknown[] {
  if (value === undefined || Array.isArray(value)) return value ?? [];
  throw new MalformedFrame(`${what} must be an array`);
}

function recordOf(value: unknown, what: string): Record<string, unknown> {
  if (isRecord(value)) return value;
  throw new MalformedFrame(`${what} must be an object`);
}

function sideOf(source: Record<string, unknown>, side: keyof Rect): number {
  const value = source[side];
  if (!Number.isFinite(value)) throw new MalformedFrame(`"${side}" must be a finite number`);
  if ((value as number) < 0 && side.length > 1) throw new MalformedFrame(`"${side}" must not be negative`);
  return value as number;
}

/** Nothing we read is nested, so nested values are dropped rather than trusted. */
function valuesOf(value: unknown): Values | undefined {
  if (!isRecord(value)) return undefined;
  for (const name in value) if (typeof value[name] === 'object') value[name] = undefined;
  return value as Values;
}

function ownFields(
  tree: Record<string, unknown>,
  layout: Record<string, unknown>,
  parent?: MirroredNode,
): MirroredNode {
  if (typeof tree.kind !== 'string') throw new MalformedFrame('a node needs a "kind"');
  return {
    id: typeof tree.id === 'number' ? tree.id : undefined,
    kind: tree.kind,
    key: typeof tree.key === 'string' ? tree.key : undefined,
    props: valuesOf(tree.props) ?? {},
    semantic: valuesOf(tree.semantic),
    handlers: valuesOf(tree.handlers),
    x: sideOf(layout, 'x'),
    y: sideOf(layout, 'y'),
    width: sideOf(layout, 'width'),
    height: sideOf(layout, 'height'),
    lineCount: typeof layout.lineCount === 'number' ? layout.lineCount : undefined,
    spills: tree.spills === true,
    children: [],
    parent,
    derived: undefined,
  };
}

const sizeOf = (nodes: SceneNode[]): number => nodes.reduce((sum, node) => sum + sizeOf(node.children), nodes.length);

const isIndex = (value: unknown): value is number => Number.isInteger(value) && (value as number) >= 0;

/** A client's copy of the server's scene. After a MalformedFrame it must be discarded. */
export class Mirror {
  root?: MirroredNode;
  /** Whether the server is ours, and so speaks our extension. */
  extended = false;
  private nodeCount = 0;

  /** Applies a `frame` or `patch`, and says whether the message was one. */
  apply(message: Record<string, unknown>): boolean {
    if (message.type === 'frame') {
      this.nodeCount = 0;
      this.extended = message.scene !== undefined;
      this.root = this.read(message.scene ?? message.tree, message.scene ?? message.layout, 1);
    } else if (message.type === 'patch') {
      const spliced = new Set<SceneNode>();
      for (const patch of listOf(message.patches, '"patches"')) this.patch(recordOf(patch, 'a patch'), spliced);
    } else return false;
    return true;
  }

  private read(rawTree: unknown, rawLayout: unknown, depth: number, parent?: MirroredNode): MirroredNode {
    if (depth > LIMITS.frameDepth) throw new MalformedFrame(`it nests deeper than ${LIMITS.frameDepth} levels`);
    if (++this.nodeCount > LIMITS.nodes) throw new MalformedFrame(`it has more than ${LIMITS.nodes} nodes`);
    const tree = recordOf(rawTree, 'a tree node');
    const layout = recordOf(rawLayout, 'the layout of each tree node');
    const node = ownFields(tree, layout, parent);
    const layouts = listOf(layout.children, '"children"');
    node.children = listOf(tree.children, '"children"').map((child, at) =>
      this.read(child, layouts[at], depth + 1, node),
    );
    return node;
  }

  private patch(patch: Record<string, unknown>, spliced: Set<SceneNode>): void {
    const path = listOf(patch.path ?? null, '"path"');
    let node = this.root;
    for (const index of path) node = isIndex(index) ? node?.children[index] : undefined;
    if (!node) return;
    if (patch.node !== undefined || patch.splice !== undefined) {
      for (let at: MirroredNode | undefined = node; at; at = at.parent) at.derived = undefined;
    }
    if (patch.node !== undefined) {
      const fields = recordOf(patch.node, '"node"');
      Object.assign(node, ownFields(fields, fields, node.parent), { children: node.children });
    }
    for (const side of SIDES) if (patch[side] !== undefined) node[side] = sideOf(patch, side);
    if (patch.splice === undefined) return;
    // Each splice copies the children, so many on one node would cost far more than their size.
    if (spliced.has(node)) throw new MalformedFrame('it splices one node twice');
    spliced.add(node);
    const { start, remove, insert } = recordOf(patch.splice, '"splice"');
    if (!isIndex(start) || !isIndex(remove)) throw new MalformedFrame('a splice needs a "start" and a "remove"');
    this.nodeCount -= sizeOf(node.children.slice(start, start + remove));
    const added = listOf(insert, '"insert"').map((child) => this.read(child, child, path.length + 2, node));
    node.children = node.children.slice(0, start).concat(added, node.children.slice(start + remove));
  }
}
