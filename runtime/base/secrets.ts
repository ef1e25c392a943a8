const MASK = '[secret]';
/** Shorter values are ordinary words and numbers too often to be struck from other text. */
const SHORTEST = 6;
const MOST_REMEMBERED = 1000;
const SECRET_URL_KEY =
  /token|secret|passw(or)?d|signature|session|csrf|xsrf|nonce|api[-_]?key|credential|^(pwd|pass|sid|sig|auth|code|otp|jwt|ticket|sesskey|sectok)$/i;

const spellings = new Set<string>();

/** Notes a secret that passed through this process, so that `withoutSecrets` strikes it out. */
export function rememberSecret(value: string): void {
  if (value.length < SHORTEST) return;
  const form = new URLSearchParams({ v: value }).toString().slice(2);
  const bytes = Buffer.from(value);
  const encoded = [form, encodeURIComponent(bytes.toString()), JSON.stringify(value).slice(1, -1)];
  for (const spelling of [value, ...encoded, bytes.toString('base64').replace(/=+$/, '')]) spellings.add(spelling);
  for (const oldest of spellings) if (spellings.size > MOST_REMEMBERED) spellings.delete(oldest);
}

export const isSecretUrlKey = (key: string): boolean => SECRET_URL_KEY.test(key);

function scrubText(text: string): string {
  let clean = text;
  for (const spelling of spellings) clean = clean.replaceAll(spelling, MASK);
  if (!/[=@]/.test(clean)) return clean;
  return clean
    .replace(/([?&#;])([\w.-]{1,40})=[^&#\s"']+/g, (pair, mark, key) =>
      isSecretUrlKey(key) ? `${mark}${key}=${MASK}` : pair,
    )
    .replace(/(:\/\/)[^\s/:@]{1,200}:[^\s/@]{1,200}@/g, `$1${MASK}@`);
}

/** A copy of JSON data with remembered secrets, and the credentials in any URL, struck out. */
export function withoutSecrets<T>(data: T): T {
  if (typeof data === 'string') return scrubText(data) as T;
  if (Array.isArray(data)) return data.map(withoutSecrets) as T;
  if (data === null || typeof data !== 'object') return data;
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, withoutSecrets(value)])) as T;
}

export const isMasked = (text: string): boolean => text.includes(MASK);
