// What a page shows of a record, for proving a write by reading it back.
import { escapeRegExp, words } from '../../base/text.ts';
import { idOf } from '../dom/handles.ts';
import { itemsAround } from '../dom/items.ts';
import { asksForPassword } from '../dom/messages.ts';
import { isVisible } from '../dom/state.ts';
import { holdersIn, pieceOf, textOf } from '../dom/text.ts';
import { closest, contains, queryAll, rootsIn } from '../dom/tree.ts';
import { holdersOf } from '../targets/records.ts';
import { BUTTONS, isChrome, labelOf, OVERLAYS, pageHeading } from './parts.ts';
import { recordLists } from './records.ts';

const MOST_WORDS = 30;
const EDGE = String.raw`[^\p{L}\p{M}\p{N}]`;

/** How often each text's words stand in `source`, whatever is between them. */
export function occurrences(source: string, texts: string[]): number[] {
  const plain = source
    .replace(/\\u([\da-f]{4})/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/\\[nrt]/g, ' ')
    .normalize();
  return texts.map((text) => {
    const phrase = words(text.normalize().toLowerCase()).slice(0, MOST_WORDS).map(escapeRegExp).join(`${EDGE}{1,20}`);
    return phrase ? (plain.match(new RegExp(`(?:^|${EDGE})${phrase}(?=$|${EDGE})`, 'giu'))?.length ?? 0) : 0;
  });
}

/** All that the document holds, shown or not: an app may keep its records in a script or in attributes. */
function contents(): string {
  const parts: string[] = [];
  for (const root of rootsIn()) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      if (node instanceof Text) parts.push(node.data);
      else
        for (const { name, value } of (node as Element).attributes)
          if (/^(value|title|alt|aria-label|data-)/.test(name)) parts.push(value);
    }
  }
  return parts.join(' ');
}

export const readBackApi = {
  tally: (texts: string[]): number[] => occurrences(contents(), texts),

  /** The page is the kind that follows a form only to say that all went well. */
  isHeadedSuccess: (): boolean =>
    !asksForPassword() &&
    /\b(success(ful(ly)?)?|changed|updated|saved)\b/i.test(pageHeading()) &&
    !/\bnot?\b|n['’]t\b/i.test(pageHeading()),

  /** Those of the names that the page shows. */
  namesShown: (names: string[]): string[] =>
    names.filter((name) => holdersOf(name, undefined).some((holder) => !holder.matches('input'))),

  /** What the row of this record says and offers, apart from its age. */
  rowNamed(name: string): string {
    const holder = holdersIn(undefined, (raw) => raw.includes(name)).find((each) => pieceOf(each) === name);
    const row =
      holder &&
      (recordLists()
        .flat()
        .find(({ item }) => contains(item, holder))?.item ??
        itemsAround(holder)[0]);
    const boxes = row ? queryAll<HTMLInputElement>('input', row).map(({ checked }) => checked) : [];
    const said = row ? [textOf(row), ...queryAll(BUTTONS, row).map(labelOf), ...boxes].join(' ') : '';
    return said.replace(/\b(\w+ \w+ ago|(just )?now)\b/gi, '');
  },

  /** The one button that answers yes, if the page is asking whether to remove the record with this name. */
  confirmation(name: string): number | undefined {
    const rows = recordLists().flat();
    const [only, another] = queryAll(BUTTONS).filter(
      (button) =>
        isVisible(button) &&
        !isChrome(button) &&
        /^(yes|ok|confirm|delete|remove)\b/i.test(labelOf(button)) &&
        !rows.some(({ item }) => contains(item, button)),
    );
    const question = only && textOf(closest(only, `${OVERLAYS}, main`) ?? document.body);
    const asks = question && /\b(sure|confirm|really|undone)\b|\?/i.test(question) && occurrences(question, [name])[0];
    return only && !another && asks ? idOf(only) : undefined;
  },
};
