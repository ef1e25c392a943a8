// Shows the toolbar in a tab and in the tabs that it opens, and hears what the person presses.
import { randomUUID } from 'node:crypto';
import type { Tab } from '../../runtime/browser/tab.ts';
import toolbarScript from '../../runtime/page/toolbar/main.ts?script';
import { type Said, SHOW_STATE, TOOLBAR_BINDING, type ToolbarState } from '../../runtime/page/toolbar/protocol.ts';

const WORLD = `webmcp-toolbar-${randomUUID()}`;

export class Toolbar {
  /** Each tab, with the world of its current document. */
  private readonly worlds = new Map<Tab, number | undefined>();

  constructor(
    readonly state: ToolbarState,
    private readonly onSaid: (said: Said, tab: Tab) => void,
    private readonly onAllClosed: () => void,
  ) {}

  isIn(targetId: string | undefined): boolean {
    return [...this.worlds.keys()].some((tab) => tab.targetId === targetId);
  }

  async addTo(tab: Tab): Promise<void> {
    if (this.worlds.has(tab)) return;
    const { session } = tab;
    this.worlds.set(tab, undefined);
    session.onEnd(() => {
      this.worlds.delete(tab);
      if (!this.worlds.size) this.onAllClosed();
    });
    session.on('Runtime.bindingCalled', ({ name, payload, executionContextId }) => {
      if (name !== TOOLBAR_BINDING) return;
      const said = JSON.parse(payload) as Said;
      this.worlds.set(tab, executionContextId);
      if (said.said === 'hello') this.showIn(tab);
      else this.onSaid(said, tab);
    });
    session.tell('Runtime.addBinding', { name: TOOLBAR_BINDING, executionContextName: WORLD });
    await session.send('Page.addScriptToEvaluateOnNewDocument', {
      source: toolbarScript,
      worldName: WORLD,
      runImmediately: true,
    });
  }

  update(change: Partial<ToolbarState>): void {
    Object.assign(this.state, change);
    for (const tab of this.worlds.keys()) this.showIn(tab);
  }

  private showIn(tab: Tab): void {
    const executionContextId = this.worlds.get(tab);
    if (executionContextId === undefined) return;
    tab.session
      .send('Runtime.callFunctionOn', {
        functionDeclaration: `(state) => ${SHOW_STATE}(state)`,
        executionContextId,
        arguments: [{ value: this.state }],
      })
      .catch(() => {});
  }
}
