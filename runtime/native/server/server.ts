import type { IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type WebSocket, WebSocketServer } from 'ws';
import { messageOf } from '../../base/failure.ts';
import type { Element } from '../kit/types.ts';
import { CLOSE, type ClientMessage, EDITS, LIMITS, RateMeter } from '../wire/protocol.ts';
import { Audience, type Peer } from './audience.ts';
import { type Door, openDoor } from './door.ts';
import { parseEnvelope, parseMessage, Rejection } from './messages.ts';
import type { NativeServer, ServerOptions } from './options.ts';
import { Stage } from './stage.ts';

const FORBIDDEN = 4003;
const CLOSING_GRACE_MS = 200;

class Server<Context> implements NativeServer {
  private readonly stage: Stage;
  private readonly audience: Audience;
  private readonly sockets = new WebSocketServer({ noServer: true, maxPayload: LIMITS.inputBytes });
  private door?: Door;
  private closing?: Promise<void>;
  /** While the app's code runs for an input or a render, `update()` has nothing to add. */
  private isBusy = true;
  private sender?: Peer;

  constructor(
    view: () => Element,
    private readonly options: ServerOptions<Context>,
  ) {
    const { width = 800, height = 600, backpressureBytes = 512 * 1024 } = options;
    this.stage = new Stage(view, { width, height }, (work) => this.follow(work, this.sender));
    this.audience = new Audience(() => this.stage.scene, backpressureBytes);
    this.sockets.on('headers', (headers) => headers.push(`${EDITS}: 1`));
    this.isBusy = false;
  }

  get port(): number {
    return (this.door?.http.address() as AddressInfo | null)?.port ?? 0;
  }

  get url(): string {
    const { host = 'localhost' } = this.options;
    return `ws://${host.includes(':') ? `[${host}]` : host}:${this.port}${this.door?.path}`;
  }

  async open(): Promise<void> {
    this.door = await openDoor(this.options as ServerOptions<never>, (request, socket, head) =>
      this.sockets.handleUpgrade(request, socket, head, (client) => void this.welcome(client, request)),
    );
  }

  update = (): void => {
    if (this.isBusy || this.closing) return;
    const failure = this.attempt(() => this.stage.render());
    if (failure) this.audience.tellOthers(failure);
    this.audience.publish();
  };

  broadcastData = (channel: string, payload: unknown): void => {
    if (!channel.trim()) throw new TypeError('broadcastData needs a channel name.');
    this.audience.broadcastData(channel, payload);
  };

  close = (): Promise<void> => (this.closing ??= this.shutDown());

  private async shutDown(): Promise<void> {
    // A handler may be the caller: its input is finished and answered first.
    await Promise.resolve();
    this.audience.flush();
    const clients = [...this.sockets.clients];
    for (const client of clients) client.close(1001, 'The app has stopped');
    const cutOff = setTimeout(() => clients.forEach((client) => client.terminate()), CLOSING_GRACE_MS);
    await Promise.all([new Promise((resolve) => this.sockets.close(resolve)), this.door?.close()]);
    clearTimeout(cutOff);
    this.stage.free();
  }

  /** Tells the app's owner of a fault in the app, and returns the error message for a client. */
  private explain(error: unknown): object {
    if (error instanceof Rejection) return { type: 'error', message: error.message, code: error.code };
    try {
      (this.options.onError ?? console.error)(error);
    } catch (failure) {
      console.error(failure);
    }
    return { type: 'error', message: messageOf(error) };
  }

  private attempt(work: () => void): object | undefined {
    this.isBusy = true;
    try {
      work();
      return undefined;
    } catch (error) {
      return this.explain(error);
    } finally {
      this.isBusy = false;
    }
  }

  private follow(work: Promise<unknown>, sender: Peer | undefined): void {
    void work
      .catch((error: unknown) => {
        const failure = this.explain(error);
        if (sender) this.audience.reply(sender, failure);
      })
      .then(this.update);
  }

  private async authenticate(request: IncomingMessage): Promise<{ context: Context } | undefined> {
    try {
      const context = await this.options.onConnection?.(request);
      return context === null || context === false ? undefined : { context: context as Context };
    } catch (error) {
      this.explain(error);
      return undefined;
    }
  }

  private async welcome(socket: WebSocket, request: IncomingMessage): Promise<void> {
    // ws closes the socket itself, with a code that names the fault.
    socket.on('error', () => {});
    socket.pause();
    const admitted = await this.authenticate(request);
    socket.resume();
    if (!admitted) return socket.close(CLOSE.unauthenticated, 'Authentication failed');
    const { context } = admitted;
    const leave = (): void => void this.attempt(() => this.options.onDisconnect?.(context));
    if (socket.readyState !== socket.OPEN) return leave();

    const peer = this.audience.join(socket, EDITS in request.headers || socket.protocol === EDITS);
    const meter = new RateMeter(LIMITS.inputsPerSecond);
    let turn = Promise.resolve();
    let waiting = 0;
    socket.once('close', () => {
      leave();
      this.update();
    });
    socket.on('message', (data: Buffer) => {
      if (socket.readyState !== socket.OPEN) return;
      if (meter.add() > 0) return socket.close(CLOSE.tooFast, `More than ${LIMITS.inputsPerSecond} messages a second`);
      // While a slow hook decides, further input waits in the network rather than in our memory.
      if (++waiting > 1) socket.pause();
      turn = turn.then(async () => {
        await this.receive(peer, context, data.toString());
        if (--waiting === 0) socket.resume();
      });
    });
  }

  private async receive(peer: Peer, context: Context, text: string): Promise<void> {
    let requestId: string | undefined;
    let failure: object | undefined;
    try {
      const envelope = parseEnvelope(text);
      requestId = envelope.requestId;
      const message = parseMessage(envelope.fields);
      if ((await this.options.onMessage?.(message, context)) === false) throw new Rejection('Forbidden', FORBIDDEN);
      if (this.closing) return;
      failure = this.run(peer, message);
    } catch (error) {
      failure = this.explain(error);
    }
    if (failure || requestId !== undefined) this.audience.reply(peer, { type: 'ack', ...failure, requestId });
  }

  private run(peer: Peer, message: ClientMessage): object | undefined {
    if (message.type === 'resize') {
      peer.binary ||= message.capabilities?.binaryFraming;
      this.audience.resized();
    }
    this.sender = peer;
    const handlerFailure = this.attempt(() => this.stage.dispatch(message));
    const viewFailure = this.attempt(() => this.stage.settle());
    this.sender = undefined;
    if (viewFailure) this.audience.tellOthers(viewFailure, peer);
    this.audience.publish();
    return handlerFailure ?? viewFailure;
  }
}

/** Serves `view` over GEOM v1 to people and agents alike. */
export async function createServer<Context = unknown>(
  view: () => Element,
  options: ServerOptions<Context> = {},
): Promise<NativeServer> {
  const server = new Server(view, options);
  await server.open().catch(async (error: unknown) => {
    await server.close();
    throw error;
  });
  return server;
}
