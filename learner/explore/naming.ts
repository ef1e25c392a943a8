// Names and descriptions from the words that a page shows.
import { looksGenerated, snakeCase, words } from '../../runtime/base/text.ts';
import { decoded } from '../../runtime/operations/address.ts';
import { isDestructiveText, isWriteName } from '../infer/vocabulary.ts';

const FILLER =
  /^(a|an|the|this|my|your|our|all|new|to|for|of|and|selected|select|manage|view|show|changes|now|here|index|html?|php|list)$/;
const SAME_VERB: Record<string, string> = {
  new: 'create',
  add: 'create',
  edit: 'update',
  change: 'update',
  save: 'update',
  rename: 'rename',
  remove: 'delete',
};
const MORE_VERBS =
  /^(clone|duplicate|generate|watch|unwatch|unstar|unpin|follow|lock|unlock|fork|subscribe|unsubscribe|finish|start|stop|run|transfer|protect|block|unblock|convert|install)$/;
const HARD_TO_UNDO =
  /password|(^|_)install(_|$)|transfer|deactivate|disable|archive|loschen|entfernen|supprimer|eliminar|borrar|elimina|excluir|verwijder/;
const LONGEST_NOUN = 3;

export const singular = (noun: string): string =>
  noun
    .replace(/ies$/, 'y')
    .replace(/(ss|x|ch|sh)es$/, '$1')
    .replace(/(?<![su])s$/, '');

export const plural = (noun: string): string =>
  singular(noun)
    .replace(/([^aeiou])y$/, '$1ie')
    .replace(/(s|x|ch|sh)$/, '$1e') + 's';

export const isPlural = (noun: string): boolean => singular(noun) !== noun;

const wordsOf = (text: string): string[] => snakeCase(text).split('_').filter(Boolean);

/** The verb that a label begins with, as tools spell it. */
export function verbIn(label: string): string | undefined {
  const [first = ''] = wordsOf(label);
  const isVerb = (isWriteName(first) || MORE_VERBS.test(first)) && !/^(tag|label)$/.test(first);
  return isVerb ? (SAME_VERB[first] ?? first) : undefined;
}

/** What a label is about: `Add a new group` and `Groups (3)` are about groups. `own` are texts of records, which name nothing. */
export function nounIn(label: string, own: string[] = []): string {
  const bare = own.reduce((rest, text) => rest.replaceAll(text, ' '), label);
  const [clause = ''] = bare.split(/[([:|–—“"]|\s(?:to|for|from|in|with|and|of)\s/i);
  const all = wordsOf(clause).slice(verbIn(clause) ? 1 : 0);
  const kept = all.filter((word) => !FILLER.test(word) && !/\d/.test(word));
  return kept.length <= LONGEST_NOUN ? kept.join('_') : '';
}

/** What an address is about, by its last fixed word. */
export function nounAt(url: string, own: string[] = []): string {
  const { pathname, hash, searchParams } = new URL(url);
  const segments = [
    ...decoded(pathname + (hash.includes('/') ? hash : '')).split(/[/#]/),
    ...searchParams.getAll('page'),
  ];
  const fixed = segments.filter((segment) => !looksGenerated(segment) && !own.includes(segment));
  return fixed.map((segment) => nounIn(segment)).findLast(Boolean) ?? '';
}

/** Such an operation is generated only when it is approved by name. */
export const isHardToUndo = (text: string): boolean => isDestructiveText(text) || HARD_TO_UNDO.test(snakeCase(text));

/** Whether a label gives an order. The name of a record may hold the same words. */
export const isOrder = (label: string): boolean =>
  verbIn(label) !== undefined || (isHardToUndo(label) && /^\p{L}+( \p{L}+){0,2}\W?$/u.test(label));

/** A field's label without its invitation, its remarks and the value that it shows: `Leave a comment` asks for a comment. */
export function askedFor(label: string): string {
  const [own = ''] = label.split(/\s(?:\(|No\s)/);
  const asked = own
    .replace(
      /^(please )?(leave(?= an? )|enter|type(?! of)|write(?= an? )|add|select|choose|pick) ((an?|the|your|some) )?(?=\w)/i,
      '',
    )
    .replace(/^describe\b.*/i, 'Description')
    .replace(/^(drag|drop)\b.*\b(files?|images?)\b.*/i, '$2');
  return asked.replace(/^./, (first) => first.toUpperCase()) || label;
}

/** Whether a link may act as soon as it is followed, by its words or those of its address. */
export function mayAct(label: string, href = ''): boolean {
  const address = href && decoded(href.replace(/^\w+:\/\/[^/]+/, ''));
  const acts = (text: string): boolean =>
    !/^set password/i.test(text) && !/^(create|update|post|comment|)$/.test(verbIn(text) ?? '');
  const hasToken = /[?&]\w*(token|nonce|csrf|sesskey|sectok)\w*=/i.test(address);
  const destroys = (text: string): boolean => isHardToUndo(text.replace(/password/gi, ''));
  return (
    hasToken ||
    acts(label) ||
    destroys(label) ||
    address
      .replace(/[?&](id|title)=[^&]*/g, '')
      .split(/[/?&=.]/)
      .some((part) => acts(part) || destroys(part) || /^(toggle|del$|rm$|kill$)/.test(part))
  );
}

export const spoken = (name: string): string => words(name).join(' ');

export const withArticle = (noun: string): string =>
  isPlural(noun) ? `the ${spoken(noun)}` : `${/^([aeio]|u(?!s))/.test(noun) ? 'an' : 'a'} ${spoken(noun)}`;
