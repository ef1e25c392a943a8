import { setTimeout as pause } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Deadline } from '../runtime/base/deadline.ts';
import { Browser } from '../runtime/browser/browser.ts';
import { Driver } from '../runtime/browser/driver.ts';
import type { Frame } from '../runtime/browser/frames.ts';
import { startBrowser, type TestBrowser } from './support/browser.ts';
import { type Site, startSite } from './support/site.ts';

const BUTTON = `<button onclick="setTimeout(() => fetch('/pressed', { method: 'POST', body: location.hostname }), 200)">Go</button>`;
let chromium: TestBrowser;
let browser: Browser;
let site: Site;

beforeAll(async () => {
  chromium = await startBrowser();
  browser = await Browser.connect(chromium.socketUrl);
  site = await startSite({
    '/': BUTTON,
    '/framed': () => `<div style="height:3000px"></div><iframe src="http://other.test:${site.port}/"></iframe>`,
    '/covered': `${BUTTON}<div style="position:fixed;inset:0">We use cookies</div>`,
    '/polling': `${BUTTON}<script>(function poll() { fetch('/').then(() => setTimeout(poll, 20)); })()</script>`,
    '/clinging': '<script>onbeforeunload = () => {}; for (const end = Date.now() + 30; Date.now() < end; );</script>',
    '/routed':
      '<script>document.title = location.hash; onhashchange = () => { for (const end = Date.now() + 30; Date.now() < end; ); }</script>',
    'POST /pressed': () => ({}),
  });
});
afterAll(async () => {
  await chromium.close();
  site.close();
});

const drive = async (path: string, work: (driver: Driver) => Promise<void>) => {
  site.received.length = 0;
  const tab = await browser.newTab();
  await Deadline.run(20_000, (deadline) =>
    Driver.use(tab, deadline, async (driver) => {
      await driver.navigate(site.url + path);
      await work(driver);
    }),
  );
  await tab.close();
};

async function buttonIn(frame: Frame) {
  const expression = 'webmcp.idOf(document.querySelector("button"))';
  const { result } = await frame.session.send('Runtime.evaluate', {
    expression,
    uniqueContextId: frame.context.uniqueId,
  });
  return { frame, id: result.value };
}

test.each(['/', '/polling'])('settling on %s waits for a debounced request', (path) =>
  drive(path, async (driver) => {
    await driver.input.click(await buttonIn(await driver.mainFrame()));
    expect(await driver.settle({ withinMs: 15_000 })).toBe(true);
    expect(site.received).toHaveLength(1);
  }),
);

test('a click reaches a cross-site frame below the fold', () =>
  drive('/framed', async (driver) => {
    const findButton = () => buttonIn(driver.tab.frames.children[0] as Frame).catch(() => undefined);
    await expect.poll(async () => (await findButton())?.id, { timeout: 10_000 }).toBeTypeOf('number');
    const button = await buttonIn(driver.tab.frames.children[0] as Frame);
    await expect.poll(() => driver.input.click(button).catch(() => undefined), { timeout: 10_000 }).toBeDefined();
    await expect.poll(() => site.received.map(({ body }) => body), { timeout: 10_000 }).toEqual(['other.test']);
  }));

test('a covered button is refused, and the cover is named', () =>
  drive('/covered', async (driver) => {
    await expect(driver.input.click(await buttonIn(await driver.mainFrame()))).rejects.toThrow(
      /covered by "We use cookies"/,
    );
  }));

test('a page that is reloading itself does not hold up the next navigation', () =>
  drive('/clinging', async (driver) => {
    for (let delayMs = 0; delayMs < 40; delayMs += 4) {
      await driver.send('Runtime.evaluate', { expression: 'location.reload()' });
      await pause(delayMs);
      await driver.navigate(`${site.url}/clinging?${delayMs}`);
      expect(driver.tab.url).toBe(`${site.url}/clinging?${delayMs}`);
    }
  }));

test('an address that differs only in its fragment is loaded afresh, at that fragment', () =>
  drive('/routed#/first', async (driver) => {
    for (const route of ['#/second', '#/second', '#/third?a=1', '#', '#/first']) {
      // The page is busy as the navigation arrives.
      const expression = 'for (const end = Date.now() + 60; Date.now() < end; );';
      driver.tab.session.tell('Runtime.evaluate', { expression });
      await driver.navigate(`${site.url}/routed${route}`);
      expect((await driver.ask('pageState')).title).toBe(route === '#' ? '' : route);
    }
  }));
