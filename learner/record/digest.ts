// Turns requests into what inference needs to know of them, so that no body has to be stored.
import { words } from '../../runtime/base/text.ts';
import type { Exchange } from '../../runtime/browser/network.ts';
import { isPlainRead } from '../../runtime/browser/writes.ts';
import { decoded } from '../../runtime/operations/address.ts';
import {
  carrierOf,
  linesOf,
  readingsOf,
  switchesIn,
  verdictsIn,
  wordHashes,
} from '../../runtime/operations/requests.ts';
import { standsIn } from '../../runtime/page/targets/pattern.ts';
import { TextIndex } from '../text-index.ts';
import type { Hints, TraceRequest, TraceStep } from './trace.ts';

const MOST_TEXTS = 400;

export interface Captured {
  exchange: Exchange;
  body: Promise<string>;
  /** Read as soon as it ends, since Chrome drops it when the page is left. */
  answer?: Promise<string>;
}

/** Every text that may turn out to be a parameter's value. */
export interface Texts {
  /** Each is filed under its longest line. */
  entered: TextIndex<string>;
  clicked: string[];
}

export function textsOf(steps: TraceStep[], hints: Hints): Texts {
  const given = Object.values(hints.values ?? {}).flat();
  const entered = steps.flatMap(({ action, value, dialog }) =>
    [action === 'goto' ? undefined : value, dialog?.text].flat(),
  );
  const clicked = steps.flatMap(
    ({ target }) =>
      target?.scopes.slice(0, 4).flatMap(({ pieces }) => pieces.slice(0, 8).map(({ text }) => text)) ?? [],
  );
  const distinct = (texts: unknown[]): string[] =>
    [...new Set(texts.filter((text) => text !== undefined && typeof text !== 'boolean').map(String))].filter(
      (text) => words(text).length > 0,
    );
  const index = new TextIndex<string>();
  for (const text of distinct([...given, ...entered]))
    index.add(linesOf(text).sort((a, b) => b.length - a.length)[0] ?? '', text);
  return { entered: index, clicked: distinct(clicked).slice(0, MOST_TEXTS) };
}

/** What was typed counts however the app has encoded it. A word of the page's counts only as it stands. */
export function carried({ entered, clicked }: Texts, url: string, body: string): string[] {
  const plain = decoded(`${url} ${body}`.replaceAll('+', ' '));
  const typed = entered.within(...readingsOf(url, body));
  return [
    ...new Set([
      ...(typed.length ? typed.filter(carrierOf(url, body)) : []),
      ...clicked.filter((text) => standsIn(plain, text)),
    ]),
  ];
}

export async function digest(
  { exchange, body, answer }: Captured,
  texts: Texts,
  secrets: string[],
  startedAt: number,
): Promise<TraceRequest> {
  const { method, url, navigates, polls, status, mimeType, redirectedTo, endedAt } = exchange;
  const sent = await body;
  const isRead = isPlainRead({ method, body: sent });
  const withoutSecrets = secrets.reduce((rest, secret) => rest.replaceAll(secret, '#'), sent);
  return {
    at: Math.round(exchange.startedAt - startedAt),
    method,
    url,
    navigates,
    isRead,
    polls,
    status,
    mimeType,
    redirectedTo,
    isOpen: endedAt === undefined,
    carries: carried(texts, url, sent),
    words: isRead || secrets.length ? [] : wordHashes(sent),
    switches: isRead ? {} : switchesIn(withoutSecrets),
    verdicts: isRead ? {} : verdictsIn((await answer) ?? ''),
  };
}
