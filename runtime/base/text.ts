// Text helpers used in Node and in pages.

/** Text as a reader sees it: one space between words, and no invisible marks or icon-font glyphs. */
export const tidy = (text: string): string =>
  text
    .replace(/[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ue000-\uf8ff\ufeff]/g, '')
    .replace(/\s+/g, ' ')
    .trim()
    .normalize();

/** Letters and digits only, for comparing text that an app may have escaped or reformatted. */
export const essence = (text: string): string =>
  text
    .normalize()
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '');

export const words = (text: string): string[] =>
  text
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

export const clip = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…` : text;

/** `read`, run once for each text. */
export function remembering<T>(read: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>();
  return (text) => {
    if (!known.has(text)) known.set(text, read(text));
    return known.get(text) as T;
  };
}

export const quote = (text: string): string => JSON.stringify(clip(text, 120));

export function quoteAll(texts: string[], most = 20): string {
  const rest = texts.length - most;
  return texts.slice(0, most).map(quote).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** Whether a token looks made up by a program: a number, a UUID, a hash or a random key. */
export function looksGenerated(token: string): boolean {
  if (/^\d+$/.test(token) || /^[\da-f]{8}-[\da-f]{4}-/i.test(token)) return true;
  if (!/^[\w-]{6,}$/.test(token)) return false;
  const digitRuns = token.match(/\d+/g)?.length ?? 0;
  const caseChanges = token.match(/[a-z][A-Z]/g)?.length ?? 0;
  return (digitRuns > 0 && /^[\da-f]+$/i.test(token)) || digitRuns >= 2 || /\d{4}/.test(token) || caseChanges >= 4;
}

/** A name for a parameter, column or tool. Accents are dropped; it is empty if no Latin letter or digit is left. */
export const snakeCase = (text: string): string =>
  words(text.normalize('NFD').replace(/\p{M}/gu, ''))
    .map((word) => word.replace(/[^a-z\d]/g, ''))
    .filter(Boolean)
    .join('_');
