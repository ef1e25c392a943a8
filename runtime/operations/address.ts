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
  return template.replace(PLACEHOLDER, (_, name: string, at: number) => {
    const value = String(values[name] ?? '');
    const isSegment = !template.slice(0, at).includes('?');
    if (isSegment && /^\.{0,2}$/.test(value))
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
    const source = pattern
      .split(PLACEHOLDER)
      .map((part, index) => (index % 2 ? '([^/?&#]+)' : escapeRegExp(decoded(part))));
    const match = new RegExp(`^${source.join('')}$`).exec(decoded(text));
    if (!match) return undefined;
    for (const [index, [, name]] of [...pattern.matchAll(PLACEHOLDER)].entries())
      values[name as string] = match[index + 1] as string;
  }
  return values;
}
