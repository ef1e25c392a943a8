import { words } from '../base/text.ts';
import { isHeartbeat, type Sent } from '../page/blocker/protocol.ts';

const READ_METHODS = new Set(['GET', 'HEAD', 'OPTIONS']);
const TELEMETRY = /analytics|telemetry|metrics|beacon|\b(collect|track|rum|logs?|events?|envelope)\b/i;
const ASKING = /^(get|list|search|query|read|load|fetch|find|session|token|refresh|validate|status|config|bootstrap)$/;
/** After the name of a collection. On its own, a `filter` may be a record that is being saved. */
const QUERYING = /\/[\w%-]*s\/_?(filter|search|count|paginate|query|lookup)\/?$/;
const CHANGING = /^(create|add|save|set|update|write|delete|remove|mark|track|log|mutation)$/;

/** `type` is CDP's resource type. */
type Request = Sent & { type: string };

function isGraphQlQuery(body: string): boolean {
  if (!body.includes('"query"') || /\bmutation\b/.test(body)) return false;
  try {
    return [JSON.parse(body)].flat().every((call) => /^\s*(query\b|fragment\b|\{)/.test(call.query));
  } catch {
    return false;
  }
}

/** Whether a request or socket message plainly changes nothing. Anything else may be a write. */
export function isPlainRead({ method, body }: { method: string; body: string }): boolean {
  if (READ_METHODS.has(method)) return true;
  return method === 'WS' ? isHeartbeat(body) : method === 'POST' && isGraphQlQuery(body);
}

/** A POST to an address such as `/orders/filter`, by which some apps read. */
export const looksLikeQuery = ({ method, url, type }: Request): boolean =>
  method === 'POST' && type !== 'Document' && QUERYING.test(new URL(url).pathname);

/** Some apps load their data, or renew their sign-in, by POST. */
export function onlyAsks(request: Request): boolean {
  const { method, url, body, type } = request;
  const called = /"(?:method|action|operationName)"\s*:\s*"([^"]{1,80})"/.exec(body)?.[1] ?? '';
  const said = words(`${new URL(url).pathname} ${called}`);
  const asks =
    (looksLikeQuery(request) || said.some((word) => ASKING.test(word))) && !said.some((word) => CHANGING.test(word));
  return method === 'POST' && type !== 'Document' && asks && !/\bmutation\b/.test(body);
}

/** The server turned the request down, so nothing was stored. A 408 may come after it has begun. */
export const wasTurnedDown = ({ status = 0 }: { status?: number }): boolean =>
  status >= 400 && status < 500 && status !== 408;

export const isAsset = ({ type }: Request): boolean =>
  /^(Script|Stylesheet|Image|Font|Media|Manifest|TextTrack)$/.test(type);

const siteOf = (url: string): string => (URL.canParse(url) ? new URL(url).hostname.split('.').slice(-2).join('.') : '');

/** Analytics fail and stall without that saying anything about the action. A form may well be posted to another site. */
export const isThirdParty = ({ url, body, type }: Request, pageUrl: string): boolean =>
  type !== 'Document' && siteOf(url) !== siteOf(pageUrl) && (!body || TELEMETRY.test(url));
