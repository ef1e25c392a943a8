import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, watch } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { create } from 'tar';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { bind } from '../../learner/install/binding.ts';
import { contentHash } from '../../learner/install/content-hash.ts';
import { catalogueOf, folderWith, listed, notesManifest, operation, storedCatalogue } from '../router/notes-app.ts';
import { originalProgram } from '../router/original-server.ts';
import { webmcp } from '../support/cli.ts';
import { startRouter, WEBMCP } from '../support/mcp.ts';
import { scratchFolder } from '../support/scratch.ts';
import { redirect, type Site, startSite, type Visit } from '../support/site.ts';

const url = 'http://notes.test/';
const marks = scratchFolder();
const overrides = `import { writeFileSync } from 'node:fs';
writeFileSync(${JSON.stringify(join(marks, 'ran'))}, '');
export const overrides = {};`;
const repository = scratchFolder();
let host: Site;

const install = (home: string, ...args: string[]) => webmcp(home, ['install', ...args, '--json']);
const git = (...args: string[]) =>
  execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@t.test', ...args], { cwd: repository });
const at = (app: string) => ({ url: `http://${app}.test/`, urlPattern: `${app}\\.test` });

beforeAll(async () => {
  const manifest = notesManifest({ url: 'http://author.test/' });
  folderWith(
    {
      'MCPs/notes/server/manifest.json': manifest,
      'MCPs/notes/server/dist/commands.js': overrides,
      'MCPs/notes/server/src/commands.ts': overrides,
      'MCPs/custom/server/manifest.json': manifest,
      'MCPs/custom/server/src/overrides.ts': overrides,
      'MCPs/changed/server/manifest.json': notesManifest({ url, displayName: 'Changed' }),
      'MCPs/old/server/index.mjs': originalProgram(marks),
    },
    repository,
  );
  const hash = { contentHash: await contentHash(join(repository, 'MCPs/notes/server')) };
  const apps = {
    ...listed('notes', {}, hash),
    ...listed('changed', {}, hash),
    ...listed('custom'),
    ...listed('old', at('old'), { codeAllowed: true }),
    ...listed('outside', {}, { path: '../x' }),
  };
  folderWith({ 'catalogue.json': catalogueOf(apps) }, repository);
  git('init', '-q');
  git('add', '-f', '.');
  git('commit', '-qm', 'Servers');
  git('update-server-info');

  const serve =
    (root: string) =>
    ({ path, response }: Visit) => {
      const file = join(root, ...path.split('/').slice(2));
      response.writeHead(existsSync(file) ? 200 : 404).end(existsSync(file) ? readFileSync(file) : '');
    };
  const archive = await create({ cwd: join(repository, 'MCPs'), gzip: true }, ['old']).concat();
  host = await startSite({
    '/files/.+': serve(repository),
    '/private.git/.+': (visit) => {
      if (visit.request.headers.authorization === `Basic ${btoa('me:opensesame')}`)
        return serve(join(repository, '.git'))(visit);
      visit.response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end();
    },
    '/latest': (visit) => redirect(visit, '/old.tgz'),
    '/old.tgz': ({ response }) => void response.end(archive),
    '/huge.tgz': ({ response }) => void response.end(Buffer.alloc(17 * 2 ** 20)),
  });
});
afterAll(() => host.close());

describe('a catalogued server that is missing', () => {
  it('is downloaded on first use and generated again, unless it is changed or brings code', async () => {
    const apps = Object.assign(
      {},
      ...['notes', 'custom', 'changed', 'old', 'absent'].map((app) => listed(app, at(app), { codeAllowed: true })),
    );
    const home = folderWith({ 'catalogue.json': catalogueOf(apps, { repository: `${host.url}/files` }) });
    const router = await startRouter({ WEBMCP_HOME: home });
    const route = (app: string) => router.must('webmcp_route', { url: at(app).url });
    try {
      for (const result of await Promise.all([route('notes'), route('notes')]))
        expect(result).toMatchObject({ tier: 'learned', tools: [{ name: 'create_note' }] });
      for (const [app, why] of [
        ['custom', /--allow-code/],
        ['old', /--allow-code/],
        ['changed', /hash/],
        ['absent', /no server at/],
      ] as const)
        expect(await route(app)).toMatchObject({
          tier: 'generic',
          unavailable: [{ error: expect.stringMatching(why) }],
        });
    } finally {
      await router.close();
    }
    expect(JSON.parse(readFileSync(join(home, 'MCPs/notes/server/manifest.json'), 'utf8')).url).toBe(url);
    expect(storedCatalogue(home).applications.notes).toMatchObject(apps.notes);
    expect([readdirSync(join(home, 'MCPs')), readdirSync(marks)]).toEqual([['notes'], []]);
  });
});

describe('install', () => {
  it('lets two processes install at once, from a GitHub name and from a git URL', async () => {
    const home = folderWith({ 'catalogue.json': catalogueOf({}, { repository: 'team/servers' }) });
    // Git itself sends the GitHub address to our folder.
    const config = folderWith({
      gitconfig: `[url "${pathToFileURL(repository).href}"]\n\tinsteadOf = https://github.com/team/servers.git\n`,
    });
    const results = await Promise.all([
      webmcp(home, ['install', 'notes', '--url', url, '--json'], {
        env: { GIT_CONFIG_GLOBAL: join(config, 'gitconfig') },
      }),
      install(home, `git+${pathToFileURL(repository).href}#notes`, '--as', 'second', '--url', 'http://second.test'),
    ]);
    for (const { body } of results) expect(body).toMatchObject({ version: '1.0.0', ignoredEdits: ['src/commands.ts'] });
    expect(Object.keys(storedCatalogue(home).applications).sort()).toEqual(['notes', 'second']);
    expect((await webmcp(home, ['show', 'notes', '--json'])).body.tools).toHaveLength(1);
    expect(readdirSync(marks)).toEqual([]);
  });

  it("reaches a private repository with the user's git credentials", async () => {
    const home = scratchFolder();
    const args = ['install', `${host.url}/private.git#old`, '--allow-code', '--json'];
    const withConfig = (gitconfig: string) => ({
      env: { GIT_CONFIG_GLOBAL: join(folderWith({ gitconfig }), 'gitconfig'), GIT_CONFIG_NOSYSTEM: '1' },
    });
    expect((await webmcp(home, args, withConfig(''))).body.error).toMatch(/could not be cloned/);
    const helper = '[credential]\n\thelper = "!f() { echo username=me; echo password=opensesame; }; f"\n';
    expect((await webmcp(home, args, withConfig(helper))).body).toMatchObject({ app: 'old', url: 'http://old.test/' });
  });

  it('takes an archive from a URL, adds nothing when repeated, and replaces nothing when rebound', async () => {
    const home = scratchFolder();
    const from = (address: string) => install(home, `${host.url}/latest`, '--allow-code', '--url', address);
    expect((await Promise.all([from(url), from(url)])).map(({ body }) => body.version)).toEqual(['1.0.0', '1.0.0']);
    expect((await from('http://moved.test/')).body).toMatchObject({ app: 'old', version: '1.0.1' });
    expect(readdirSync(join(home, 'MCPs/old'))).toEqual(['server', 'server-1.0.1']);
    const { path } = (await webmcp(home, ['pack', 'old@1.0.0', '--json'])).body;
    expect((await install(scratchFolder(), path, '--allow-code')).body).toMatchObject({ app: 'old', version: '1.0.0' });
  });

  it('runs overrides only after consent', async () => {
    const home = scratchFolder();
    expect(await install(home, `${repository}#custom`)).toMatchObject({ code: 3, body: { consentRequired: true } });
    expect([readdirSync(home), readdirSync(marks)]).toEqual([[], []]);
    expect((await install(home, `${repository}#custom`, '--allow-code')).code).toBe(0);
    await webmcp(home, ['show', 'custom']);
    expect(readdirSync(marks)).toEqual(['ran']);
  });

  it.each([
    ['a wrong hash', () => [`${host.url}/old.tgz`, '--sha256', '00', '--allow-code'], /SHA-256/],
    ['a download past the limit', () => [`${host.url}/huge.tgz`], /limit of 16 MB/],
    ['a path that leaves the repository', () => [`${repository}#outside`], /leads outside/],
    ['a repository of several apps with none named', () => [repository], /add #NAME/],
    ['a newer manifest', () => [folderWith({ 'manifest.json': { formatVersion: 99 } })], /format 99/],
    [
      'an invalid manifest',
      () => [folderWith({ 'manifest.json': { ...notesManifest(), operations: [{}] } })],
      /Invalid manifest/,
    ],
    [
      'a program bound elsewhere',
      () => [
        folderWith({ 'index.mjs': '', 'manifest.json': { targetApp: { name: 'old', url } } }),
        '--allow-code',
        '--url',
        'http://moved.test',
      ],
      /in its code/,
    ],
    ['a missing file', () => ['nothing.tgz'], /nothing to install/],
  ])('changes nothing on %s', async (_, args, message) => {
    const home = scratchFolder();
    const env = { NODE_OPTIONS: '--max-old-space-size=128' };
    const { code, body } = await webmcp(home, ['install', ...args(), '--json'], { env });
    expect(body.error).toMatch(message);
    expect(code).toBeGreaterThan(0);
    expect(readdirSync(home)).toEqual([]);
  });
});

it('leaves the old state or the new when it is killed as the folder is put in place', async () => {
  const [home, folder] = [scratchFolder(), folderWith({ 'manifest.json': notesManifest({ url }) })];
  mkdirSync(join(home, 'MCPs/notes'), { recursive: true });
  const doomed = spawn(process.execPath, [WEBMCP, 'install', folder], { env: { ...process.env, WEBMCP_HOME: home } });
  const watcher = watch(join(home, 'MCPs/notes'), () => doomed.kill('SIGKILL'));
  await once(doomed, 'exit');
  watcher.close();
  // Spares the wait until its lock is stale.
  rmSync(join(home, 'catalogue.json.lock'), { recursive: true, force: true });
  const { code, body } = await install(home, folder);
  expect([code, body.version]).toEqual([0, '1.0.0']);
  expect(storedCatalogue(home).applications.notes.mcps).toHaveLength(1);
  expect((await webmcp(home, ['call', 'notes', 'create_note', '--help'])).stdout).toContain('--title');
});

it('keeps operations on the origins that the user named', () => {
  const binding = { app: 'notes', url, allowedOrigins: ['http://editor.test'] };
  const opening = (path: string) =>
    notesManifest({
      url: 'http://author.test/',
      origins: ['http://editor.test', 'http://mail.test'],
      operations: [operation('a', 1, path)],
    });
  const { manifest, withheldOrigins } = bind(opening('http://author.test/new?x={title}'), binding);
  expect([manifest.origins, withheldOrigins]).toEqual([['http://editor.test'], ['http://mail.test']]);
  expect(manifest.operations[0]?.steps[0]).toEqual({ action: 'open', path: '/new?x={title}' });
  for (const path of [
    'http://mail.test/',
    'HTTP://notes.test@mail.test/',
    'http://notes.test{title}/',
    'http:///mail.test',
  ])
    expect(() => bind(opening(path), binding)).toThrow(/not the app/);
});

it("ships servers that match no address until they are bound, and never writes in the package's folder", async () => {
  const copy = folderWith({
    'catalogue.json': catalogueOf(listed('notes')),
    'MCPs/notes/server/manifest.json': notesManifest(),
  });
  for (const name of ['dist', 'templates', 'package.json']) cpSync(name, join(copy, name), { recursive: true });
  symlinkSync(resolve('node_modules'), join(copy, 'node_modules'), 'junction');
  const home = scratchFolder();
  const cli = async (...args: string[]) =>
    (await webmcp(home, [...args, '--json'], { bin: join(copy, 'dist/webmcp.js') })).body;
  expect(await cli('show', 'notes')).toMatchObject({ state: 'unbound', tools: [{ name: 'create_note' }] });
  expect((await cli('route', url)).tier).toBe('generic');
  expect((await cli('install', 'notes')).error).toMatch(/Add --url/);
  expect((await cli('install', 'notes', '--url', url)).path).toBe(join(home, 'MCPs/notes/server'));
  expect((await cli('route', url)).tier).toBe('learned');
  await cli('remove', 'notes');
  expect((await cli('list')).apps).toMatchObject([{ app: 'notes', state: 'unbound' }]);
  expect(readdirSync(join(copy, 'MCPs/notes/server'))).toEqual(['manifest.json']);
});
