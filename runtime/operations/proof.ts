// Decides whether the app has stored a change.
import { Failure } from '../base/failure.ts';
import { clip, quote, quoteAll, tidy } from '../base/text.ts';
import type { Driver } from '../browser/driver.ts';
import type { Exchange } from '../browser/network.ts';
import { wasTurnedDown } from '../browser/writes.ts';
import type { Glance } from '../page/glance.ts';
import type { Query } from '../page/targets/locate.ts';
import type { Proof, Write } from './api.d.ts';
import { describeQuery, look } from './finder.ts';
import type { Evidence } from './manifest.ts';
import { type Before, complaintsIn, objectionsIn, Reaction } from './reaction.ts';
import { carrierOf, complaintIn, fitsPath, fitsRequest, parsedJson, switchesIn, verdictsIn } from './requests.ts';
import { refuseSignInPage, signInNeeded } from './sign-in.ts';
import { hasMarkers, type Traffic } from './traffic.ts';

/** With the page at rest for this long, plus twice the demonstrated delay, no request is coming. */
const PATIENCE_MS = 1500;
const AFTERMATH_MS = 5000;
const LOOK_MS = 100;

const valuesOf = ({ carries = [] }: Partial<Write>): string[] =>
  carries.flat().flatMap((value) => (value === undefined ? [] : String(value)));

export class Prover {
  private readonly reaction: Reaction;
  private readonly carriers = new WeakMap<Exchange, Promise<{ body: string; carries: (value: string) => boolean }>>();

  constructor(
    private readonly driver: Driver,
    private readonly traffic: Traffic,
    private readonly before: Before,
    private readonly evidence: Evidence,
    ownTexts: string[],
  ) {
    this.reaction = new Reaction(driver, before, evidence, ownTexts);
  }

  /** Returns what the page then shows, and only if the change is stored. `removed` is the record that must have gone. */
  async prove(proof: Proof, removed?: Query): Promise<Glance> {
    const main = proof.request
      ? await this.answered({ ...proof, request: proof.request }, this.before.at, this.evidence)
      : undefined;
    if (main) await this.judge(main, this.evidence.answer, proof.redirects);
    for (const write of proof.also ?? []) await this.judge(await this.answered(write, this.traffic.firstInputAt, {}));
    await this.judgeOtherWrites();
    const news = await this.aftermath();
    if (main?.navigates || this.evidence.lands)
      await this.reaction.judgeLanding(
        news,
        this.traffic.exchanges.findLast(({ navigates, startedAt }) => navigates && startedAt >= this.before.at),
      );
    await this.reaction.judgeMessages(news, main);
    if (removed) await this.awaitPage(removed, false);
    if (proof.shows !== undefined) await this.awaitPage({ text: proof.shows.split('\n')[0] }, true);
    return news;
  }

  private read(exchange: Exchange): Promise<{ body: string; carries: (value: string) => boolean }> {
    let reading = this.carriers.get(exchange);
    if (!reading) {
      reading = exchange.wholeBody().then((body) => ({ body, carries: carrierOf(exchange.url, body) }));
      this.carriers.set(exchange, reading);
    }
    return this.driver.deadline.race(reading);
  }

  /** The values that the request should have and lacks, or nothing if it is not the real write at all. */
  private async lacking(
    exchange: Exchange,
    write: Write,
    { fields = {}, markers }: Evidence,
  ): Promise<string[] | undefined> {
    const { body, carries } = await this.read(exchange);
    const switches = Object.keys(fields).length ? switchesIn(body) : {};
    if (
      (!valuesOf(write).length && !hasMarkers(body, markers)) ||
      Object.entries(fields).some(([key, value]) => switches[key] !== value)
    )
      return undefined;
    return valuesOf(write).filter((value) => !carries(value));
  }

  /** Waits for the request that carries the values, and for its answer. */
  private async answered(write: Write, since: number, evidence: Evidence): Promise<Exchange> {
    const { driver, traffic } = this;
    const patience = PATIENCE_MS + 2 * (this.evidence.delayMs ?? 0);
    for (let restingSince = performance.now(); ; ) {
      const sent = traffic.exchanges.filter(
        (exchange) => exchange.startedAt >= since && fitsRequest(write.request, exchange, write.values),
      );
      const lacks = await Promise.all(sent.map((exchange) => this.lacking(exchange, write, evidence)));
      const whole = sent.filter((_, index) => lacks[index]?.length === 0);
      // A socket's message has no answer of its own unless the demonstration showed one.
      const done = whole.find(({ endedAt, method }) => endedAt !== undefined || (method === 'WS' && !evidence.answer));
      if (done) return done;
      driver.deadline.waitingFor = whole.length ? `the answer to ${write.request}` : `the app to send ${write.request}`;
      const seen = traffic.exchanges.length;
      if (whole.every(({ endedAt }) => endedAt === undefined) && seen === traffic.exchanges.length)
        await driver.nextChange(LOOK_MS);
      if (whole.length || seen !== traffic.exchanges.length) continue;
      if (driver.awaitedRequests().length || !(await driver.ask('calm', 1, false))) restingSince = performance.now();
      // On a busy machine, the request can come and go while the page is being asked.
      if (seen !== traffic.exchanges.length) continue;
      const rested = performance.now() - restingSince;
      if (rested > LOOK_MS * 2 + (this.evidence.delayMs ?? 0)) await this.refuseIfPageDid();
      if (rested > patience) throw await this.neverSent(write, lacks.findLast(Boolean));
    }
  }

  /** The page turned the input down itself, before sending anything. */
  private async refuseIfPageDid(): Promise<void> {
    const own = this.traffic.writes.filter(({ startedAt }) => startedAt >= this.before.at);
    for (const write of own) if (wasTurnedDown(write)) await this.judge(write);
    if (own.length) return;
    // A question that nobody expected was answered with Cancel.
    const complaints = [...new Set([...this.before.dialogs, ...objectionsIn(await this.reaction.news())])];
    if (!complaints.length) return;
    this.traffic.mayHaveCommitted = false;
    throw new Failure('state_error', `The app did not accept the input: ${quoteAll(complaints)}.`);
  }

  private async neverSent({ request }: Write, lacked?: string[]): Promise<Failure> {
    await refuseSignInPage(this.driver);
    const said = complaintsIn(await this.reaction.news());
    const what = lacked ? `The app sent ${request} without ${quoteAll(lacked)}` : `The app never sent ${request}`;
    return new Failure(
      lacked ? 'state_error' : 'timeout',
      `${what}, so the change is not proved.${said.length ? ` It says: ${quoteAll(said)}.` : ''}`,
    );
  }

  private async judge(exchange: Exchange, goodAnswer: Record<string, string> = {}, redirects = false): Promise<void> {
    const { method, url, status, error, redirectedTo, navigates } = exchange;
    if (method === 'WS' && status === undefined) return;
    const request = `${method} ${new URL(url).pathname}`;
    if (status === undefined)
      throw new Failure('unknown', `${request} got no answer (${error}), so it may or may not be stored.`);
    if (wasTurnedDown(exchange)) this.traffic.mayHaveCommitted = false;
    if (status === 401) throw signInNeeded(this.driver.tab.url);
    if (
      redirectedTo &&
      /\b(log|sign)[_-]?(in|on)\b/i.test(new URL(redirectedTo).pathname) &&
      !(this.evidence.lands && fitsPath(this.evidence.lands, redirectedTo))
    ) {
      throw signInNeeded(redirectedTo);
    }
    const answer = navigates || redirectedTo ? '' : await this.driver.deadline.race(exchange.answer());
    const isOtherVerdict =
      answer !== '' && Object.entries(goodAnswer).some(([field, value]) => verdictsIn(answer)[field] !== value);
    const complaint = complaintIn(answer) ?? (isOtherVerdict ? answer : undefined);
    if (status < 400 && complaint === undefined && (!redirects || redirectedTo)) return;
    await this.driver.settle({ withinMs: 1000 });
    await refuseSignInPage(this.driver);
    const said = objectionsIn(await this.reaction.news());
    const message = (parsedJson(answer) as { message?: unknown } | undefined)?.message;
    const fromAnswer =
      complaint ??
      (typeof message === 'string'
        ? message
        : navigates && status >= 400
          ? await this.driver.ask('pageText')
          : answer.replace(/<[^>]*>/g, ' '));
    const texts = [...new Set([...said, ...(complaint || !said.length ? [clip(tidy(fromAnswer), 300)] : [])])].filter(
      Boolean,
    );
    const how = status >= 400 ? `answered ${request} with status ${status}` : 'did not accept the change';
    throw new Failure(
      status >= 500 ? 'unknown' : 'state_error',
      `The app ${how}${texts.length ? `: ${texts.map((text) => JSON.stringify(text)).join(', ')}` : ''}.`,
    );
  }

  /** Lets the write's follow-ups end: further requests, and the page that it leads to. */
  private async aftermath(): Promise<Glance> {
    const { driver, evidence, before } = this;
    const hasArrived = (): boolean =>
      evidence.reloads
        ? driver.tab.frames.main !== before.document
        : !evidence.lands || fitsPath(evidence.lands, driver.tab.url);
    for (const end = performance.now() + AFTERMATH_MS; !hasArrived() && performance.now() < end; ) {
      if (driver.tab.navigating) await driver.mainFrame();
      else if (await driver.settle({ withinMs: LOOK_MS, drawn: true })) break;
    }
    let news: Glance | undefined;
    const look = async (): Promise<boolean> => Boolean((news = await this.reaction.news()));
    const staysHere = driver.tab.frames.main === before.document && !driver.tab.navigating;
    if (!staysHere || !(await driver.settle({ withinMs: AFTERMATH_MS, isAtRest: look }))) await look();
    const isOpen = ({ endedAt, method, polls }: Exchange): boolean =>
      endedAt === undefined && method !== 'WS' && !polls;
    for (const end = performance.now() + AFTERMATH_MS; this.traffic.writes.some(isOpen) && performance.now() < end; ) {
      news = undefined;
      await driver.nextChange();
    }
    return news && !driver.tab.navigating ? news : this.reaction.news();
  }

  /** Some of what was chosen may be stored by requests of its own, which hold only ids. */
  private async judgeOtherWrites(): Promise<void> {
    const { driver, traffic, evidence } = this;
    const lastLike = (request: string): Exchange | undefined =>
      traffic.exchanges.findLast(
        (exchange) => exchange.startedAt >= traffic.firstInputAt && fitsRequest(request, exchange),
      );
    for (const { request, withinMs = 0 } of evidence.others ?? []) {
      for (
        const end = performance.now() + 2 * withinMs + LOOK_MS;
        withinMs && !lastLike(request) && performance.now() < end;
      ) {
        if (await driver.settle({ withinMs: LOOK_MS })) break;
      }
      const other = lastLike(request);
      driver.deadline.waitingFor = `the answer to ${request}`;
      while (other && other.endedAt === undefined && other.method !== 'WS') await driver.nextChange();
      // Deleting a draft that was never saved is no failure.
      if (other?.status !== undefined && !(other.method === 'DELETE' && other.status === 404)) await this.judge(other);
    }
  }

  private async awaitPage(query: Query, isThere: boolean): Promise<void> {
    const holds = async (): Promise<boolean> =>
      (await look(this.driver, query, 0)).some(({ matches }) => matches.length) === isThere;
    this.driver.deadline.waitingFor = `the ${describeQuery(query)} to ${isThere ? 'appear' : 'go'}`;
    for (const end = performance.now() + AFTERMATH_MS; !(await holds()); await this.driver.ask('nextChange')) {
      if (performance.now() < end) continue;
      const what = quote(query.item?.[0] ?? query.text ?? '');
      throw new Failure('unknown', `The change is not proved: ${what} is ${isThere ? 'not' : 'still'} on the page.`);
    }
  }
}
