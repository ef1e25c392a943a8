const READ_METHODS = new Set(['GET', 'HEAD', 'OPTIONS']);
/** Keep-alive messages of the common socket libraries. */
const HEARTBEAT = /^\W*(\d{0,2}|ping|pong|\W*type\W+(ping|pong|heartbeat|ka))\W*$/i;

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
  return method === 'WS' ? body.length < 40 && HEARTBEAT.test(body) : method === 'POST' && isGraphQlQuery(body);
}
