// Moves along a list, by its pager, by scrolling or by clearing its search, without letting a write leave the page.
import { refusal } from '../base/failure.ts';
import { clip, quote } from '../base/text.ts';
import type { Driver } from '../browser/driver.ts';
import { setField } from '../browser/fields/set-field.ts';
import { type Frame, unlessStale } from '../browser/frames.ts';
import { Blocked } from '../browser/input.ts';
import { intercept } from '../browser/interception.ts';
import type { Exchange } from '../browser/network.ts';
import { isPlainRead } from '../browser/writes.ts';
import type { Way } from '../page/targets/pagers.ts';
import { dismissBanner } from './banners.ts';
import { refuseFailedRequests } from './failed-requests.ts';
import { SETTLE_MS, unansweredAtRest } from './resting.ts';
import { refuseSignInPage } from './sign-in.ts';
import type { Traffic } from './traffic.ts';

const LOADING_PATIENCE_MS = 8000;
/** With the page at rest for this long and no other rows, the way leads nowhere. */
const PATIENCE_MS = { press: 1200, scrollAgain: 400, scroll: 0 };
/** Kept back from the deadline, beside the time for one more turn, to give an answer. */
const ANSWERING_MS = 1500;

/** Looks at the list, and gives what it shows if that has changed. */
export type Look<T> = (way: Way) => Promise<T | undefined>;

export class Pager {
  /** How often other rows have been brought. */
  turns = 0;
  /** The list has been paged or scrolled, so the next operation cannot start from it. */
  hasMoved = false;
  /** Why rows that may exist were not reached. Completes "because …". */
  obstacle?: string;
  private slowestMs = 0;

  constructor(
    private readonly driver: Driver,
    private readonly traffic: Traffic,
    private readonly repairs: string[],
  ) {}

  get hasTime(): boolean {
    return this.driver.deadline.remainingMs > ANSWERING_MS + 2 * this.slowestMs;
  }

  async rewind(frame: Frame, id: number): Promise<void> {
    this.driver.tab.noteAction();
    await this.driver.call(frame, 'scrollToStart', id);
    await this.driver.settle({ withinMs: SETTLE_MS, drawn: true });
  }

  /** Takes the first of `ways` that brings other rows. Throws `Stale` if a way was drawn anew before it was taken. */
  async turn<T>(frame: Frame, ways: Way[], look: Look<T>): Promise<T | undefined> {
    const began = performance.now();
    for (const way of ways) {
      if (way.sends) this.obstacle = 'its control submits a form or a command, which may change data';
      const seen = way.sends ? undefined : await this.take(frame, way, look);
      if (seen === undefined) continue;
      this.turns++;
      this.hasMoved = true;
      this.slowestMs = Math.max(this.slowestMs, performance.now() - began);
      return seen;
    }
    return undefined;
  }

  /** Empties a search box that the app has remembered, and says whether there was one. Throws if that would write. */
  async unfilter(frame: Frame, ownTexts: string[]): Promise<boolean> {
    const { driver } = this;
    const box = await driver.call(frame, 'leftoverSearch', ownTexts).catch(unlessStale);
    if (!box) return false;
    const search = `a remembered search for ${quote(clip(box.text, 80))}`;
    await this.watched(frame, true, async (sent, stopped) => {
      await setField(driver, { frame, id: box.id }, '', { plain: true });
      await driver.input.press('Enter');
      await driver.settle({ withinMs: LOADING_PATIENCE_MS, drawn: true });
      await driver.loaded();
      if (stopped.length)
        throw refusal(
          `The list is narrowed by ${search}. Clear it in the app: doing so sends ${stopped[0]}, which was held back.`,
        );
      await refuseFailedRequests(driver, sent, true);
    });
    this.repairs.push(`${search} was cleared`);
    return true;
  }

  private take<T>(frame: Frame, way: Way, look: Look<T>): Promise<T | undefined> {
    const { driver } = this;
    return this.watched(frame, way.kind !== 'scroll', async (sent, stopped) => {
      await this.follow(frame, way);
      const seen = await this.outcome(way, look, sent);
      if (seen !== undefined) return seen;
      if (stopped.length) this.obstacle = `its control sends ${stopped[0]}, which may change data and was held back`;
      else await refuseFailedRequests(driver, sent, true);
      if (sent.some(({ navigates }) => navigates)) await refuseSignInPage(driver);
      return undefined;
    });
  }

  /** Runs `work` with the requests that it causes and, if it `givesInput`, the writes among them that were held back. */
  private async watched<T>(
    frame: Frame,
    givesInput: boolean,
    work: (sent: Exchange[], stopped: string[]) => Promise<T>,
  ): Promise<T> {
    const { driver, traffic } = this;
    traffic.firstTurnAt = Math.min(traffic.firstTurnAt, performance.now());
    const sent: Exchange[] = [];
    const stopped: string[] = [];
    const stopWatching = driver.tab.network.watch((exchange) => sent.push(exchange));
    const stopGuarding = givesInput ? await this.guard(frame, stopped) : undefined;
    try {
      return await work(sent, stopped);
    } finally {
      stopWatching();
      // Whatever the input sent was either held back or is how this list reads.
      if (stopGuarding) for (const exchange of sent) if (exchange.method !== 'WS') traffic.harmless.add(exchange);
      await stopGuarding?.();
    }
  }

  private guard(frame: Frame, stopped: string[]): Promise<() => Promise<void>> {
    return this.driver.step(() =>
      intercept(frame.session, {
        urlPatterns: ['*'],
        blocks: ({ request: { method, url, postData: body = '' }, resourceType }) => {
          if (isPlainRead({ method, body }) || this.traffic.readsWith({ method, url })) return false;
          if (resourceType !== 'Ping') stopped.push(`${method} ${new URL(url).pathname}`);
          return true;
        },
      }),
    );
  }

  private async follow(frame: Frame, { kind, id }: Way): Promise<void> {
    const { driver } = this;
    driver.deadline.waitingFor = 'more rows';
    if (kind === 'scroll') {
      driver.tab.noteAction();
      return driver.call(frame, 'scrollPast', id);
    }
    this.hasMoved = true;
    for (const end = performance.now() + PATIENCE_MS.press; ; await driver.ask('nextChange')) {
      try {
        await driver.input.click({ frame, id });
        return;
      } catch (error) {
        if (!(error instanceof Blocked)) throw error;
        const dismissed = await dismissBanner(driver, { frame, id });
        if (dismissed) this.repairs.push(dismissed);
        else if (performance.now() > end) throw error;
      }
    }
  }

  private async outcome<T>(way: Way, look: Look<T>, sent: Exchange[]): Promise<T | undefined> {
    const { driver } = this;
    const began = performance.now();
    const isExpected = way.hasRoom === true && this.turns > 0;
    const patience = PATIENCE_MS[way.kind !== 'scroll' ? 'press' : this.turns ? 'scrollAgain' : 'scroll'];
    for (let restingSince = began, looks = 1; ; looks++) {
      const isAwaited = (await unansweredAtRest(driver, began)).length > 0;
      await driver.loaded();
      const elapsed = performance.now() - began;
      const [seen, showsLoading] = await Promise.all([look(way), driver.ask('showsLoading', true)]);
      // The list's own request may be taken for a poll, since it is sent again and again.
      const isAsking = sent.some(({ type, endedAt }) => /XHR|Fetch/.test(type) && endedAt === undefined);
      const isLoading =
        seen === undefined
          ? (showsLoading || isAsking) && elapsed < LOADING_PATIENCE_MS
          : showsLoading && way.kind === 'next' && elapsed < SETTLE_MS;
      if (isAwaited || isLoading) restingSince = performance.now();
      else if (seen !== undefined) return seen;
      // What watches the end of a list hears of a scroll only after the next frame.
      else if (looks > 1 && performance.now() - restingSince > patience * (isExpected ? 3 : 1)) return undefined;
    }
  }
}
