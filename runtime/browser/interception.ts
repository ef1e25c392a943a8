// The one user of CDP's Fetch domain: a second Fetch.enable on a session would replace the first.
import type { Protocol } from 'devtools-protocol';
import type { Session } from './session.ts';

export interface Interceptor {
  /** The requests that it needs to see, with `*` as a wildcard. It may be shown others too. */
  urlPatterns: string[];
  /** Narrows them to these kinds of request. */
  resourceTypes?: Protocol.Network.ResourceType[];
  /** Whether to fail this request before it leaves the browser. */
  blocks?(paused: Protocol.Fetch.RequestPausedEvent): boolean;
  /** What a request that it blocks is answered with, if it is not to fail. */
  standIn?(
    paused: Protocol.Fetch.RequestPausedEvent,
  ): Omit<Protocol.Fetch.FulfillRequestRequest, 'requestId'> | undefined;
  /** Whether to answer this request with an empty page instead of sending it. */
  blanks?(paused: Protocol.Fetch.RequestPausedEvent): boolean;
  /** What a request that goes out has to wait for first. */
  delays?(paused: Protocol.Fetch.RequestPausedEvent): Promise<unknown>;
  /** The answer to an HTTP authentication challenge, or nothing to leave it to the browser. */
  authenticate?(challenge: Protocol.Fetch.AuthRequiredEvent): Protocol.Fetch.AuthChallengeResponse | undefined;
}

const EMPTY_PAGE = { responseCode: 200, responseHeaders: [{ name: 'content-type', value: 'text/html' }], body: '' };

const interceptorsOf = new WeakMap<Session, Set<Interceptor>>();
const inForce = new WeakMap<Session, { asked: string; done: Promise<void> }>();

function listen(session: Session): Set<Interceptor> {
  const all = new Set<Interceptor>();
  interceptorsOf.set(session, all);
  session.on('Fetch.requestPaused', (paused) => {
    const { requestId } = paused;
    const blocker = [...all].find((interceptor) => interceptor.blocks?.(paused));
    const standIn = blocker?.standIn?.(paused);
    // An aborted navigation leaves the page as it is, where any other failure replaces it with an error page.
    const errorReason = paused.resourceType === 'Document' ? 'Aborted' : 'BlockedByClient';
    if (standIn) session.tell('Fetch.fulfillRequest', { requestId, ...standIn });
    else if (blocker) session.tell('Fetch.failRequest', { requestId, errorReason });
    else if ([...all].some((interceptor) => interceptor.blanks?.(paused)))
      session.tell('Fetch.fulfillRequest', { requestId, ...EMPTY_PAGE });
    else
      void Promise.all([...all].flatMap((interceptor) => interceptor.delays?.(paused) ?? [])).then(() =>
        session.tell('Fetch.continueRequest', { requestId }),
      );
  });
  session.on('Fetch.authRequired', (challenge) => {
    const answer = [...all].map((interceptor) => interceptor.authenticate?.(challenge)).find(Boolean);
    const authChallengeResponse = answer ?? { response: 'Default' };
    session.tell('Fetch.continueWithAuth', { requestId: challenge.requestId, authChallengeResponse });
  });
  return all;
}

/** Brings the session into line with what its interceptors ask for now. */
export function reconsider(session: Session): Promise<void> {
  const all = [...(interceptorsOf.get(session) ?? [])];
  const patterns = all.flatMap(({ urlPatterns, resourceTypes = [undefined] }) =>
    urlPatterns.flatMap((urlPattern) => resourceTypes.map((resourceType) => ({ urlPattern, resourceType }))),
  );
  const handleAuthRequests = all.some((interceptor) => interceptor.authenticate !== undefined);
  const asked = [handleAuthRequests, ...new Set(patterns.map((pattern) => JSON.stringify(pattern)))].join();
  const before = inForce.get(session);
  if (before?.asked === asked) return before.done;
  const done = all.length
    ? session.send('Fetch.enable', { patterns, handleAuthRequests })
    : session.send('Fetch.disable');
  inForce.set(session, { asked, done });
  return done;
}

/** Resolves, once the interceptor is in force, to a function that removes it. Rejects where there is no Fetch domain. */
export async function intercept(session: Session, interceptor: Interceptor): Promise<() => Promise<void>> {
  const all = interceptorsOf.get(session) ?? listen(session);
  all.add(interceptor);
  await reconsider(session);
  return () => {
    all.delete(interceptor);
    return reconsider(session).catch(() => {});
  };
}
