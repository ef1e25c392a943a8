import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { escapeHtml, type Site, startSite } from '../support/site.ts';
import { useClassroom } from '../support/teach.ts';

const PEOPLE = [
  { name: 'Ada Lovelace', city: 'London', age: 36, active: true },
  { name: 'Alan Turing', city: 'London', age: 41, active: false },
  { name: 'Grace Hopper', city: 'Arlington', age: 85, active: true },
  { name: 'Dennis Hopper', city: 'Venice', age: 74, active: true },
];
type Person = (typeof PEOPLE)[number];
const matching = (text: string | null) => PEOPLE.filter(({ name }) => name.includes(text ?? ''));

const asTable = (people: Person[], id = 'people') =>
  `<div class=${id}><table id=${id}><thead><tr><th>Full name<th>City<th>Age<th>Active</thead><tbody>${people
    .map(
      (p) =>
        `<tr><td>${p.name}<td>${p.city}<td>${p.age}<td><input type=checkbox disabled ${p.active ? 'checked' : ''}>`,
    )
    .join('')}</table></div>`;
const asCards = (people: Person[]) =>
  `<section>${people.map((p) => `<div class=card><h3>${p.name}</h3><span class=city>${p.city}</span></div>`).join('')}</section>`;
const asRow = ({ name, city, age, active }: Person) => ({ full_name: name, city, age, active });

const DETAILS: Record<string, (pairs: string[][]) => string> = {
  terms: (pairs) => `<dl>${pairs.map(([label, value]) => `<dt>${label}<dd>${value}`).join('')}</dl>`,
  table: (pairs) => `<table>${pairs.map(([label, value]) => `<tr><th>${label}<td>${value}`).join('')}</table>`,
  prose: (pairs) => `<p>${pairs.map(([label, value]) => `<b>${label}:</b> ${value}`).join('<br>')}</p>`,
  boxes: (pairs) =>
    pairs.map(([label, value]) => `<div><div class=field-label>${label}</div><div>${value}</div></div>`).join(''),
  form: (pairs) =>
    `${pairs.map(([label, value]) => `<p><label>${label} <input value="${value}"></label>`).join('')}<label>Password <input type=password value=hunter2></label>`,
};

const room = useClassroom();
let site: Site;
let server: Awaited<ReturnType<typeof room.serve>>;
let results: (people: Person[]) => string = asTable;
let details = DETAILS.terms!;
let debounceMs = 0;

/** The wait is an interval, as in RxJS, which is not seen as the page being at work. */
const liveSearch =
  (find: string, afterwards = '') =>
  () =>
    `<input type=search aria-label=Search><ul id=hits></ul><script>
  const draw = (people) => (hits.innerHTML = people.map((p) => '<li><span class=name>' + p.name + '</span> <span class=city>' + p.city + '</span>').join(''));
  const all = ${JSON.stringify(PEOPLE)};
  draw(all);
  let timer;
  document.querySelector('input').oninput = ({ target: { value } }) => {
    clearInterval(timer);
    timer = setInterval(async () => { clearInterval(timer); draw(${find}); ${afterwards} }, ${debounceMs});
  };</script>`;

beforeAll(async () => {
  site = await startSite({
    '/people': ({ query }) => `<nav><a href=/>Home</a></nav><main><h1>People</h1>
      <form><input name=q type=search aria-label=Search value="${escapeHtml(query.get('q') ?? '')}"></form>
      ${results(matching(query.get('q')))}<h2>Links</h2><ul><li><a href=/a>Handbook</a><li><a href=/b>Holidays</a></ul></main>`,
    '/directory': `<ul>${PEOPLE.map(({ name }, at) => `<li><a href=/people/${at}>${name}</a>`).join('')}</ul>`,
    '/people/*': ({ path }) => {
      const { name, city, age } = PEOPLE[Number(path.at(-1))]!;
      const notes = '<ul><li>Joined the team<li>Moved desks<li>Took leave</ul>';
      return `<h1>${name}</h1>${details([
        ['Home town', city],
        ['Age', String(age)],
        ['Team', 'Core'],
      ])}${notes}`;
    },
    '/find': ({ query }) => matching(query.get('q')),
    '/remote': liveSearch(
      `await (await fetch('/find?q=' + value)).json()`,
      `fetch('/preferences', { method: 'POST', body: value })`,
    ),
    'POST /preferences': () => ({}),
    '/worker': () => `<input type=search aria-label=Search><ul id=hits></ul><script>
      const find = 'onmessage = ({ data }) => setTimeout(() => postMessage(${JSON.stringify(PEOPLE)}.filter((p) => p.name.includes(data))), data ? ${debounceMs} : 0)';
      const worker = new Worker(URL.createObjectURL(new Blob([find])));
      worker.onmessage = ({ data }) => (hits.innerHTML = data.map((p) => '<li><span class=name>' + p.name + '</span> <span class=city>' + p.city + '</span>').join(''));
      worker.postMessage('');
      document.querySelector('input').oninput = ({ target }) => { hits.innerHTML = ''; worker.postMessage(target.value); };</script>`,
    '/local': liveSearch('all.filter((p) => p.name.includes(value))'),
  });
  for (const name of ['people', 'remote', 'local', 'worker']) {
    await room.teach('staff', {
      name: `search_${name}`,
      url: `${site.url}/${name}`,
      values: { query: 'Hopper' },
      async act(page) {
        await page.getByRole('searchbox').fill('Hopper');
        if (name === 'people') await page.keyboard.press('Enter');
        await page.getByText('Ada').waitFor({ state: 'hidden' });
        await page.getByText('Grace').waitFor();
      },
    });
  }
  await room.teach('staff', { name: 'list_people', url: `${site.url}/people`, act: async () => {} });
  await room.teach('staff', {
    name: 'get_person',
    url: `${site.url}/directory`,
    act: async (page) => {
      await page.getByText('Ada Lovelace').click();
      await page.getByText('Home town').waitFor();
    },
    values: { name: 'Ada Lovelace' },
  });
  server = await room.serve('staff');
});
afterAll(() => site.close());

test('a table gives typed rows, named after its headings', async () => {
  results = asTable;
  expect(await server.must('list_people')).toEqual({ success: true, rows: PEOPLE.map(asRow) });
});

test.each(Object.keys(DETAILS))('a page about one record is one row, written as %s', async (kind) => {
  details = DETAILS[kind]!;
  expect((await server.must('get_person', { name: 'Grace Hopper' })).rows).toEqual([
    { heading: 'Grace Hopper', home_town: 'Arlington', age: 85, team: 'Core' },
  ]);
});

test.each([
  ['an empty table', asTable([])],
  ['nothing at all', ''],
  ['a remark', '<p>No people match your search.</p><p>Try other words.</p><a href=/people>Clear</a>'],
  ['a remark in another language', '<p>Ei tuloksia</p>'],
])('%s is an empty result', async (_, html) => {
  results = () => html;
  expect(await server.must('search_people', { query: 'Nobody' })).toEqual({ success: true, rows: [] });
});

test.each([
  ['an error in words', '<p>Something went wrong. Try again later.</p>'],
  ['a failed request', `<p>No people yet</p><script>fetch('/broken')</script>`],
])('%s is not an empty result', async (_, html) => {
  site.routes['/broken'] = ({ response }) => void response.writeHead(503).end();
  results = () => `${html}<script>onload = () => {}</script>`;
  expect((await server.mustFail('list_people')).category).toBe('state_error');
});

test('rows that come after a spinner are waited for', async () => {
  results = (people) => `<div id=place><p class=spinner>.</p></div><script>
    const timer = setInterval(() => { clearInterval(timer); place.outerHTML = ${JSON.stringify(asTable(people))} }, 700)</script>`;
  expect((await server.must('search_people', { query: 'Ada' })).rows).toEqual([asRow(PEOPLE[0]!)]);
});

test('a redesigned list is found again, and the result says so', async () => {
  results = (people) => `<div class=a><div class=b>${asTable(people, 'grid')}</div></div>`;
  expect(await server.must('list_people')).toMatchObject({ rows: PEOPLE.map(asRow), repairs: [expect.any(String)] });
  results = asCards;
  for (const query of ['Hopper', 'Turing']) {
    const { rows, repairs } = await server.must('search_people', { query });
    expect(rows).toEqual(matching(query).map(({ name, city }) => ({ title: name, city })));
    expect(repairs.join()).toContain('no "full_name"');
  }
});

test.each([4, 1])('a list of %i that cannot be recognised fails, and is never called empty', async (count) => {
  results = (people) => asCards(people.slice(0, count));
  const failure = await server.mustFail('list_people');
  expect(failure.category).toBe('selector_not_found');
  expect(failure.error).toContain('Ada Lovelace');
});

test.each(['search_remote', 'search_local', 'search_worker'])(
  '%s waits out a debounce far longer than the one it was shown',
  async (tool) => {
    debounceMs = 1400;
    expect((await server.must(tool, { query: 'Turing' })).rows).toEqual([{ name: 'Alan Turing', city: 'London' }]);
  },
);

test('a search that never runs fails, rather than giving the rows from before it', async () => {
  debounceMs = 600_000;
  expect((await server.mustFail('search_local', { query: 'Turing' })).error).toContain('no sign of searching');
});

test('the request of a search is the one that brings its rows, not the one that remembers it', () => {
  const { operations } = JSON.parse(readFileSync(join(server.path, 'manifest.json'), 'utf8'));
  expect(operations.find(({ name }: { name: string }) => name === 'search_remote').ending.request).toBe('GET /find');
});

test('a row whose cells are links is read as a row', async () => {
  site.routes['/linked'] = `<table><thead><tr><th>${PEOPLE.length} people<th>City</thead><tbody id=list></table><script>
    for (const { name, city } of ${JSON.stringify(PEOPLE)}) {
      const row = list.insertRow();
      for (const html of ['<h3>' + name + '</h3>', city])
        row.append(Object.assign(document.createElement('a'), { href: '#', innerHTML: html, style: 'display: table-cell' }));
    }</script>`;
  await room.teach('linked', { name: 'list_people', url: `${site.url}/linked`, act: async () => {} });
  const { rows } = await (await room.serve('linked')).must('list_people');
  expect(rows).toEqual(PEOPLE.map(({ name, city }) => ({ title: name, city })));
});
