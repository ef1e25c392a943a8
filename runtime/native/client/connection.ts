// One WebSocket to a GEOM v1 server, and the scene that it has sent.
import { WebSocket } from 'ws';
import { Changes } from '../../base/changes.ts';
import type { Deadline } from '../../base/deadline.ts';
import { Failure, messageOf, refusal } from '../../base/failure.ts';
import { clip } from '../../base/text.ts';
import { forbidden, limitsWrites, whyNoWrites } from '../../control/rules.ts';
import { MalformedFrame, Mirror, type MirroredNode } from '../wire/mirror.ts';
import {
  CLOSE,
  type ClientMessage,
  EDITS,
  isRecord,
  LIMITS,
  RateMeter,
  VERSIONS,
  versionProblem,
} from '../wire/protocol.ts';

const FIRST_FRAME_MS = 10_000;
/** Other servers answer a handler that throws with silence. */
const SILENCE_MS = 5000;
const PING_MS = 15_000;
const LONGEST_ERROR = 500;
/** What other servers expect a client to open with. Ours keeps its viewport, which people may be sharing. */
const OPENING_VIEWPORT = { width: 1024, height: 768 };
/** Inputs sent before their acks are awaited. */
const BURST = 200;
const BRACKETS_PER_NODE = 8;

export interface ConnectOptions {
  width?: number;
  height?: number;
  /** Sent as a bearer token. */
  authToken?: string;
}

function closeReason(code: number, reason: string): string {
  if (code === CLOSE.unauthenticated) return 'authentication failed; give authToken, or credentials in the URL';
  return clip(reason, LONGEST_ERROR) || `the socket closed with code ${code}`;
}

/** Parsed, a message of nothing but brackets takes twenty times its size, so they are counted first. */
function isTooIntricate(json: Buffer): boolean {
  let left = LIMITS.nodes * BRACKETS_PER_NODE;
  if (json.length <= left) return false;
  for (const bracket of Buffer.from('{[')) {
    for (let at = json.indexOf(bracket); at >= 0; at = json.indexOf(bracket, at + 1)) if (--left < 0) return true;
  }
  return false;
}

const onlyLooks = (message: ClientMessage): boolean =>
  message.type === 'resize' || ('eventType' in message && /^(onWheel|onPointerMove)$/.test(message.eventType));

const unanswered = (): Failure =>
  new Failure('timeout', `The app did not acknowledge the input in ${SILENCE_MS / 1000} s. It was not repeated.`);

export class Connection {
  readonly mirror = new Mirror();
  readonly changes = new Changes();
  /** Counts frames and patches. */
  revision = 0;
  /** Why the connection has ended, once it has. */
  lost?: string;
  /** The last error that the server sent without saying which input it was about. */
  strayError?: string;
  private readonly socket: WebSocket;
  private readonly pending = new Map<string, (failure?: Failure) => void>();
  private readonly incoming = new RateMeter(LIMITS.outputsPerSecond);
  // A window of the server's can span two of ours.
  private readonly outgoing = new RateMeter(LIMITS.inputsPerSecond / 2 - 2 * BURST);
  private readonly pinger = setInterval(() => this.ping(), PING_MS).unref();
  private silence?: NodeJS.Timeout;
  private awaitsPong = false;
  private lastRequest = 0;

  private constructor(url: string, { authToken, width, height }: ConnectOptions) {
    const headers = { [EDITS]: '1', ...(authToken && { authorization: `Bearer ${authToken}` }) };
    this.socket = new WebSocket(url, { headers, maxPayload: LIMITS.frameBytes, perMessageDeflate: false });
    this.socket.once('upgrade', (response) => {
      if (EDITS in response.headers) return;
      const size = { width: width ?? OPENING_VIEWPORT.width, height: height ?? OPENING_VIEWPORT.height };
      this.socket.once('open', () => this.socket.send(JSON.stringify({ type: 'resize', ...size, ...VERSIONS })));
    });
    this.socket.on('message', (data: Buffer) => this.receive(data));
    this.socket.on('pong', () => {
      this.awaitsPong = false;
    });
    this.socket.on('close', (code, reason) => this.end(closeReason(code, reason.toString())));
    this.socket.on('error', (error: NodeJS.ErrnoException) => {
      const isTooLarge = error.code === 'WS_ERR_UNSUPPORTED_MESSAGE_LENGTH';
      this.end(
        isTooLarge ? `a frame was larger than ${LIMITS.frameBytes / 2 ** 20} MiB` : error.message || String(error.code),
      );
    });
  }

  /** Resolves once the first frame is in. */
  static async open(url: string, options: ConnectOptions, deadline: Deadline): Promise<Connection> {
    const connection = new Connection(url, options);
    const giveUp = setTimeout(() => connection.end(`no frame came in ${FIRST_FRAME_MS / 1000} s`), FIRST_FRAME_MS);
    deadline.waitingFor = "the app's first frame";
    try {
      while (!connection.mirror.root || connection.lost) {
        const problem = connection.lost ?? connection.strayError;
        if (problem) throw refusal(`Could not connect to ${url}: ${problem}. Is a GEOM v1 server running there?`);
        await deadline.race(connection.changes.next(deadline.remainingMs));
      }
      if (connection.mirror.extended && (options.width ?? options.height)) {
        const { width = connection.root.width, height = connection.root.height } = options;
        await connection.send([{ type: 'resize', width, height }], deadline);
      }
      return connection;
    } catch (error) {
      connection.close();
      throw error;
    } finally {
      clearTimeout(giveUp);
    }
  }

  get root(): MirroredNode {
    return this.mirror.root as MirroredNode;
  }

  /** Sends inputs in order and waits until the server has run them all. Nothing is ever sent twice. */
  async send(messages: ClientMessage[], deadline: Deadline): Promise<void> {
    if (limitsWrites() && !messages.every(onlyLooks))
      throw forbidden(`Any click or key may change a native app, and ${whyNoWrites()}.`);
    deadline.waitingFor = 'the app to acknowledge the input';
    for (let start = 0; start < messages.length; start += BURST) {
      const burst = messages.slice(start, start + BURST);
      while (this.outgoing.add(burst.length) > 0 && !this.lost) {
        await deadline.race(this.changes.next(this.outgoing.add(0)));
      }
      deadline.check();
      if (this.lost) throw this.dropped(start > 0);
      if (!this.mirror.extended) this.silence = setTimeout(() => this.failPending(unanswered()), SILENCE_MS);
      try {
        await deadline.race(Promise.all(burst.map((message) => this.request(message))));
      } catch (error) {
        throw Failure.from(error).with({ effect: 'unknown', outcome: 'unconfirmed', retrySafety: 'inspect-first' });
      } finally {
        clearTimeout(this.silence);
        this.silence = undefined;
        this.pending.clear();
      }
    }
  }

  close(): void {
    this.end('it was closed', 1000);
  }

  private request(message: ClientMessage): Promise<void> {
    const requestId = String(++this.lastRequest);
    this.socket.send(JSON.stringify({ ...message, requestId, ...VERSIONS }));
    return new Promise((resolve, reject) => {
      this.pending.set(requestId, (failure) => (failure ? reject(failure) : resolve()));
    });
  }

  private failPending(failure: Failure): void {
    for (const settle of this.pending.values()) settle(failure);
  }

  private dropped(afterInput: boolean): Failure {
    const input = afterInput ? 'The app may have taken the input, which was not repeated. ' : '';
    const message = `The connection to the app was lost: ${this.lost}. ${input}The next call reconnects.`;
    return refusal(message, { effect: afterInput ? 'unknown' : 'none' });
  }

  private ping(): void {
    if (this.awaitsPong) return this.end('the server stopped answering');
    this.awaitsPong = true;
    if (this.socket.readyState === WebSocket.OPEN) this.socket.ping();
  }

  private end(reason: string, code?: number): void {
    if (this.lost) return;
    this.lost = reason;
    clearInterval(this.pinger);
    if (code) this.socket.close(code);
    // The close frame is already written; a server that is misbehaving gets no say in when we stop reading.
    this.socket.terminate();
    this.failPending(this.dropped(true));
    this.changes.notify();
  }

  private receive(data: Buffer): void {
    if (this.lost) return;
    if (this.incoming.add() > 0) {
      return this.end(`the server sent more than ${LIMITS.outputsPerSecond} messages a second`, CLOSE.tooFast);
    }
    this.awaitsPong = false;
    try {
      if (isTooIntricate(data)) throw new MalformedFrame(`it holds more than ${LIMITS.nodes} nodes need`);
      const message: unknown = JSON.parse(data.toString());
      if (!isRecord(message)) throw new MalformedFrame('it is not a JSON object');
      const problem = versionProblem(message);
      if (problem) throw new MalformedFrame(problem);
      if (this.mirror.apply(message)) this.revision++;
      else if (message.type === 'ack') return this.noteAck(message);
      else if (message.type === 'error') this.noteError(message);
      else return;
      this.changes.notify();
    } catch (error) {
      this.end(
        `the server sent a message that cannot be used (${clip(messageOf(error), LONGEST_ERROR)})`,
        CLOSE.malformed,
      );
    }
  }

  private noteAck({ requestId }: Record<string, unknown>): void {
    this.silence?.refresh();
    this.pending.get(requestId as string)?.();
  }

  private noteError({ message, requestId, code }: Record<string, unknown>): void {
    const text = typeof message === 'string' ? clip(message, LONGEST_ERROR) : 'no reason was given';
    const failure = refusal(`The app answered with an error: ${text}`, typeof code === 'number' ? { code } : {});
    if (typeof requestId === 'string') return this.pending.get(requestId)?.(failure);
    this.strayError = text;
    // Other servers send this in place of the ack when their view throws.
    if (!this.mirror.extended) this.failPending(failure);
  }
}
