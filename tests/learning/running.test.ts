// What a generated server does when things go wrong, judged by what the app stored.
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import type { Mcp } from '../support/mcp.ts';
import { useClassroom } from '../support/teach.ts';
import { startShop } from './shop.ts';

const room = useClassroom();
let shop: Awaited<ReturnType<typeof startShop>>;
let server: Mcp;

beforeAll(async () => {
  shop = await startShop();
  shop.stock('Old lamp', 'Red chair', 'Oak table');
  await room.teach('shop', {
    name: 'add_product',
    url: `${shop.url}/products`,
    async act(page) {
      await page.getByRole('link', { name: 'New product' }).click();
      await page.getByLabel('Name').pressSequentially('Blue vsae');
      await page.getByLabel('Price').fill('12.50');
      await page.getByLabel('Name').fill('Blue vase');
      await page.getByRole('button', { name: 'Save' }).click();
      await page.getByRole('cell', { name: 'Blue vase' }).waitFor();
    },
  });
  await room.teach('shop', {
    name: 'delete_product',
    url: `${shop.url}/products`,
    async act(page) {
      await page.getByRole('row', { name: 'Red chair' }).getByRole('button').click();
      await page.getByRole('row', { name: 'Red chair' }).waitFor({ state: 'detached' });
    },
  });
  await room.teach('shop', {
    name: 'list_products',
    url: `${shop.url}/products`,
    act: async () => {},
    returns: ['Old lamp'],
  });
  await room.teach('shop', {
    name: 'set_page_title',
    url: `${shop.url}/d/101/edit`,
    act: (page) => page.getByLabel('Page title').fill('Hello there'),
    values: { title: 'Hello there' },
  });
  server = await room.serve('shop');
});
beforeEach(() => {
  shop.stock('Apple Pie', 'Twin', 'Twin', 'Pear');
  shop.received.length = 0;
});
afterAll(() => shop.close());

test('typed values are required parameters, and a field left alone is an optional one', async () => {
  const { inputSchema } = server.tools.find(({ name }) => name === 'add_product') ?? {};
  expect(inputSchema).toMatchObject({ required: ['price', 'name'], properties: { featured: { type: 'boolean' } } });
  await server.must('add_product', { name: 'Jug & "cup"', price: '3', featured: true });
  expect(shop.writes().map(({ body }) => body)).toEqual(['name=Jug+%26+%22cup%22&price=3&featured=on']);
});

test('bad arguments are refused before the page is touched', async () => {
  const { url } = await server.must('health_check');
  expect(await server.mustFail('add_product', { name: 'Jug' })).toMatchObject({
    effect: 'none',
    error: expect.stringContaining('"price" is required'),
  });
  expect((await server.mustFail('add_product', { name: 'Jug', price: '1', colour: 'red' })).error).toContain(
    '"colour"',
  );
  expect((await server.must('health_check')).url).toBe(url);
});

test("a form that comes back with status 200 has failed, and the app's message is quoted", async () => {
  const error = await server.mustFail('add_product', { name: 'Jug', price: 'cheap' });
  expect(error).toMatchObject({
    category: 'state_error',
    error: expect.stringContaining('Enter a number as the price.'),
  });
  expect(shop.writes()).toHaveLength(1);
});

test('a redirect to an error notice has failed', async () => {
  shop.state.fault = 'flash';
  expect((await server.mustFail('add_product', { name: 'Jug', price: '1' })).error).toContain('Your plan is full.');
});

test('a 500 is not repeated, and its effect is unknown', async () => {
  shop.state.fault = 'crash';
  const error = await server.mustFail('add_product', { name: 'Jug', price: '1' });
  expect(error).toMatchObject({ effect: 'unknown', error: expect.stringMatching(/500.*The database is on fire/) });
  expect(shop.writes()).toHaveLength(1);
});

test('the named row is the one that goes', async () => {
  await server.must('delete_product', { name: 'Pear' });
  expect(shop.names()).toEqual(['Apple Pie', 'Twin', 'Twin']);
});

test('two rows of one name are refused', async () => {
  expect(await server.mustFail('delete_product', { name: 'Twin' })).toMatchObject({
    effect: 'none',
    error: expect.stringContaining('equally'),
  });
  expect(shop.writes()).toEqual([]);
});

test.each(['Apple', '1'])('%s is no row, and the rows that exist are listed', async (name) => {
  const error = await server.mustFail('delete_product', { name });
  expect(error).toMatchObject({
    category: 'selector_not_found',
    effect: 'none',
    error: expect.stringContaining('"Apple Pie", "Twin", "Pear"'),
  });
  expect(shop.writes()).toEqual([]);
});

test('a read shows what others have changed since the last call', async () => {
  expect((await server.must('list_products', { limit: 1 })).rows).toMatchObject([{ name: 'Apple Pie' }]);
  shop.stock('Fig');
  expect((await server.must('list_products')).rows).toMatchObject([{ name: 'Fig' }]);
});

test.each(['add_product', 'list_products'])('%s asks for a sign-in when the session has expired', async (name) => {
  shop.state.fault = 'signed out';
  const error = await server.mustFail(name, name === 'add_product' ? { name: 'Jug', price: '1' } : {});
  expect(error).toMatchObject({ category: 'state_error', authRequired: true, effect: 'none' });
});

test('a silent single sign-on is allowed to finish', async () => {
  shop.state.fault = 'single sign-on';
  await server.must('add_product', { name: 'Jug', price: '1' });
  expect(shop.names()).toContain('Jug');
});

test('an operation on a document works on whichever is open, and waits for its debounced save', async () => {
  await room.router.must('geometra_connect', { pageUrl: `${shop.url}/d/202/edit` });
  expect(await server.must('set_page_title', { title: 'Welcome' })).toEqual({ success: true, readback: 'Welcome' });
  expect(shop.state.titles).toEqual({ 101: 'Hello there', 202: 'Welcome' });
  await server.must('set_page_title', { title: 'Back again', document_id: '101' });
  expect(shop.state.titles).toEqual({ 101: 'Back again', 202: 'Welcome' });
});

test("with no document open, the demonstration's is not assumed", async () => {
  await room.router.must('geometra_connect', { pageUrl: `${shop.url}/products` });
  await server.must('list_products');
  expect(await server.mustFail('set_page_title', { title: 'Lost' })).toMatchObject({
    effect: 'none',
    error: expect.stringContaining('document_id'),
  });
});

test('a script outlives the navigations of its operations, which take named or positional arguments', async () => {
  const script = `
    await add_product({ name: 'Jug', price: '2' });
    await add_product('3', 'Mug');
    await delete_product('Pear');
    return { count: (await list_products()).rows.length, title: await inPage(() => document.title) };`;
  expect(await server.must('run_script', { script })).toEqual({ success: true, count: 5, title: 'Shop' });
  expect(shop.names()).toEqual(['Apple Pie', 'Twin', 'Twin', 'Jug', 'Mug']);
});

test('a broken batch says what finished', async () => {
  const script = `await delete_product('Pear'); await delete_product('Plum'); await delete_product('Apple Pie');`;
  const error = await server.mustFail('run_script', { script });
  expect(error).toMatchObject({
    category: 'selector_not_found',
    effect: 'partial',
    completed: ['delete_product'],
    index: 1,
  });
  expect(shop.names()).toEqual(['Apple Pie', 'Twin', 'Twin']);
});

test("a script without operations runs in the app's page, and never in Node", async () => {
  expect(
    await server.must('run_script', { script: 'return [document.title, typeof clock, typeof process]' }),
  ).toMatchObject({ result: ['Shop', 'object', 'undefined'] });
  expect((await server.mustFail('run_script', { script: 'return (' })).error).toContain('syntax error');
});

test('the built-in tools describe the browser, the page and the functions', async () => {
  expect(await server.must('health_check')).toMatchObject({
    chromeVersion: expect.stringMatching(/\/\d+\./),
    url: expect.stringContaining(shop.url),
  });
  expect(await server.must('get_page_state')).toMatchObject({
    title: 'Shop',
    activeElement: { tag: 'body' },
    openDialogs: 0,
    openMenus: 0,
  });
  expect((await server.must('show_scripts')).functions[1]).toMatchObject({
    name: 'delete_product',
    parameters: [{ name: 'name', type: 'string', required: true }],
  });
});
