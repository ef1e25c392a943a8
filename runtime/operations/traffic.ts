import { Deadline } from '../base/deadline.ts';
import { Driver } from '../browser/driver.ts';
import type { Exchange } from '../browser/network.ts';
import { watchStorage } from '../browser/storage.ts';
import type { Tab } from '../browser/tab.ts';
import { isPlainRead } from '../browser/writes.ts';
import type { Operation } from './manifest.ts';
import { fitsRequest, wordHashes } from './requests.ts';

/** How long a failed call watches its page for a late save: while it has time left, and once it has none. */
const LATE_SAVE_MS = 5000;
const LAST_LOOK_MS = 1500;

export type Effect = 'none' | 'partial' | 'unknown';

/** The server turned the request down, so nothing was stored. A 408 may come after it has begun. */
export const wasTurnedDown = ({ status = 0 }: Exchange): boolean => status >= 400 && status < 500 && status !== 408;

export function hasMarkers(body: string, markers: string[] = []): boolean {
  const found = new Set(markers.length ? wordHashes(body) : []);
  return markers.filter((marker) => found.has(marker)).length * 2 >= markers.length;
}

/** The requests of one call, from which its effect follows. */
export class Traffic {
  readonly exchanges: Exchange[] = [];
  /** When we first gave input. What the page sent before that is its own doing. */
  firstInputAt = Number.POSITIVE_INFINITY;
  /** When we first turned the page of a list. */
  firstTurnAt = Number.POSITIVE_INFINITY;
  /** A committing action was begun, and nothing has shown that the page refused it. */
  mayHaveCommitted = false;
  /** Requests that are not plain reads, but were held back or only fetched a page of a list. */
  readonly harmless = new Set<Exchange>();
  /** Input was given, and we could not watch the page until it had finished reacting. */
  private isUnwatched = false;
  private readonly tabs = new Set<Tab>();
  private readonly stops: Array<() => void> = [];

  constructor(private readonly operation: Operation | undefined) {}

  follow(tab: Tab): void {
    if (this.tabs.has(tab)) return;
    this.tabs.add(tab);
    this.stops.push(tab.network.watch((exchange) => this.exchanges.push(exchange)));
  }

  followStorage(tab: Tab, origin: string): void {
    this.stops.push(watchStorage(tab, origin, (exchange) => this.exchanges.push(exchange)));
  }

  stop(): void {
    for (const stop of this.stops.splice(0)) stop();
  }

  isBackground(exchange: Exchange): boolean {
    const { background = [], ending } = this.operation ?? {};
    if (!exchange.polls && !background.some((pattern) => fitsRequest(pattern, exchange))) return false;
    if (ending?.kind === 'rows') return !ending.request || !fitsRequest(ending.request, exchange);
    // An app that syncs sends its changes to the address that it also polls.
    const request = ending?.kind === 'commit' ? ending.proof.request?.replace(/\{\w+\}/g, '*') : undefined;
    return !(
      ending?.kind === 'commit' &&
      request &&
      fitsRequest(request, exchange) &&
      hasMarkers(exchange.body, ending.evidence.markers)
    );
  }

  /** Whether the app was seen to read its rows with such a request: in the demonstration, or as its page loaded. */
  readsWith(request: Pick<Exchange, 'method' | 'url'>): boolean {
    const { background = [], ending } = this.operation ?? {};
    const patterns = ending?.kind === 'rows' ? [...background, ending.request ?? ''] : [];
    const addressOf = ({ method, url }: typeof request): string => `${method} ${url.split('?')[0]}`;
    return (
      patterns.some((pattern) => fitsRequest(pattern, request)) ||
      this.exchanges.some(
        (exchange) =>
          exchange.startedAt < Math.min(this.firstInputAt, this.firstTurnAt) &&
          addressOf(exchange) === addressOf(request),
      )
    );
  }

  get writes(): Exchange[] {
    const { ending } = this.operation ?? {};
    const isOwnGet = (exchange: Exchange): boolean =>
      ending?.kind === 'commit' && this.mayHaveCommitted && fitsRequest(ending.proof.request ?? '', exchange);
    const isOwnQuery = (exchange: Exchange): boolean =>
      ending?.kind === 'rows' && fitsRequest(ending.request ?? '', exchange);
    return this.exchanges.filter((exchange) => {
      if (exchange.startedAt < this.firstInputAt || isOwnQuery(exchange) || this.harmless.has(exchange)) return false;
      return (!isPlainRead(exchange) || isOwnGet(exchange)) && !this.isBackground(exchange);
    });
  }

  /** After a failure with nothing written so far: waits until our input can no longer cause a write. */
  async awaitLateWrites({ tab, deadline, answerDialog }: Driver): Promise<void> {
    if (this.firstInputAt === Number.POSITIVE_INFINITY || this.effect !== 'none') return;
    const { ending, steps } = this.operation ?? {};
    // The page's own account of its timers leaves out long ones, but the demonstration showed how long a save takes.
    const savesAfterMs = ending?.kind === 'commit' && steps?.at(-1)?.action === 'fill' ? ending.evidence.delayMs : 0;
    const dueAt = tab.actedAt + 1.5 * (savesAfterMs ?? 0);
    const watch = async (driver: Driver): Promise<void> => {
      driver.answerDialog = answerDialog;
      while (performance.now() < dueAt && !this.writes.length) await driver.nextChange();
      // A page that is being replaced takes its timers with it.
      while (!tab.navigating && !this.writes.length && !(await driver.ask('calm', 200, false)));
      tab.session.check();
    };
    const limitMs = Math.max(LAST_LOOK_MS, Math.min(deadline.remainingMs, LATE_SAVE_MS + 1.5 * (savesAfterMs ?? 0)));
    await Deadline.run(limitMs, (own) => Driver.use(tab, own, watch)).catch(() => (this.isUnwatched = true));
  }

  /** What a call that failed now has done. */
  get effect(): Effect {
    const writes = this.writes.filter((write) => !wasTurnedDown(write));
    if (this.mayHaveCommitted || this.isUnwatched) return 'unknown';
    if (!writes.length) return 'none';
    return writes.every(({ status = 500 }) => status < 400) ? 'partial' : 'unknown';
  }
}
