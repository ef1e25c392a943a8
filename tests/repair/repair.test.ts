import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { redirect, type Site, startSite } from '../support/site.ts';
import { useClassroom } from '../support/teach.ts';

const field = (label: string, name: string, id = name, style = 'input') =>
  `<p class=${style}-row><label for=${id}>${label}</label> <input id=${id} name=${name} class=${style}></p>`;
const button = (label: string, value = 'save', id = value) =>
  `<button id=${id} name=do value=${value}>${label}</button>`;
const form = (...parts: string[]) =>
  `<main id=content><h1>New contact</h1><form method=post id=contact class=editor>${parts.join('')}</form></main>`;
const [NAME, CITY, SAVE, DROP] = [
  field('Name', 'name'),
  field('City', 'city'),
  button('Save'),
  button('Discard', 'drop'),
];
const PLAIN = form(NAME, CITY, SAVE, DROP);

const banner = (place: string, ...buttons: string[]) => `<div style="position:fixed;${place};background:#eee">
  <p>We use cookies to improve your experience.</p>${buttons
    .map(
      (label) =>
        `<button onclick="new Image().src='/consent?said=${label}'; this.parentElement.remove()">${label}</button>`,
    )
    .join('')}</div>`;

const room = useClassroom();
let site: Site;
let server: Awaited<ReturnType<typeof room.serve>>;
let page = PLAIN;
const consents: Array<string | null> = [];
const INPUT = { name: 'Grace', city: 'Arlington' };

beforeAll(async () => {
  site = await startSite({
    '/new': () => page,
    'POST /new': (visit) => redirect(visit, '/done'),
    '/done': '<p role=status>Saved</p>',
    '/consent': ({ query }) => ({ count: consents.push(query.get('said')) }),
  });
  await room.teach('contacts', {
    name: 'add_contact',
    url: `${site.url}/new`,
    values: { name: 'Ada Lovelace', city: 'London' },
    async act(person) {
      await person.getByLabel('Name').fill('Ada Lovelace');
      await person.getByLabel('City').fill('London');
      await person.getByText('Save').click();
      await person.getByText('Saved').waitFor();
    },
  });
  server = await room.serve('contacts');
});
afterAll(() => site.close());
beforeEach(() => void (site.received.length = consents.length = 0));

const stored = () => site.received.map(({ body }) => Object.fromEntries(new URLSearchParams(body)));

async function succeeds(html: string): Promise<string[] | undefined> {
  page = html;
  const { repairs } = await server.must('add_contact', INPUT);
  expect(stored()).toEqual([{ ...INPUT, do: 'save' }]);
  return repairs;
}

test('controls that trade places and ids are still told apart', async () => {
  await succeeds(
    form(
      field('City', 'city', 'name'),
      field('Name', 'name', 'city'),
      button('Discard', 'drop', 'save'),
      button('Save', 'save', 'drop'),
    ),
  );
});

test('new ids, classes, wrappers and labels are repaired, and the result says so', async () => {
  const fields = field('City', 'city', 'xk', 'qa') + field('Full name *', 'name', 'xm', 'qa');
  const repairs = await succeeds(
    `<main><form method=post><div class=a><div>${fields}</div></div><div>${button('Discard', 'drop', 'xp')}${button('Save changes', 'save', 'xq')}</div></form></main>`,
  );
  expect(repairs).toEqual(
    expect.arrayContaining([
      'textbox "Name" is now textbox "Full name *"',
      'button "Save" is now button "Save changes"',
    ]),
  );
});

test.each([
  ['a button that now saves a draft', form(NAME, CITY, button('Save draft'), DROP), 'button "Save draft"'],
  [
    'a field that has given way to another',
    form(NAME, field('Country', 'country', 'city'), SAVE, DROP),
    'textbox "Country"',
  ],
  [
    'a button whose name only a dialog has now',
    `${form(NAME, CITY, DROP)}<dialog open><button>Save</button></dialog>`,
    'button "Discard"',
  ],
])('%s is refused, with the nearest candidates', async (_, html, nearest) => {
  page = html;
  const failure = await server.mustFail('add_contact', INPUT);
  expect(failure).toMatchObject({
    category: 'selector_not_found',
    effect: 'none',
    error: expect.stringContaining(nearest),
  });
  expect(stored()).toEqual([]);
});

test('a cookie banner in the way is declined, and the result says so', async () => {
  const repairs = await succeeds(PLAIN + banner('inset:0', 'Accept all', 'Close', 'Only necessary'));
  expect(repairs).toEqual([expect.stringContaining('"Only necessary"')]);
  await expect.poll(() => consents).toEqual(['Only necessary']);
});

test('a modal cookie dialog, which keeps fields from taking the focus, is declined too', async () => {
  const dialog = `<dialog id=ask><p>This site uses cookies.</p><form method=dialog><button>Allow</button><button>Decline</button></form></dialog>`;
  expect(await succeeds(`${PLAIN}${dialog}<script>ask.showModal()</script>`)).toEqual([
    expect.stringContaining('"Decline"'),
  ]);
});

test('a banner that is not in the way is left alone', async () => {
  expect(await succeeds(PLAIN + banner('bottom:0', 'Accept all', 'Reject all'))).toBeUndefined();
  expect(consents).toEqual([]);
});

test('consent is never given', async () => {
  page = PLAIN + banner('inset:0', 'Accept all', 'OK');
  expect((await server.mustFail('add_contact', INPUT)).error).toContain('covered by "We use cookies');
  expect([consents, stored()]).toEqual([[], []]);
});
