import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { useGeometra } from './support.ts';

const { rig, must, mustFail, open, show, told } = useGeometra({
  '/sign-in': ({ response }) => (response.setHeader('set-cookie', 'user=jane'), '<p>Welcome</p>'),
  '/me': ({ request }) => `<h1>${request.headers.cookie ?? 'nobody'}</h1>`,
});
const times = (count: number, make: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => make(at)).join('');
const VIRTUAL = `<div id=pane role=list style="height:400px;overflow:auto"><div id=all style="height:3000px;position:relative"></div></div><script>
  (pane.onscroll = () => { const first = Math.floor(pane.scrollTop / 20);
    all.innerHTML = Array.from({ length: Math.min(22, 150 - first) }, (_, at) => first + at).map((row) =>
      '<div role=listitem onclick="tell(' + row + ')" style="position:absolute;top:' + row * 20 + 'px">Row ' + (row === 41 ? 40 : row) + '</div>').join(''); })()</script>`;

test('the 32 tools fit their share of the list', () => {
  const tools = rig.mcp.tools.filter(({ name }) => name.startsWith('geometra_'));
  expect(tools).toHaveLength(32);
  expect(JSON.stringify(tools).length).toBeLessThan(18_000);
});

test('sessions: the lasting profile is shared, an isolated one is not, and an id is needed only for several', async () => {
  expect((await mustFail('snapshot')).error).toMatch(/^Not connected/);
  expect(await must('prepare_browser', { pageUrl: rig.site.url })).toMatchObject({ prepared: true });
  await open('/sign-in');
  const own = await open('/me', { returnPageModel: true });
  const isolated = await open('/me', { returnPageModel: true, isolated: true, width: 500, height: 400 });
  expect([own.pageModel.headings, isolated.pageModel.headings]).toEqual([['user=jane'], ['nobody']]);
  expect(isolated.pageModel.viewport).toEqual({ width: 500, height: 400 });
  expect((await must('list_sessions')).sessions.map(({ id }: any) => id)).toEqual([own.sessionId, isolated.sessionId]);
  expect((await mustFail('page_model')).sessions).toHaveLength(2);
  await must('disconnect', { sessionId: isolated.sessionId });
  expect((await must('page_model')).headings).toEqual(['user=jane']);
  await must('disconnect');
  expect((await mustFail('page_model')).error).toMatch(/^Not connected/);
  expect((await mustFail('connect', { pageUrl: 'file:///etc/hostname' })).error).toMatch(/http/);
});

test('between learn_start and learn_stop, the tools demonstrate', async () => {
  rig.site.routes['/notes'] =
    '<form method=post action=/notes><label>Title <input name=title></label><button>Save</button></form>';
  rig.site.routes['POST /notes'] = '<p role=status>Note saved</p>';
  await rig.mcp.must('learn_start', { app: 'notes', url: `${rig.site.url}/notes` });
  expect((await must('form_schema')).formCount).toBe(1);
  await open('/notes', { isolated: true });
  await must('submit_form', { valuesByLabel: { Title: 'Groceries' }, submit: { name: 'Save' } });
  expect((await rig.mcp.must('learn_stop', { name: 'add_note' })).parameters).toMatchObject([
    { name: 'title', example: 'Groceries' },
  ]);
});

test('the page model leads to sections, which page', async () => {
  await show(`<nav><ul><li><a href=#>Home</a></ul></nav><main><h1>Orders</h1><p>All of this year.</p><button>New order</button>
    <ul aria-label=Orders>${times(30, (at) => `<li>Order ${at}`)}</ul></main>`);
  const model = await must('page_model');
  expect(model).toMatchObject({ archetypes: ['shell', 'results'], lists: [{ name: 'Orders', itemCount: 30 }] });
  expect(model.primaryActions[0].name).toBe('New order');
  const list = await must('expand_section', { id: model.lists[0].id, itemOffset: 28 });
  expect(list).toMatchObject({
    items: [{ name: 'Order 28' }, { name: 'Order 29' }],
    page: { items: { total: 30, hasMore: false } },
  });
  expect((await must('expand_section', { id: model.landmarks[1].id })).textPreview).toEqual(['All of this year.']);
  expect(await must('layout')).toMatchObject({ x: 0, children: [{ width: expect.any(Number) }] });
  const { content } = await rig.mcp.client.callTool({
    name: 'geometra_snapshot',
    arguments: { includeScreenshot: true },
  });
  expect(content).toMatchObject([{ type: 'text' }, { type: 'image' }]);
});

test('a huge page gives short results that say how to go on', async () => {
  await show(
    `<table>${times(5000, (at) => `<tr><td>Order ${at}<td>${at} EUR<td><button onclick="tell(${at})">Pay</button>`)}</table>`,
  );
  for (const [name, input] of [
    ['snapshot', { view: 'full' }],
    ['layout', {}],
    ['query', { role: 'button' }],
    ['list_items', {}],
  ] as const) {
    const result = await must(name, input);
    expect(JSON.stringify(result).length).toBeLessThan(17_000);
    expect(result).toMatchObject({ truncated: true, hint: expect.stringMatching(/offset \d+/) });
  }
  expect((await must('list_items', { offset: 100, maxItems: 1 })).items[0].name).toMatch(/^Order 100 /);
  await must('click', { name: 'Pay', itemText: 'Order 499' });
  expect(JSON.stringify(await must('snapshot'))).toContain('Order 499');
  expect(told()).toEqual(['499']);
});

test('a virtualised list is collected whole, and scrolled to a row that is not drawn', async () => {
  await show(VIRTUAL);
  const { items, truncated } = await must('list_items', { maxItems: 500 });
  expect(items.map(({ name }: any) => name)).toEqual(
    Array.from({ length: 150 }, (_, row) => `Row ${row === 41 ? 40 : row}`),
  );
  expect(truncated).toBe(false);
  expect(await must('reveal', { name: 'Row 7' })).toMatchObject({ revealed: true, target: { name: 'Row 7' } });
  await must('scroll_to', { text: 'Row 90' });
  await must('click', { name: 'Row 90' });
  expect(told()).toEqual(['90']);
  await show(VIRTUAL);
  expect((await must('wheel', { deltaY: 200, x: 100, y: 100 })).scroll.y).toBe(200);
});

test('thousands of web components are searched within the time of a call', async () => {
  await show(`<script>customElements.define('x-button', class extends HTMLElement { constructor() { super();
    this.attachShadow({ mode: 'open' }).innerHTML = '<button><slot></slot></button>'; } })</script>
    <ul>${times(2000, (at) => `<li onclick="tell(${at})">Item ${at} <x-button>Buy</x-button>`)}</ul>`);
  expect((await must('query', { name: 'Buy', maxResults: 1 })).matchCount).toBe(2000);
  await must('click', { name: 'Buy', itemText: 'Item 1700' });
  expect(told()).toEqual(['1700']);
});

test('cards with no roles are the list, not the longer row of tabs', async () => {
  await show(
    `<div>${times(8, (at) => `<a class=tab href=#>Tab ${at}</a>`)}</div><div>${times(3, (at) => `<div class=card><b>Ticket ${at}</b> opened last week by a customer</div>`)}</div>`,
  );
  expect((await must('list_items')).items.map(({ name }: any) => name.slice(0, 8))).toEqual([
    'Ticket 0',
    'Ticket 1',
    'Ticket 2',
  ]);
});

test('a page that never goes quiet is still acted on and waited for', async () => {
  await show(`<p id=clock></p><button onclick="tell('go'); setTimeout(() => spinner.remove(), 1500)">Go</button><p id=spinner>Loading</p>
    <script>setInterval(() => { clock.textContent = Date.now(); fetch('/me'); }, 30)</script>`);
  await must('click', { name: 'Go' });
  expect(await must('wait_for', { text: 'Loading', present: false })).toMatchObject({ matchCount: 0 });
  expect((await mustFail('wait_for', { text: 'Never', timeoutMs: 50 })).category).toBe('timeout');
  expect(told()).toEqual(['go']);
});

test('a page or given markup is printed', async () => {
  await show('<h1>Invoice</h1>');
  for (const input of [{}, { html: '<h1>Letter</h1>', format: 'Letter', margin: '0.5in' }]) {
    expect(readFileSync((await must('generate_pdf', input)).path, 'latin1')).toMatch(/^%PDF/);
  }
  expect((await must('page_model')).headings).toEqual(['Invoice']);
});
