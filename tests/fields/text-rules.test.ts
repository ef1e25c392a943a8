import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareText, isKept } from '../../runtime/page/fields/compare.ts';
import { daysIn, isoOf } from '../../runtime/page/fields/dates.ts';
import { matchChoice } from '../../runtime/page/fields/matching.ts';

const seeded = { seed: 3, numRuns: 300 };
const pick = (labels: string[], wanted: string) => {
  const match = matchChoice(
    labels.map((label) => ({ label })),
    wanted,
  );
  return 'index' in match ? labels[match.index] : undefined;
};

test.each([
  ['5550100100', '(555) 010-0100'],
  ['555-010-0100', '+1 (555) 010-0100'],
  ['+1 555 010 0100', '(555) 010-0100'],
  ['555.010.0100', '5550100100'],
  ['4242424242424242', '4242 4242 4242 4242'],
  ['12.5', '12.50'],
  ['1234.5', '$1,234.50'],
  ['1234.5', '1.234,50 €'],
  ['sw1a1aa', 'SW1A 1AA'],
  ['2030-03-05', 'March 5th, 2030'],
  [' Ann ', 'Ann'],
  ['example.com', 'https://example.com'],
])('%j shown as %j is only reformatted', (wanted, shown) => expect(compareText(wanted, shown)).toBe('reformatted'));

test.each([
  ['12.5', '125'],
  ['12.5', '13'],
  ['1250', '12.50'],
  ['-5', '5'],
  ['01234', '1234'],
  ['555010', '(555) 010-____'],
  ['C++', 'C'],
  ['a@b.co', 'ab.co'],
  ['03/05/2030', '05/03/2030'],
  ['2030-03-05', '2030-05-03'],
  ['2030-03-05 14:30', '2030-03-05'],
  ['Due 2030-03-05', '2030-03-05'],
  ['Zoë', 'Zo'],
  ['ok 😀', 'ok'],
])('%j shown as %j is lost', (wanted, shown) => expect(isKept(compareText(wanted, shown))).toBe(false));

test.each([
  ['US', ['Australia', 'United States of America'], 'United States of America'],
  ['Germany', ['DK', 'DE'], 'DE'],
  ['CA', ['Colorado', 'California'], 'California'],
  ['CA', ['Canada', 'California'], undefined],
  ['Sao Paulo', ['São Paulo'], 'São Paulo'],
  ['Canada', ['🇨🇦 Canada (+1)'], '🇨🇦 Canada (+1)'],
  ['Male', ['Female'], undefined],
  ['No', ['Not sure', 'None', 'Norway'], undefined],
  ['Norway', ['Yes', 'No'], undefined],
  ['true', ['Yes', 'No'], 'Yes'],
  ['Guinea', ['Guinea-Bissau', 'Papua New Guinea'], undefined],
  ['York', ['New York'], undefined],
  ['C', ['C++', 'C#'], undefined],
  ['1', ['1-5', '10', '1,000'], undefined],
  ['Paris, Texas', ['Paris, France'], undefined],
])('%j among %j is %j', (wanted, labels, expected) => expect(pick(labels, wanted)).toBe(expected));

test('text that has lost its last letters or digits is never kept', () => {
  const parts = [fc.stringMatching(/^[A-Za-z\d][A-Za-z\d ]{0,20}$/), fc.stringMatching(/^[A-Za-z\d]{1,5}$/)] as const;
  fc.assert(
    fc.property(...parts, (kept, lost) => !isKept(compareText(kept + lost, kept)) || Number(kept + lost) === 0),
    seeded,
  );
});

test('a word never picks a longer word', () => {
  const word = fc.stringMatching(/^[q-z]{4,9}$/);
  fc.assert(
    fc.property(word, word, (start, rest) => pick([start + rest, `${start} ${rest}`], start) === undefined),
    seeded,
  );
});

test('a day is read back from each way of writing it', () => {
  const dates = fc.date({ min: new Date('1900-01-01'), max: new Date('2100-01-01'), noInvalidDate: true });
  const styles = fc.record({
    locale: fc.constantFrom('en-US', 'en-GB', 'sv'),
    month: fc.constantFrom('numeric', 'long'),
  });
  fc.assert(
    fc.property(dates, styles, (date, { locale, month }) => {
      const text = date.toLocaleDateString(locale, {
        timeZone: 'UTC',
        year: 'numeric',
        day: 'numeric',
        month: locale === 'sv' ? 'numeric' : month,
      });
      expect(daysIn(text).map(isoOf)).toContain(date.toISOString().slice(0, 10));
    }),
    seeded,
  );
});
