// How a request is recognised and what it is found to hold. Learning and running use the same tests.
import { createHash } from 'node:crypto';
import { isSecretUrlKey } from '../base/secrets.ts';
import { essence, looksGenerated } from '../base/text.ts';
import { decoded } from './address.ts';
import type { Value } from './api.d.ts';

const MOST_FIELDS = 200;
const MOST_WORDS = 400;
const DEEPEST_FIELD = 4;
const VERDICT_KEY = /^(ok|success(ful)?|status|result|error|failed|valid|saved|code|errno|err_?code)$/i;
const VERDICT_WORD = /^(ok|success(ful)?|error|fail(ed|ure)?)$/i;
const COMPLAINT_KEY = /^(errors?|error_?(message|msg|description)|exception|(validation|field)_?errors)$/i;

type Sent = { method: string; url: string };

/** Whether a path fits a shape in which `*` is any segment and `{name}` is that value. It may lie under a prefix. */
export function fitsPath(shape: string, url: string, values: Record<string, Value | undefined> = {}): boolean {
  const [path = '', query = ''] = shape.split('?');
  const actual = new URL(url);
  const wanted = path.split('/').filter(Boolean);
  const segments = actual.pathname.split('/').filter(Boolean);
  if (segments.length < wanted.length || (segments.length > wanted.length && wanted.every((part) => part === '*')))
    return false;
  const fitsSegment = (part: string, index: number): boolean => {
    const segment = segments[segments.length - wanted.length + index] ?? '';
    const name = /^\{(\w+)\}$/.exec(part)?.[1];
    return name ? essence(decoded(segment)) === essence(String(values[name])) : part === '*' || part === segment;
  };
  return (
    wanted.every(fitsSegment) &&
    [...new URLSearchParams(query)].every(([key, value]) => actual.searchParams.get(key) === value)
  );
}

/** `pattern` is a method and a path's shape: `PUT /notes/*`. */
export function fitsRequest(
  pattern: string,
  { method, url }: Sent,
  values?: Record<string, Value | undefined>,
): boolean {
  const wanted = pattern.slice(0, pattern.indexOf(' '));
  // Socket.IO posts its messages until its socket is open.
  const isSameKind = method === wanted || (/^(WS|POST){2}$/.test(method + wanted) && /[?&]EIO=/.test(url));
  return isSameKind && fitsPath(pattern.slice(wanted.length + 1), url, values);
}

function unescaped(text: string): string {
  const entities: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'", nbsp: ' ' };
  const codePoint = (code: number): string => (code <= 0x10ffff ? String.fromCodePoint(code) : '');
  return text
    .replace(/(?<!\\)\\+u([\da-f]{4})/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/&#(x?)([\da-f]{1,6});/gi, (_, hex, code) => codePoint(Number.parseInt(code, hex ? 16 : 10)))
    .replace(/&(\w{2,4});/g, (entity, name) => entities[name] ?? entity);
}

/** A request's text, with each way of escaping and marking up undone. */
export function readingsOf(url: string, body: string): string[] {
  const raw = `${url.replace(/^\w+:\/\/[^/]*/, '')}\n${body}`;
  const plain = decoded(raw);
  const withoutBreaks = plain.replace(/\\[nrt]/g, ' ');
  const readings = [
    raw,
    plain,
    unescaped(plain),
    unescaped(withoutBreaks),
    unescaped(withoutBreaks.replace(/<\/?\w[^<>]{0,300}>/g, '')),
  ];
  return [...new Set(readings)];
}

/** What a request has to hold of a value. An editor may store each line as a node of its own. */
export const linesOf = (value: string): string[] =>
  (/^-?\d+\.\d+$/.test(value) ? String(Number(value)) : value).split('\n').map(essence);

/** Tests whether a request holds a value, however the app has escaped it or marked it up. */
export function carrierOf(url: string, body: string): (value: string) => boolean {
  const essences = readingsOf(url, body).map(essence);
  return (value) => {
    // Lines mostly come in order, so each is first looked for behind the last.
    const reached = essences.map(() => 0);
    const isNext = (line: string, text: string, index: number): boolean => {
      const at = text.indexOf(line, reached[index]);
      if (at >= 0) reached[index] = at;
      return at >= 0 || text.includes(line);
    };
    return linesOf(value).every((line) => essences.some((text, index) => isNext(line, text, index)));
  };
}

/** Short enough that the word cannot be told from it. */
export const shortHash = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 5);

/** The hashes of the words in a body: what kind of message it is, without what it says. */
export function wordHashes(body: string): string[] {
  const tokens = new Set(body.slice(0, 200_000).match(/[A-Za-z\d_-]{4,}/g));
  const found = [...tokens].flatMap((token) => (looksGenerated(token) ? [] : (token.match(/[A-Za-z_]{4,30}/g) ?? [])));
  return [...new Set(found)].slice(0, MOST_WORDS).map(shortHash);
}

/** Socket.IO puts a number before its JSON. */
export function parsedJson(text: string): unknown {
  try {
    return JSON.parse(text.replace(/^4\d+(?=\[)/, ''));
  } catch {
    return undefined;
  }
}

function leaves(data: unknown, path: string[] = []): Array<[string[], unknown]> {
  if (data === null || typeof data !== 'object') return [[path, data]];
  if (path.length >= DEEPEST_FIELD) return [];
  return Object.entries(data)
    .slice(0, Array.isArray(data) ? 3 : MOST_FIELDS)
    .flatMap(([key, value]) => leaves(value, [...path, key]));
}

const isToken = (value: unknown): boolean =>
  typeof value === 'boolean' ||
  value === 0 ||
  value === 1 ||
  (typeof value === 'string' && /^([a-z][a-z_.-]{0,29}|[01])$/i.test(value));

/** The switches in a body, such as `status=draft`. Free text and anything named like a secret is left out. */
export function switchesIn(body: string): Record<string, string> {
  const multipart = [...body.matchAll(/; name="([^"\r]{1,60})"\r\n\r\n([^\r]{0,30})\r\n--/g)].map(([, key, value]) => [
    key,
    value,
  ]);
  const data = parsedJson(body) ?? Object.fromEntries(multipart.length ? multipart : new URLSearchParams(body));
  const switches = leaves(data).filter(
    ([path, value]) => isToken(value) && path.every((key) => /^[\w[\]-]{1,40}$/.test(key) && !isSecretUrlKey(key)),
  );
  return Object.fromEntries(switches.slice(0, MOST_FIELDS).map(([path, value]) => [path.join('.'), String(value)]));
}

/** The fields in which a JSON answer says how things went. Of an `id`, only its presence does. */
export function verdictsIn(answer: string): Record<string, string> {
  const verdicts = leaves(parsedJson(answer)).flatMap(([path, value]) => {
    const key = path.at(-1) ?? '';
    if (path.join() === 'id' && value) return [[key, 'given']];
    const isFlag = typeof value === 'boolean' || value === 0 || value === 200 || VERDICT_WORD.test(String(value));
    const isNear =
      path.length === 1 || (path[0] === 'data' && path.length === 2 && key !== 'status') || /^(ok|success)$/.test(key);
    return VERDICT_KEY.test(key) && isFlag && isNear ? [[path.join('.'), String(value)]] : [];
  });
  return Object.fromEntries(verdicts);
}

/** What a JSON answer complains of, if anything. */
export function complaintIn(answer: string): string | undefined {
  const all = leaves(parsedJson(answer));
  const isNear = (path: string[]): boolean =>
    path
      .slice(0, path[0] === 'data' ? 3 : /^\d$/.test(path[0] ?? '') ? 2 : 1)
      .some((key) => COMPLAINT_KEY.test(key) || key === 'userErrors');
  const complaints = all.filter(([path, value]) => isNear(path) && value && value !== '0');
  const saysNo = all.some(
    ([path, value]) =>
      path.length === 1 &&
      (/^(ok|success)$/.test(path[0] ?? '')
        ? value === false
        : path[0] === 'status' && /^(error|fail)/i.test(String(value))),
  );
  if (!complaints.length && !saysNo) return undefined;
  const messages = all.filter(
    ([path, value]) => typeof value === 'string' && /message|msg|detail|reason/i.test(path.at(-1) ?? ''),
  );
  return (
    [...new Set([...messages, ...complaints].map(([, value]) => value).filter((value) => typeof value === 'string'))]
      .slice(0, 5)
      .join('; ') || answer
  );
}
