// Strikes secrets out of what is shown or stored, and leaves alone what only looks like one.
import { cardNumbersIn, digitsOf } from './cards.ts';
import { withoutPathTokens } from './path-tokens.ts';
import { escapeRegExp } from './text.ts';

const MASK = '[secret]';
const SHORTEST = 4;
/** A longer value has no need of being recognised in other text, and would make every search slow. */
const LONGEST = 2000;
const MOST_REMEMBERED = 1000;

/** Words of any sign-in page, which give nothing away. */
const EVERYDAY = /^(password|passwort|secret|admin|administrator|login|user|test|demo|guest|default)$/i;
/** Values that may well be a name or a number in the app's data too: one word, a stock password, a short number. */
const COMMON =
  /^(\p{L}\p{Ll}{0,11}|\d{1,5}|(\d)\2+|1234\d*|(pass(word)?|admin|root|user|test|demo|guest|welcome|qwerty|abc)[\d!]{1,5})$/u;
/** The fields in which an app or an error speaks, as against those that hold its data. */
const MESSAGE_FIELD = /^(error|messages?|appeared|removed|dialogs?|texts|formPage)$/;

const SECRET_KEY =
  /(token|secret|passw(or)?d|signature|csrf|xsrf|nonce|api[-_]?key|credentials?|sess(ion)?[-_]?(id|key)|jwt|sectok)(?![a-z])|^(pwd|t?otp|cv[cv])$/i;
/** These name a secret or, as in `?code=FR`, an ordinary value. */
const DOUBTFUL_KEY = /token|secret|session|csrf|xsrf|^(pass|sid|sig|auth|code|ticket|key)$/i;
const SHORTEST_TOKEN = 6;
const PAIR = /([?&#;])([\w.[\]-]{1,40})=([^&#\s"']+)/g;
const NESTED_PAIR = /(%3F|%26)([\w.-]{1,40})%3D((?:[\w.~-]|%(?!26))+)/gi;
const WEB_TOKEN = /\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*/g;

/** Each spelling of a remembered secret, and how it is found. */
const distinctive = new Map<string, string | RegExp>();
const common = new Map<string, RegExp>();

const standingAlone = (text: string): RegExp =>
  new RegExp(`(?<=^|[^\\p{L}\\p{N}]|%[\\dA-F]{2})${escapeRegExp(text)}(?![\\p{L}\\p{N}])`, 'gu');

function spellingsOf(value: string): string[] {
  const bytes = Buffer.from(value);
  const form = new URLSearchParams({ v: value }).toString().slice(2);
  const markup = value.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  const escaped = [encodeURIComponent(bytes.toString()), encodeURI(bytes.toString()), form];
  const encoded = [bytes.toString('base64').replace(/=+$/, ''), bytes.toString('base64url'), bytes.toString('hex')];
  const inQuery = [...escaped, encoded[0] as string].map(encodeURIComponent);
  return [...escaped, ...inQuery, ...encoded, markup, JSON.stringify(value).slice(1, -1)];
}

/** Notes a secret that passed through this process, so that `withoutSecrets` strikes it out. */
export function rememberSecret(value: string): void {
  if (value.length < SHORTEST || value.length > LONGEST || EVERYDAY.test(value)) return;
  const isCommon = COMMON.test(value);
  if (isCommon) common.set(value, standingAlone(value));
  for (const spelling of new Set([value, ...spellingsOf(value), ...cardNumbersIn(value).map(digitsOf)])) {
    if (isCommon && (spelling === value || spelling.length < 2 * SHORTEST)) continue;
    distinctive.set(spelling, /^(\d+|.{1,5})$/.test(spelling) ? standingAlone(spelling) : spelling);
  }
  for (const known of [distinctive, common])
    for (const oldest of known.keys()) if (known.size > MOST_REMEMBERED) known.delete(oldest);
}

/** A card number is a secret whichever field it is meant for. */
export function rememberCardsIn(input: unknown): void {
  for (const card of cardNumbersIn(JSON.stringify(input) ?? '')) rememberSecret(card);
}

export const isSecretUrlKey = (key: string): boolean => SECRET_KEY.test(key) || DOUBTFUL_KEY.test(key);

function looksRandom(value: string): boolean {
  const kindChanges = value.match(/\d[a-z]|[a-z]\d|[a-z][A-Z]|\d[A-Z]/g)?.length ?? 0;
  return value.length >= 24 ? !/^[a-z_-]+$/.test(value) : value.length >= 10 && kindChanges >= 3;
}

/** Whether a field of an address or a request holds a secret. */
export function isSecretPair(key: string, value: string): boolean {
  if (SECRET_KEY.test(key)) return value.length >= SHORTEST_TOKEN || !/^token$/i.test(key);
  return DOUBTFUL_KEY.test(key) && (looksRandom(value) || common.has(value));
}

function scrubText(text: string, isMessage: boolean): string {
  let clean = text;
  for (const [spelling, pattern] of distinctive) if (clean.includes(spelling)) clean = clean.replaceAll(pattern, MASK);
  if (isMessage) for (const pattern of common.values()) clean = clean.replaceAll(pattern, MASK);
  // Unbroken digits that nobody entered may be an order's number.
  for (const card of cardNumbersIn(clean)) if (/^\d{4}[ -]/.test(card)) clean = clean.replaceAll(card, MASK);
  if (clean.includes('/')) clean = withoutPathTokens(clean, MASK);
  if (!/[=@%]|eyJ/.test(clean)) return clean;
  const strike = (equals: string) => (pair: string, mark: string, key: string, value: string) =>
    isSecretPair(key, value) ? `${mark}${key}${equals}${MASK}` : pair;
  return clean
    .replace(PAIR, strike('='))
    .replace(NESTED_PAIR, strike('%3D'))
    .replace(WEB_TOKEN, MASK)
    .replace(/(:\/\/)[^\s/:@]{1,200}:[^\s/@]{1,200}@/g, `$1${MASK}@`);
}

function scrub(data: unknown, isMessage: boolean): unknown {
  if (typeof data === 'string') return scrubText(data, isMessage);
  if (Array.isArray(data)) return data.map((item) => scrub(item, isMessage));
  if (data === null || typeof data !== 'object') return data;
  const fields = Object.entries(data).map(([key, value]) => [key, scrub(value, isMessage || MESSAGE_FIELD.test(key))]);
  return Object.fromEntries(fields);
}

/** A copy of JSON data with remembered secrets, card numbers, and the credentials in any URL struck out. */
export const withoutSecrets = <T>(data: T): T => scrub(data, false) as T;

export const isMasked = (text: string): boolean => text.includes(MASK);
