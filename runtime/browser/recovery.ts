// After a call has run out of time: finds out whether its page or its connection is to blame, and gets rid of that.
import { Deadline } from '../base/deadline.ts';
import type { Session } from './session.ts';
import type { Tab } from './tab.ts';

const PAGE_PATIENCE_MS = 2000;
const BROWSER_PATIENCE_MS = 5000;

/** An error is an answer too. */
async function answers(question: Promise<unknown>, withinMs: number): Promise<boolean> {
  const answered = Promise.allSettled([question]).then(() => true);
  return Deadline.run(withinMs, (deadline) => deadline.race(answered)).catch(() => false);
}

/** A frozen page's process may be shared with other tabs, and would stay frozen for them. */
export const interruptScript = (page: Session): void => page.tell('Runtime.terminateExecution');

async function closeIfFrozen(tab: Tab): Promise<void> {
  // Chrome holds back our commands for a page that shows a dialog, or whose successor is still being fetched.
  const isExcused = (): boolean =>
    tab.dialog !== undefined || tab.network.awaitedSince(0).some(({ navigates, heard }) => navigates && !heard);
  if (isExcused()) return;
  if ((await answers(tab.session.send('Runtime.evaluate', { expression: '0' }), PAGE_PATIENCE_MS)) || isExcused())
    return;
  interruptScript(tab.session);
  await answers(tab.close(), BROWSER_PATIENCE_MS);
}

/** Drops a connection that has gone silent, or else closes those of `tabs` that are frozen. */
export async function recover(browser: Session, tabs: Tab[]): Promise<void> {
  if (await answers(browser.send('Browser.getVersion'), BROWSER_PATIENCE_MS))
    await Promise.all(tabs.map(closeIfFrozen));
  else browser.disconnect().catch(() => {});
}
