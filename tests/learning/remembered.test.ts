// An app that remembers how it was left: which sections were open, and what its list was searched for.
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import type { Mcp } from '../support/mcp.ts';
import { redirect, type Site, startSite } from '../support/site.ts';
import { useClassroom } from '../support/teach.ts';

const NAMES = ['Amber stone', 'Birch wood', 'Cedar wood'];
const room = useClassroom();
let site: Site;
let server: Mcp;
const kept = { search: '', searchesBy: 'get', isOpen: false };

const SAVE = `<script>const save = (body) => fetch('/save', { method: 'POST', body });</script>`;
const FORM = `<label>Title <input id="note"></label><button onclick="save(note.value)">Add</button>`;
const FOLDS: Record<string, (isOpen: boolean) => string> = {
  by_class: (isOpen) => `<style>.part-hidden div { display: none }</style>
    <section class="part-visible"><h2>All notes</h2></section>
    <section class="${isOpen ? 'part-visible' : 'part-hidden'}">
      <h2 onclick="parentNode.className = parentNode.className === 'part-hidden' ? 'part-visible' : 'part-hidden'">New note</h2>
      <div>${FORM}</div></section>`,
  by_details: (isOpen) => `<details ${isOpen ? 'open' : ''}><summary>New note</summary>${FORM}</details>`,
  drawn_on_demand: (isOpen) => `<button aria-expanded="${isOpen}" onclick="ariaExpanded = ariaExpanded !== 'true';
      box.innerHTML = ariaExpanded === 'true' ? drawn.innerHTML : ''">New note</button>
    <div id="box">${isOpen ? FORM : ''}</div><template id="drawn">${FORM}</template>`,
};
const rows = (names: string[]) =>
  `<table>${names.map((name) => `<tr><td>${name}<td>In stock<td><button onclick="save('${name}')">Star</button>`).join('')}</table>`;
const saved = () => site.received.map(({ body }) => body);
const star = (page: Page) => page.locator('tr', { hasText: 'Birch' }).getByRole('button').click();
let loads = 0;

beforeAll(async () => {
  site = await startSite({
    '/folds/*': ({ path }) => (loads++, SAVE + FOLDS[path.slice(7)]!(kept.isOpen)),
    '/list'({ query }) {
      kept.search = query.get('filter') ?? kept.search;
      return `${SAVE}<form method="${kept.searchesBy}"><label>Filter <input name="filter" value="${kept.search}"></label></form>
        ${rows(NAMES.filter((name) => name.includes(kept.search)))}`;
    },
    'POST /list': (visit) => redirect(visit, '/list'),
    '/open': `${SAVE}<form><input type="search" name="q" value="is:open"></form>${rows(NAMES)}`,
    '/rule': () =>
      `${SAVE}<form action="/changed"><label>Filter <input name="filter" value="${kept.search}"></label><button>Save</button></form>${rows(NAMES)}`,
    'POST /save': () => ({ ok: true }),
  });
  for (const name of Object.keys(FOLDS)) {
    await room.teach('shop', {
      name: `add_${name}`,
      url: `${site.url}/folds/${name}`,
      async act(page) {
        await page.getByText('New note').click();
        await page.getByLabel('Title').fill('Shown');
        await page.getByRole('button', { name: 'Add' }).click();
      },
    });
  }
  for (const path of ['list', 'open', 'rule']) {
    const url = `${site.url}/${path}`;
    await room.teach('shop', { name: `star_in_${path}`, url, values: { name: 'Birch wood' }, act: star });
    await room.teach('shop', { name: `list_${path}`, url, returns: NAMES, act: async () => {} });
  }
  server = await room.serve('shop');
}, 120_000);
beforeEach(() => {
  Object.assign(kept, { search: '', searchesBy: 'get', isOpen: false });
  site.received.length = loads = 0;
});
afterAll(() => site.close());

test.each(Object.keys(FOLDS))('a section that folds %s is used at the first try, open or shut', async (name) => {
  for (const isOpen of [true, false]) {
    kept.isOpen = isOpen;
    await server.must(`add_${name}`, { title: `Open ${isOpen}` });
  }
  expect([saved(), loads]).toEqual([['Open true', 'Open false'], 2]);
});

test('a remembered search hides no record from a write', async () => {
  kept.search = 'wood';
  expect((await server.must('star_in_list', { name: 'Amber stone' })).repairs).toEqual([
    expect.stringContaining('"wood"'),
  ]);
  expect(saved()).toEqual(['Amber stone']);
});

test.each(['wood', 'nothing at all'])('a remembered search for %s hides no row from a read', async (search) => {
  kept.search = search;
  expect((await server.must('list_list')).rows).toHaveLength(NAMES.length);
});

test('a search that only a POST would clear is refused, and nothing is sent', async () => {
  Object.assign(kept, { search: 'wood', searchesBy: 'post' });
  for (const [name, input] of [
    ['list_list', {}],
    ['star_in_list', { name: 'Amber stone' }],
  ] as const)
    expect(await server.mustFail(name, input)).toMatchObject({
      effect: 'none',
      error: expect.stringContaining('"wood"'),
    });
  expect(saved()).toEqual([]);
});

test.each(['open', 'rule'])("the app's own search, or a record's field, is left as it is: %s", async (path) => {
  kept.search = 'wood';
  expect((await server.must(`list_${path}`)).repairs).toBeUndefined();
  expect((await server.mustFail(`star_in_${path}`, { name: 'Elm' })).error).toContain('"Amber stone"');
});

test('a visit that the app spends on renewing its sign-in is made again', async () => {
  const list = site.routes['/open'];
  site.routes['/home'] = '<h1>Welcome back</h1>';
  site.routes['/open'] = (visit) => ((site.routes['/open'] = list!), redirect(visit, '/home'));
  await server.must('star_in_open', { name: 'Cedar wood' });
  expect(saved()).toEqual(['Cedar wood']);
});
