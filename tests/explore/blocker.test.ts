import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { WebSocketServer } from 'ws';
import { Deadline } from '../../runtime/base/deadline.ts';
import { Browser } from '../../runtime/browser/browser.ts';
import { Driver } from '../../runtime/browser/driver.ts';
import type { Tab } from '../../runtime/browser/tab.ts';
import { Throwaway } from '../../runtime/browser/throwaway.ts';
import { WriteBlocker } from '../../runtime/browser/write-blocker.ts';
import { startBrowser, type TestBrowser } from '../support/browser.ts';
import { type Handler, type Site, startSite } from '../support/site.ts';

const write = (from: string) => `{
  fetch('/write/${from}', { method: 'POST', body: 'fetch from ${from}' }).catch(() => {});
  const socket = new WebSocket('ws://' + location.host);
  socket.onopen = () => socket.send('socket of ${from}');
}`;
const script =
  (text: string): Handler =>
  ({ response }) =>
    void response.writeHead(200, { 'content-type': 'text/javascript' }).end(text);
const SENDERS = ['page', 'frame', 'far-frame', 'popup', 'lone-tab', 'worker', 'inner-worker', 'shared', 'service'];
const EVERYTHING = [
  ...SENDERS.flatMap((from) => [`fetch from ${from}`, `socket of ${from}`]),
  'beacon',
  'kept alive',
  'a=form',
];

let chrome: TestBrowser;
let browser: Browser;
let site: Site;
const messages: string[] = [];
const arrived = () => [...site.received.map(({ body }) => body), ...messages];

beforeAll(async () => {
  site = await startSite({
    '/': () => `<iframe src="/from/frame"></iframe><iframe src="http://far.test:${site.port}/from/far-frame"></iframe>
      <iframe name="sink"></iframe><form method="post" action="/write/form" target="sink"><input name="a" value="form"></form>
      <script>${write('page')}
        new Worker('/worker.js'); new SharedWorker('/shared.js'); navigator.serviceWorker.register('/service.js');
        navigator.sendBeacon('/write/beacon', 'beacon');
        fetch('/write/late', { method: 'POST', body: 'kept alive', keepalive: true }).catch(() => {});
        document.forms[0].submit();
        addEventListener('pagehide', () => {
          navigator.sendBeacon('/write/leaving', 'leaving');
          fetch('/write/leaving', { method: 'PUT', body: 'leaving' });
        });
      </script>`,
    '/from/*': ({ path }) => `<script>${write(path.slice(6))}</script>`,
    '/quiet': '<p>Quiet</p>',
    '/worker.js': script(`${write('worker')} new Worker('/inner.js')`),
    '/inner.js': script(write('inner-worker')),
    '/shared.js': script(write('shared')),
    '/service.js': script(write('service')),
  });
  new WebSocketServer({ server: site.server }).on('connection', (socket) =>
    socket.on('message', (data) => messages.push((data as Buffer).toString())),
  );
  chrome = await startBrowser();
  browser = await Browser.connect(chrome.socketUrl);
});
afterAll(async () => {
  await chrome.close();
  site.close();
});

const run = (tab: Tab, expression: string) => tab.session.send('Runtime.evaluate', { expression, userGesture: true });
const open = (tab: Tab, path: string) =>
  Deadline.run(20_000, (deadline) => Driver.use(tab, deadline, (driver) => driver.navigate(site.url + path)));
const eventually = (check: () => void) => vi.waitFor(check, { timeout: 20_000 });

async function writeFromEverywhere(tab: Tab, seen: () => string[]) {
  site.received.length = messages.length = 0;
  await open(tab, '/');
  await run(tab, `void open('/from/popup')`);
  await run(tab, `void open('/from/lone-tab', '_blank', 'noopener')`);
  await eventually(() => expect(EVERYTHING.filter((body) => !seen().includes(body))).toEqual([]));
}

test('with no blocker, every one of these writes arrives', async () => {
  const contextId = await browser.newContext();
  const tab = await browser.newTab(contextId);
  await writeFromEverywhere(tab, arrived);
  await open(tab, '/quiet');
  await eventually(() => expect(arrived()).toContain('leaving'));
  await browser.closeContext(contextId);
});

test('a throwaway context reports every write and lets none out, even as it closes', async () => {
  await Deadline.run(30_000, (deadline) =>
    Throwaway.use(browser, { cookies: [], storage: new Map(), databases: new Map() }, deadline, async (throwaway) => {
      await writeFromEverywhere(await throwaway.tab(), () => throwaway.blocker.held.map(({ body }) => body));
    }),
  );
  await open(await browser.newTab(), '/quiet');
  expect(arrived()).toEqual([]);
});

test('a blocker on one tab covers what that tab starts, spares other tabs, and can be lifted', async () => {
  const contextId = await browser.newContext();
  const [tab, other] = [await browser.newTab(contextId), await browser.newTab(contextId)];
  const blocker = await WriteBlocker.start(browser, { contextId, targetId: tab.targetId });
  await writeFromEverywhere(tab, () => blocker.held.map(({ body }) => body));
  await open(other, '/from/other');
  await eventually(() => expect(arrived().sort()).toEqual(['fetch from other', 'socket of other']));
  await blocker.release();
  await run(tab, write('released'));
  await eventually(() => expect(arrived().slice().sort()).toContain('socket of released'));
  await eventually(() => expect(arrived()).toContain('fetch from released'));
  await browser.closeContext(contextId);
});
