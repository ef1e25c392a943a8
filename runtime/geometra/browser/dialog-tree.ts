// A JavaScript dialog as a small interface of its own, so that it is read and answered like any other dialog.
import type { Dialog } from '../../browser/tab.ts';
import type { Bounds, NodeState, UiTree } from '../../page/model/ui-tree.ts';

type Part = 'root' | 'box' | 'message' | 'input' | 'ok' | 'cancel';

const ROLES: Record<Part, string> = {
  root: 'generic',
  box: 'dialog',
  message: 'text',
  input: 'textbox',
  ok: 'button',
  cancel: 'button',
};
const trees = new WeakMap<Dialog, DialogTree>();
let dialogs = 0;

export class DialogTree implements UiTree<Part> {
  readonly root = 'root';
  readonly viewport = { width: 400, height: 240 };
  /** What has been typed into a prompt. */
  typed?: string;
  private readonly serial = ++dialogs;
  private readonly parts: Part[];

  private constructor(readonly dialog: Dialog) {
    const { type } = dialog;
    this.parts =
      type === 'alert'
        ? ['message', 'ok']
        : ['message', ...(type === 'prompt' ? ['input' as const] : []), 'ok', 'cancel'];
  }

  static of(dialog: Dialog): DialogTree {
    const tree = trees.get(dialog) ?? new DialogTree(dialog);
    trees.set(dialog, tree);
    return tree;
  }

  children(part: Part): Part[] {
    return part === 'root' ? ['box'] : part === 'box' ? this.parts : [];
  }

  parent(part: Part): Part | undefined {
    return part === 'root' ? undefined : part === 'box' ? 'root' : 'box';
  }

  key(part: Part): string {
    return `dialog${this.serial}.${part}`;
  }

  byKey(key: string): Part | undefined {
    return ['box' as const, ...this.parts].find((part) => this.key(part) === key);
  }

  role(part: Part): string {
    return ROLES[part];
  }

  name(part: Part): string {
    return part === 'ok' ? 'OK' : part === 'cancel' ? 'Cancel' : part === 'root' ? '' : this.dialog.message;
  }

  text(part: Part): string {
    return this.name(part);
  }

  value(part: Part): string | undefined {
    return part === 'input' ? (this.typed ?? this.dialog.defaultPrompt) : undefined;
  }

  state(part: Part): NodeState {
    return part === 'input' ? { focused: true } : {};
  }

  error(): undefined {
    return undefined;
  }

  bounds(part: Part): Bounds {
    const row = this.parts.indexOf(part);
    return row < 0 ? { x: 0, y: 0, ...this.viewport } : { x: 0, y: row * 60, width: this.viewport.width, height: 60 };
  }

  visibleBounds(part: Part): Bounds {
    return this.bounds(part);
  }

  isFocusable(part: Part): boolean {
    return ROLES[part] === 'button' || part === 'input';
  }
}
