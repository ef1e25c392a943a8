// A proxy that wants a password, a private certificate authority, and an app behind HTTP authentication.
import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createServer } from 'node:https';
import { type AddressInfo, connect } from 'node:net';
import { expect, test } from 'vitest';
import { certificates, hasOpenssl } from '../support/certificates.ts';
import { startRouter } from '../support/mcp.ts';
import { startSite } from '../support/site.ts';
import { launcher } from './launcher.ts';

const basic = (login: string) => `Basic ${btoa(login)}`;
const canRun = process.platform !== 'win32' && hasOpenssl;

test.runIf(canRun)('each login goes only where it belongs, and certificates are still checked', async () => {
  const { authority, ...pair } = certificates(['app.test', 'other.test', 'stale.test', 'direct.test']);
  const told: string[] = [];
  const serve = ({ headers, url }: IncomingMessage, response: ServerResponse) => {
    const host = headers.host?.split(':')[0];
    if (url === '/') told.push(`${host} ${headers.authorization ?? headers['proxy-authorization'] ?? 'nothing'}`);
    if (host === 'direct.test' || headers.authorization === basic('ann:p@ss word')) return void response.end('Welcome');
    response.writeHead(401, { 'www-authenticate': 'Basic realm="app"' }).end('Who are you?');
  };
  const [app, stranger] = [createServer(pair, serve), createServer(certificates(['app.test']), serve)];
  const [port, strangerPort] = await Promise.all(
    [app, stranger].map((server) =>
      once(server.listen(0, '127.0.0.1'), 'listening').then(() => (server.address() as AddressInfo).port),
    ),
  );
  const tunnels = new Set<string>();
  const proxy = await startSite({});
  proxy.server.on('connect', ({ url = '', headers }, socket) => {
    socket.on('error', () => {});
    const [host = '', wanted] = url.split(':');
    if (![port, strangerPort].includes(Number(wanted))) return void socket.destroy();
    if (headers['proxy-authorization'] !== basic('staff:proxy-secret'))
      return void socket.end(
        'HTTP/1.1 407 Who\r\nProxy-Authenticate: Basic realm="proxy"\r\nConnection: close\r\n\r\n',
      );
    tunnels.add(host);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(connect(Number(wanted), '127.0.0.1').on('error', () => {})).pipe(socket);
  });
  const { env } = launcher({
    NODE_EXTRA_CA_CERTS: authority,
    HTTPS_PROXY: `http://staff:proxy-secret@127.0.0.1:${proxy.port}`,
    NO_PROXY: 'direct.test',
    WEBMCP_HTTP_AUTH: `https://ann:p%40ss%20word@app.test:${port} https://ann:expired@stale.test:${port}`,
  });
  const router = await startRouter(env);
  const open = async (host: string, at = port) =>
    (await router.call('geometra_connect', { pageUrl: `https://${host}:${at}/` })).text;
  try {
    for (const host of ['app.test', 'direct.test']) expect(await open(host)).not.toContain('"error"');
    await open('stale.test');
    expect(await open('other.test')).toContain('WEBMCP_HTTP_AUTH');
    expect(await open('misnamed.test')).toContain('ERR_CERT_COMMON_NAME_INVALID');
    expect(await open('app.test', strangerPort)).toContain('ERR_CERT_AUTHORITY_INVALID');
    expect(told.filter((line) => !line.endsWith('nothing'))).toEqual([
      `app.test ${basic('ann:p@ss word')}`,
      `stale.test ${basic('ann:expired')}`,
    ]);
    expect(told).toEqual(expect.arrayContaining(['direct.test nothing', 'other.test nothing']));
    expect([...tunnels]).toEqual(['app.test', 'stale.test', 'other.test', 'misnamed.test']);
  } finally {
    await router.close();
    for (const server of [app, stranger, proxy]) server.close();
  }
});
