// What an action sets off outside the document: requests, downloads and new tabs.
import { clip } from '../../base/text.ts';
import type { Download } from '../../browser/downloads.ts';
import type { Driver } from '../../browser/driver.ts';
import type { Exchange } from '../../browser/network.ts';
import { type Request, sentTwice } from '../../browser/resends.ts';
import type { Tab } from '../../browser/tab.ts';
import { isPlainRead, isThirdParty, wasTurnedDown } from '../../browser/writes.ts';
import { resentIn } from './guarding.ts';

const MOST_REQUESTS = 50;
/** Chrome announces a new window before it has made the tab, and the tab before it has a URL. */
const NEW_TAB_MS = 2000;
const DOWNLOAD_START_MS = 300;

const IN_DOUBT = 'The app may have stored the change before it failed: check in the app before trying again.';

const summary = ({ method, url }: Exchange): string => `${method} ${clip(new URL(url).pathname, 100)}`;

const hasFailed = ({ status = 0, error }: Exchange): boolean =>
  status >= 400 || (!status && /^net::(?!ERR_ABORTED)/.test(error ?? ''));

/** A write failed without being turned down, or went through and led to a page that failed. */
const isInDoubt = (writes: Exchange[], failed: Exchange[]): boolean =>
  failed.some((one) => (isPlainRead(one) ? writes.some((write) => !hasFailed(write)) : !wasTurnedDown(one)));

export class Aftermath {
  hasOpenedTab?: true;
  /** Nothing has left the page so far. */
  isQuiet = true;
  private readonly exchanges: Exchange[] = [];
  private readonly downloads: Download[] = [];
  private readonly stops: Array<() => void>;
  private readonly knownTabs: number;
  private readonly paths: string[] = [];
  private windowAsked = false;
  private resent?: Request;

  constructor(
    private readonly driver: Driver,
    isolatedContextId?: string,
  ) {
    const { tab } = driver;
    this.knownTabs = tab.opened.length;
    this.stops = [
      tab.browser.downloads.capture(tab, this.downloads, isolatedContextId),
      tab.session.on('Page.windowOpen', () => (this.windowAsked = true)),
      tab.network.watch((exchange) => {
        if (!exchange.polls && /XHR|Fetch|Document|Script/.test(exchange.type)) this.isQuiet = false;
        const matters = exchange.navigates || (/XHR|Fetch|Document/.test(exchange.type) && !isPlainRead(exchange));
        if (
          matters &&
          (exchange.navigates || !isThirdParty(exchange, tab.url)) &&
          !exchange.polls &&
          this.exchanges.length < MOST_REQUESTS
        )
          this.exchanges.push(exchange);
      }),
    ];
  }

  stop(): void {
    for (const stop of this.stops.splice(0)) stop();
  }

  /** The tab that the action opened, once it has somewhere to go. */
  async openedTab(): Promise<Tab | undefined> {
    const { tab, deadline } = this.driver;
    const end = performance.now() + NEW_TAB_MS;
    const waitWhile = async (on: Tab, isPending: () => boolean): Promise<void> => {
      while (isPending() && !this.downloads.length && performance.now() < end) await deadline.race(on.changes.next(50));
    };
    await waitWhile(tab, () => this.windowAsked && tab.opened.length <= this.knownTabs);
    this.windowAsked = false;
    const targetId = tab.opened[this.knownTabs];
    const opened = targetId ? await deadline.race(tab.browser.attach(targetId).catch(() => undefined)) : undefined;
    if (opened) await waitWhile(opened, () => opened.alive && /^(about:blank)?$/.test(opened.url));
    tab.opened.splice(this.knownTabs);
    if (!opened?.alive || this.downloads.length) return undefined;
    this.hasOpenedTab = true;
    return opened;
  }

  /** What the app's server said to the action's writes, and the files that it sent. */
  async facts(): Promise<Record<string, unknown>> {
    const { tab, deadline } = this.driver;
    // A navigation that turns into a download is aborted a moment before the download is announced.
    const mayDownload = this.exchanges.some(({ navigates, error, status }) => navigates && error && status === 200);
    for (
      const end = performance.now() + DOWNLOAD_START_MS;
      mayDownload && !this.downloads.length && performance.now() < end;
    ) {
      await deadline.race(tab.changes.next(20));
    }
    const { paths } = this;
    for (const download of this.downloads.slice(paths.length))
      paths.push(await tab.browser.downloads.saved(download, deadline));
    const lines = (exchanges: Exchange[]): string[] =>
      exchanges.slice(0, 3).map((exchange) => `${summary(exchange)} ${exchange.status ?? exchange.error ?? 'pending'}`);
    const writes = this.exchanges.filter((exchange) => !isPlainRead(exchange));
    const failed = this.exchanges.filter(hasFailed);
    this.resent ??= await deadline.race(resentIn(tab));
    return {
      download: paths[0],
      downloads: paths.length > 1 ? paths : undefined,
      requests: lines(writes.filter((write) => !hasFailed(write))),
      failedRequests: lines(failed),
      mayBeStored: this.resent ? sentTwice(this.resent) : isInDoubt(writes, failed) ? IN_DOUBT : undefined,
    };
  }
}
