// A browser tab as a Surface. Every use of a tab by the generic tools goes through `use`.
import type { Deadline } from '../../base/deadline.ts';
import { refusal } from '../../base/failure.ts';
import type { Tab } from '../../browser/tab.ts';
import type { Workspace } from '../../browser/workspace.ts';
import type { Surface } from '../surface.ts';
import { FormIds } from './documents.ts';
import { TabView } from './view.ts';

export class BrowserSurface implements Surface {
  readonly transport = 'proxy';
  forms = new FormIds();
  /** The document and URL at the last `mark`. */
  marked?: { serial?: number; url: string };
  /** An isolated session's tabs, the current one last. The others use the client's own tab. */
  private readonly tabs: Tab[] = [];

  constructor(
    private readonly workspace: Workspace,
    readonly isolatedContextId?: string,
  ) {}

  get tab(): Tab | undefined {
    return this.isolatedContextId ? this.tabs.findLast(({ alive }) => alive) : this.workspace.openTab;
  }

  get url(): string {
    return this.tab?.url ?? 'about:blank';
  }

  get alive(): boolean {
    return this.tab !== undefined;
  }

  moveTo(tab: Tab): void {
    if (this.isolatedContextId) this.tabs.push(tab);
    else this.workspace.moveTo(tab);
  }

  async use<T>(deadline: Deadline, work: (view: TabView) => Promise<T>): Promise<T> {
    if (!this.tab) throw refusal('Not connected: the tab was closed. Call geometra_connect again.');
    const view = new TabView(this, this.tab, deadline);
    try {
      return await work(view);
    } finally {
      view.release();
    }
  }

  /** The client's own tab stays open, for a recording or a learned operation may be using it. */
  async close(): Promise<void> {
    if (this.isolatedContextId) await this.tabs[0]?.browser.closeContext(this.isolatedContextId);
  }
}
