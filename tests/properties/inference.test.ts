import fc from 'fast-check';
import { expect, test } from 'vitest';
import { infer } from '../../learner/infer/infer.ts';
import { carrierOf } from '../../runtime/operations/requests.ts';
import { fitsPattern, patternOf } from '../../runtime/page/targets/pattern.ts';
import { formTrace } from './traces.ts';

const SEEDED = { seed: 2027, numRuns: 200 };
const anyText = fc.string({ unit: 'grapheme', maxLength: 30 });
const entries = fc
  .array(fc.record({ label: anyText, value: anyText, isClumsy: fc.boolean() }), { minLength: 1, maxLength: 8 })
  .map((all) => all.map((entry, index) => ({ ...entry, value: `private${index}q ${entry.value}` })));
const polls = fc.array(fc.double({ min: 0, max: 1, noNaN: true }), { maxLength: 6 });

test('each typed value is one required parameter with a valid name, and is not in the operation', () => {
  fc.assert(
    fc.property(entries, (typed) => {
      const { operation, examples } = infer(formTrace(typed));
      expect(operation.parameters.map(({ name }) => examples[name])).toEqual(typed.map(({ value }) => value));
      for (const parameter of operation.parameters)
        expect(parameter).toMatchObject({ name: expect.stringMatching(/^[a-z]\w*$/), required: true });
      expect(JSON.stringify(operation)).not.toMatch(/private\dq/);
    }),
    SEEDED,
  );
});

test('focus clicks, corrections and background traffic change neither the steps nor the proof', () => {
  fc.assert(
    fc.property(entries, polls, (typed, moments) => {
      const clean = infer(formTrace(typed.map((entry) => ({ ...entry, isClumsy: false })))).operation;
      expect(infer(formTrace(typed, moments)).operation).toEqual(clean);
      expect(clean).toMatchObject({
        ending: { proof: { request: 'POST /api/notes' } },
        background: ['POST /presence'],
      });
    }),
    SEEDED,
  );
});

test('with hints, exactly the named values are required', () => {
  fc.assert(
    fc.property(entries, fc.nat(), (typed, skip) => {
      const values = Object.fromEntries(
        typed.slice(skip % typed.length).map(({ value }, index) => [`given_${index}`, value]),
      );
      const { operation } = infer({ ...formTrace(typed), hints: { values } });
      expect(operation.parameters.filter(({ required }) => required).map(({ name }) => name)).toEqual(
        Object.keys(values),
      );
      expect(JSON.stringify(operation)).not.toMatch(/private\dq \S/);
    }),
    SEEDED,
  );
});

test('a name with a figure after it matches other figures, and never a longer name', () => {
  const name = fc.stringMatching(/^[A-Z][a-z]{2,8}$/);
  const figure = fc.integer({ min: -1e6, max: 1e6 }).map((cents) => (cents / 100).toFixed(2));
  fc.assert(
    fc.property(name, name, name, figure, figure, (shown, asked, more, then, now) => {
      const pattern = patternOf(`${shown} ${then}`, shown, []);
      expect(fitsPattern(`${asked} ${now}`, asked, pattern)).toBe(true);
      expect(fitsPattern(`${asked} ${more} ${now}`, asked, pattern)).toBe(false);
    }),
    SEEDED,
  );
});

test('a value is found in a request however it is encoded, but not if it was cut short', () => {
  const escapeAll = (json: string) =>
    json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  const encodings = [
    (value: string) => JSON.stringify({ value }),
    (value: string) => escapeAll(JSON.stringify({ value })),
    (value: string) => JSON.stringify({ nested: JSON.stringify({ value }) }),
    (value: string) => new URLSearchParams({ value }).toString(),
    (value: string) =>
      JSON.stringify({ html: `<p>${value.replace(/[<>&"]/g, (mark) => `&#${mark.charCodeAt(0)};`)}</p>` }),
  ];
  fc.assert(
    fc.property(anyText, fc.constantFrom(...encodings), (text, encode) => {
      const value = `a ${text} ending`;
      expect(carrierOf('https://app.test/', encode(value))(value)).toBe(true);
      expect(carrierOf('https://app.test/', encode(value.slice(0, -2)))(value)).toBe(false);
    }),
    SEEDED,
  );
});
