// GET requests that change something. Only what has been learned, or the look of the address, can tell.
import { originOf } from '../base/urls.ts';
import type { Manifest } from '../operations/manifest.ts';

const ACTION = '(delete|remove|destroy|purge|toggle|log-?out|sign-?out)([_-]\\w+)?';
const ACTING_PATH = new RegExp(`/${ACTION}(\\.php)?(/\\d+)?/?$`, 'i');
const ACTING_QUERY = new RegExp(`[?&]((action|do|op|cmd)=${ACTION}(&|$)|(_method|\\w*(csrf|xsrf)\\w*|sectok)=)`, 'i');

/** Each origin's learned writes by GET, as request patterns. */
export const learnedLinkWrites = new Map<string, Set<string>>();

/** Called before a tab is guarded, to note the servers that no call has loaded yet. */
export const linkWriteSources = new Set<() => Promise<void>>();

export function noteLinkWrites({ operations }: Manifest, url: string | undefined): void {
  for (const { ending } of operations) {
    const request = ending.kind === 'commit' ? ending.proof.request : undefined;
    if (!request?.startsWith('GET ')) continue;
    const known = learnedLinkWrites.get(originOf(url)) ?? new Set();
    learnedLinkWrites.set(originOf(url), known.add(request.replace(/\{\w+\}/g, '*')));
  }
}

export function looksLikeAction(url: string): boolean {
  const { pathname, search } = new URL(url);
  return ACTING_PATH.test(pathname) || ACTING_QUERY.test(search);
}
