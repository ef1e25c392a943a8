// Copies a sign-in from one browser or context to another: cookies and local storage, of the given origins only.
import type { Protocol } from 'devtools-protocol';
import type { Deadline } from '../base/deadline.ts';
import type { Browser } from './browser.ts';
import { Driver } from './driver.ts';
import { intercept } from './interception.ts';
import type { Session } from './session.ts';

/** A set of cookies and storage. Without `contextId`, the browser's own profile. */
export interface Jar {
  browser: Browser;
  contextId?: string;
}

/** Holds secrets: keep it in memory only. */
export interface SignIn {
  cookies: Protocol.Network.Cookie[];
  /** Each origin's keys and values. */
  storage: Map<string, string[][]>;
}

type StorageWork = (session: Session, storageId: Protocol.DOMStorage.StorageId, origin: string) => Promise<unknown>;

/** Storage is reached only through a page of its origin. A blank one stands in, so the app neither runs nor is asked. */
async function inStorageOf(
  { browser, contextId }: Jar,
  origins: string[],
  deadline: Deadline,
  work: StorageWork,
): Promise<void> {
  if (!origins.length) return;
  const tab = await deadline.race(browser.newTab(contextId));
  try {
    await Driver.use(tab, deadline, async (driver) => {
      await driver.send('Network.setBypassServiceWorker', { bypass: true });
      await deadline.race(intercept(tab.session, { urlPatterns: ['*'], blanks: () => true }));
      for (const origin of origins) {
        await driver.navigate(origin);
        await deadline.race(work(tab.session, { securityOrigin: origin, isLocalStorage: true }, origin));
      }
    });
  } finally {
    await tab.close();
  }
}

/** The protocol takes the id of a context that it made, but not that of the profile's own. */
async function contextOf({ browser, contextId }: Jar): Promise<Jar> {
  const { browserContextIds } = await browser.session.send('Target.getBrowserContexts');
  return { browser, contextId: browserContextIds.find((id) => id === contextId) };
}

/** `also` does further work in each origin's storage. */
export async function readSignIn(
  from: Jar,
  origins: string[],
  deadline: Deadline,
  also?: StorageWork,
): Promise<SignIn> {
  const jar = await deadline.race(contextOf(from));
  const hosts = origins.map((origin) => new URL(origin).hostname);
  const isSentTo = (domain: string, host: string): boolean =>
    domain.startsWith('.') ? `.${host}`.endsWith(domain) : host === domain;
  const all = await deadline.race(jar.browser.session.send('Storage.getCookies', { browserContextId: jar.contextId }));
  const storage: SignIn['storage'] = new Map();
  await inStorageOf(jar, origins, deadline, async (session, storageId, origin) => {
    const { entries } = await session.send('DOMStorage.getDOMStorageItems', { storageId });
    if (entries.length) storage.set(origin, entries);
    await also?.(session, storageId, origin);
  });
  return { cookies: all.cookies.filter(({ domain }) => hosts.some((host) => isSentTo(domain, host))), storage };
}

export async function writeSignIn(
  to: Jar,
  { cookies, storage }: SignIn,
  deadline: Deadline,
  also?: StorageWork,
): Promise<void> {
  const jar = await deadline.race(contextOf(to));
  const lasting = cookies.map((cookie) => ({ ...cookie, expires: cookie.session ? undefined : cookie.expires }));
  await deadline.race(
    jar.browser.session.send('Storage.setCookies', { cookies: lasting, browserContextId: jar.contextId }),
  );
  await inStorageOf(jar, [...storage.keys()], deadline, (session, storageId, origin) =>
    Promise.all([
      ...(storage.get(origin) ?? []).map(([key = '', value = '']) =>
        session.send('DOMStorage.setDOMStorageItem', { storageId, key, value }),
      ),
      also?.(session, storageId, origin),
    ]),
  );
}

export async function copySignIn(from: Jar, to: Jar, origins: string[], deadline: Deadline): Promise<void> {
  await writeSignIn(to, await readSignIn(from, origins, deadline), deadline);
}
