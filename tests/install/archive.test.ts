import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { Header, type HeaderData } from 'tar';
import { expect, it } from 'vitest';
import { unpack } from '../../learner/install/archive.ts';
import { scratchFolder } from '../support/scratch.ts';

function tar(entries: HeaderData[]) {
  const blocks = entries.flatMap((entry) => {
    const header = new Header({ type: 'File', size: 0, ...entry });
    header.encode();
    return [header.block as Buffer, Buffer.alloc(Math.ceil((entry.size ?? 0) / 512) * 512, 'x')];
  });
  return Buffer.concat([...blocks, Buffer.alloc(1024)]);
}
const fine = { path: 'app/a.txt', size: 3 };
const withEntry = (entry: HeaderData) => () => gzipSync(tar([fine, entry]));

it('unpacks files', async () => {
  const folder = scratchFolder();
  await unpack(withEntry({ path: './app/empty' })(), folder);
  expect(readdirSync(join(folder, 'app'))).toEqual(['a.txt', 'empty']);
  expect(readFileSync(join(folder, 'app/a.txt'), 'utf8')).toBe('xxx');
});

it.each([
  ['a parent path', withEntry({ path: 'app/../../out' }), /leads outside/],
  ['an absolute path', withEntry({ path: join(scratchFolder(), 'out') }), /leads outside/],
  ['a Windows path', withEntry({ path: 'app\\..\\..\\out' }), /leads outside/],
  ['a drive', withEntry({ path: 'C:out' }), /leads outside/],
  ['a symbolic link', withEntry({ path: 'app/link', type: 'SymbolicLink', linkpath: '../..' }), /not an ordinary file/],
  ['a hard link', withEntry({ path: 'app/link', type: 'Link', linkpath: 'app/a.txt' }), /not an ordinary file/],
  ['deep folders', withEntry({ path: 'a/'.repeat(30) }), /folders deep/],
  [
    'too many entries',
    () => gzipSync(tar(Array.from({ length: 2001 }, (_, at) => ({ path: `f${at}` })))),
    /more than 2000/,
  ],
  ['too many bytes', () => Buffer.concat(Array(65).fill(gzipSync(Buffer.alloc(2 ** 20)))), /more than 64 MB/],
  ['two layers of compression', () => gzipSync(gzipSync(tar([fine]))), /no tar archive/],
  ['a cut-off end', () => gzipSync(tar([{ path: 'a', size: 5000 }]).subarray(0, 2000)), /Truncated/],
  ['other content', () => Buffer.from('<html>'), /not a \.tgz/],
])('refuses %s, and writes nothing', async (_, archive, message) => {
  const folder = join(scratchFolder(), 'inner');
  await expect(unpack(archive(), folder)).rejects.toThrow(message);
  expect(existsSync(folder)).toBe(false);
});

it('writes only inside its folder, whatever the names', async () => {
  const path = fc
    .array(fc.constantFrom('a', '..', '.', '', '\\', '.. '), { minLength: 1, maxLength: 4 })
    .map((names) => names.join('/'));
  await fc.assert(
    fc.asyncProperty(path, async (name) => {
      const outer = scratchFolder();
      await unpack(withEntry({ path: `${name}/f` })(), join(outer, 'a/b/c/d')).catch(() => {});
      const written = readdirSync(outer, { recursive: true }).map((file) => String(file).replaceAll('\\', '/'));
      expect(written.filter((file) => !'a/b/c/d'.startsWith(file) && !file.startsWith('a/b/c/d/'))).toEqual([]);
    }),
    { seed: 4 },
  );
});
