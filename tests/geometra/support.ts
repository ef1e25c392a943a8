import { afterAll, beforeAll, beforeEach } from 'vitest';
import { startBrowser, type TestBrowser } from '../support/browser.ts';
import { type Mcp, startRouter } from '../support/mcp.ts';
import { type Handler, type Site, startSite } from '../support/site.ts';

/** Lets a page tell its server what happened to it. */
export const TELL = `<script>const tell = (what) => fetch('/told', { method: 'POST', body: what })</script>`;

/** One browser, router and site for a test file. Tools are named without their prefix. */
export function useGeometra(routes: Record<string, Handler | string>) {
  const rig = {} as { browser: TestBrowser; mcp: Mcp; site: Site };
  beforeAll(async () => {
    rig.browser = await startBrowser();
    rig.site = await startSite({ 'POST /told': () => ({}), ...routes });
    rig.mcp = await startRouter({ CHROME_CDP_URL: rig.browser.url });
  });
  beforeEach(() => void (rig.site.received.length = 0));
  afterAll(async () => {
    await rig.mcp.close();
    await rig.browser.close();
    rig.site.close();
  });
  const must = (name: string, input?: object) => rig.mcp.must(`geometra_${name}`, input);
  const open = (path: string, more?: object) => must('connect', { pageUrl: rig.site.url + path, ...more });
  let pages = 0;
  return {
    rig,
    must,
    open,
    mustFail: (name: string, input?: object) => rig.mcp.mustFail(`geometra_${name}`, input),
    /** Serves the markup as a page of its own, and opens it. */
    show: (html: string, more?: object) => {
      const path = `/page-${++pages}`;
      rig.site.routes[path] = `<!doctype html>${TELL}${html}`;
      return open(path, more);
    },
    told: () => rig.site.received.filter(({ path }) => path === '/told').map(({ body }) => body),
    /** The fields of the forms that were posted to `path`. */
    posted: (path: string) =>
      rig.site.received
        .filter((one) => one.path === path)
        .map(({ body }) => Object.fromEntries(new URLSearchParams(body))),
  };
}
