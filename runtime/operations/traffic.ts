import { Deadline } from '../base/deadline.ts';
import { Failure } from '../base/failure.ts';
import { Driver } from '../browser/driver.ts';
import type { Exchange } from '../browser/network.ts';
import { type Request, ResendGuard, sentTwice } from '../browser/resends.ts';
import { watchStorage } from '../browser/storage.ts';
import type { Tab } from '../browser/tab.ts';
import { isPlainRead, isThirdParty, looksLikeQuery, wasTurnedDown } from '../browser/writes.ts';
import type { Operation, StepWrite } from './manifest.ts';
import { fitsRequest, wordHashes } from './requests.ts';

/** How long a failed call watches its page for a late save: while it has time left, and once it has none. */
const LATE_SAVE_MS = 5000;
const LAST_LOOK_MS = 1500;

export type Effect = 'none' | 'partial' | 'unknown';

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
  private resent?: Request;
  private readonly tabs = new Set<Tab>();
  private readonly guards = new Map<Tab, ResendGuard>();
  private readonly stops: Array<() => void> = [];

  constructor(private readonly operation: Operation | undefined) {}

  follow(tab: Tab): void {
    if (this.tabs.has(tab)) return;
    this.tabs.add(tab);
    this.stops.push(tab.network.watch((exchange) => this.exchanges.push(exchange)));
  }

  /** Keeps Chrome from sending the tab's writes twice, from the first `beforeInput` on. */
  guard(tab: Tab): void {
    if (this.guards.has(tab)) return;
    const isWrite = (request: Request): boolean => this.isWrite(request) && !isThirdParty(request, tab.url);
    const guard = new ResendGuard(tab, isWrite);
    this.guards.set(tab, guard);
    this.stops.push(() => guard.stop());
  }

  async beforeInput(tab: Tab): Promise<void> {
    await this.guards.get(tab)?.beforeInput();
  }

  async refuseIfResent(): Promise<void> {
    for (const guard of this.guards.values()) this.resent ??= await guard.resent();
    if (this.resent) throw new Failure('unknown', sentTwice(this.resent));
  }

  followStorage(tab: Tab, origin: string): void {
    this.stops.push(watchStorage(tab, origin, (exchange) => this.exchanges.push(exchange)));
  }

  stop(): void {
    for (const stop of this.stops.splice(0)) stop();
  }

  isBackground(exchange: Request & { polls?: boolean }): boolean {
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
    return this.exchanges.filter(
      (exchange) => exchange.startedAt >= this.firstInputAt && !this.harmless.has(exchange) && this.isWrite(exchange),
    );
  }

  private isWrite(request: Request): boolean {
    const { ending } = this.operation ?? {};
    if (ending?.kind === 'rows' && fitsRequest(ending.request ?? '', request)) return false;
    const proof = ending?.kind === 'commit' ? ending.proof : undefined;
    const fits = (write?: Partial<StepWrite>): boolean => fitsRequest(write?.request ?? '', request);
    // With no demonstration to say where an operation writes, any POST may.
    const isQuery = ending !== undefined && looksLikeQuery(request) && ![proof, ...(proof?.also ?? [])].some(fits);
    const isOwn = this.mayHaveCommitted && fits(proof);
    return ((!isPlainRead(request) && !isQuery) || isOwn) && !this.isBackground(request);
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
    if (this.mayHaveCommitted || this.isUnwatched || this.resent) return 'unknown';
    if (!writes.length) return 'none';
    return writes.every(({ status = 500 }) => status < 400) ? 'partial' : 'unknown';
  }
}
