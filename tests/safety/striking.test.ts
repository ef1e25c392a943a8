import fc from 'fast-check';
import { expect, test } from 'vitest';
import { identify } from '../../cli/call/journal.ts';
import { rememberSecret, withoutSecrets } from '../../runtime/base/secrets.ts';

test.each([
  'https://a.test/country?code=FR&ticket=1234&session=2030-spring&key=name',
  'https://a.test/items?code=SKU-2030-0001&secretary=Ann&token=ETH&pass=gotthard',
  'Order 4000000000000002, tracking 1234 5678 9012 3456',
  'ann@example.test',
])('ordinary text is kept: %s', (text) => expect(withoutSecrets(text)).toBe(text));

test.each([
  ['/cb?code=4Xf9a7Bc2dQ1&state=x', '/cb?code=[secret]&state=x'],
  ['/a#access_token=abcdefgh', '/a#access_token=[secret]'],
  ['/a?user[password]=x1', '/a?user[password]=[secret]'],
  ['/a;jsessionid=ABC', '/a;jsessionid=[secret]'],
  ['/in?next=%2Fa%3Fapi_key%3Dabc%26b%3D1', '/in?next=%2Fa%3Fapi_key%3D[secret]%26b%3D1'],
  ['https://ann:pw@a.test/', 'https://[secret]@a.test/'],
  ['Bearer eyJhbGciOiJub25lIn0.eyJzdWIiOiJhbm4ifQ.c2ln', 'Bearer [secret]'],
  ['Paid with 4242 4242 4242 4242.', 'Paid with [secret].'],
])('%s is struck', (text, clean) => expect(withoutSecrets(text)).toBe(clean));

test('a common password is struck from what an app says, and not from its data', () => {
  for (const password of ['password', 'admin123']) rememberSecret(password);
  const data = { features: ['@type=password'], rows: [{ user: 'admin123' }] };
  expect(withoutSecrets({ ...data, error: 'The password admin123 is too weak', url: '/in?pass=admin123' })).toEqual({
    ...data,
    error: 'The password [secret] is too weak',
    url: '/in?pass=[secret]',
  });
});

test('a remembered secret is struck in each encoding', () => {
  const secrets = fc.string({ unit: 'grapheme', minLength: 4, maxLength: 20 }).map((text) => `Zq7${text}9x`);
  const property = fc.property(secrets, (secret) => {
    rememberSecret(secret);
    const bytes = Buffer.from(secret);
    const once = encodeURIComponent(secret);
    for (const spelling of [secret, once, encodeURIComponent(once), bytes.toString('base64url'), bytes.toString('hex')])
      expect(withoutSecrets(`got ${spelling}!`)).toBe('got [secret]!');
  });
  fc.assert(property, { seed: 8, numRuns: 50 });
});

test("a journal's hashes depend on no password, and on no more of a card number than its end", () => {
  const schema = { type: 'object' as const, properties: { password: { writeOnly: true } } };
  const keyOf = (password: string, note: string) => identify([{ line: 2, input: { password, note } }], schema)[0]?.key;
  expect(keyOf('one', '4242424242424242')).toBe(keyOf('two', '4000000000024242'));
  expect(keyOf('one', '4242424242424242')).not.toBe(keyOf('one', '4000000000000002'));
});
