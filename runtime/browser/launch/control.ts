// What a person or agent can ask of the browser itself. Each function takes its own turn in the workspace.
import type { Deadline } from '../../base/deadline.ts';
import type { Browser } from '../browser.ts';
import { Driver } from '../driver.ts';
import type { Tab } from '../tab.ts';
import type { Workspace } from '../workspace.ts';
import { canShowWindows, profileFolder } from './settings.ts';

export type BrowserStatus = {
  connected: true;
  /** Name and version. */
  browser: string;
  /** We launched it, and it ends after its last user. Otherwise we only attached to it. */
  launched: boolean;
  visible: boolean;
  profile?: string;
  /** Where the client's tab is. */
  url?: string;
};

async function describe(workspace: Workspace, browser: Browser): Promise<BrowserStatus> {
  const { product, userAgent } = await browser.session.send('Browser.getVersion');
  const launched = (await workspace.connected())?.lease.kept !== undefined;
  return {
    connected: true,
    browser: product,
    launched,
    visible: !userAgent.includes('Headless'),
    profile: launched ? profileFolder() : undefined,
    url: workspace.openTab?.url,
  };
}

async function show(workspace: Workspace, url: string, deadline: Deadline): Promise<Tab> {
  const tab = await deadline.race(workspace.tab());
  await Driver.use(tab, deadline, (driver) => driver.navigate(url));
  return tab;
}

/** Connects to the browser, launching it if need be, and describes it. Does not wait for other calls. */
export async function browserStatus(workspace: Workspace, deadline: Deadline): Promise<BrowserStatus> {
  return deadline.race(workspace.browser().then((browser) => describe(workspace, browser)));
}

/** Launches our browser again once its other clients' calls have ended, or attaches again to another's. Returns to the page. */
export function relaunchBrowser(workspace: Workspace, deadline: Deadline, visible?: boolean): Promise<BrowserStatus> {
  return workspace.inTurn(deadline, async () => {
    const url = workspace.openTab?.url;
    const browser = await deadline.race(workspace.reconnect({ fresh: true, visible }));
    if (url?.startsWith('http')) await show(workspace, url, deadline);
    return deadline.race(describe(workspace, browser));
  });
}

/**
 * Shows `url` in the client's tab for a person to sign in, and returns at once. A headless browser of ours is launched
 * again with a window; where that cannot be done, the result has `visible: false`. `next` is for the person.
 */
export function signInByHand(
  workspace: Workspace,
  url: string,
  deadline: Deadline,
): Promise<BrowserStatus & { next: string }> {
  return workspace.inTurn(deadline, async () => {
    const connected = await workspace.connected();
    const hidden = !connected || (connected.lease.kept?.visible === false && canShowWindows());
    if (hidden) await deadline.race(workspace.reconnect({ visible: true }));
    const tab = await show(workspace, url, deadline);
    await tab.gate?.lend();
    tab.session.tell('Page.bringToFront');
    const status = await deadline.race(describe(workspace, tab.browser));
    if (status.visible) return { ...status, next: 'Sign in in the browser window that has opened.' };
    const { host } = new URL((await workspace.connected())?.lease.socketUrl ?? url);
    const remotely = `add ${host} (through a tunnel, from another machine) at chrome://inspect and inspect the tab`;
    return {
      ...status,
      next: `The browser has no window here. To sign in, run "webmcp login" on a desktop, or ${remotely}.`,
    };
  });
}
