import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { Deadline } from '../../runtime/base/deadline.ts';
import { Browser } from '../../runtime/browser/browser.ts';
import { everydayBrowser, socketNamedBy } from '../../runtime/browser/launch/attach.ts';
import { findBrowser } from '../../runtime/browser/launch/find-browser.ts';
import { copySignIn, readSignIn } from '../../runtime/browser/sign-in.ts';
import { startBrowser } from '../support/browser.ts';
import { webmcp } from '../support/cli.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startSite } from '../support/site.ts';
import { isAlive } from './launcher.ts';

const browser = await startBrowser();
let visits = 0;
// Like a Chrome whose debugging was turned on at chrome://inspect, it has no /json.
const site = await startSite({ '/': () => `<h1>${++visits}</h1>` });
afterEach(() => vi.unstubAllEnvs());
afterAll(() => {
  site.close();
  return browser.close();
});

test("the person's own browser is found by its port, or by its profile when it serves no /json", async () => {
  const profile = scratchFolder();
  vi.stubEnv('CHROME_USER_DATA_DIR', profile);
  expect(await everydayBrowser(Number(new URL(browser.url).port))).toBe(browser.socketUrl);
  expect(await everydayBrowser(site.port)).toBeUndefined();
  writeFileSync(join(profile, 'DevToolsActivePort'), `${site.port}\n/devtools/browser/abc`);
  expect(await everydayBrowser(site.port)).toBe(`ws://127.0.0.1:${site.port}/devtools/browser/abc`);
  vi.stubEnv('CHROME_CDP_URL', `127.0.0.1:${site.port}`);
  expect(await socketNamedBy('CHROME_CDP_URL')).toBe(`ws://127.0.0.1:${site.port}/devtools/browser/abc`);
});

test('a browser that we attached to is left as it was', async () => {
  const tabs = async () =>
    ((await (await fetch(`${browser.url}/json`)).json()) as any[])
      .filter(({ type }) => type === 'page')
      .map(({ id }) => id);
  const before = await tabs();
  const { code, stdout } = await webmcp(scratchFolder(), ['doctor'], { env: { CHROME_CDP_URL: browser.url } });
  expect({ code, attached: stdout.includes('attached'), alive: isAlive(browser.pid) }).toEqual({
    code: 0,
    attached: true,
    alive: true,
  });
  await expect.poll(tabs).toEqual(before);
});

test.each(['ws://HOST/?token=hunter2x', 'http://me:hunter2x@HOST/hunter2x?k=hunter2x', 'ws://[HOST?k=hunter2x'])(
  'no error shows the token of %s',
  async (address) => {
    const env = { BROWSER_WS_ENDPOINT: address.replace('HOST', `127.0.0.1:${site.port}`) };
    const { code, stdout, stderr } = await webmcp(scratchFolder(), ['doctor', '--json'], { env });
    expect(code).toBe(1);
    expect(stdout).toMatch(/BROWSER_WS_ENDPOINT|cannot be reached/);
    expect(stdout + stderr).not.toContain('hunter2x');
  },
);

test('an address that never answers costs one deadline', async () => {
  const silent = await startSite({ '/': () => new Promise(() => {}) });
  const env = { BROWSER_WS_ENDPOINT: `ws://127.0.0.1:${silent.port}/`, WEBMCP_TIMEOUT_MS: '500' };
  const { code, stdout } = await webmcp(scratchFolder(), ['doctor'], { env });
  silent.close();
  expect([code, stdout]).toEqual([1, expect.stringContaining('Timed out')]);
});

test.runIf(process.platform === 'linux')("an installed browser comes before Playwright's newest download", () => {
  const [bin, downloads] = [scratchFolder(), scratchFolder()];
  const place = (path: string) => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, '');
    return path;
  };
  for (const [name, value] of Object.entries({ CHROME_PATH: '', PATH: bin, PLAYWRIGHT_BROWSERS_PATH: downloads }))
    vi.stubEnv(name, value);
  expect(findBrowser()).toBeUndefined();
  place(join(downloads, 'chromium-999/chrome-linux/chrome'));
  const newest = place(join(downloads, 'chromium-1200/chrome-linux64/chrome'));
  expect(findBrowser()).toBe(newest);
  const edge = place(join(bin, 'microsoft-edge'));
  expect(findBrowser()).toBe(edge);
});

test("a sign-in is copied into a context without running the app, and without other sites' cookies", async () => {
  const [app, other] = [`http://app.test:${site.port}`, `http://other.test:${site.port}`];
  await browser.asPerson(undefined, async (page) => {
    for (const url of [other, app]) {
      await page.goto(url);
      await page.evaluate(
        `document.cookie = 'host=' + location.hostname; localStorage.token = 'é' + location.hostname`,
      );
    }
  });
  const connected = await Browser.connect(browser.socketUrl);
  const copy = { browser: connected, contextId: await connected.newContext() };
  visits = 0;
  const { cookies, storage } = await Deadline.run(60_000, async (deadline) => {
    await copySignIn({ browser: connected }, copy, [app], deadline);
    return readSignIn(copy, [app, other], deadline);
  });
  await connected.session.disconnect();
  expect(cookies).toMatchObject([{ domain: 'app.test', value: 'app.test', session: true }]);
  expect([...storage]).toEqual([[app, [['token', 'éapp.test']]]]);
  expect(visits).toBe(0);
});
