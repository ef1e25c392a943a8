import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { escapeRegExp } from '../../runtime/base/text.ts';
import { webAddress } from '../../runtime/router/match.ts';
import { UrlPattern } from '../../runtime/router/url-pattern.ts';

const score = (pattern: string, url: string) => new UrlPattern(pattern).specificity(new URL(url));
const matches = (pattern: string, url: string) => score(pattern, url) !== undefined;

describe('a urlPattern', () => {
  it.each([
    ['sites\\.example\\.test', 'https://sites.example.test/d/1/edit?x=1#y'],
    ['sites\\.example\\.test', 'https://SITES.example.test:8443'],
    ['example\\.test', 'https://www.example.test/'],
    ['\\.example\\.test', 'https://acme.example.test/'],
    ['.*\\.example\\.test', 'https://a.b.example.test/'],
    ['^https?://[^/]+\\.example\\.test/', 'https://a.example.test/x'],
    ['docs\\.example\\.test/forms', 'https://docs.example.test/forms/d/1'],
    ['docs\\.example\\.test\\/forms\\/', 'https://docs.example.test/forms/d/1'],
    ['example\\.test/[^/]+/issues', 'https://example.test/team/issues/4'],
    ['example\\.test.*', 'https://example.test/a'],
    ['.*example\\.test.*admin', 'https://www.example.test:81/a/admin'],
    ['app.*\\.example\\.test', 'https://app2.example.test/'],
    ['(wiki|docs)\\.example\\.test', 'https://docs.example.test/'],
    ['wiki\\.test|docs\\.test', 'https://docs.test/'],
    ['colou?r\\.test', 'https://color.test/'],
    ['example\\.test/#/mail', 'https://example.test/#/mail/3'],
    ['localhost:\\d+', 'http://localhost:3000/'],
    ['127.0.0.1:3000', 'http://127.0.0.1:3000/'],
    ['^http://\\[::1\\]:3000(/|$)', 'http://[::1]:3000/a'],
  ])('%s matches %s', (pattern, url) => expect(matches(pattern, url)).toBe(true));

  it.each([
    'https://sites.example.test.other.test/',
    'https://notsites.example.test/',
    'https://my-sites.example.test/',
    'https://sitesxexample.test/',
    'https://sites.example.testing/',
    'https://other.test/sites.example.test',
    'https://other.test/a.sites.example.test/',
    'https://other.test/https://sites.example.test/',
    'https://other.test/?next=https://sites.example.test/',
    'https://other.test/#sites.example.test',
    'https://sites.example.test@other.test/',
  ])('is not satisfied by %s', (url) => {
    const patterns = [
      'sites\\.example\\.test',
      'sites.example.test',
      '.*\\.sites\\.example\\.test',
      '[^.]+\\.sites\\.example\\.test',
    ];
    for (const pattern of [
      ...patterns,
      'https://sites\\.example\\.test',
      'sites\\.example\\.test.*',
      '.*sites\\.example\\.test.*',
    ])
      expect(matches(pattern, url), pattern).toBe(false);
  });

  it('tells ports, paths and queries apart', () => {
    expect(matches('localhost:3000', 'http://localhost:30001/')).toBe(false);
    expect(matches('example\\.test/wiki', 'https://example.test/wiki2')).toBe(false);
    expect(matches('example\\.test/.*admin', 'https://example.test/?to=admin')).toBe(false);
    expect(matches('0\\.0\\.1', 'http://127.0.0.1/')).toBe(false);
  });

  it('is more specific the more of the address it spells out', () => {
    const patterns = [
      '.*',
      'example\\.test',
      'docs\\.example\\.test/.*',
      'example\\.test/forms',
      'example\\.test/forms/d',
    ];
    const scores = patterns.map((pattern) => score(pattern, 'https://docs.example.test/forms/d/1') as number);
    expect(scores).toEqual([...new Set(scores)].sort((a, b) => a - b));
  });

  it('ends on patterns that make a backtracking engine hang, and names those it cannot use', () => {
    expect(matches('a\\.test/(a+)+$', `https://a.test/${'a'.repeat(5000).replace(/(?<=^.{900})a/, '!')}`)).toBe(false);
    expect(new UrlPattern('(?!x)a').fault).toMatch(/lookaround/);
    expect(new UrlPattern('(a{900}b{900}c{900})').fault).toMatch(/repeats/);
    expect(new UrlPattern('a'.repeat(1001)).fault).toMatch(/longer/);
  });

  it('matches its own host and no host that merely contains it', () => {
    const label = fc.stringMatching(/^[a-w][a-z0-9]{0,8}$/);
    fc.assert(
      fc.property(label, label, fc.webPath(), (name, other, path) => {
        const host = `${name}.test`;
        expect(matches(escapeRegExp(host), `https://${host}${path}`)).toBe(true);
        for (const url of [
          `${other}${host}`,
          `${host}.${other}x`,
          `${other}.example/${host}`,
          `${other}.example/?${host}`,
        ])
          expect(matches(escapeRegExp(host), `https://${url}${path}`)).toBe(false);
      }),
      { seed: 4 },
    );
  });

  it('never throws, whatever its text', () => {
    const source = fc.string({ unit: fc.constantFrom(...'a.test/\\[]^$()|*+?{}1,-#'.split('')) });
    fc.assert(
      fc.property(source, (pattern) => (score(pattern, 'https://a.test/a') ?? 0) >= 0),
      { seed: 4, numRuns: 1000 },
    );
  });
});

it('reads addresses as people type them', () => {
  expect(webAddress(' example.test/a ').href).toBe('https://example.test/a');
  expect(webAddress('localhost:3000').href).toBe('http://localhost:3000/');
  for (const text of ['file:///tmp/a', 'javascript:go()', '/a', 'not an address', ''])
    expect(() => webAddress(text)).toThrow(/not an http/);
});
