import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import type { RequestId } from '@modelcontextprotocol/sdk/types.js';
import { LARGEST_MESSAGE_BYTES } from './limits.ts';
import { createServer, type Service } from './server.ts';

/** Few clients say goodbye. One whose event stream has closed, and that neither reopens it nor calls, has left. */
const GONE_AFTER_MS = 5000;

/** One client of the HTTP server: its MCP session, and the service that holds its tabs. */
export class HttpClient {
  readonly id = randomUUID();
  private service: Service;
  private readonly transport = new StreamableHTTPServerTransport({
    sessionIdGenerator: () => this.id,
    maxRequestBodySize: LARGEST_MESSAGE_BYTES,
  });
  private readonly connected: Promise<void>;
  private readonly open = { streams: 0, calls: 0 };
  private streamDropped = false;
  private timer?: NodeJS.Timeout;
  private ended?: Promise<void>;

  constructor(
    private readonly newService: () => Service,
    private readonly idleMs: number,
    private readonly onEnd: () => void,
  ) {
    this.service = newService();
    const server = createServer(this.service, () => this.service.tools);
    server.onclose = () => void this.end();
    // A cancelled call gets no answer, so its response would stay open and count as a call for ever.
    this.transport.onmessage = (message) => {
      if (!('method' in message) || message.method !== 'notifications/cancelled') return;
      this.transport.closeSSEStream(message.params?.requestId as RequestId);
    };
    this.connected = server.connect(this.transport);
  }

  async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const kind = request.method === 'GET' ? 'streams' : 'calls';
    this.open[kind]++;
    this.streamDropped = false;
    clearTimeout(this.timer);
    if (kind === 'streams') this.watch(this.idleMs);
    response.once('close', () => {
      this.open[kind]--;
      if (kind === 'streams') this.streamDropped = !this.open.streams;
      this.watch(this.streamDropped ? Math.min(GONE_AFTER_MS, this.idleMs) : this.idleMs);
      // The first request was not a valid `initialize`.
      if (!this.transport.sessionId) void this.end();
    });
    await this.connected;
    await this.transport.handleRequest(request, response);
  }

  /** Cancels the client's calls and closes its tabs. */
  end(): Promise<void> {
    clearTimeout(this.timer);
    this.onEnd();
    // Deferred, because closing the transport leads back here.
    return (this.ended ??= Promise.resolve()
      .then(() => this.transport.close())
      .then(() => this.service.close())
      .catch(() => {}));
  }

  private watch(ms: number): void {
    clearTimeout(this.timer);
    if (!this.open.calls && !this.ended) this.timer = setTimeout(() => this.rest(), ms);
  }

  /** A client that is still listening keeps its session, which many cannot start again, but not its tabs. */
  private rest(): void {
    if (!this.open.streams) return void this.end();
    this.service.close().catch(() => {});
    this.service = this.newService();
  }
}
