// Holds a tab's forms and calls on their way out, in each of its processes.
import type { Protocol } from 'devtools-protocol';
import { Connections } from './connections.ts';
import type { Frame } from './frames.ts';
import { type Interceptor, intercept, reconsider } from './interception.ts';
import type { Tab } from './tab.ts';

const LARGE_FILE_BYTES = 4_000_000;
/** The next operation of a batch begins within this time, and finds the hold still in force. */
const HANDOVER_MS = 20;

const withLargeFile = new WeakSet<Frame>();

export const hasLargeFile = ({ frames: { main } }: Tab): boolean => main !== undefined && withLargeFile.has(main);

/** Chrome hands us the whole body of each call that it holds, so in a page with a large file it holds only forms. */
export async function expectFile(tab: Tab, bytes: number): Promise<void> {
  if (bytes <= LARGE_FILE_BYTES || !tab.frames.main) return;
  withLargeFile.add(tab.frames.main);
  const changes: Array<Promise<unknown>> = [];
  tab.onSession((session, type) => /page|iframe/.test(type) && changes.push(reconsider(session)))();
  await Promise.allSettled([...changes, Connections.of(tab).closeIdle()]);
}

/** Each request leaves once `delays` has resolved for it. */
export function holdRequests(
  tab: Tab,
  delays: (paused: Protocol.Fetch.RequestPausedEvent) => Promise<unknown>,
): { inForce: () => Promise<unknown>; stop: () => void } {
  const interceptor: Interceptor = {
    urlPatterns: ['*'],
    get resourceTypes(): Protocol.Network.ResourceType[] {
      return hasLargeFile(tab) ? ['Document'] : ['Document', 'XHR', 'Fetch'];
    },
    delays,
  };
  const holds: Array<Promise<(() => unknown) | undefined>> = [];
  const stopHooking = tab.onSession((session, type) => {
    // A dedicated worker's requests go through its page's session.
    if (type === 'worker') return;
    holds.push(intercept(session, interceptor).catch(() => undefined));
  });
  const stop = (): void => {
    stopHooking();
    delete interceptor.delays;
    setTimeout(() => holds.forEach((hold) => void hold.then((release) => release?.())), HANDOVER_MS).unref();
  };
  // A stopped worker, or a frozen frame, answers only when it runs again, so only the page is waited for.
  return { inForce: () => reconsider(tab.session).catch(() => {}), stop };
}
