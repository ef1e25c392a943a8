// Seeded fuzzing of the parsers that read what pages, apps and callers send.
import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Failure } from '../../runtime/base/failure.ts';
import { parseKeys } from '../../runtime/base/keys.ts';
import { isSecretUrlKey, rememberSecret, withoutSecrets } from '../../runtime/base/secrets.ts';
import { decoded, fillPath, urlOf, valuesInUrl } from '../../runtime/operations/address.ts';
import {
  carrierOf,
  complaintIn,
  fitsPath,
  switchesIn,
  verdictsIn,
  wordHashes,
} from '../../runtime/operations/requests.ts';
import { fitsPattern, patternOf } from '../../runtime/page/targets/pattern.ts';
import { escapeHtml } from '../support/site.ts';

fc.configureGlobal({ seed: 1, numRuns: 500 });

const BASE = 'https://app.test/team';
const MARKS = [
  ...Array.from('%\\/?&#=+{}<>"\'.:;@-_ 01aZéß日\n\0'),
  '%2F',
  '%E2',
  '\\u00',
  '&#x',
  '{id}',
  '://',
  '\u{1F600}',
];
const awkward = fc.string({ unit: fc.constantFrom(...MARKS), maxLength: 24 });
const anything = fc.oneof(awkward, fc.string({ unit: 'binary' }), fc.json(), fc.constant('\ud800'));

const PARSERS: Record<string, (text: string) => unknown> = {
  decoded,
  'fillPath, its template': (text) => fillPath(text, { id: 'x' }),
  'fillPath, a value': (text) => fillPath('/d/{id}', { id: text }),
  urlOf: (text) => urlOf(BASE, text),
  valuesInUrl: (text) => valuesInUrl(BASE, '/d/{a}-{b}-{c}/edit', `${BASE}/d/${text}`),
  fitsPath: (text) => fitsPath('/d/{id}?a=b', `${BASE}/d/${text}`, { id: text }),
  carrierOf: (text) => carrierOf(BASE, text)(text),
  complaintIn,
  switchesIn,
  verdictsIn,
  wordHashes,
  parseKeys,
  isSecretUrlKey,
  withoutSecrets,
  patternOf: (text) => patternOf(`a${text}b Wallet ${text}`, 'Wallet', []),
  fitsPattern: (text) => fitsPattern(`Wallet ${text}\nx`, 'Wallet', '{any}{number} {value} {any}'),
};

function refusingAtMost(parse: () => unknown): void {
  try {
    parse();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
  }
}

test.each(Object.entries(PARSERS))('%s answers or refuses, whatever it is given', (_, parse) => {
  fc.assert(fc.property(anything, (text) => refusingAtMost(() => parse(text))));
});

// At this length, linear work takes a moment and quadratic work minutes. The limit only keeps a failure from hanging.
test.each(Object.entries(PARSERS))('%s gets through long repetitions', (_, parse) => {
  for (const unit of [
    '\\',
    '1',
    '-',
    ' ',
    'a',
    '%41',
    '<a',
    '{id}',
    'token',
    '?a=',
    '://a',
    'a@',
    '[',
    '+',
    'eyJ',
    '/reset/1',
  ]) {
    const run = () => refusingAtMost(() => parse(`${unit.repeat(150_000 / unit.length)}\n=`));
    expect(() => runInNewContext('run()', { run }, { timeout: 15_000 }), unit).not.toThrow();
  }
});

test('values that are put into an address are read back from it, and cannot leave their place', () => {
  const template = '/d/{id}/edit?tab={tab}';
  const value = awkward.filter((text) => !/^\.{0,2}$/.test(text));
  fc.assert(
    fc.property(value, value, (id, tab) => {
      const url = urlOf(BASE, fillPath(template, { id, tab }));
      expect(new URL(url).pathname).toMatch(/^\/team\/d\/[^/]+\/edit$/);
      expect(valuesInUrl(BASE, template, url)).toEqual({ id, tab });
    }),
  );
});

test('a value is found in a request however it is encoded, and another is not', () => {
  const encodings = [
    (text: string) => JSON.stringify({ text }),
    (text: string) => JSON.stringify(JSON.stringify({ text })),
    (text: string) => new URLSearchParams({ text }).toString(),
    (text: string) => `<p>${escapeHtml(text)}</p>`,
  ];
  const prose = fc.string({ unit: fc.constantFrom(...Array.from('ab1 é日"&<\n')) });
  fc.assert(
    fc.property(prose, fc.constantFrom(...encodings), (text, encode) => {
      const carries = carrierOf(BASE, encode(text));
      expect([carries(text), carries(`${text}zq`)]).toEqual([true, false]);
    }),
  );
});

test('a combination of keys is read as it was written', () => {
  const key = fc.constantFrom('a', 'Z', '+', '-', 'é', 'Enter', 'F5');
  fc.assert(
    fc.property(fc.shuffledSubarray(['Alt', 'Ctrl', 'Meta', 'Shift']), key, (held, last) => {
      const { key: read, ...modifiers } = parseKeys([...held, last].join('+'));
      expect(read).toBe(last);
      for (const [name, isHeld] of Object.entries(modifiers))
        expect(held.join().toLowerCase().includes(name)).toBe(isHeld);
    }),
  );
});

test('a remembered secret is struck out wherever it stands', () => {
  fc.assert(
    fc.property(awkward, awkward, (around, middle) => {
      const secret = `Qx7${middle}Kp9`;
      rememberSecret(secret);
      for (const spelling of [secret, encodeURIComponent(secret), JSON.stringify(secret)])
        expect(withoutSecrets(`${around}${spelling}${around}`)).not.toMatch(/Qx7|Kp9/);
    }),
    { numRuns: 100 },
  );
});

test('a text fits the pattern that was made from it', () => {
  fc.assert(
    fc.property(awkward, awkward, (before, after) => {
      const text = `${before}Wallet${after}`.replaceAll('\0', '');
      expect(fitsPattern(text, 'Wallet', patternOf(text, 'Wallet', []))).toBe(true);
    }),
  );
});
