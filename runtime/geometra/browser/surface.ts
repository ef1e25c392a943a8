// A browser tab as a Surface. Every use of a tab by the generic tools goes through `use`.
import type { Deadline } from '../../base/deadline.ts';
import { refusal } from '../../base/failure.ts';
import { Connections } from '../../browser/connections.ts';
import type { Driver } from '../../browser/driver.ts';
import type { Tab } from '../../browser/tab.ts';
import type { Workspace } from '../../browser/workspace.ts';
import { keyIn } from '../../page/model/ui-tree.ts';
import type { Surface } from '../surface.ts';
import { FormIds } from './documents.ts';
import { unguard } from './guarding.ts';
import { type Marked, TabView } from './view.ts';

/** How long a page that has been parsed may go on loading what it shows. */
const LOAD_MS = 3000;

async function load(driver: Driver, url: string): Promise<void> {
  const settle = (): Promise<boolean> => driver.settle({ withinMs: LOAD_MS });
  // Holding requests would slow the loading down.
  unguard(driver.tab);
  await driver.navigate(url);
  // An app that is starting may pause between its steps, with no sign of work.
  const [wasBlank] = await Promise.all([driver.ask('waitWhileBlank', LOAD_MS / 2), settle()]);
  if (wasBlank) await settle();
  // The first input would otherwise wait for its page to open.
  Connections.of(driver.tab);
}

export class BrowserSurface implements Surface {
  readonly transport = 'proxy';
  forms = new FormIds();
  marked?: Marked;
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
    this.workspace.own(tab);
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

  nodeFor(id: string): string {
    return this.forms.nodeFor(id);
  }

  formIdFor(id: string): string {
    return this.forms.idFor(keyIn(id));
  }

  /** Starts a session on the page at `url` or, without one, on the page that is shown. */
  open(
    url: string | undefined,
    { width, height }: { width?: number; height?: number },
    deadline: Deadline,
  ): Promise<void> {
    return this.use(deadline, async (view) => {
      const { driver, dialog } = view;
      // One that cannot be answered is closed by the navigation.
      if (dialog && url) await view.answer(dialog, false).catch(() => {});
      if (width || height) {
        const size = { width: width ?? 1280, height: height ?? 720 };
        await driver.send('Emulation.setDeviceMetricsOverride', { ...size, deviceScaleFactor: 0, mobile: false });
      }
      if (url) {
        this.forms = new FormIds();
        driver.answerDialog = ({ type }) => (type === 'beforeunload' ? { accept: true } : undefined);
        await view.unlessDialog(() => load(driver, url));
      }
      void view.markPages();
    });
  }

  /** The client's own tab stays open, for a recording or a learned operation may be using it. */
  async close(): Promise<void> {
    if (this.isolatedContextId) await this.tabs[0]?.browser.closeContext(this.isolatedContextId);
  }
}
