import type { Deadline } from '../base/deadline.ts';
import { Driver } from '../browser/driver.ts';
import type { Result } from '../mcp/tool.ts';
import { placeholdersIn, urlOf } from './address.ts';
import { baseUrlOf, type LearnedServer, originsOf } from './server.ts';

export async function health({ workspace, manifest }: LearnedServer, deadline: Deadline): Promise<Result> {
  const tab = await deadline.race(workspace.tab());
  const { product } = await deadline.race(tab.browser.session.send('Browser.getVersion'));
  return { success: true, chromeVersion: product, url: tab.url, app: manifest.app, version: manifest.version };
}

/** Brings the tab to the app if it is elsewhere: to the page that the person has open, or else to where operations start. */
export async function showApp(server: LearnedServer, driver: Driver): Promise<void> {
  const isOfApp = (url: string): boolean => URL.canParse(url) && originsOf(server).includes(new URL(url).origin);
  if (isOfApp(driver.tab.url)) return;
  const pages = await driver.deadline.race(driver.tab.browser.pages());
  const open = pages.find(
    ({ url, browserContextId }) => isOfApp(url) && browserContextId === driver.tab.contextId,
  )?.url;
  const paths = server.manifest.operations.flatMap(({ steps: [first] }) =>
    first?.action === 'open' && !placeholdersIn(first.path).length ? first.path : [],
  );
  await driver.navigate(open ?? urlOf(baseUrlOf(server), paths.sort((a, b) => a.length - b.length)[0] ?? '/'));
}

export async function pageState(server: LearnedServer, deadline: Deadline): Promise<Result> {
  return Driver.use(await deadline.race(server.workspace.tab()), deadline, async (driver) => {
    const { tab } = driver;
    if (tab.dialog) return { success: true, url: tab.url, openDialogs: 1, dialog: tab.dialog.message };
    if (tab.url === 'about:blank') await showApp(server, driver);
    return { success: true, ...(await driver.ask('pageState')) };
  });
}
