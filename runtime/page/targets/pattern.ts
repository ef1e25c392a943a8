// A record's name is often only part of a text: `Wallet` in `Wallet 0.00`. A pattern says what may stand around it.
import { escapeRegExp } from '../../base/text.ts';

const NUMBER = String.raw`[-+−]?\p{Sc}?\d[\d.,:/]{0,40}[%kKM]?`;
const WORD_EDGE = /[\p{L}\p{N}]/u;

/** Whether `text` is `value` with only what the pattern allows around it. */
export function fitsPattern(text: string, value: string, pattern?: string): boolean {
  if (text === value) return true;
  if (!pattern || !text.includes(value)) return false;
  const parts: Record<string, string> = { '{value}': escapeRegExp(value), '{number}': NUMBER, '{any}': '.*' };
  const source = pattern.split(/(\{\w+\})/).map((part) => parts[part] ?? escapeRegExp(part));
  return new RegExp(`^${source.join('')}$`, 'su').test(text);
}

/** Whether `value` stands in `text` as whole words. */
export function standsIn(text: string, value: string): boolean {
  const at = value ? text.indexOf(value) : -1;
  return at >= 0 && !WORD_EDGE.test(text[at - 1] ?? '') && !WORD_EDGE.test(text[at + value.length] ?? '');
}

/** One side of the value. Words are kept only if other records share them, since otherwise they are data. */
function side(rest: string, isBefore: boolean, others: string[]): string {
  const general = rest.replace(new RegExp(NUMBER, 'gu'), '\0');
  const isShared =
    others.length > 0 && others.every((other) => (isBefore ? other.startsWith(rest) : other.endsWith(rest)));
  const isPlain = !/[{}]/.test(rest) && general.split('\0').length <= 4;
  if (isPlain && (isShared || !/\p{L}/u.test(general))) return general.replaceAll('\0', '{number}');
  const edge = (isBefore ? /[^\p{L}{}]{0,6}$/u : /^[^\p{L}{}]{0,6}/u).exec(general)?.[0] ?? '';
  const separator = edge.replaceAll('\0', '{number}');
  return isBefore ? `{any}${separator}` : `${separator}{any}`;
}

/** The pattern of `value` in `text`. `others` are the texts in the same place of other records. */
export function patternOf(text: string, value: string, others: string[]): string | undefined {
  if (text === value) return undefined;
  const at = text.indexOf(value);
  return `${side(text.slice(0, at), true, others)}{value}${side(text.slice(at + value.length), false, others)}`;
}
