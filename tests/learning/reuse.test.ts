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

const stored = () => site.received.filter(({ path }) => path === '/notes').map(({ body }) => body);
const saveTwice = (tool: string) =>
  server.must('run_script', { script: `await ${tool}('First note'); await ${tool}('Second note')` });

beforeAll(async () => {
  site = await startSite({ '/folders': folders(true), '/fading': FADING, 'POST /notes': () => ({ ok: true }) });
  for (const name of ['folders', 'fading']) {
    await room.teach('notes', {
      name: `save_${name}`,
      url: `${site.url}/${name}`,
      values: { note: 'Shown note' },
      async act(page) {
        if (name === 'fading') await page.getByText('New').click();
        await page.getByLabel('Note').fill('Shown note');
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

test('an editor that is fading out is not taken for the new one', async () => {
  await saveTwice('save_fading');
  expect(stored()).toEqual(['editor 1: First note', 'editor 2: Second note']);
});
