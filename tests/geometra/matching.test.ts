import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bestNamed } from '../../runtime/geometra/forms/labels.ts';
import { closenessTo, EXACT, INSIDE_A_WORD, roughPattern, WHOLE_WORDS } from '../../runtime/page/model/closeness.ts';

const word = fc.stringMatching(/^[a-zäé0-9]{1,8}$/);
const phrase = fc.array(word, { minLength: 1, maxLength: 3 }).map((words) => words.join(' '));
const SEEDED = { seed: 3, numRuns: 200 };

test('a phrase is graded by whether it is the text, some of its words, or part of a word', () => {
  fc.assert(
    fc.property(phrase, (text) => {
      const grade = closenessTo(text);
      expect([grade(` ${text.toUpperCase()} *`), grade(`Ω ${text}, Ω`)]).toEqual([EXACT, WHOLE_WORDS]);
      expect(bestNamed([{ label: `${text}ω`, aliases: [] }], text)).toBeUndefined();
      expect(grade(`${text}ω`)).toBe(INSIDE_A_WORD);
    }),
    SEEDED,
  );
  expect(closenessTo('保存')('下書きを保存する')).toBe(WHOLE_WORDS);
});

test('the quick search finds any printable phrase, however the markup spaces it', () => {
  fc.assert(
    fc.property(fc.string({ minLength: 1 }), (text) => roughPattern(text).test(text.replaceAll(' ', '\n  '))),
    SEEDED,
  );
});

test('labels that differ only in a sign stay apart', () => {
  expect(bestNamed([{ label: 'C++', aliases: [] }], 'C#')).toBeUndefined();
});
