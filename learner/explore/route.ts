// A place in an app, and the way to it.
import { looksGenerated } from '../../runtime/base/text.ts';
import { decoded } from '../../runtime/operations/address.ts';
import { pathShape } from '../infer/addresses.ts';
import { TextIndex } from '../text-index.ts';
import type { Way } from './scout.ts';

/** In an app with one address, these keys say which page is meant. */
const PAGE_KEY = /^(page|view|tab|section|type|post_type|taxonomy|id)$/i;

/** Numbers under these keys say how much of a list is shown, or that something is switched on. */
const COUNTS = /page|limit|size|offset|start|^(n|o|v|(is|has|show|no)_?\w+)$/i;

export interface Route extends Way {
  /** What the link or button that led here says. */
  label: string;
  /** What the last list on the way holds, in the singular. */
  noun: string;
  /** The parameters met on the way: names of records that were picked, or that stand in the address. */
  values: Record<string, string>;
  /** The parameter that names the record which was picked. */
  record?: string;
  /** The page whose list shows what is done here. */
  listUrl?: string;
  /** Lower is visited sooner. */
  cost: number;
}

/** The same for pages that differ only in the record, the sorting or the filters that they show. */
export function shapeOf(address: string, values: Route['values']): string {
  const { searchParams, hash, origin, pathname } = new URL(address);
  const own = TextIndex.of(Object.values(values));
  const isOneAddress = /(\.\w+|^\/)$/.test(pathname);
  // Every link of a wiki carries the name of the page that it is on.
  const hasAction = searchParams.has('do') || searchParams.has('action');
  const pages = [...searchParams]
    .filter(
      ([key, value]) => isOneAddress && PAGE_KEY.test(key) && !looksGenerated(value) && !(hasAction && key === 'id'),
    )
    .map(([key, value]) => [key, Object.values(values).includes(value) ? '*' : value]);
  const route = hash.includes('/') ? pathShape(`${origin}/${hash.replace(/^#!?\/*/, '')}`, own) : '';
  return [
    pathShape(address, own).replace(/\/(index\.(php|html?))?$/, ''),
    new URLSearchParams(pages).toString(),
    route,
  ].join(' ');
}

export const segmentsOf = (address: string): string[] => {
  const { pathname, hash } = new URL(address);
  return `${pathname}/${hash.includes('/') ? hash : ''}`.split('/').filter(Boolean).map(decoded);
};

/** The ids in an address, which cannot be replayed. */
export const idsIn = (address: string): string[] => [
  ...segmentsOf(address).filter((segment) => looksGenerated(segment) && !/^(v\d|oauth2|2fa)$/.test(segment)),
  ...[...new URL(address).searchParams]
    .filter(
      ([key, value]) => (/id$/i.test(key) && looksGenerated(value)) || (/^[1-9]\d*$/.test(value) && !COUNTS.test(key)),
    )
    .map(([, value]) => value),
];

/** The record that a link such as `wiki.php?title=Apples` leads to, if the link's text is its name. */
export const pageNamedIn = (address: string, label: string): string | undefined =>
  ['id', 'title'].map((key) => new URL(address).searchParams.get(key)).find((value) => value === label) ?? undefined;

/** The address as an operation opens it. */
export function templateOf(address: string, values: Route['values']): string {
  const { pathname, search, hash } = new URL(address);
  const named = (segment: string): string => {
    const [name] = Object.entries(values).find(([, value]) => value === decoded(segment)) ?? [];
    return name ? `{${name}}` : segment;
  };
  const rest = (search + hash).replace(/[{}]/g, encodeURIComponent).replace(/(?<=[?&](id|title)=)[^&#]+/g, named);
  return pathname.split('/').map(named).join('/') + rest;
}

/** The address one level up, ending in a slash. */
export const folderOf = (address: string): string => new URL('..', address.replace(/\/?([?#].*)?$/, '/')).href;
