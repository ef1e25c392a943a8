// MCP over Streamable HTTP, on loopback.
import { createHash, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf, refusal } from '../base/failure.ts';
import { HttpClient } from './http-client.ts';
import { onStopSignal, type Service } from './server.ts';

const PATH = '/mcp';
/** Any port will do, since a tunnel may use another. */
const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;
const SERVER_ERROR = -32000;

export interface HttpOptions {
  port: number;
  /** The bearer token that every request must carry, or nothing to ask for none. */
  token: string | undefined;
  mostClients: number;
  idleMs: number;
}

type Rejection = [status: number, message: string];

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

function whyRejected({ headers, url = '' }: IncomingMessage, token: string | undefined): Rejection | undefined {
  const { host = '', origin, authorization = '' } = headers;
  if (!LOOPBACK_HOST.test(host)) return [403, 'The Host header must name this machine.'];
  // We serve no pages, so any other origin is some site in a browser, even if it is on this machine.
  if (origin !== undefined && origin !== `http://${host}`) return [403, 'Requests from web pages are not accepted.'];
  const given = /^bearer +(\S+)$/i.exec(authorization)?.[1] ?? '';
  if (token !== undefined && !timingSafeEqual(digest(given), digest(token))) {
    return [401, 'Send the header "Authorization: Bearer TOKEN".'];
  }
  return url.split('?')[0] === PATH ? undefined : [404, `The MCP endpoint is ${PATH}.`];
}

function reject(response: ServerResponse, [status, message]: Rejection): void {
  if (status === 401) response.setHeader('www-authenticate', 'Bearer');
  response.writeHead(status, { 'content-type': 'application/json' });
  response.end(JSON.stringify({ jsonrpc: '2.0', id: null, error: { code: SERVER_ERROR, message } }));
}

/** Gives each client a service of its own, until the process is told to stop. Returns the endpoint's URL. */
export async function serveHttp(newService: () => Service, options: HttpOptions): Promise<string> {
  const { port, token, mostClients, idleMs } = options;
  const clients = new Map<string, HttpClient>();

  function clientOf({ headers }: IncomingMessage): HttpClient | Rejection {
    const id = headers['mcp-session-id'];
    if (id !== undefined) return clients.get(String(id)) ?? [404, 'This session has ended. Initialize a new one.'];
    if (clients.size >= mostClients) return [503, `The limit of ${mostClients} clients has been reached.`];
    const client: HttpClient = new HttpClient(newService, idleMs, () => clients.delete(client.id));
    clients.set(client.id, client);
    return client;
  }

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const client = whyRejected(request, token) ?? clientOf(request);
    if (client instanceof HttpClient) await client.handle(request, response);
    else reject(response, client);
  }

  const server = createServer((request, response) => void handle(request, response).catch(() => response.destroy()));
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error: unknown) => {
    throw refusal(`Port ${port} cannot be used: ${messageOf(error)}`);
  });
  onStopSignal(() => Promise.all([...clients.values()].map((client) => client.end())));
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}${PATH}`;
}
