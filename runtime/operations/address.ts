// Paths of an app, and the installation that they are opened on.
import { refusal } from '../base/failure.ts';
import { escapeRegExp, quote } from '../base/text.ts';
import type { Value } from './api.d.ts';

export const PLACEHOLDER = /\{(\w+)\}/g;

export const placeholdersIn = (template: string): string[] => [
  ...new Set([...template.matchAll(PLACEHOLDER)].map(([, name]) => name as string)),
];

export function decoded(text: string): string {
  return text.replace(/(%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
}

export function fillPath(template: string, values: Record<string, Value | undefined>): string {
  const queryAt = `${template}?`.indexOf('?');
  return template.replace(PLACEHOLDER, (_, name: string, at: number) => {
    const value = String(values[name] ?? '');
    if (at < queryAt && /^\.{0,2}$/.test(value))
      throw refusal(`"${name}" cannot be ${quote(value)}: it is part of an address.`);
    return encodeURIComponent(value.toWellFormed());
  });
}

/** An installation may live under a path. What that path and the operation's path share is not repeated. */
export function urlOf(base: string, path: string): string {
  if (/^https?:\/\//i.test(path)) return path;
  const { origin, pathname } = new URL(base);
  const prefix = pathname.split('/').filter(Boolean);
  const own = (path.split(/[?#]/)[0] ?? '').split('/').filter(Boolean);
  const kept = prefix.findIndex((_, start) => prefix.slice(start).every((segment, index) => own[index] === segment));
  const lead = prefix.slice(0, kept < 0 ? undefined : kept).map((segment) => `/${segment}`);
  return `${origin}${lead.join('')}/${path.replace(/^[/\\]+/, '')}`;
}

/** Decoded, but for the marks that would change how an address is split. */
const halfDecoded = (text: string): string => decoded(text.replace(/%(?=2[35f6]|3f)/gi, '%25'));

/** Each value ends where the text after it first fits. A lookahead is never backtracked into, which keeps it linear. */
function matcherOf(pattern: string): RegExp {
  const fixed = pattern.split(/\{\w+\}/).map((part) => escapeRegExp(halfDecoded(part)));
  const [head, ...tails] = fixed.with(-1, `${fixed.at(-1)}$`);
  return new RegExp(
    `^${head}${tails.map((tail, index) => `(?=([^/?&#]+?)${tail})\\${index + 1}(?:${tail})`).join('')}`,
  );
}

/** The values that make `template` into `url`, if `url` is on that route. Further query parameters do not matter. */
export function valuesInUrl(base: string, template: string, url: string): Record<string, string> | undefined {
  if (!URL.canParse(url)) return undefined;
  const [wanted, actual] = [new URL(urlOf(base, template)), new URL(url)];
  const pairs: Array<[string, string]> = [
    [wanted.origin + decoded(wanted.pathname).replace(/\/$/, ''), actual.origin + actual.pathname.replace(/\/$/, '')],
    ...(wanted.hash.includes('{') ? [[wanted.hash, actual.hash] as [string, string]] : []),
    ...[...wanted.searchParams].map(([key, value]): [string, string] => [
      value,
      encodeURIComponent(actual.searchParams.get(key) ?? ''),
    ]),
  ];
  const values: Record<string, string> = {};
  for (const [pattern, text] of pairs) {
    const match = matcherOf(pattern).exec(halfDecoded(text));
    if (!match) return undefined;
    for (const [index, [, name]] of [...pattern.matchAll(PLACEHOLDER)].entries())
      values[name as string] = decoded(match[index + 1] as string);
  }
  return values;
}
