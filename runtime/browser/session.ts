import { debuglog } from 'node:util';
import connect, { type Client } from 'chrome-remote-interface';
import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';
import { Failure } from '../base/failure.ts';

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;
type Listener = (params: never) => void;

const debug = debuglog('webmcp-cdp');

/** Names and times only: arguments may hold anything. */
function logRoundTrip(method: string, params: unknown, answer: Promise<unknown>): void {
  const sentAt = performance.now();
  const inPage = /webmcp\.\w+/.exec(
    (params as { functionDeclaration?: string } | undefined)?.functionDeclaration ?? '',
  );
  const log = (): void =>
    debug('%s +%s %s', sentAt.toFixed(1), (performance.now() - sentAt).toFixed(1), inPage?.[0] ?? method);
  answer.then(log, log);
}

/** The tab, worker or browser at the other end has gone. */
export class Disconnected extends Failure {
  constructor(message: string) {
    super('state_error', message);
  }
}

/** One CDP session: the browser's own, or that of a tab, frame or worker over the same socket. */
export class Session {
  private lost?: Disconnected;
  private readonly listeners = new Map<string, Set<Listener>>();
  private readonly pending = new Set<(error: Error) => void>();
  private readonly children = new Set<Session>();

  private constructor(
    private readonly client: Client,
    private readonly all: Map<string | undefined, Session>,
    readonly id?: string,
  ) {
    all.set(id, this);
    this.on('Target.detachedFromTarget', ({ sessionId }) => all.get(sessionId)?.end('The tab was closed.'));
  }

  static async connect(socketUrl: string): Promise<Session> {
    // Without `protocol`, the client first asks for it over HTTP and drops a token in the URL.
    const client = await connect({ target: socketUrl, protocol: { domains: [] } });
    const all = new Map<string | undefined, Session>();
    const root = new Session(client, all);
    client.on('event', ({ method, params, sessionId }) => all.get(sessionId)?.emit(method, params));
    client.on('disconnect', () => root.end('The connection to the browser was lost.'));
    return root;
  }

  get alive(): boolean {
    return !this.lost;
  }

  check(): void {
    if (this.lost) throw this.lost;
  }

  child(id: string): Session {
    const session = this.all.get(id) ?? new Session(this.client, this.all, id);
    this.children.add(session);
    session.onEnd(() => this.children.delete(session));
    return session;
  }

  /** The client leaves a command pending for ever when its target closes, so that case is rejected here. */
  send<Method extends keyof Commands>(
    method: Method,
    ...[params]: Commands[Method]['paramsType']
  ): Promise<Commands[Method]['returnType']> {
    if (this.lost) return Promise.reject(this.lost);
    return new Promise((resolve, reject) => {
      this.pending.add(reject);
      const answer = this.client.send(method, params ?? {}, this.id) as Promise<Commands[Method]['returnType']>;
      if (debug.enabled) logRoundTrip(method, params, answer);
      void answer.then(resolve, reject).finally(() => this.pending.delete(reject));
    });
  }

  /** Sends a command whose failure changes nothing, as when its target has just gone. */
  tell<Method extends keyof Commands>(method: Method, ...params: Commands[Method]['paramsType']): void {
    this.send(method, ...params).catch(() => {});
  }

  on<Event extends keyof Events>(event: Event, listener: (params: Events[Event][0]) => void): () => void {
    return this.subscribe(event, listener);
  }

  onEnd(listener: (cause: Disconnected) => void): () => void {
    return this.subscribe('end', listener);
  }

  end(why: string): void {
    if (this.lost) return;
    this.lost = new Disconnected(why);
    this.all.delete(this.id);
    for (const reject of this.pending) reject(this.lost);
    for (const child of this.children) child.end(why);
    this.emit('end', this.lost);
    this.listeners.clear();
  }

  /** Closes the socket that all sessions share. */
  async disconnect(): Promise<void> {
    this.all.get(undefined)?.end('The connection to the browser was closed.');
    await this.client.close();
  }

  private subscribe(event: string, listener: Listener): () => void {
    const listeners = this.listeners.get(event) ?? new Set();
    this.listeners.set(event, listeners.add(listener));
    return () => void listeners.delete(listener);
  }

  private emit(event: string, params: unknown): void {
    for (const listener of this.listeners.get(event) ?? []) listener(params as never);
  }
}
