import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startBrowser, type TestBrowser } from '../support/browser.ts';
import { webmcp } from '../support/cli.ts';
import { type Mcp, startRouter } from '../support/mcp.ts';
import { scratchFolder } from '../support/scratch.ts';
import { redirect, type Site, startSite } from '../support/site.ts';
import { catalogueOf, folderWith, listed, notesManifest, operation, startNotes, storedCatalogue } from './notes-app.ts';
import { originalProgram } from './original-server.ts';

const SHOP = `<title>Shop</title><script>
const tool = (name, inputSchema, execute) => document.modelContext.registerTool({ name, description: name.replaceAll('_', ' '), inputSchema, execute });
const object = (properties) => ({ type: 'object', properties, required: Object.keys(properties) });
tool('add_item', object({ count: { type: 'integer' } }), async (input) => {
  await fetch('/cart' + location.search, { method: 'POST', body: JSON.stringify(input) });
  return { added: input.count };
});
tool('find_item', object({ name: { type: 'string', pattern: '^(a+)+$' } }), () => 'found');
tool('break_down', object({}), () => { throw new Error('Out of stock'); });
</script>
<form toolname="subscribe" tooldescription="Subscribe" toolautosubmit method="post" action="/subscribe"><input name="email"><button>Go</button></form>
<form toolname="order" tooldescription="Order" method="post" action="/order"><input name="address"><button>Order</button></form>
<iframe srcdoc="<form toolname='advert' tooldescription='Not ours'></form>"></iframe>`;

let browser: TestBrowser;
let router: Mcp;
let shop: Site;
let production: Awaited<ReturnType<typeof startNotes>>;
let staging: typeof production;

const cli = (...args: string[]) => webmcp(router.home, [...args, '--json']);
const names = (route: any) => route.tools.map(({ name }: any) => name);
const call = (app: string, tool: string, input: object = {}) =>
  router.call('webmcp_call', { app, tool, arguments: input });
const openTabs = async () =>
  ((await (await fetch(`${browser.url}/json`)).json()) as any[])
    .filter(({ type }) => type === 'page')
    .map(({ url }) => url);

beforeAll(async () => {
  [browser, production, staging, shop] = await Promise.all([
    startBrowser(['--enable-features=WebMCP']),
    startNotes(),
    startNotes(),
    startSite({
      '/': 'Welcome',
      '/shop': SHOP,
      '/moved': (visit) => redirect(visit, `${shop.url}/shop?cart=7`),
      'POST /cart': () => ({}),
      'POST /subscribe': 'Thanks',
    }),
  ]);
  router = await startRouter({ CHROME_CDP_URL: browser.url });
});
afterAll(async () => {
  await router.close();
  await browser.close();
  for (const site of [production, staging, shop]) site.close();
});

it('keeps its declarations small', () => {
  const own = router.tools.filter(({ name }) => name.startsWith('webmcp_'));
  expect(own).toHaveLength(3);
  expect(JSON.stringify(own).length).toBeLessThan(2500);
});

describe('a learned server', () => {
  it('is suggested where there is none', async () => {
    expect(await router.must('webmcp_route')).toMatchObject({ tier: 'generic', tools: [] });
    const route = await router.must('webmcp_route', { url: production.url });
    expect(route).toEqual({ tier: 'generic', tools: [], suggestion: expect.stringContaining('learn_start') });
  });

  it('works the moment it is installed, and is found from the current tab', async () => {
    const operations = [operation('create_note', 0.7), operation('add_note', 0.95), operation('delete_note', 0.99)];
    expect(
      (await cli('install', folderWith({ 'manifest.json': notesManifest({ url: production.url, operations }) }))).code,
    ).toBe(0);
    expect((await call('notes', 'create_note', { title: 'First' })).body).toMatchObject({ success: true });
    expect(production.notes).toEqual(['First']);
    const route = await router.must('webmcp_route');
    expect(route).toMatchObject({ tier: 'learned', app: 'notes', version: '1.0.0' });
    expect(route.tools[0]).toMatchObject({
      name: 'delete_note',
      confidence: 0.99,
      inputSchema: { required: ['title'] },
    });
    expect((await call('notes', 'get_page_state')).body.url).toBe(`${production.url}/`);
  });

  it('offers the tools for a task, and names the gap', async () => {
    const route = await router.must('webmcp_route', { url: production.url, task: 'Write a note and upload a picture' });
    expect(names(route)).toEqual(['add_note', 'create_note']);
    expect(route).toMatchObject({ unmatched: ['upload a picture'], otherTools: ['delete_note'] });
  });

  it('refuses a wrong app, tool or argument before anything happens', async () => {
    for (const [app, tool, message] of [
      ['nodes', 'create_note', /no app named "nodes".*"notes"/],
      ['notes', 'make_note', /no tool named "make_note".*"create_note"/],
      ['notes', 'create_note', /"title" is required/],
    ] as const)
      expect((await call(app, tool)).body).toMatchObject({ effect: 'none', error: expect.stringMatching(message) });
  });

  it('shares its tab with the generic tools', async () => {
    const before = await openTabs();
    await router.must('geometra_fill_form', { valuesByLabel: { Title: 'By hand' } });
    await router.must('geometra_click', { role: 'button', name: 'Save' });
    await expect.poll(() => production.notes).toEqual(['First', 'By hand']);
    expect((await call('notes', 'create_note', { title: 'Carried on' })).ok).toBe(true);
    expect(production.notes.splice(1)).toEqual(['By hand', 'Carried on']);
    expect(await openTabs()).toEqual(before);
  });

  it('never writes in a dry run', async () => {
    await router.call('webmcp_call', { app: 'notes', tool: 'create_note', arguments: { title: 'Dry' }, dryRun: true });
    expect(production.notes).toEqual(['First']);
  });

  it('works at another address, beside the first', async () => {
    const { path, sha256 } = (await cli('pack', 'notes')).body;
    expect((await cli('install', path, '--url', staging.url, '--as', 'notes-staging', '--sha256', sha256)).code).toBe(
      0,
    );
    expect((await router.must('webmcp_route', { url: staging.url })).app).toBe('notes-staging');
    expect((await call('notes-staging', 'create_note', { title: 'Trial' })).ok).toBe(true);
    expect([production.notes, staging.notes]).toEqual([['First'], ['Trial']]);
  });

  it('stays on its installation through an update, and rolls back', async () => {
    const next = notesManifest({ version: '1.1.0', url: staging.url, operations: [operation('pin_note')] });
    expect((await cli('install', folderWith({ 'manifest.json': next }))).body.url).toBe(production.url);
    const route = () => router.must('webmcp_route', { url: production.url });
    expect(names(await route())).toEqual(['pin_note']);
    expect(await router.must('webmcp_manage', { action: 'rollback', app: 'notes' })).toMatchObject({
      version: '1.0.0',
    });
    expect(names(await route())).toContain('create_note');
    expect((await cli('use', 'notes@1.1.0')).code).toBe(0);
    expect((await route()).version).toBe('1.1.0');
    expect((await cli('use', 'notes@9.0.0')).body.error).toMatch(/It has "1.0.0", "1.1.0"/);
  });

  it('shares an address with another, and the task chooses', async () => {
    const catalogue = storedCatalogue(router.home);
    const { urlPattern, url } = catalogue.applications.notes;
    Object.assign(catalogue.applications, listed('older', { url, urlPattern }, { path: 'MCPs/notes/server' }));
    folderWith({ 'catalogue.json': catalogue }, router.home);
    expect(await router.must('webmcp_route', { url })).toMatchObject({ app: 'older', otherApps: ['notes'] });
    expect((await router.must('webmcp_route', { url, task: 'pin a note' })).app).toBe('notes');
    expect(names(await router.must('webmcp_route', { app: 'notes' }))).toEqual(['pin_note']);
    expect((await cli('remove', 'older')).code).toBe(0);
  });

  it('follows a hand edit of its manifest once built, and is built again when dist/ is missing', async () => {
    const file = join(router.home, 'MCPs/notes/server-1.1.0/manifest.json');
    writeFileSync(file, readFileSync(file, 'utf8').replace('"pin_note"', '"keep_note"'));
    expect((await cli('build', 'notes')).body).toMatchObject({ editedByHand: [] });
    expect((await call('notes', 'keep_note', { title: 'Kept' })).ok).toBe(true);
    rmSync(join(router.home, 'MCPs/notes/server/dist'), { recursive: true });
    expect((await call('notes@1.0.0', 'create_note', { title: 'Rebuilt' })).ok).toBe(true);
    expect(production.notes).toEqual(['First', 'Kept', 'Rebuilt']);
  });

  it('is shown at the command line', async () => {
    expect((await webmcp(router.home, ['show', 'notes'])).stdout).toMatch(/1\.0\.0, 1\.1\.0[^]*keep_note\(title\)/);
    expect((await cli('route', staging.url)).body).toMatchObject({ tier: 'learned', app: 'notes-staging' });
    expect(await cli('show', 'nodes')).toMatchObject({ code: 2, body: { success: false } });
  });
});

it('routes to a server learned a moment ago, in the same tab, and that server works at another address', async () => {
  const [here, there] = await Promise.all([startNotes(), startNotes()]);
  try {
    const { targetId } = await router.must('learn_start', { app: 'memos', url: here.url });
    await browser.asPerson(targetId, async (page) => {
      await page.getByLabel('Title').fill('Shown once');
      await page.getByRole('button').click();
      await page.getByText('Shown once').waitFor();
    });
    await router.must('learn_stop', { name: 'add_memo', values: { title: 'Shown once' } });
    await router.must('learn_generate', { app: 'memos' });
    expect(await router.must('webmcp_route')).toMatchObject({ tier: 'learned', app: 'memos' });
    expect((await cli('install', (await cli('pack', 'memos')).body.path, '--url', there.url)).code).toBe(0);
    expect((await call('memos', 'add_memo', { title: 'Elsewhere' })).body).toMatchObject({ success: true });
    expect([here.notes, there.notes]).toEqual([['Shown once'], ['Elsewhere']]);
    expect(await browser.asPerson(targetId, async (page) => page.url())).toBe(`${there.url}/`);
  } finally {
    here.close();
    there.close();
  }
});

describe("a page's own tools", () => {
  it('are listed without disturbing the tab', async () => {
    await router.must('geometra_connect', { pageUrl: shop.url });
    const before = await openTabs();
    const route = await router.must('webmcp_route', { url: `http://localhost:${shop.port}/moved` });
    expect(route).toMatchObject({ tier: 'page', app: shop.url });
    expect(names(route).sort()).toEqual(['add_item', 'break_down', 'find_item', 'order', 'subscribe']);
    await expect.poll(openTabs).toEqual(before);
  });

  it('run on the page that was routed, with checked input', async () => {
    expect((await call(shop.url, 'add_item', { count: 2 })).body).toEqual({ success: true, output: { added: 2 } });
    expect(await openTabs()).toContain(`${shop.url}/shop?cart=7`);
    expect((await call(shop.url, 'add_item', { count: 'two' })).body).toMatchObject({
      effect: 'none',
      error: expect.stringContaining('must be integer'),
    });
    expect(shop.received.map(({ body }) => body)).toEqual(['{"count":2}']);
    expect((await router.must('webmcp_route')).tier).toBe('page');
  });

  it('cannot hang the router with a schema, and report their failures', async () => {
    expect((await call(shop.url, 'find_item', { name: `${'a'.repeat(60)}!` })).body.error).toMatch(/cannot be checked/);
    expect((await call(shop.url, 'break_down')).body).toMatchObject({
      effect: 'unknown',
      error: expect.stringContaining('Out of stock'),
    });
    expect((await router.mustFail('webmcp_call', { app: shop.url, tool: 'add_item', dryRun: true })).error).toMatch(
      /no dry run/,
    );
  });

  it('include forms, which are sent only if the page allows it', async () => {
    expect((await call(shop.url, 'order', { address: 'Here' })).body.error).toMatch(/not sent/);
    expect((await call(shop.url, 'subscribe', { email: 'a' })).body).toMatchObject({ success: true });
    expect(shop.received.slice(1)).toEqual([{ method: 'POST', path: '/subscribe', body: 'email=a' }]);
  });
});

describe('a server of the original AutoWebMCP', () => {
  const marks = scratchFolder();

  it('is not run before consent at the command line', async () => {
    const { applications } = storedCatalogue(router.home);
    const old = listed('old', { url: `${shop.url}/`, urlPattern: `127\\.0\\.0\\.1:${shop.port}` }, { confidence: 0.8 });
    const files = {
      'catalogue.json': catalogueOf({ ...applications, ...old }),
      'MCPs/old/server/index.mjs': originalProgram(marks),
    };
    folderWith(files, router.home);
    expect(await router.must('webmcp_route', { url: shop.url })).toMatchObject({
      tier: 'generic',
      unavailable: [{ app: 'old', consentRequired: true }],
    });
    expect((await call('old', 'list_tabs')).body.error).toMatch(/webmcp install old --allow-code/);
    expect((await cli('install', 'old')).code).toBe(3);
    expect(existsSync(join(marks, 'ran'))).toBe(false);
  });

  it('then runs in our browser, and is started again after a crash', async () => {
    expect((await cli('install', 'old', '--allow-code')).code).toBe(0);
    expect(names(await router.must('webmcp_route', { url: shop.url }))).toEqual(['list_tabs', 'fail', 'crash']);
    expect((await call('old', 'fail')).body).toMatchObject({ success: false, category: 'selector_not_found' });
    expect((await call('old', 'crash')).body).toMatchObject({ success: false, effect: 'unknown' });
    expect((await call('old', 'list_tabs')).body.tabs).toContainEqual(expect.stringContaining(shop.url));
  });
});

it('reports the browser and the apps, opens a sign-in, and reconnects', async () => {
  const status = await router.must('webmcp_manage', { action: 'status' });
  expect(status).toMatchObject({ connected: true, launched: false });
  expect(status.apps).toContainEqual(expect.objectContaining({ app: 'notes', versions: ['1.0.0', '1.1.0'] }));
  expect((await router.must('webmcp_manage', { action: 'login', app: 'notes-staging' })).url).toBe(`${staging.url}/`);
  expect((await router.must('webmcp_manage', { action: 'relaunch' })).url).toBe(`${staging.url}/`);
  expect((await call('old', 'list_tabs')).ok).toBe(true);
});
