import fc from 'fast-check';
import { expect, test } from 'vitest';
import { identify } from '../../cli/call/journal.ts';
import { infer } from '../../learner/infer/infer.ts';
import { rememberSecret, withoutSecrets } from '../../runtime/base/secrets.ts';
import { formTrace } from '../properties/traces.ts';

test.each([
  'https://a.test/country?code=FR&ticket=1234&session=2030-spring&key=name',
  'https://a.test/items?code=SKU-2030-0001&secretary=Ann&token=ETH&pass=gotthard',
  'Order 4000000000000002, tracking 1234 5678 9012 3456',
  'ann@example.test',
  'https://a.test/webhooks/550e8400-e29b-41d4-a716-446655440000/edit',
  'https://a.test/orders/confirm/507f1f77bcf86cd799439011',
  'https://a.test/ann/password-reset/commit/9fceb02d0ae598e95dc970b74767f19372d61af8',
  'https://a.test/help/reset/how-to-reset-a-password-in-2030',
  'https://a.test/wiki/hooks/TopTenTipsForWritingHooks',
  'https://a.test/signed/Contract_4Xf9a7Bc2dQ1.pdf',
  'https://a.test/document/d/1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74/edit',
])('ordinary text is kept: %s', (text) => expect(withoutSecrets(text)).toBe(text));

test.each([
  ['/cb?code=4Xf9a7Bc2dQ1&state=x', '/cb?code=[secret]&state=x'],
  ['/a#access_token=abcdefgh', '/a#access_token=[secret]'],
  ['/a?user[password]=x1', '/a?user[password]=[secret]'],
  ['/a;jsessionid=ABC', '/a;jsessionid=[secret]'],
  ['/in?next=%2Fa%3Fapi_key%3Dabc%26b%3D1', '/in?next=%2Fa%3Fapi_key%3D[secret]%26b%3D1'],
  ['/reset/MQ/c3k9ab-5f4dcc3b5aa765d61d8327deb882cf99/', '/reset/MQ/[secret]/'],
  ['/password/reset/550e8400-e29b-41d4-a716-446655440000?a=1', '/password/reset/[secret]?a=1'],
  ['/users/verify-email/4Xf9a7Bc2dQ1zR8k', '/users/verify-email/[secret]'],
  ['/api/webhooks/123456789012345678/4Xf9a7Bc2dQ1-zR8k_Lm3', '/api/webhooks/123456789012345678/[secret]'],
  [
    'https://hooks.chat.test/services/T01AB/B02CD/4Xf9a7Bc2dQ1zR8kLm3N',
    'https://hooks.chat.test/services/T01AB/B02CD/[secret]',
  ],
  [`/blobs/eyJfcmFpbHMiOnt9fQ==--${'0a'.repeat(20)}/plan.pdf`, '/blobs/[secret]/plan.pdf'],
  ['https://ann:pw@a.test/', 'https://[secret]@a.test/'],
  ['Bearer eyJhbGciOiJub25lIn0.eyJzdWIiOiJhbm4ifQ.c2ln', 'Bearer [secret]'],
  ['Paid with 4242 4242 4242 4242.', 'Paid with [secret].'],
])('%s is struck', (text, clean) => expect(withoutSecrets(text)).toBe(clean));

test('a token in the path of a start page becomes a parameter, and is not kept', () => {
  const startUrl = 'https://app.test/invitations/4Xf9a7Bc2dQ1zR8k';
  const lesson = infer(withoutSecrets({ ...formTrace([{ label: 'Name', value: 'Ann' }]), startUrl }));
  expect(lesson.operation.steps[0]).toEqual({ action: 'open', path: '/invitations/{invitation_id}' });
  expect(lesson.examples).toEqual({ name: 'Ann' });
});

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
