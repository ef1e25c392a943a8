import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { startBrowser } from '../support/browser.ts';
import { webmcp } from '../support/cli.ts';
import { WEBMCP } from '../support/mcp.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startOrders } from './orders-app.ts';

const home = scratchFolder();
const app = await startOrders();
const [browser] = await Promise.all([startBrowser(), app.install(home)]);
const env = { CHROME_CDP_URL: browser.url };
const TOO_LONG = 'longer than the field allows';
const SOON = { timeout: 30_000 };
let file = '';

const call = (args: string[], more = {}) => webmcp(home, ['call', 'orders', ...args], { env: { ...env, ...more } });
const each = (args: string[] = [], more = {}) => call(['add_order', '--each', file, '--json', ...args], more);
const statuses = ({ body }: { body: any }) => body.results?.map(({ status }) => status).join(' ') ?? body.error;
const fill = (...titles: string[]) => writeFileSync(file, ['title', ...titles].join('\n'));

beforeEach(() => {
  Object.assign(app, { stored: [], session: '', hold: async () => {} });
  file = join(scratchFolder(), 'my rows.csv');
});
afterAll(() => {
  app.close();
  return browser.close();
});

test('one call runs by name or by folder, and a mistake runs nothing', async () => {
  const byFolder = ['call', join(home, 'MCPs/orders/server'), 'add_order', '--title=--b'];
  const [named, folder, misspelt, missing] = await Promise.all([
    call(['add_order', '--title', '007', '--json']),
    webmcp(home, byFolder, { env }),
    call(['add_order', '--title', 'c', '--titel', 'd']),
    call(['add_ordre']),
  ]);
  expect([named.code, folder.code, misspelt.code, missing.code]).toEqual([0, 0, 1, 2]);
  expect(named.body.success).toBe(true);
  expect(misspelt.stderr).toContain('"--titel" is not a parameter');
  expect(app.stored.sort()).toEqual(['--b', '007']);
});

test('rows print as a table, and as CSV with formulas neutralised', async () => {
  const [table, csv] = await Promise.all([call(['list_orders']), call(['list_orders', '--format', 'csv'])]);
  expect(table.stdout).toBe('title         total\n=SUM(A1)      -3\nTea, "green"  4.5\n');
  expect(csv.stdout).toBe(`title,total\n'=SUM(A1),-3\n"Tea, ""green""",4.5\n`);
});

test('a failed call leaves a screenshot and its steps when asked to', async () => {
  const { code, body } = await call(['add_order', '--title', 'crash', '--on-failure', scratchFolder(), '--json']);
  expect(code).toBe(4);
  expect(readFileSync(body.screenshot).toString('latin1', 1, 4)).toBe('PNG');
  expect(JSON.parse(readFileSync(body.stepList, 'utf8')).steps.join()).toMatch(/Title.*Save/);
});

test('a rerun skips what is done wherever it has moved, and repeats a row in doubt only when told to', async () => {
  fill('a', 'a', TOO_LONG, 'crash');
  expect(statuses(await each())).toBe('done done failed unknown');
  fill('crash', 'short', 'a', 'a', 'a');
  const second = await each();
  expect([second.code, statuses(second)]).toEqual([4, 'unknown done skipped skipped done']);
  expect(app.stored).toEqual(['a', 'a', 'crash', 'short', 'a']);
  expect(statuses(await each(['--redo', '2']))).toBe('unknown skipped skipped skipped skipped');
  fill('mended', 'short');
  expect(statuses(await each())).toContain('Line 2 may be an edit');
  expect(statuses(await each(['--edited']))).toBe('done skipped');
  expect(app.stored.slice(5)).toEqual(['crash', 'mended']);
});

test('a second run at once is turned away, and the row of a killed run is not repeated', async () => {
  fill('a', 'b', 'c');
  let answer = () => {};
  app.hold = (title) => (title === 'b' ? new Promise((resolve) => (answer = resolve)) : Promise.resolve());
  const first = spawn(process.execPath, [WEBMCP, 'call', 'orders', 'add_order', '--each', file], {
    env: { ...process.env, ...env, WEBMCP_HOME: home, WEBMCP_TIMEOUT_MS: '80000' },
  });
  await expect.poll(() => app.stored, SOON).toEqual(['a', 'b']);
  expect(statuses(await each())).toContain('Another run');
  first.kill('SIGKILL');
  await once(first, 'exit');
  answer();
  expect(statuses(await each())).toBe('skipped unknown done');
  expect(app.stored).toEqual(['a', 'b', 'c']);
});

test.skipIf(process.platform === 'win32')('Ctrl-C lets the row in progress end, and starts no other', async () => {
  fill('a', 'b');
  const run = spawn(process.execPath, [WEBMCP, 'call', 'orders', 'add_order', '--each', file], {
    env: { ...process.env, ...env, WEBMCP_HOME: home },
  });
  app.hold = async () => void run.kill('SIGINT');
  expect(await text(run.stdout)).toMatch(/2 +done.*\n3 +not_run/);
  expect(app.stored).toEqual(['a']);
});

test('a sign-in page stops the run; rows then run side by side in a pool that is given the sign-in', async () => {
  fill('a', 'b', 'c', 'd');
  app.session = 'session=ann';
  const signedOut = await each();
  expect([signedOut.code, statuses(signedOut)]).toEqual([5, 'failed not_run not_run not_run']);
  await browser.asPerson(undefined, (page) =>
    page.context().addCookies([{ name: 'session', value: 'ann', url: app.url }]),
  );

  // Like a real pool, it checks a token and gives each connection a browser of its own.
  const browsers = await Promise.all([startBrowser(), startBrowser()]);
  const free = [...browsers];
  const pool = new WebSocketServer({
    port: 0,
    host: '127.0.0.1',
    verifyClient: ({ req }) => req.url === '/?token=pool-token',
  });
  pool.on('connection', (client) => {
    const inner = new WebSocket(free.pop()?.socketUrl ?? '').on('error', () => {});
    const open = once(inner, 'open');
    client.on('message', (data: Buffer) => void open.then(() => inner.send(data, { binary: false })));
    inner.on('message', (data: Buffer) => client.send(data, { binary: false }));
  });
  await once(pool, 'listening');
  // Neither of the first two orders is answered until both have come.
  app.hold = () => expect.poll(() => app.stored.length, SOON).toBeGreaterThan(1);
  const endpoint = `ws://127.0.0.1:${(pool.address() as { port: number }).port}/?token=pool-token`;
  const pooled = await each(['--parallel', '2'], { BROWSER_WS_ENDPOINT: endpoint });
  pool.close();
  await Promise.all(browsers.map((one) => one.close()));
  expect([pooled.code, statuses(pooled)]).toEqual([0, 'done done done done']);
  expect(app.stored.sort()).toEqual(['a', 'b', 'c', 'd']);
});
