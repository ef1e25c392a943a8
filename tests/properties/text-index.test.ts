import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TextIndex } from '../../learner/text-index.ts';
import { essence } from '../../runtime/base/text.ts';

const text = (maxLength: number) =>
  fc.string({ unit: fc.constantFrom('a', 'b', 'É', '1', ' ', '-'), maxLength, size: 'max' });

test('the index finds what looking for each text finds, in the same order', () => {
  const property = fc.property(fc.uniqueArray(text(16), { maxLength: 200, size: 'max' }), text(20), (texts, rest) => {
    const whole = `${texts[0]}${rest}${texts.at(-1)}`;
    expect(TextIndex.of(texts).within(whole)).toEqual(texts.filter((each) => essence(whole).includes(essence(each))));
  });
  fc.assert(property, { seed: 2027, numRuns: 100 });
});
