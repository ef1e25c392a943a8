// How well a text answers to the phrase that an agent gave.
import { escapeRegExp, tidy } from '../../base/text.ts';

export const EXACT = 0;
export const WHOLE_WORDS = 1;
/** Good enough to show, but not to act on: "Apple" in "Applesauce". */
export const INSIDE_A_WORD = 2;
export const ABSENT = Number.POSITIVE_INFINITY;

/** Scripts written without spaces have no word edges to respect. */
const WORD_CHARACTER = String.raw`[[\p{L}\p{N}]--[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]]`;
const startsWord = new RegExp(`^${WORD_CHARACTER}`, 'v');
const endsWord = new RegExp(`${WORD_CHARACTER}$`, 'v');

export const folded = (text: string): string =>
  tidy(text).toLowerCase().replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replaceAll('…', '...');

/** Returns a function that grades texts against `phrase`; lower is closer. */
export function closenessTo(phrase: string): (text: string | undefined) => number {
  const wanted = folded(phrase);
  const [opensWord, closesWord] = [startsWord.test(wanted), endsWord.test(wanted)];
  return (text) => {
    if (text === undefined) return ABSENT;
    const found = folded(text);
    if (found === wanted || found.replace(/[\s*:]+$/, '') === wanted) return EXACT;
    let closest = ABSENT;
    for (let at = wanted ? found.indexOf(wanted) : -1; at >= 0; at = found.indexOf(wanted, at + 1)) {
      const end = at + wanted.length;
      const joinsBefore = opensWord && endsWord.test(found.slice(Math.max(0, at - 2), at));
      if (!joinsBefore && !(closesWord && startsWord.test(found.slice(end, end + 2)))) return WHOLE_WORDS;
      closest = INSIDE_A_WORD;
    }
    return closest;
  };
}

/** Finds the phrase in raw markup text, whatever its spacing and kind of quotation marks. */
export const roughPattern = (phrase: string): RegExp =>
  new RegExp(
    folded(phrase)
      .split(/[\s'"]+|\.{3}/)
      .map(escapeRegExp)
      .join(String.raw`[\s'"‘’“”.…\u200b]*`),
    'i',
  );
