import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { readFlags } from '../../cli/call/flags.ts';
import { identify, Journal, type KnownRow } from '../../cli/call/journal.ts';
import { readRows } from '../../cli/call/rows-file.ts';
import type { Tool } from '../../runtime/mcp/tool.ts';
import { scratchFolder } from '../support/scratch.ts';

const text = { type: 'string' };
const tool: Tool = {
  name: 'add',
  description: '',
  inputSchema: {
    type: 'object',
    properties: {
      title: text,
      unit_price: { type: 'number' },
      paid: { type: 'boolean' },
      tags: { type: 'array', items: text },
      format: text,
    },
    required: ['title'],
    additionalProperties: false,
  },
  run: async () => ({}),
};
const path = join(scratchFolder(), 'rows.txt');

function rowsOf(content: string | Buffer, ignored: string[] = []) {
  writeFileSync(path, content);
  return readRows(path, tool, {}, ignored);
}
const inputsOf = async (content: string | Buffer, ignored?: string[]) =>
  (await rowsOf(content, ignored)).map(({ input }) => input);

test.each<[string, string | Buffer]>([
  ['clean', 'title,unit_price,paid\nCafé,1234.5,true\n'],
  ['European', '\ufeffsep=;\r\nTitle;Unit Price;PAID;;\r\nCafé;1.234,50;yes;;\r\n;;;;\r\n'],
  ['under a title', 'Orders of "May"\n\ntitle, unit-price, paid\n Café , "1,234.50", TRUE\ntitle,unit-price,paid'],
  ['UTF-16', Buffer.from('\ufefftitle\tunit_price\tpaid\rCafé\t1 234.5\t1', 'utf16le')],
  ['JSON Lines', '\n{"Title":"Café","unit_price":"1234.5","paid":true,"tags":null}\r\n'],
])('a %s file gives the same row', async (_, content) => {
  expect(await inputsOf(content)).toEqual([{ title: 'Café', unit_price: 1234.5, paid: true }]);
});

test.each<[string | Buffer, RegExp]>([
  ['title;unit_price\na;1.234', /Line 2: .*could be 1.234 or 1234/],
  ['title,unit_price\n"a\nb",1\n\nc,"1,234"\n,2', /Line 5: .*could be 1234 or 1.234.*\nLine 6: .*"title" is required/],
  ['title,unit_price\na,$5', /must be a number/],
  ['title,tags\na,"x, y"', /one value or several/],
  ['title,prize\na,1', /"prize".*--ignore-column/],
  ['title\nSmith, Ann', /more cells than the header/],
  ['title,paid\na,yes\nExported on Monday', /Line 3: It has 1 of/],
  ['title,paid\na,yes\n"b,no', /Line 3 is not valid CSV/],
  ['title,unit_price\na,1\nTotal,1', /Line 3 looks like a row of totals/],
  ['[{"title":"a"}]', /one JSON list/],
  ['a,1\nb,2', /No line names the columns/],
  [Buffer.from('title\nCafé', 'latin1'), /Line 2 is not UTF-8/],
  ['{"title":"a"}\n{"title":', /Line 2: It is not one whole JSON/],
  ['{"title":12345678901234567890}', /too large to be exact/],
])('%j is refused with its cause', (content, cause) => expect(rowsOf(content)).rejects.toThrow(cause));

test('a list comes from JSON or from repeated columns, and other columns can be ignored', async () => {
  expect(await inputsOf('title,tags,tags,note\n007,"[""x, y""]",z,hm', ['Note'])).toEqual([
    { title: '007', tags: ['x, y', 'z'] },
  ]);
});

test('any text survives a quoted cell, on the right line', async () => {
  const cell = fc.string({ unit: fc.constantFrom(...Array.from('aé,;"\n\t |=😀')), minLength: 1 });
  const property = fc.asyncProperty(
    fc.array(cell, { minLength: 1 }),
    fc.constantFrom(',', ';', '\t'),
    async (titles, delimiter) => {
      const rows = await rowsOf(
        stringify([['title', 'paid'], ...titles.map((title) => [title, 'no'])], { delimiter, quoted: true }),
      );
      expect(rows.map(({ input }) => input.title)).toEqual(titles);
      expect(rows.at(-1)?.line).toBe(
        2 + titles.slice(0, -1).reduce((lines, title) => lines + title.split('\n').length, 0),
      );
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test("flags are typed by the schema, and win over the command's own options", () => {
  const words = '--title 007 --unit-price -2.5 --paid --tags a --tags=b --format A4 --json'.split(' ');
  expect(readFlags(tool.inputSchema, words)).toEqual({
    input: { title: '007', unit_price: -2.5, paid: true, tags: ['a', 'b'], format: 'A4' },
    rest: ['--json'],
  });
  for (const off of [['--no-paid'], ['--paid', 'false']])
    expect(readFlags(tool.inputSchema, off).input).toEqual({ paid: false });
  expect(() => readFlags(tool.inputSchema, ['--title', '--json'])).toThrow('needs a value');
  expect(() => readFlags(tool.inputSchema, ['--title', 'a', '--title', 'b'])).toThrow('takes one value');
});

test('a journal holds no values, notices an edited row, outlasts a torn line and refuses damage', async () => {
  const home = scratchFolder();
  vi.stubEnv('WEBMCP_HOME', home);
  const known = async (content: string) => identify(await rowsOf(content), tool.inputSchema);
  const rows = await known('title,paid\nGreen tea,yes\nCoffee,yes');
  const first = await Journal.open(['job'], false);
  for (const row of rows) first.note(row, 'done');
  await first.close();
  const file = join(home, 'journals', readdirSync(join(home, 'journals'))[0] as string);
  expect(readFileSync(file, 'utf8')).not.toContain('Green tea');
  appendFileSync(file, '{"key":"cut sho');
  const second = await Journal.open(['job'], false);
  expect(second.stateOf((await known('{"paid":true,"title":"Coffee"}'))[0] as KnownRow)).toBe('done');
  expect(second.findEdit(await known('title,paid\nCocoa,yes'))).toBeUndefined();
  expect(second.findEdit(await known('title,paid,format\nCoffee,yes,large'))).toEqual({ was: 3, now: 2 });
  await second.close();
  appendFileSync(file, 'nonsense\n');
  await expect(Journal.open(['job'], false)).rejects.toThrow('damaged');
  vi.unstubAllEnvs();
});
