import { existsSync, mkdirSync, readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeEach, expect, it, vi } from 'vitest';
import { activeServer, checkAppName, publishServer } from '../../learner/install/publish.ts';
import { remove } from '../../learner/install/remove.ts';
import { Catalogue } from '../../runtime/router/catalogue.ts';
import { appsAt } from '../../runtime/router/match.ts';
import { useVersion } from '../../runtime/router/versions.ts';
import { webmcp } from '../support/cli.ts';
import { scratchFolder } from '../support/scratch.ts';
import { catalogueOf, folderWith, listed, notesManifest, operation, storedCatalogue } from './notes-app.ts';

let home: string;
beforeEach(() => void vi.stubEnv('WEBMCP_HOME', (home = scratchFolder())));
afterAll(() => void vi.unstubAllEnvs());

function publish(more: Parameters<typeof notesManifest>[0] = {}) {
  const manifest = notesManifest({ url: 'https://notes.test/', ...more });
  return publishServer(manifest, async (folder) => void folderWith({ 'manifest.json': manifest }, folder));
}
const routed = async (url: string) => appsAt(await Catalogue.current(), new URL(url)).map(({ app }) => app.name);

it('opens a stored 2.0.0 catalogue, saved with a byte order mark', async () => {
  folderWith({ 'catalogue.json': `\ufeff${readFileSync('tests/router/samples/catalogue-2.0.0.json', 'utf8')}` }, home);
  const { apps } = (await webmcp(home, ['list', '--json'])).body;
  expect(apps).toContainEqual(
    expect.objectContaining({ app: 'notes', version: '1.0.0', versions: ['1.0.0', '1.1.0'] }),
  );
  expect(apps).toContainEqual(expect.objectContaining({ app: 'forms', operationCount: 30, state: 'not downloaded' }));
  expect(await routed('https://docs.example.test/forms/d/1')).toEqual(['forms']);
});

it('keeps versions side by side, and fields it does not know', async () => {
  const other = listed('other', { owner: 'ops' }, { signed: [1] });
  folderWith({ 'catalogue.json': catalogueOf(other, { note: 'ours' }) }, home);
  expect(await publish()).toBe(join(home, 'MCPs/notes/server'));
  expect(await publish({ version: '1.1.0' })).toBe(join(home, 'MCPs/notes/server-1.1.0'));
  await expect(publish({ version: '1.1.0' })).rejects.toThrow(/already installed/);
  expect(await useVersion('notes')).toEqual({ app: 'notes', version: '1.0.0', was: '1.1.0' });
  expect(await activeServer('notes')).toEqual({
    folder: join(home, 'MCPs/notes/server'),
    versions: ['1.0.0', '1.1.0'],
  });
  expect(storedCatalogue(home)).toMatchObject({ note: 'ours', applications: other });
});

it('loses no entry when many are added at once', async () => {
  const apps = Array.from({ length: 8 }, (_, index) => `app${index}`);
  await Promise.all(apps.map((app) => publish({ app })));
  expect(Object.keys(storedCatalogue(home).applications).sort()).toEqual(apps);
});

it.each([
  ['damaged', '{"version": "2.0.0", "applic', /catalogue\.json cannot be read/],
  ['newer', '{"version": "3.0.0", "apps": []}', /catalogue\.json has format 3\.0\.0/],
  [
    'invalid',
    '{"version": "2.0.0", "applications": {"a": {"mcps": [{"name": "a"}]}}}',
    /applications\.a\.mcps\.0\.path" is required/,
  ],
])('names a %s catalogue and never overwrites it', async (_, text, message) => {
  folderWith({ 'catalogue.json': text }, home);
  await expect(publish()).rejects.toThrow(message);
  expect(readdirSync(home)).toEqual(['catalogue.json']);
  expect(readFileSync(join(home, 'catalogue.json'), 'utf8')).toBe(text);
});

it('carries on after a process that was killed holding the lock, with its folders half made', async () => {
  folderWith({ 'MCPs/notes/server/manifest.json': '{}', '.staging-old/server/a': '' }, home);
  mkdirSync(join(home, 'catalogue.json.lock'));
  for (const name of ['.staging-old', 'catalogue.json.lock']) utimesSync(join(home, name), 1, 1);
  expect(await publish()).toBe(join(home, 'MCPs/notes/server-1.0.0'));
  expect(readdirSync(home).sort()).toEqual(['MCPs', 'catalogue.json']);
});

it('tells apps on one host apart by port and path, and prefers the latest of equals', async () => {
  await publish({ app: 'root', url: 'http://host.test:81/' });
  await publish({ app: 'wiki', url: 'http://host.test:81/wiki/' });
  await publish({ app: 'git', url: 'http://host.test:81/git' });
  await publish({ app: 'other', url: 'http://host.test:82/' });
  await publish({ app: 'other-too', url: 'http://host.test:82/' });
  expect((await routed('http://host.test:81/wiki/Home'))[0]).toBe('wiki');
  expect((await routed('http://host.test:81/git/a/b'))[0]).toBe('git');
  expect((await routed('http://host.test:81/wikis'))[0]).toBe('root');
  expect(await routed('http://host.test:82/wiki/')).toEqual(['other-too', 'other']);
  expect(await routed('http://host.test:8/')).toEqual([]);
});

it('tells apps learned on one origin apart by the pages that they open', async () => {
  for (const [app, path] of Object.entries({
    root: '/',
    wiki: '/apps/wiki/{id}/edit',
    git: '/apps/git/new?title={title}',
  }))
    await publish({ app, operations: [operation('act', 1, path)] });
  const first = async (path: string) => (await routed(`https://notes.test${path}`))[0];
  expect([await first('/apps/wiki/Home'), await first('/apps/git/'), await first('/help')]).toEqual([
    'wiki',
    'git',
    'root',
  ]);
});

it('removes a version or an app, but no folder that is not ours', async () => {
  const own = folderWith({ 'manifest.json': notesManifest() });
  folderWith({ 'catalogue.json': catalogueOf(listed('own', {}, { path: own })) }, home);
  await publish();
  const second = await publish({ version: '2.0.0', url: 'https://moved.test/' });
  expect(await remove('notes@2.0.0')).toEqual({ app: 'notes', removed: ['2.0.0'], active: '1.0.0' });
  expect(existsSync(second)).toBe(false);
  expect(await routed('https://notes.test/')).toEqual(['notes']);
  await remove('notes');
  await remove('own');
  expect([readdirSync(join(home, 'MCPs')), readdirSync(own)]).toEqual([[], ['manifest.json']]);
});

it('takes only names that are safe as folders', async () => {
  for (const name of ['..', 'a/b', 'a\\b', 'NUL', 'con.txt', 'a.', '__proto__', 'a@1', ''])
    expect(() => checkAppName(name)).toThrow();
  await publish({ app: 'constructor' });
  expect(await routed('https://notes.test/')).toEqual(['constructor']);
});
