import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { type IncomingMessage, request } from 'node:http';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { afterAll, expect, test } from 'vitest';
import { startBrowser } from '../support/browser.ts';
import { startRouter, WEBMCP } from '../support/mcp.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startSite } from '../support/site.ts';

const SOON = { timeout: 30_000 };
const INITIALIZE = JSON.stringify({
  jsonrpc: '2.0',
  id: 1,
  method: 'initialize',
  params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'tests', version: '1' } },
});
const home = scratchFolder();
const browser = await startBrowser();
const site = await startSite({ '/*': '<h1>Page</h1>' });
const children: ChildProcess[] = [];

async function serve(args: string[], rules = {}) {
  const env = { ...process.env, WEBMCP_HOME: home, CHROME_CDP_URL: browser.url, ...rules };
  const child = spawn(process.execPath, [WEBMCP, 'serve', '--http', '0', ...args], { env });
  children.push(child);
  const [said] = await once(child.stderr, 'data');
  return /http:\S+/.exec(String(said))?.[0] as string;
}
const url = await serve(['--max-clients', '3']);
const authorization = `Bearer ${readFileSync(join(home, 'http-token'), 'utf8').trim()}`;

async function joinAt(endpoint: string) {
  const transport = new StreamableHTTPClientTransport(new URL(endpoint), {
    requestInit: { headers: { authorization } },
  });
  const client = new Client({ name: 'tests', version: '1' });
  await client.connect(transport);
  const open = (path: string, options?: object) =>
    client.callTool({ name: 'geometra_connect', arguments: { pageUrl: site.url + path } }, undefined, options);
  return { client, transport, open };
}

async function statusOf(headers: object, body = INITIALIZE) {
  const usual = { authorization, 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
  const sent = request(url, { method: 'POST', agent: false, headers: { ...usual, ...headers } }).end(body);
  const [response] = (await once(sent, 'response')) as [IncomingMessage];
  sent.on('error', () => {}).destroy();
  return response.statusCode;
}

async function openPaths() {
  const targets = (await (await fetch(`${browser.url}/json`)).json()) as Array<{ url: string }>;
  return targets.flatMap((target) => (target.url.startsWith(site.url) ? target.url.slice(site.url.length) : [])).sort();
}

afterAll(async () => {
  await Promise.all(children.filter((child) => child.kill()).map((child) => once(child, 'exit')));
  site.close();
  await browser.close();
});

test('requests without the token, from pages, for other hosts or too large are refused, and hold no place', async () => {
  expect(await statusOf({ authorization: '' })).toBe(401);
  expect(await statusOf({ authorization: 'Bearer wrong' })).toBe(401);
  for (const origin of ['https://site.test', site.url, 'null']) expect(await statusOf({ origin })).toBe(403);
  expect(await statusOf({ host: 'localhost.site.test' })).toBe(403);
  expect(await statusOf({ 'mcp-session-id': 'unheard-of' })).toBe(404);
  for (let tries = 0; tries < 4; tries++) expect(await statusOf({}, '{broken')).toBe(400);
  expect(await statusOf({ 'content-length': 9 * 2 ** 20 })).toBe(413);
  if (process.platform !== 'win32') expect(statSync(join(home, 'http-token')).mode & 0o077).toBe(0);
});

test('each client has its own tab, which closes when it leaves, with or without a goodbye', async () => {
  const [one, two, three] = await Promise.all([joinAt(url), joinAt(url), joinAt(url)]);
  expect(await statusOf({})).toBe(503);
  await Promise.all([one.open('/one'), two.open('/two'), three.open('/three')]);
  expect(await openPaths()).toEqual(['/one', '/three', '/two']);
  await one.transport.terminateSession();
  await Promise.all([one.client.close(), two.client.close()]);

  // Meanwhile, a long call says what it is waiting for.
  const said: string[] = [];
  site.routes['/slow/page'] = () =>
    expect
      .poll(() => said.length, SOON)
      .toBeGreaterThan(0)
      .then(() => '<h1>At last</h1>');
  await three.open('/slow/page', { onprogress: ({ message }) => said.push(message) });
  expect(said[0]).toMatch(/^Waiting for \w+/);

  await expect.poll(openPaths, SOON).toEqual(['/slow/page']);
  await three.transport.terminateSession();
  await three.client.close();
});

test('an idle client loses its tab, even after a cancelled call, and can carry on', async () => {
  const { client, open } = await joinAt(await serve(['--idle', '2']));
  const call = new AbortController();
  site.routes['/never/answered'] = () => call.abort();
  await expect(open('/never/answered', { signal: call.signal })).rejects.toThrow('abort');
  expect((await open('/idle')).isError).toBeFalsy();
  await expect.poll(openPaths, SOON).toEqual([]);
  expect((await open('/back')).isError).toBeFalsy();
  await client.close();
});

test("the owner's rules hold for every client", async () => {
  site.routes['/with/form'] = '<form method="post"><button>Save</button></form>';
  const endpoint = await serve([], { WEBMCP_READ_ONLY: '1', WEBMCP_ALLOW_ORIGINS: site.url });
  const tryAll = async () => {
    const { client, transport, open } = await joinAt(endpoint);
    const refused = async (name: string, input: Record<string, unknown>) =>
      expect(await client.callTool({ name, arguments: input })).toMatchObject({
        content: [{ text: expect.stringContaining('"forbidden":true') }],
      });
    expect((await open('/with/form')).isError).toBeFalsy();
    await refused('geometra_click', { role: 'button', name: 'Save' });
    await refused('geometra_connect', { pageUrl: `http://localhost:${site.port}/other` });
    await transport.terminateSession();
    await client.close();
  };
  await Promise.all([tryAll(), tryAll()]);
  expect(site.received).toEqual([]);
});

test('arguments past the limits are refused, and stdio goes on serving', async () => {
  const router = await startRouter({ CHROME_CDP_URL: browser.url });
  const calling = (value: unknown) => ({ app: 'none', tool: 'none', arguments: { value } });
  const deep = JSON.parse('['.repeat(100) + ']'.repeat(100));
  expect(await router.mustFail('webmcp_call', calling(deep))).toMatchObject({
    error: expect.stringContaining('deeper than the limit'),
    effect: 'none',
  });
  expect((await router.mustFail('webmcp_call', calling('x'.repeat(3e6)))).error).toContain('limit of 2000000');
  await expect(router.call('webmcp_call', calling('x'.repeat(12e6)))).rejects.toThrow('limit of 8 MB');
  expect((await router.mustFail('webmcp_call', calling('x'.repeat(1e6)))).error).toContain('no app named');
  await router.close();
});
