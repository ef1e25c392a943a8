import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface Visit {
  method: string;
  path: string;
  query: URLSearchParams;
  body: string;
  request: IncomingMessage;
  response: ServerResponse;
}

/** A string is sent as HTML and an object as JSON. A handler that returns nothing answers for itself. */
export type Handler = (
  visit: Visit,
) => string | object | undefined | void | Promise<string | object | undefined | void>;
export type Site = Awaited<ReturnType<typeof startSite>>;

export const escapeHtml = (value: string) => value.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);

export const redirect = ({ response }: Visit, location: string) => void response.writeHead(303, { location }).end();

/** A web server on a free loopback port. Routes are `/path` or `METHOD /path`, and `*` matches one segment. */
export async function startSite(routes: Record<string, Handler | string>) {
  /** Every request other than a GET, in order: what the app was really told. */
  const received: Array<{ method: string; path: string; body: string }> = [];
  async function serve(request: IncomingMessage, response: ServerResponse) {
    const { pathname: path, searchParams: query } = new URL(request.url as string, 'http://site');
    const visit = { method: request.method as string, path, query, body: await text(request), request, response };
    if (visit.method !== 'GET') received.push({ method: visit.method, path, body: visit.body });
    const matches = (key: string) => {
      const pattern = (key.includes(' ') ? key : `GET ${key}`).replaceAll('*', '[^/]+');
      return new RegExp(`^${pattern}$`).test(`${visit.method} ${path}`);
    };
    const route = routes[Object.keys(routes).find(matches) ?? ''];
    if (route === undefined) return void response.writeHead(404).end('Not found');
    const answer = typeof route === 'string' ? route : await route(visit);
    if (answer === undefined) return;
    const isPage = typeof answer === 'string';
    if (!response.hasHeader('content-type'))
      response.setHeader('content-type', isPage ? 'text/html; charset=utf-8' : 'application/json');
    response.end(isPage ? answer : JSON.stringify(answer));
  }
  const server = createServer((request, response) => void serve(request, response).catch(() => response.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    url: `http://127.0.0.1:${port}`,
    port,
    server,
    routes,
    received,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
