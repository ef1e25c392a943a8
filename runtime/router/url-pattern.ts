import { RE2JS } from 're2js';
import { messageOf } from '../base/failure.ts';

const LONGEST_PATTERN = 1000;
const LARGEST_PROGRAM = 2000;
const LONGEST_PATH = 2000;
/** A word of the path counts for more than any host's words. */
const PATH_WEIGHT = 1000;
/** An escape, a character class, a repeat count, `.*` or one character. */
const TOKEN = /\\(?:[pPx]\{[^}]*\}|x..|[pP].|.)|\[\^?(?:\\.|[^\]\\])*\]|\{[\d,]+\}|\.\*\??|./gs;
const WORD_CHARACTER = /^[a-z\d]$/i;

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[a-z\d]+/g) ?? [];

/**
 * A catalogue's `urlPattern`, read so that it must match the real host. It is tried on `scheme://host⏎path`, with no
 * user name or query. Only a `/` in the pattern matches that line break, so no wildcard runs from the host into the path.
 */
export class UrlPattern {
  private readonly tokens: string[];
  /** Text that every match contains. It rules out most addresses before the pattern is compiled. */
  private readonly needed: string[];
  private compiled?: RE2JS | Error;

  constructor(private readonly source: string) {
    this.tokens = source.slice(0, LONGEST_PATTERN).match(TOKEN) ?? [];
    this.needed = neededWords(this.tokens);
  }

  /** Why the pattern matches nothing, if it cannot be used. */
  get fault(): string | undefined {
    const regex = this.regex();
    return regex instanceof Error ? regex.message : undefined;
  }

  /** How much of the address the pattern spells out, or undefined if it does not match. */
  specificity(url: URL): number | undefined {
    const address = url.href.toLowerCase();
    if (!this.needed.every((word) => address.includes(word))) return undefined;
    const regex = this.regex();
    if (regex instanceof Error) return undefined;
    const path = (url.pathname + (this.source.includes('#') ? url.hash : '')).slice(1, LONGEST_PATH);
    const subject = `${url.origin}\n${path}`;
    const hostAt = url.protocol.length + 2;
    for (const start of this.starts(url)) {
      const matcher = regex.matcher(subject.slice(start));
      if (!matcher.lookingAt()) continue;
      const end = start + matcher.end();
      const inPath = end > url.origin.length;
      const whole = inPath
        ? !/^[\w%-]{2}$/.test(subject.slice(end - 1, end + 1))
        : end === url.origin.length || end === hostAt + url.hostname.length;
      if (!whole) continue;
      const [host = '', rest = ''] = subject.slice(Math.max(start, hostAt), end).split('\n');
      return this.spelledOut(host) + PATH_WEIGHT * this.spelledOut(rest);
    }
    return undefined;
  }

  /** A match begins at the scheme, at the host or, unless it is anchored, at a parent domain. */
  private starts({ protocol, hostname }: URL): number[] {
    const hostAt = protocol.length + 2;
    if (this.source.startsWith('^')) return [0, hostAt];
    const dots = /\.\d+$/.test(hostname) ? [] : [...hostname.matchAll(/\./g)].slice(-8);
    return [0, hostAt - 3, hostAt - 2, hostAt, ...dots.flatMap(({ index }) => [hostAt + index, hostAt + index + 1])];
  }

  private spelledOut(text: string): number {
    const literal = new Set(wordsOf(this.tokens.map((token) => (token.length > 1 ? ' ' : token)).join('')));
    return wordsOf(text).filter((word) => literal.has(word)).length;
  }

  private regex(): RE2JS | Error {
    return (this.compiled ??= this.compile());
  }

  private compile(): RE2JS | Error {
    if (this.source.length > LONGEST_PATTERN) return new Error(`It is longer than ${LONGEST_PATTERN} characters.`);
    try {
      const regex = RE2JS.compile(this.tokens.map(tightened).join(''), RE2JS.LONGEST_MATCH | RE2JS.CASE_INSENSITIVE);
      return regex.programSize() > LARGEST_PROGRAM ? new Error('It repeats too much.') : regex;
    } catch (error) {
      return new Error(`It is not RE2 syntax, which has no lookaround or backreferences: ${messageOf(error)}`);
    }
  }
}

function tightened(token: string, index: number, tokens: string[]): string {
  if (token === '/' || token === '\\/') return '[/\\n]';
  if (token.startsWith('[^')) return `[^\\n${token.slice(2).replace(/^-/, '\\-')}`;
  if (token.startsWith('[') && token.includes('/')) return `(?:${token}|\\n)`;
  const [afterWord, beforeWord] = [tokens[index - 1], tokens[index + 1]].map((side = '') => WORD_CHARACTER.test(side));
  // Whoever writes example.com means the dot, and by .*example\.com.* no longer name than that.
  if (token === '.') return afterWord && beforeWord ? '\\.' : token;
  if (!token.startsWith('.*')) return token;
  const host = tokens
    .slice(0, index)
    .filter((other) => !other.startsWith('['))
    .join('')
    .replace(/^.*?:\\?\/\\?\//, '');
  if (host.includes('/')) return token;
  if (beforeWord && !/\w$/.test(host)) return '(?:.*[./])?';
  return /\w\\?\..*[\w)]$/.test(host) && tokens[index + 1] !== '\\.' ? '(?::\\d+)?(?:\\n.*)?' : token;
}

function neededWords(tokens: string[]): string[] {
  let depth = 0;
  let text = '';
  for (const [index, token] of tokens.entries()) {
    if (token === '(') depth++;
    if (token === ')') depth--;
    if (token === '|' && depth === 0) return [];
    const optional = /^[?*{]/.test(tokens[index + 1] ?? '');
    text += depth === 0 && !optional && WORD_CHARACTER.test(token) ? token : ' ';
  }
  return wordsOf(text);
}
