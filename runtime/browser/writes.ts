import { isHeartbeat } from '../page/blocker/protocol.ts';

const READ_METHODS = new Set(['GET', 'HEAD', 'OPTIONS']);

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
