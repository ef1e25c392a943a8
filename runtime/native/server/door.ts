// The HTTP side: listening, the viewer page, and which requests may become sockets.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener, type Server } from 'node:http';
import type { Duplex } from 'node:stream';
import viewerScript from '../viewer/main.ts?script';
import type { ServerOptions } from './options.ts';

const LOOPBACK = new Set(['localhost', '127.0.0.1', '[::1]']);
const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Native app</title>
<link rel="icon" href="data:,">
<style>
  html, body { margin: 0; height: 100%; overflow: hidden; background: #070b14; color: #93a1bd; font: 13px Arial, sans-serif }
  body { display: flex; flex-direction: column }
  main { flex: 1; min-height: 0; overflow: auto; display: flex }
  canvas { margin: auto; flex: none }
  textarea { position: fixed; left: 0; top: 0; width: 1px; height: 1px; padding: 0; border: 0; opacity: 0; pointer-events: none }
  footer { padding: 8px 14px; white-space: nowrap }
  footer::before { content: "● "; color: #f59e0b }
  footer.live::before { color: #34d399 }
</style>
<main><canvas></canvas></main>
<textarea aria-label="Keyboard input" autofocus autocapitalize="off" spellcheck="false"></textarea>
<footer role="status">Connecting…</footer>
<script src="viewer.js"></script>
</html>`;
const FILES = new Map([
  ['/', { type: 'text/html', body: PAGE }],
  ['/viewer.js', { type: 'text/javascript', body: viewerScript }],
]);
// No other site may frame the page, where it could lure a person into clicking.
const POLICY = "default-src 'self'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'";

const pathnameOf = ({ url = '/' }: IncomingMessage): string => url.split('?')[0] as string;

const serveViewer: RequestListener = (request, response) => {
  const file = FILES.get(pathnameOf(request));
  if (!file) return void response.writeHead(404).end('Not found');
  response.writeHead(200, { 'content-type': `${file.type}; charset=utf-8`, 'content-security-policy': POLICY });
  response.end(file.body);
};

const demandUpgrade: RequestListener = (_, response) => void response.writeHead(426).end('Connect with a WebSocket.');

/** Only browsers send an origin. Matching it to the Host header would not do, as any site can point its name here. */
function isAllowedOrigin({ headers: { origin }, socket }: IncomingMessage, allowed: string[]): boolean {
  if (origin === undefined || allowed.includes(origin)) return true;
  const url = URL.parse(origin);
  return url !== null && LOOPBACK.has(url.hostname) && Number(url.port || 80) === socket.localPort;
}

export interface Door {
  http: Server;
  path: string;
  close(): Promise<void>;
}

type Upgrade = (request: IncomingMessage, socket: Duplex, head: Buffer) => void;

export async function openDoor(options: ServerOptions<never>, admit: Upgrade): Promise<Door> {
  const { httpServer, port = 3100, host = '127.0.0.1', viewer = true, allowedOrigins = [] } = options;
  const path = options.wsPath ?? (httpServer ? '/geometra-ws' : undefined);
  const http = httpServer ?? createServer(viewer ? serveViewer : demandUpgrade);
  const upgrade: Upgrade = (request, socket, head) => {
    const refuse = (status: string): void => {
      socket.on('error', () => socket.destroy());
      socket.end(`HTTP/1.1 ${status}\r\nConnection: close\r\n\r\n`, () => socket.destroy());
    };
    if (path !== undefined && pathnameOf(request) !== path) {
      if (http.listenerCount('upgrade') === 1) refuse('404 Not Found');
    } else if (isAllowedOrigin(request, allowedOrigins)) admit(request, socket, head);
    else refuse('403 Forbidden');
  };
  http.on('upgrade', upgrade);
  if (!httpServer) await once(http.listen(port, host), 'listening');
  return {
    http,
    path: path ?? '',
    async close() {
      http.off('upgrade', upgrade);
      if (httpServer) return;
      const closed = once(http.close(), 'close');
      http.closeAllConnections();
      await closed;
    },
  };
}
