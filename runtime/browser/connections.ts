// CDP has no command for the browser's pool of connections, but Chrome's own net-internals page has.
import type { Session } from './session.ts';
import type { Tab } from './tab.ts';

/** Any file of that page can send its commands, and this one has nothing to run or draw. */
const NET_INTERNALS = 'chrome://net-internals/strings.m.js';
const PATIENCE_MS = 2000;

const known = new WeakMap<Session, Map<string | undefined, Connections>>();

/** The connections of one browser context, reached through a hidden page that ends with our CDP connection. */
export class Connections {
  private readonly page: Promise<Session | undefined>;

  private constructor(
    tab: Tab,
    private readonly forget: () => void,
  ) {
    this.page = this.open(tab).catch(() => undefined);
  }

  static of(tab: Tab): Connections {
    const { session } = tab.browser;
    const all = known.get(session) ?? new Map<string | undefined, Connections>();
    const connections = all.get(tab.contextId) ?? new Connections(tab, () => all.delete(tab.contextId));
    known.set(session, all.set(tab.contextId, connections));
    return connections;
  }

  async ready(): Promise<void> {
    await this.page;
  }

  /** Closes those that carry no request. Says whether it could: a policy may forbid the page, and a bare shell has none. */
  async closeIdle(): Promise<boolean> {
    const expression = "chrome.send('closeIdleSockets')";
    const answer = await this.ask((page) => page.send('Runtime.evaluate', { expression }));
    return answer !== undefined && !answer.exceptionDetails;
  }

  /** The time on the clock by which the browser times requests, in seconds. */
  async now(): Promise<number | undefined> {
    const answer = await this.ask((page) => page.send('Performance.getMetrics'));
    return answer?.metrics.find(({ name }) => name === 'Timestamp')?.value;
  }

  private async ask<T>(question: (page: Session) => Promise<T>): Promise<T | undefined> {
    const page = await this.page;
    if (!page) return undefined;
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, PATIENCE_MS, undefined);
      void question(page)
        .then(resolve, () => resolve(undefined))
        .finally(() => clearTimeout(timer));
    });
  }

  private async open({ browser, contextId }: Tab): Promise<Session> {
    const create = (browserContextId?: string): Promise<{ targetId: string }> =>
      browser.session.send('Target.createTarget', {
        url: NET_INTERNALS,
        hidden: true,
        background: true,
        browserContextId,
      });
    // Some versions refuse the id of the default context.
    const { targetId } = await create(contextId).catch(() => create());
    const page = await browser.attachSession(targetId);
    page.onEnd(this.forget);
    page.on('Inspector.targetCrashed', () => {
      page.end('The page crashed.');
      browser.session.tell('Target.closeTarget', { targetId });
    });
    page.tell('Inspector.enable');
    await page.send('Performance.enable');
    return page;
  }
}
