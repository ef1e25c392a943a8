import { afterAll, beforeAll } from 'vitest';
import { Deadline } from '../../runtime/base/deadline.ts';
import { Browser } from '../../runtime/browser/browser.ts';
import { Driver } from '../../runtime/browser/driver.ts';
import { setField } from '../../runtime/browser/fields/set-field.ts';
import { startBrowser, type TestBrowser } from '../support/browser.ts';
import { type Site, startSite } from '../support/site.ts';

function formOn(driver: Driver, site: Site) {
  const fields = async () => {
    const lists = driver.tab.frames.all.map(async (frame) =>
      (await driver.call(frame, 'formFields')).map((field) => ({ ...field, handle: { frame, id: field.id } })),
    );
    return (await Promise.all(lists)).flat();
  };
  const field = async (label: string) => {
    const all = await fields();
    const found = all.find((candidate) => candidate.label === label);
    if (!found) throw new Error(`No "${label}" among ${JSON.stringify(all.map((other) => other.label))}`);
    return found;
  };
  const evaluate = async (expression: string) =>
    (await driver.send('Runtime.evaluate', { expression, awaitPromise: true, returnByValue: true })).result.value;
  return {
    driver,
    fields,
    field,
    evaluate,
    set: async (label: string, value, options?) => setField(driver, (await field(label)).handle, value, options),
    async element(selector: string) {
      const frame = await driver.mainFrame();
      const expression = `webmcp.idOf(document.querySelector(${JSON.stringify(selector)}))`;
      const { result } = await driver.send('Runtime.evaluate', { expression, uniqueContextId: frame.context.uniqueId });
      return { frame, id: result.value };
    },
    /** What the server receives when the form is sent. */
    async sent() {
      await evaluate(`fetch('/sent', { method: 'POST', body: new URLSearchParams(
        [...new FormData(document.forms[0])].map(([name, value]) => [name, value.name ?? value])) })`);
      const entries = new URLSearchParams(site.received.at(-1)?.body);
      return Object.fromEntries([...entries.keys()].map((name) => [name, entries.getAll(name).join('|')]));
    },
  };
}

/** One browser and one site for a test file. The returned function works on a page made of `html`. */
export function useFormPages(routes = {}) {
  let chromium: TestBrowser;
  let browser: Browser;
  let site: Site;
  beforeAll(async () => {
    chromium = await startBrowser();
    browser = await Browser.connect(chromium.socketUrl);
    site = await startSite({ 'POST /sent': () => ({}), ...routes });
  });
  afterAll(async () => {
    await chromium.close();
    site.close();
  });
  return async (
    html: string,
    work: (form: ReturnType<typeof formOn>, site: Site) => Promise<unknown>,
    headers = {},
  ) => {
    site.routes['/'] = ({ response }) => {
      for (const [name, value] of Object.entries(headers)) response.setHeader(name, value as string);
      return `<!doctype html><form onsubmit="return false">${html.replaceAll('PORT', String(site.port))}</form>`;
    };
    const tab = await browser.newTab();
    await Deadline.run(60_000, (deadline) =>
      Driver.use(tab, deadline, async (driver) => {
        await driver.navigate(site.url);
        await work(formOn(driver, site), site);
      }),
    ).finally(() => tab.close());
  };
}
