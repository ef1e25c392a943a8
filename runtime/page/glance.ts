// All that the proof of a write asks of a document, read in one visit.
import { tidy } from '../base/text.ts';
import { invalidFields, type Message, pageMessages } from './dom/messages.ts';
import { queryAll } from './dom/tree.ts';
import { pageTexts } from './overview.ts';
import { isParsed, nextTask, waitUntil } from './watch.ts';

export interface Glance {
  messages: Message[];
  invalidFields: string[];
  texts: string[];
  /** The address of the one record that a link with one of the call's own texts leads to. */
  link?: string;
}

function linkNamed(texts: string[]): string | undefined {
  const wanted = new Set(texts.map(tidy));
  const links = queryAll<HTMLAnchorElement>('a[href]').filter((link) => wanted.has(tidy(link.textContent ?? '')));
  const [only, another] = new Set(links.map(({ href }) => href));
  return another === undefined && only?.startsWith('http') ? only : undefined;
}

/** Gives nothing if the tab's document has not been parsed after `waitMs`. */
export async function glance(ownTexts: string[], withTexts: boolean, waitMs: number): Promise<Glance | undefined> {
  if (window !== top || isParsed()) await nextTask();
  else if (!(await waitUntil(isParsed, waitMs))) return undefined;
  return {
    messages: pageMessages(ownTexts),
    invalidFields: invalidFields(),
    texts: withTexts ? pageTexts() : [],
    link: linkNamed(ownTexts),
  };
}
