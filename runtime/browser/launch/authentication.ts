// Answers HTTP authentication challenges, of apps and of proxies.
import { unescape as percentDecode } from 'node:querystring';
import type { Protocol } from 'devtools-protocol';
import { refusal } from '../../base/failure.ts';
import { rememberSecret } from '../../base/secrets.ts';
import { type Interceptor, intercept } from '../interception.ts';
import type { Tab } from '../tab.ts';
import { proxies } from './proxy.ts';

const MOST_REMEMBERED = 1000;

interface Login {
  source: 'Server' | 'Proxy';
  origin: string;
  username: string;
  password: string;
}

function loginIn(address: URL, source: Login['source']): Login {
  const [username, password] = [percentDecode(address.username), percentDecode(address.password)];
  rememberSecret(password);
  rememberSecret(`${username}:${password}`);
  return { source, origin: address.origin, username, password };
}

/** Each login with the one origin or proxy that may be given it. */
export function httpLogins(): Login[] {
  const apps = (process.env.WEBMCP_HTTP_AUTH?.match(/\S+/g) ?? []).map((entry) => {
    if (/^https?:\/\/[^/?#]+@/.test(entry) && URL.canParse(entry)) return loginIn(new URL(entry), 'Server');
    throw refusal('WEBMCP_HTTP_AUTH must list addresses such as https://user:password@host, percent-encoded.');
  });
  return [...apps, ...proxies().flatMap(({ proxy }) => (proxy.username ? loginIn(proxy, 'Proxy') : []))];
}

function answerer(logins: Login[]): Interceptor {
  const tried = new Set<string>();
  function authenticate({
    requestId,
    authChallenge: { source = 'Server', origin },
  }: Protocol.Fetch.AuthRequiredEvent): Protocol.Fetch.AuthChallengeResponse | undefined {
    const login = logins.find((known) => known.source === source && known.origin === new URL(origin).origin);
    if (!login) return undefined;
    // A second challenge means that the password is wrong, and more tries could lock the account.
    const attempt = `${source} ${origin} ${requestId}`;
    if (tried.has(attempt)) return { response: 'CancelAuth' };
    if (tried.size >= MOST_REMEMBERED) tried.clear();
    tried.add(attempt);
    return { response: 'ProvideCredentials', username: login.username, password: login.password };
  }
  return { urlPatterns: logins.map(({ source, origin }) => (source === 'Proxy' ? '*' : `${origin}/*`)), authenticate };
}

/** Interception costs a round trip per request, so it is on only where a login is set. */
export function answerChallenges(tab: Tab): void {
  const logins = httpLogins();
  if (!logins.length) return;
  const interceptor = answerer(logins);
  // A dedicated worker has no Fetch domain: its requests go through its page's.
  tab.onSession((session) => void intercept(session, interceptor).catch(() => {}));
}
