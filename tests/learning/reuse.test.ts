// Carrying on in the page that the last operation left, judged by what the app stored.
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import type { Mcp } from '../support/mcp.ts';
import { startSite } from '../support/site.ts';
import { useClassroom } from '../support/teach.ts';

const room = useClassroom();
let site: Awaited<ReturnType<typeof startSite>>;
let server: Mcp;

/** Saving a note moves on to another folder. Only with `follows` does the app go back when its address does. */
const folders = (
  follows: boolean,
) => `<h1 id=folder>Inbox</h1><label>Note <input id=note></label><button id=save>Save</button><script>
  save.onclick = async () => {
    await fetch('/notes', { method: 'POST', body: folder.textContent + ': ' + note.value });
    note.value = '';
    folder.textContent = 'Archive';
    history.pushState(null, '', '/archive');
  };
  onpopstate = () => ${follows} && (folder.textContent = 'Inbox');</script>`;

/** A closed editor fades out, and is then left on the page. */
const FADING = `<button id=add>New</button><div id=desk></div><ul id=list></ul><script>
  const fade = (element) => element.animate({ opacity: [1, 0] }, { duration: 900, fill: 'forwards' });
  let editors = 0;
  add.onclick = () => {
    const editor = Object.assign(document.createElement('div'), { innerHTML: '<label>Note <input></label><button>Save</button>' });
    const serial = ++editors;
    desk.append(editor);
    editor.lastChild.onclick = () => {
      fade(editor);
      fetch('/notes', { method: 'POST', body: 'editor ' + serial + ': ' + editor.querySelector('input').value });
    };
  };</script>`;

/** The same with each editor in a frame. The closed one stays for good, so waiting for it to go would never end. */
const FRAMED = `<button id=add>New</button><div id=desk></div><script>
  let editors = 0;
  add.onclick = () => {
    const editor = document.createElement('div');
    const serial = ++editors;
    editor.innerHTML = '<iframe srcdoc="<label>Note <input></label>"></iframe><button>Save</button>';
    desk.prepend(editor);
    editor.lastChild.onclick = () => {
      editor.animate({ opacity: [1, 0] }, { duration: 900, fill: 'forwards' });
      fetch('/notes', { method: 'POST', body: 'editor ' + serial + ': ' + editor.firstChild.contentDocument.querySelector('input').value });
    };
  };</script>`;

/** Over a megabyte, and slow to start. Its menu shows a total that each payment changes. */
const accounts = (names: string[]) => `<!-- ${'.'.repeat(1_100_000)} -->
  <nav><a id=all href=/accounts aria-current=page>All accounts 0.00</a></nav><ul id=list></ul><script>
  let total = 0;
  setTimeout(() => (list.innerHTML = ${JSON.stringify(names.map((name) => `<li><span>${name}</span> <button>Pay</button>`).join(''))}), 1000);
  list.onclick = async ({ target }) => {
    await fetch('/notes', { method: 'POST', body: target.previousElementSibling.textContent });
    all.textContent = 'All accounts ' + (total += 12.5).toFixed(2);
    history.pushState(null, '', '/paid');
  };</script>`;
const NAMES = ['Rent', 'Water', 'Power'];

const stored = () => site.received.filter(({ path }) => path === '/notes').map(({ body }) => body);
const saveTwice = (tool: string) =>
  server.must('run_script', { script: `await ${tool}('First note'); await ${tool}('Second note')` });

beforeAll(async () => {
  site = await startSite({
    '/folders': folders(true),
    '/fading': FADING,
    '/framed': FRAMED,
    '/accounts': accounts(NAMES),
    'POST /notes': () => ({ ok: true }),
  });
  await room.teach('notes', {
    name: 'pay',
    url: `${site.url}/accounts`,
    values: { account: 'Rent' },
    act: (page) => Promise.all([page.waitForResponse('**/notes'), page.getByRole('button').first().click()]),
  });
  for (const name of ['folders', 'fading', 'framed']) {
    await room.teach('notes', {
      name: `save_${name}`,
      url: `${site.url}/${name}`,
      values: { note: 'Shown note' },
      async act(page) {
        if (name !== 'folders') await page.getByText('New').click();
        await (name === 'framed' ? page.frameLocator('iframe') : page).getByLabel('Note').fill('Shown note');
        await Promise.all([page.waitForResponse('**/notes'), page.getByText('Save').click()]);
      },
    });
  }
  server = await room.serve('notes');
});
beforeEach(() => void (site.received.length = 0));
afterAll(() => site.close());

test.each([
  [true, 1],
  [false, 2],
])(
  'a batch goes back to its start view, or loads it again if the app ignores its address (%s)',
  async (follows, loads) => {
    let served = 0;
    site.routes['/folders'] = () => (served++, folders(follows));
    await server.must('run_script', { script: 'document.title' });
    served = 0;
    await saveTwice('save_folders');
    expect(stored()).toEqual(['Inbox: First note', 'Inbox: Second note']);
    expect(served).toBe(loads);
  },
);

test.each(['fading', 'framed'])('an editor that is fading out is not taken for the new one (%s)', async (name) => {
  await saveTwice(`save_${name}`);
  expect(stored()).toEqual(['editor 1: First note', 'editor 2: Second note']);
});

test('a heavy page is kept after a wrong name and a changed total, and loaded again for a record that it lacks', async () => {
  const names = [...NAMES];
  let served = 0;
  site.routes['/accounts'] = () => (served++, accounts(names));
  expect(await server.mustFail('pay', { account: 'Gas' })).toMatchObject({ effect: 'none' });
  await server.must('pay', { account: 'Water' });
  await server.must('pay', { account: 'Power' });
  expect(served).toBe(1);
  names.push('Gas');
  await server.must('pay', { account: 'Gas' });
  expect(stored()).toEqual(['Water', 'Power', 'Gas']);
  expect(served).toBe(2);
});

test('an operation that was turned down on a kept page gets a fresh one from then on', async () => {
  let served = 0;
  site.routes['/accounts'] = () => (served++, accounts(NAMES));
  await server.must('pay', { account: 'Rent' });
  site.routes['POST /notes'] = ({ response }) => void response.writeHead(422).end('Stale');
  served = 0;
  expect(await server.mustFail('pay', { account: 'Water' })).toMatchObject({ effect: 'none' });
  site.routes['POST /notes'] = () => ({ ok: true });
  for (const account of ['Water', 'Power']) await server.must('pay', { account });
  expect(served).toBe(2);
});
