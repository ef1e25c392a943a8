// Gets a new document for a URL into a tab, whatever the tab is showing or on its way to.
import { setTimeout as pause } from 'node:timers/promises';
import type { Protocol } from 'devtools-protocol';
import { refusal } from '../base/failure.ts';
import type { Driver } from './driver.ts';
import { type Frame, unlessStale } from './frames.ts';
import type { Tab } from './tab.ts';

const MOST_RETRIES = 2;
const ANSWER_MS = 200;

const REMEDIES: Record<string, string> = {
  'net::ERR_INVALID_AUTH_CREDENTIALS': ' It asks for HTTP authentication: set WEBMCP_HTTP_AUTH.',
  'net::ERR_CERT_AUTHORITY_INVALID': ' To trust a private certificate authority, set NODE_EXTRA_CA_CERTS.',
};

/**
 * Chrome drops a navigation for another that is under way, such as that of a cancelled call. If the other is just
 * arriving, and the page has a `beforeunload` listener, Chrome never answers ours at all.
 */
async function isOvertaken(
  tab: Tab,
  answer: Promise<Protocol.Page.NavigateResponse>,
  before?: Frame,
): Promise<boolean> {
  for (let hasOtherDocument = false; ; hasOtherDocument = (tab.frames.main ?? before) !== before) {
    const ended = await Promise.race([answer, pause(ANSWER_MS, undefined, { ref: false })]);
    if (ended) return ended.errorText === 'net::ERR_ABORTED' && !ended.isDownload;
    if (hasOtherDocument && !tab.navigating) return true;
  }
}

async function navigate(driver: Driver, url: string, retries = MOST_RETRIES): Promise<void> {
  const { tab } = driver;
  const before = tab.frames.main;
  const answer = driver.send('Page.navigate', { url });
  if (retries && (await isOvertaken(tab, answer, before))) {
    // Chrome ignores a navigation to the address that it is already on its way to.
    await driver.send('Page.stopLoading').catch(() => {});
    return navigate(driver, url, retries - 1);
  }
  const { errorText, loaderId } = await answer;
  if (errorText && errorText !== 'net::ERR_HTTP_RESPONSE_CODE_FAILURE')
    throw refusal(`${url} could not be opened: ${errorText}.${REMEDIES[errorText] ?? ''}`);
  if (loaderId) return untilReplaced(driver, before);
  // Only the fragment has changed.
  await navigate(driver, 'about:blank');
  return navigate(driver, url);
}

async function untilReplaced(driver: Driver, before?: Frame): Promise<void> {
  while (driver.tab.frames.main === before) await driver.nextChange();
}

/** A navigation to a fragment followed by `Page.reload` can load the old fragment, so the page does both at once. */
async function reloadAtFragment(driver: Driver, url: string): Promise<boolean> {
  const { tab } = driver;
  const { main } = tab.frames;
  const [address, fragment] = new URL(url).href.split('#');
  const isHere = fragment !== undefined && address === tab.url.split('#')[0];
  if (!main || !isHere || tab.navigating || tab.network.isPostedTo) return false;
  if (!(await driver.call(main, 'reloadAt', url).catch(unlessStale))) return false;
  await untilReplaced(driver, main);
  return true;
}

export async function load(driver: Driver, url: string): Promise<void> {
  const { tab, deadline } = driver;
  tab.noteAction();
  if (tab.gate) await deadline.race(tab.gate.beginLoad());
  if (!(await reloadAtFragment(driver, url))) await navigate(driver, url);
  await driver.loaded();
}
