// When a connection that was used before breaks ahead of any answer, Chrome sends the request again, a POST too, and
// reports one request (HttpNetworkTransaction::ShouldResendRequest). On a new connection it gives up instead.
import type { Protocol } from 'devtools-protocol';
import { Changes } from '../base/changes.ts';
import { originOf } from '../base/urls.ts';
import { Connections } from './connections.ts';
import { hasLargeFile, holdRequests } from './holding.ts';
import { bodyOf, type Exchange } from './network.ts';
import type { Session } from './session.ts';
import type { Tab } from './tab.ts';

export type Request = Pick<Exchange, 'method' | 'url' | 'body' | 'type'>;

/** How long a write lets an earlier request finish. One that takes longer is unlikely to end just as the write leaves. */
const QUICK_ANSWER_MS = 250;

interface Flight {
  write?: Request;
  /** What else was open to the write's origin as it began. */
  company?: Exchange[];
  hasLeft?: boolean;
  /** A time on the browser's clock by which the write had left. */
  leftBy?: Promise<number | undefined>;
}

const endsConnection = ({ protocol, headers }: Protocol.Network.Response): boolean => {
  const connection = Object.entries(headers).find(([name]) => /^connection$/i.test(name))?.[1];
  return /close/i.test(connection ?? (protocol === 'http/1.0' ? 'close' : ''));
};

/** The exchange was on an earlier connection than the one with this id, and lost it. */
const brokeOffBefore = ({ connectionId, error = '' }: Exchange, laterId: number): boolean =>
  connectionId !== undefined && connectionId !== laterId && /^net::ERR_(?!ABORTED)/.test(error);

export const sentTwice = ({ method, url }: Request): string =>
  `The connection broke during ${method} ${new URL(url).pathname}, and Chrome sent it again. The change may be stored twice: check in the app.`;

/** Has a tab's writes go out on new connections, and notices one that Chrome sent again all the same. */
export class ResendGuard {
  private readonly connections: Connections;
  private readonly flights = new Map<string, Flight>();
  private readonly verdicts: Array<() => Promise<Request | undefined>> = [];
  private readonly stops: Array<() => unknown> = [];
  /** The requests that we have let go, by their id. */
  private readonly unanswered = new Map<string, { origin: string; sentAt: number }>();
  private readonly answers = new Changes();
  private isArmed = false;
  private hold?: ReturnType<typeof holdRequests>;
  private hasRenewed = false;
  /** Requests leave in the order they were made: a navigation must not overtake a write, and cancel it. */
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly tab: Tab,
    private readonly isWrite: (request: Request) => boolean,
  ) {
    this.connections = Connections.of(tab);
  }

  /** Resolves once input can be given. Holding requests slows a page's loading, so it begins no earlier. */
  async beforeInput(): Promise<void> {
    if (!this.isArmed) this.arm();
    await Promise.all([this.connections.ready(), this.hold?.inForce()]);
    // Such a page's calls are not held, so this is the last moment before them.
    if (this.hold && hasLargeFile(this.tab)) await this.renew();
  }

  /** A write that left the browser more than once, since this was last asked. */
  async resent(): Promise<Request | undefined> {
    return (await Promise.all(this.verdicts.splice(0).map((verdict) => verdict()))).find(Boolean);
  }

  stop(): void {
    for (const stop of this.stops.splice(0)) stop();
  }

  private arm(): void {
    this.isArmed = true;
    this.stops.push(this.tab.onSession((session) => this.follow(session)));
    if (/^(1|true)$/i.test(process.env.WEBMCP_REUSE_CONNECTIONS ?? '')) return;
    this.hold = holdRequests(this.tab, (paused) => (this.queue = this.queue.then(() => this.clear(paused))));
    this.stops.push(this.hold.stop);
  }

  /** Resolves when the request may leave. */
  private async clear({ request, resourceType, networkId = '' }: Protocol.Fetch.RequestPausedEvent): Promise<void> {
    const origin = originOf(request.url);
    this.unanswered.delete(networkId);
    if (this.writeIn(request, resourceType)) {
      // An answer that came just now would hand the write a used connection.
      for (const [id, other] of this.unanswered) {
        const left = (): number => other.sentAt + QUICK_ANSWER_MS - performance.now();
        while (other.origin === origin && this.unanswered.has(id) && left() > 0) await this.answers.next(left());
      }
      await this.renew();
    }
    if (request.method !== 'OPTIONS') this.unanswered.set(networkId, { origin, sentAt: performance.now() });
  }

  private async renew(): Promise<void> {
    this.hasRenewed = await this.connections.closeIdle();
  }

  private writeIn(sent: Protocol.Network.Request, type: string): Request | undefined {
    const request = { method: sent.method, url: sent.url, body: bodyOf(sent), type };
    return sent.url.startsWith('http') && this.isWrite(request) ? request : undefined;
  }

  private follow(session: Session): void {
    const noteAnswer = ({ requestId }: { requestId: string }): void => {
      this.flights.delete(requestId);
      if (this.unanswered.delete(requestId)) this.answers.notify();
    };
    this.stops.push(
      // A connection is freed once the body has been read, which is a moment after the headers came.
      session.on('Network.loadingFinished', noteAnswer),
      session.on('Network.loadingFailed', noteAnswer),
      session.on('Network.requestWillBeSent', ({ requestId, request, type = 'Other', redirectResponse }) => {
        if (redirectResponse) this.judge(requestId, redirectResponse);
        const write = this.writeIn(request, type);
        this.note(requestId, { write, company: write && this.tab.network.openBeside(requestId) });
      }),
      // It comes as the request first leaves, and not again.
      session.on('Network.requestWillBeSentExtraInfo', ({ requestId }) => this.note(requestId, { hasLeft: true })),
      session.on('Network.responseReceived', ({ requestId, response }) => this.judge(requestId, response)),
    );
  }

  private note(requestId: string, news: Flight): void {
    const flight = { ...this.flights.get(requestId), ...news };
    if (flight.write && flight.hasLeft) flight.leftBy ??= this.connections.now();
    this.flights.set(requestId, flight);
  }

  private judge(requestId: string, response: Protocol.Network.Response): void {
    const { write, leftBy, company = [] } = this.flights.get(requestId) ?? {};
    const { timing, connectionReused, connectionId, protocol = '' } = response;
    this.flights.delete(requestId);
    const sharers = /^h[23]/.test(protocol) ? company : [];
    // The news of a broken stream may come after the answer, so this is asked last.
    if (sharers.length)
      this.verdicts.push(async () =>
        sharers.some((other) => brokeOffBefore(other, connectionId)) ? write : undefined,
      );
    // Answering an authentication challenge is a second sending too, on the new connection unless the server ended it.
    const mayBeChallenged = (this.hasRenewed && connectionReused && !sharers.length) || endsConnection(response);
    if (!leftBy || !timing || mayBeChallenged) return;
    // An answer is timed from the last sending. If that began after the write was known to have left, it was a second.
    const sentAt = timing.requestTime + timing.sendStart / 1000;
    this.verdicts.push(() => leftBy.then((time) => (time !== undefined && sentAt > time ? write : undefined)));
  }
}
