import type { Protocol } from 'devtools-protocol';
import type { Changes } from '../base/changes.ts';
import { originOf } from '../base/urls.ts';
import type { Session } from './session.ts';
import { followSockets } from './sockets.ts';

/** Chrome keeps answers so that we can read an app's error; these caps keep a long-lived tab's memory flat. */
export const NETWORK_BUFFERS = {
  maxTotalBufferSize: 8_000_000,
  maxResourceBufferSize: 2_000_000,
  maxPostDataSize: 8_000_000,
};
/** What the page's next state can depend on. */
const AWAITED_TYPES = new Set(['Document', 'XHR', 'Fetch', 'Script']);
/** The same request this often with no input in between is a poll. */
const POLL_REPEATS = 3;
const MOST_REMEMBERED = 500;
const LEFT_EARLY = 'the page was left before the answer came';

/** A request and its answer, or (with the method `WS`) a socket message and its answer. */
export interface Exchange {
  method: string;
  url: string;
  /** CDP's resource type. */
  type: string;
  /** The body sent, read as UTF-8. */
  body: string;
  contentType: string;
  startedAt: number;
  /** It loads a new page into the tab. */
  navigates: boolean;
  /** The page sends it again and again by itself. */
  polls: boolean;
  /** The server has begun to answer, even if the page is too busy to take the answer. */
  heard?: boolean;
  status?: number;
  mimeType?: string;
  /** The connection that the answer came on. */
  connectionId?: number;
  redirectedTo?: string;
  /** Why no whole answer came. */
  error?: string;
  endedAt?: number;
  /** The body sent, including what Chrome leaves out of its event. */
  wholeBody(): Promise<string>;
  /** The answer's text, or nothing if Chrome no longer has it. */
  answer(): Promise<string>;
}

const decode = (base64: string): string => Buffer.from(base64, 'base64').toString();

export function bodyOf({ postDataEntries, postData }: Protocol.Network.Request): string {
  if (!postDataEntries) return postData ?? '';
  return Buffer.concat(postDataEntries.map(({ bytes }) => Buffer.from(bytes ?? '', 'base64'))).toString();
}

/** The traffic of one tab, with that of its frames and workers. */
export class Network {
  /** The tab's document is the answer to a form, which reloading it would send again. */
  isPostedTo = false;
  private readonly inFlight = new Map<string, Exchange>();
  private readonly senders = new WeakMap<Exchange, { frameId?: string; loaderId: string }>();
  private readonly listeners = new Set<(exchange: Exchange) => void>();
  private readonly endListeners = new Set<() => void>();
  private lastNavigation?: Exchange;
  private readonly repeats = new Map<string, number>();
  private readonly polled = new Set<string>();

  constructor(
    private readonly mainFrameId: string,
    private readonly changes: Changes,
  ) {}

  /** Calls `listener` as each exchange starts, until the returned function is called. The object is kept up to date. */
  watch(listener: (exchange: Exchange) => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  /** Calls `listener` whenever an exchange has ended, until the returned function is called. */
  onEnd(listener: () => void): () => void {
    this.endListeners.add(listener);
    return () => void this.endListeners.delete(listener);
  }

  /** Unanswered requests, made since `time`, that the page may be waiting for. */
  awaitedSince(time: number): Exchange[] {
    return [...this.inFlight.values()].filter(({ startedAt, type, polls, mimeType }) => {
      return startedAt >= time && AWAITED_TYPES.has(type) && !polls && mimeType !== 'text/event-stream';
    });
  }

  /** The other exchanges with this request's origin that have not ended. */
  openBeside(requestId: string): Exchange[] {
    const origin = originOf(this.inFlight.get(requestId)?.url);
    return [...this.inFlight].flatMap(([id, other]) =>
      id !== requestId && originOf(other.url) === origin ? other : [],
    );
  }

  noteInput(): void {
    this.repeats.clear();
  }

  /** Chrome reports no end for some requests of a document that has gone. */
  forgetBefore(time: number): void {
    for (const [id, exchange] of this.inFlight) {
      if (exchange.startedAt < time && !exchange.navigates) this.end(id, LEFT_EARLY);
    }
    this.isPostedTo = this.lastNavigation?.method === 'POST';
    this.polled.clear();
    this.repeats.clear();
  }

  /** Returns a function that stops following. The caller enables the Network domain. */
  follow(session: Session): () => void {
    const stops = [
      session.on('Network.requestWillBeSent', (event) => this.begin(session, event)),
      session.on('Network.responseReceived', ({ requestId, response: { status, mimeType, connectionId } }) => {
        Object.assign(this.inFlight.get(requestId) ?? {}, { status, mimeType, connectionId });
        this.changes.notify();
      }),
      session.on('Network.responseReceivedExtraInfo', ({ requestId, statusCode }) => {
        if (statusCode < 300 || statusCode >= 400) Object.assign(this.inFlight.get(requestId) ?? {}, { heard: true });
      }),
      session.on('Page.frameNavigated', ({ frame }) => frame.parentId && this.leave(frame.id, frame.loaderId)),
      session.on('Page.frameDetached', ({ frameId, reason }) => reason === 'remove' && this.leave(frameId)),
      session.on('Network.loadingFinished', ({ requestId }) => this.end(requestId)),
      session.on('Network.loadingFailed', ({ requestId, errorText }) => this.end(requestId, errorText)),
      ...followSockets(
        session,
        (url, body) => this.announce({ method: 'WS', url, type: 'WebSocket', body }),
        () => this.noteEnd(),
      ),
    ];
    return () => stops.forEach((stop) => stop());
  }

  private begin(session: Session, event: Protocol.Network.RequestWillBeSentEvent): void {
    const { requestId, request, redirectResponse, type = 'Other' } = event;
    if (redirectResponse) {
      Object.assign(this.inFlight.get(requestId) ?? {}, { status: redirectResponse.status, redirectedTo: request.url });
      this.end(requestId);
    }
    if (!request.url.startsWith('http')) return;
    const body = bodyOf(request);
    const isWhole =
      !request.hasPostData || (body !== '' && (request.postDataEntries ?? []).every(({ bytes }) => bytes));
    const exchange = this.announce({
      method: request.method,
      url: request.url,
      // A worker's own script has no loader, and its end is reported to the worker, where we may not be yet.
      type: type === 'Script' && !event.loaderId ? 'Worker' : type,
      body,
      contentType: Object.entries(request.headers).find(([name]) => /^content-type$/i.test(name))?.[1] ?? '',
      navigates: type === 'Document' && event.frameId === this.mainFrameId,
      async wholeBody() {
        const sent = isWhole
          ? undefined
          : await session.send('Network.getRequestPostData', { requestId }).catch(() => {});
        return sent ? (sent.base64Encoded ? decode(sent.postData) : sent.postData) : body;
      },
      async answer() {
        const got = await session.send('Network.getResponseBody', { requestId }).catch(() => {});
        return got ? (got.base64Encoded ? decode(got.body) : got.body) : '';
      },
    });
    this.inFlight.set(requestId, exchange);
    this.senders.set(exchange, { frameId: event.frameId, loaderId: event.loaderId });
    if (exchange.navigates) this.lastNavigation = exchange;
  }

  private announce(parts: Pick<Exchange, 'method' | 'url' | 'type' | 'body'> & Partial<Exchange>): Exchange {
    const key = `${parts.method} ${parts.url.slice(0, 300)} ${parts.body.slice(0, 300)}`.replace(/[\d.]+/g, '#');
    const repeats = (this.repeats.get(key) ?? 0) + 1;
    if (this.repeats.size < MOST_REMEMBERED) this.repeats.set(key, repeats);
    const isCall = parts.type !== 'Document' && parts.type !== 'Script';
    if (isCall && repeats >= POLL_REPEATS && this.polled.size < MOST_REMEMBERED) this.polled.add(key);
    const exchange: Exchange = {
      contentType: '',
      navigates: false,
      startedAt: performance.now(),
      polls: this.polled.has(key),
      wholeBody: async () => parts.body,
      answer: async () => '',
      ...parts,
    };
    for (const listener of this.listeners) listener(exchange);
    this.changes.notify();
    return exchange;
  }

  /** Chrome may report no end for the requests of a frame's last document, or for that document itself. */
  private leave(frameId: string, nextLoaderId?: string): void {
    for (const [id, exchange] of this.inFlight) {
      const sender = this.senders.get(exchange);
      if (sender?.frameId !== frameId || sender.loaderId === nextLoaderId) continue;
      // A document that has not begun to arrive is the frame's next.
      if (!nextLoaderId || exchange.type !== 'Document' || exchange.status !== undefined) this.end(id, LEFT_EARLY);
    }
  }

  private end(requestId: string, error?: string): void {
    Object.assign(this.inFlight.get(requestId) ?? {}, { endedAt: performance.now(), error });
    this.inFlight.delete(requestId);
    this.noteEnd();
  }

  private noteEnd(): void {
    for (const listener of this.endListeners) listener();
    this.changes.notify();
  }
}
