// A pool at BROWSER_WS_ENDPOINT answers each connection with a fresh browser, which has to be given the sign-in.
import { existsSync } from 'node:fs';
import type { Deadline } from '../../runtime/base/deadline.ts';
import type { Browser } from '../../runtime/browser/browser.ts';
import { dataMode, profileFolder } from '../../runtime/browser/launch/settings.ts';
import { readSignIn, type SignIn, writeSignIn } from '../../runtime/browser/sign-in.ts';
import { Workspace } from '../../runtime/browser/workspace.ts';

const isEmpty = ({ cookies, storage }: SignIn): boolean => !cookies.length && !storage.size;

/** The sign-in of the browser that would be used without the pool. */
async function localSignIn(origins: string[], deadline: Deadline): Promise<SignIn | undefined> {
  if (!process.env.CHROME_CDP_URL && dataMode() !== 'user' && !existsSync(profileFolder())) return undefined;
  const workspace = new Workspace({ local: true });
  try {
    return await readSignIn({ browser: await deadline.race(workspace.browser()) }, origins, deadline);
  } finally {
    await workspace.close();
  }
}

const prepared = new WeakSet<Browser>();
let source: Promise<SignIn | undefined> | undefined;

/** Carries the sign-in for `url` into a remote browser that has none. One that has its own is left as it is. */
export async function carrySignIn(browser: Browser, url: string, deadline: Deadline): Promise<void> {
  if (prepared.has(browser)) return;
  const origins = [new URL(url).origin];
  const own = await readSignIn({ browser }, origins, deadline);
  source ??= isEmpty(own) ? localSignIn(origins, deadline) : Promise.resolve(own);
  const signIn = await source;
  if (signIn && isEmpty(own)) await writeSignIn({ browser }, signIn, deadline);
  prepared.add(browser);
}
