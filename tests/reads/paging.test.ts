import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import type { Handler } from '../support/site.ts';
import { useClassroom } from '../support/teach.ts';
import { ordersUpTo, startShop } from './shop.ts';

const room = useClassroom();
let shop: Awaited<ReturnType<typeof startShop>>;
let server: Awaited<ReturnType<typeof room.serve>>;

/** Every list is learned while it has three rows and no pager. Those that a server renders share one lesson. */
const show = (path: string) => void (shop.site.routes['/orders'] = pages[path]!);
let pages: typeof shop.site.routes;

beforeAll(async () => {
  shop = await startShop();
  pages = { ...shop.site.routes };
  const url = `${shop.site.url}/orders`;
  const ship = (page: any) => page.locator('tr, .order', { hasText: 'Thing 2' }).getByText('Ship').click();
  for (const kind of ['links', 'buttons', 'virtual']) {
    show(`/${kind}`);
    await room.teach('shop', { name: `list_${kind}`, url, act: (page) => page.getByText('Thing 3').waitFor() });
    if (kind !== 'buttons')
      await room.teach('shop', { name: `ship_${kind}`, url, act: ship, values: { item: 'Thing 2' } });
  }
  for (const kind of ['links', 'virtual']) {
    show(`/${kind}`);
    await room.teach('shop', { name: `remove_${kind}`, url, act: ship, values: { item: 'Thing 2' } });
  }
  show('/links');
  await room.teach('shop', {
    name: 'ship_two',
    url,
    values: { first: 'Thing 1', second: 'Thing 3' },
    async act(page) {
      for (const item of ['Thing 1', 'Thing 3']) await page.locator(`[value="${item}"]`).check();
      await page.getByText('Ship ticked').click();
    },
  });
  server = await room.serve('shop');
});
afterAll(() => shop.site.close());
beforeEach(() => {
  Object.assign(shop, { orders: ordersUpTo(34), pagesServed: 0, failsFrom: Infinity });
  shop.site.received.length = 0;
});

const writes = () => shop.site.received.filter(({ path }) => path !== '/data').map(({ body }) => body);

test.each([
  ['/links', 'list_links'],
  ['/numbers', 'list_links'],
  ['/round', 'list_links'],
  ['/buttons', 'list_buttons'],
  ['/more', 'list_buttons'],
  ['/endless', 'list_buttons'],
])('%s gives every row once, and rows that are equal as often as they are there', async (path, tool) => {
  show(path);
  expect(await server.must(tool)).toEqual({ success: true, rows: shop.orders });
});

test('a list that reuses its elements is read in order', async () => {
  show('/virtual');
  const rows = shop.orders.map(({ item, units }) => ({ name: item, units }));
  expect(await server.must('list_virtual')).toEqual({ success: true, rows });
});

test('a cut result says so, opens no page that it does not need, and can be continued', async () => {
  show('/links');
  const first = await server.must('list_links', { limit: 20 });
  expect(first).toEqual({ success: true, rows: shop.orders.slice(0, 20), truncated: true, nextOffset: 20 });
  expect(shop.pagesServed).toBe(2);
  const rest = await server.must('list_links', { offset: first.nextOffset, limit: 14 });
  expect(rest).toEqual({ success: true, rows: shop.orders.slice(20) });
});

test.each(['/form', '/sender'])('the control of %s would write, so the result is cut and says why', async (path) => {
  show(path);
  const result = await server.must('list_links');
  expect(result).toMatchObject({
    rows: shop.orders.slice(0, 10),
    truncated: true,
    note: expect.stringContaining('may change data'),
  });
  expect(writes()).toEqual([]);
});

test.each(['/wizard', '/neighbour', '/counters', '/counts'])(
  'the controls of %s are not the pager of this list',
  async (path) => {
    show(path);
    expect(await server.must('list_links')).toEqual({ success: true, rows: shop.orders.slice(0, 10) });
    expect(shop.pagesServed).toBe(1);
  },
);

test('a later page that fails is not the end of the list', async () => {
  show('/more');
  shop.failsFrom = 3;
  expect((await server.mustFail('list_buttons')).error).toContain('gave 500');
});

test('a page that arrives slowly is read whole', async () => {
  shop.orders = ordersUpTo(20);
  shop.site.routes['/orders'] = async (visit) => {
    const html = (await (pages['/links'] as Handler)(visit)) as string;
    if (!visit.query.has('page')) return html;
    const half = html.indexOf('<tr><td>Thing 15');
    visit.response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).write(html.slice(0, half));
    setTimeout(() => visit.response.end(html.slice(half)), 500);
    return undefined;
  };
  expect(await server.must('list_links')).toEqual({ success: true, rows: shop.orders });
});

test('a sign-in page in place of a later page is not the end of the list', async () => {
  shop.site.routes['/orders'] = (visit) =>
    visit.query.has('page')
      ? '<title>Sign in</title><form><input type=password></form>'
      : (pages['/links'] as Handler)(visit);
  expect(await server.mustFail('list_links')).toMatchObject({ authRequired: true });
});

test.each([
  ['/numbers', 'ship_links'],
  ['/more', 'ship_links'],
  ['/virtual', 'ship_virtual'],
])('a record is picked from a later page of %s', async (path, tool) => {
  show(path);
  await server.must(tool, { item: 'Thing 33' });
  expect(writes()).toEqual(['Thing 33']);
});

test('a record that is on no page is refused after one pass', async () => {
  show('/links');
  const failure = await server.mustFail('ship_links', { item: 'Thing 99' });
  expect(failure).toMatchObject({ category: 'selector_not_found', effect: 'none' });
  expect(failure.error).toContain('searched to the end');
  expect([shop.pagesServed, writes()]).toEqual([4, []]);
});

test('a page on which a row is ticked is not left to find another', async () => {
  show('/links');
  const failure = await server.mustFail('ship_two', { first: 'Thing 2', second: 'Thing 25' });
  expect(failure.error).toContain('would be lost');
  expect(writes()).toEqual([]);
});

const named = (names: string[]) => void (shop.orders = names.map((item, units) => ({ item, units })));
const things = (count: number) => Array.from({ length: count }, (_, at) => `Thing ${at + 1}`);
const unsorted = (last: string) => ['Zinc', 'Apple', 'Zebra', ...things(20), last];

test('the last row of a sorted page is not picked if the next page begins with its name', async () => {
  show('/links');
  named([...things(10), 'Thing 10', 'Thing 11']);
  expect(await server.mustFail('ship_links', { item: 'Thing 10' })).toMatchObject({ ambiguous: true, effect: 'none' });
  named(things(25));
  await server.must('ship_links', { item: 'Thing 10' });
  expect(writes()).toEqual(['Thing 10']);
});

test('no other page is opened where a namesake could only be the next row', async () => {
  show('/links');
  named(things(25));
  await server.must('remove_links', { item: 'Thing 4' });
  expect(shop.pagesServed).toBeLessThan(2);
});

test.each([
  ['/links', 'remove_links'],
  ['/more', 'remove_links'],
  ['/virtual', 'remove_virtual'],
])('a removal searches all of the unsorted %s for a namesake', async (path, tool) => {
  show(path);
  named(unsorted('Apple'));
  expect(await server.mustFail(tool, { item: 'Apple' })).toMatchObject({ ambiguous: true, effect: 'none' });
  named(unsorted('Pear'));
  await server.must(tool, { item: 'Apple' });
  expect(writes()).toEqual(['Apple']);
});
