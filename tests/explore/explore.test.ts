import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { webmcp } from '../support/cli.ts';
import { useClassroom } from '../support/teach.ts';
import { startOffice } from './office.ts';
import { startShop } from './shop.ts';

const room = useClassroom();
let shop: Awaited<ReturnType<typeof startShop>>;
let found: any;

const call = (tool: string, input: object = {}, dryRun?: boolean) =>
  room.router.call('webmcp_call', { app: 'shop', tool, arguments: input, dryRun });
const signaturesOf = ({ operations }: any) =>
  operations
    .map(
      ({ name, parameters, destructive }: any) =>
        `${destructive ? '!' : ''}${name}(${parameters.map((each: any) => each.name + (each.required ? '' : '?')).sort()})`,
    )
    .sort();
const product = (name: string) => shop.data.products.find((each) => each.name === name);
const confidenceOf = async (tool: string) =>
  (await room.router.must('webmcp_route', { app: 'shop' })).tools.find(({ name }: any) => name === tool).confidence;

beforeAll(async () => {
  shop = await startShop();
  await room.browser.asPerson(undefined, async (page) => {
    await page.goto(`${shop.url}/enter`);
    await page.evaluate(() => localStorage.setItem('key1', 'stored'));
  });
  found = await room.router.must('learn_explore', { app: 'shop', url: `${shop.url}/products`, budgetMs: 240_000 });
}, 300_000);
afterEach(() => Object.assign(shop, { refusal: undefined, isSignedIn: true }));
afterAll(() => shop.site.close());

describe('exploration', () => {
  test('finds lists, searches, forms and row actions', () => {
    expect(signaturesOf(found)).toEqual([
      '!delete_note(note)',
      '!delete_product(product)',
      'create_note(text)',
      'create_product(name,price)',
      'list_notes()',
      'list_products()',
      'publish_product(product)',
      'search_products(query)',
      'update_product(name?,price?,product)',
    ]);
    expect(found.complete).toBe(true);
  });

  test('writes nothing, and follows no link that signs out or acts', () => {
    expect(shop.site.received).toEqual([]);
    expect(shop.followed).toEqual([]);
    expect(found.skipped.map(({ name }: any) => name)).toContain('approve_product');
  });

  test('generates a destructive operation only once it is named, and keeps records out of the server', async () => {
    const first = await room.router.must('learn_generate', { app: 'shop' });
    expect(first.operationCount).toBe(7);
    expect(first.awaitingApproval.sort()).toEqual(['delete_note', 'delete_product']);
    const operations = first.awaitingApproval.map((name: string) => ({ name }));
    const { operationCount, path } = await room.router.must('learn_generate', { app: 'shop', operations });
    expect(operationCount).toBe(9);
    expect(readFileSync(join(path, 'manifest.json'), 'utf8')).not.toMatch(/Kettle|Toaster|Order boxes|sample\w+qz/);
  });

  test('copies what a local-first app keeps in IndexedDB', async () => {
    await room.browser.asPerson(undefined, async (page) => {
      await page.goto(`${shop.url}/local`);
      await page.evaluate(async () => {
        const opening = indexedDB.open('garden', 3);
        await new Promise((opened) => (opening.onsuccess = opened));
        const store = opening.result.transaction('plants', 'readwrite').objectStore('plants');
        for (const [id, name] of ['Basil', 'Thyme'].entries())
          store.put({ id, name, sown: new Date(2020, 5), code: new Uint8Array([1, 7]) });
        await new Promise((stored) => (store.transaction.oncomplete = stored));
      });
    });
    const env = { CHROME_CDP_URL: room.browser.url };
    const args = ['learn', `${shop.url}/local`, '--explore', '--app', 'garden', '--json'];
    expect((await webmcp(room.router.home, args, { env })).body).toMatchObject({ operationCount: 1 });
    const { rows } = await room.router.must('webmcp_call', { app: 'garden', tool: 'list_plants', dryRun: true });
    expect(rows).toMatchObject([{ name: 'Basil', text: '2020-7' }, { name: 'Thyme' }]);
  });

  test('asks for a sign-in instead of exploring the sign-in page', async () => {
    shop.isSignedIn = false;
    const refused = await room.router.mustFail('learn_explore', { app: 'other', url: `${shop.url}/products` });
    expect(refused.authRequired).toBe(true);
  });
});

describe('dry runs and validation', () => {
  test('a dry run shows the request, without its token', async () => {
    expect((await call('create_product', { name: 'Mixer & bowl', price: '12' }, true)).body).toEqual({
      success: true,
      dryRun: true,
      complete: true,
      wouldSend: [
        {
          method: 'POST',
          url: `${shop.url}/products/new`,
          body: { csrf_token: '[secret]', name: 'Mixer & bowl', price: '12' },
        },
      ],
    });
    expect((await call('delete_product', { product: 'Kettle' }, true)).body).toMatchObject({ complete: false });
    expect([shop.site.received, shop.followed]).toEqual([[], []]);
  });

  test('validation tells healthy from repairable and broken, with values from the live page', async () => {
    const { priceField, addButton } = shop;
    rmSync(join(room.router.home, 'recordings', 'shop', 'generated'), { recursive: true });
    shop.addButton = '<a href="/products">Back</a>';
    const { code, body } = await webmcp(room.router.home, ['validate', 'shop', '--json'], {
      env: { CHROME_CDP_URL: room.browser.url },
    });
    Object.assign(shop, { priceField, addButton });
    const unwell = body.operations.filter(({ status }: any) => status !== 'healthy');
    expect(unwell).toMatchObject([{ name: 'create_product', status: 'broken', step: 'click button "Save product"' }]);
    expect(body.operations.find(({ name }: any) => name === 'delete_product').partial).toMatch(/not followed/);
    expect([code, shop.site.received, shop.followed]).toEqual([1, [], []]);
  }, 240_000);

  test('a target that is found only by repair is reported', async () => {
    const { addButton } = shop;
    const operations = found.operations.flatMap(({ name }: any) =>
      name === 'create_product' ? [] : { name, drop: true },
    );
    const { version } = await room.router.must('learn_generate', { app: 'shop', operations });
    await room.router.must('webmcp_manage', { action: 'rollback', app: 'shop' });
    shop.addButton = '<button>Save the product</button>';
    const result = await room.router.must('webmcp_manage', { action: 'validate', app: `shop@${version}` });
    shop.addButton = addButton;
    expect(result).toMatchObject({ repairable: 1, broken: 0, operations: [{ name: 'create_product' }] });
  });
});

describe('an explored operation', () => {
  test.each([
    ['errors', 'create_product', { name: 'Mixer', price: '1' }, /too low/],
    ['notice', 'create_product', { name: 'Mixer', price: '1' }, /could not be saved/],
    ['silence', 'create_product', { name: 'Kettle', price: '30' }, /not proved/],
    ['silence', 'update_product', { product: 'Kettle', price: '45' }, /holds "30"/],
    ['silence', 'publish_product', { product: 'Kettle' }, /not proved/],
    ['silence', 'delete_product', { product: 'Kettle' }, /not proved/],
    ['silence', 'create_note', { text: 'Sweep up' }, /not proved/],
  ] as const)('is no success when the app refuses with %s: %s', async (refusal, tool, input, error) => {
    shop.refusal = refusal;
    const { ok, body } = await call(tool, input);
    expect([ok, body.error]).toEqual([false, expect.stringMatching(error)]);
  });

  test('gains confidence from a call that is proved', async () => {
    const before = await confidenceOf('create_product');
    expect(before).toBeLessThan(0.6);
    expect((await call('create_product', { name: 'Mixer <2>', price: '12' })).ok).toBe(true);
    expect(product('Mixer <2>')?.price).toBe('12');
    expect(await confidenceOf('create_product')).toBeGreaterThan(0.9);
    expect(await confidenceOf('update_product')).toBeLessThan(0.6);
  });

  test('reads and writes the records that it is given', async () => {
    const must = async (tool: string, input: object) =>
      expect((await call(tool, input)).body).toMatchObject({ success: true });
    await must('update_product', { product: 'Toaster', price: '50' });
    await must('publish_product', { product: 'Toaster' });
    await must('delete_product', { product: 'Blender' });
    await must('create_note', { text: 'Sweep up' });
    await must('delete_note', { note: 'Call the bank' });
    expect(product('Toaster')).toMatchObject({ price: '50', status: 'Published' });
    expect(product('Blender')).toBeUndefined();
    expect(shop.data.notes).toEqual(['Order boxes', 'Count the stock', 'Sweep up']);
    expect((await call('search_products', { query: 'toast' })).body.rows).toMatchObject([
      { name: 'Toaster', price: 50 },
    ]);
  });
});

describe('an awkward app', () => {
  let office: Awaited<ReturnType<typeof startOffice>>;
  let explored: any;
  const must = (tool: string, input: object = {}) =>
    room.router.must('webmcp_call', { app: 'office', tool, arguments: input });

  beforeAll(async () => {
    office = await startOffice();
    explored = await room.router.must('learn_explore', {
      app: 'office',
      url: `${office.site.url}/start`,
      budgetMs: 240_000,
    });
    await room.router.must('learn_generate', {
      app: 'office',
      operations: [{ name: 'delete_ticket' }, { name: 'update_password' }],
    });
  }, 300_000);
  afterAll(() => office.site.close());

  test('gives no operation for its panels, or for a confirmation that has to be typed', () => {
    expect(signaturesOf(explored)).toEqual([
      '!delete_ticket(ticket)',
      '!update_password(new_password)',
      'add_to_rebuild_queue()',
      'create_memo(due_date?,title)',
      'list_payments()',
      'list_tickets()',
      'pin_ticket(ticket)',
      'search_payments(query)',
      'update_page(page,text?)',
    ]);
    expect(explored.skipped).toContainEqual({ name: 'delete_data', why: expect.stringContaining('typed') });
    expect(office.site.received).toEqual([]);
  });

  test('has its tables read without their commands, whatever they are made of', async () => {
    expect((await must('search_payments', { query: 'gar' })).rows).toMatchObject([{ name: 'Garage' }]);
    expect((await must('list_tickets')).rows).toEqual([
      { title: 'Printer jams', status: 'Open', urgent: true, url: expect.any(String) },
      { title: 'Lamp flickers', status: 'Open', urgent: false, url: expect.any(String) },
    ]);
  });

  test('proves a new password by the heading of the page that follows', async () => {
    const call = { app: 'office', tool: 'update_password', arguments: { new_password: 'tiny' } };
    expect(await room.router.mustFail('webmcp_call', call)).toMatchObject({ effect: 'unknown' });
    await must('update_password', { new_password: 'long enough' });
    expect(office.data.password).toBe('long enough');
  });

  test('is written to through its questions, in records of any folder', async () => {
    await must('create_memo', { title: 'Lunch' });
    await must('add_to_rebuild_queue');
    await must('update_page', { page: 'hours', text: 'Ten to six' });
    expect(office.data.pages).toEqual({ home: 'Welcome', rules: 'Be kind', hours: 'Ten to six' });
    await must('delete_ticket', { ticket: 'Lamp flickers' });
    expect(office.data).toMatchObject({
      memos: ['Lunch'],
      rebuilds: 1,
      tickets: [{ isGone: false }, { isGone: true }],
    });
  });
});
