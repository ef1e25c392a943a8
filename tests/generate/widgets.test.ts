// Kinds of task that merging, the review and the servers we ship depend on.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { waitingTraces } from '../../learner/record/store.ts';
import { Draft } from '../../learner/teach/draft.ts';
import { redirect, type Site, startSite } from '../support/site.ts';
import { useClassroom } from '../support/teach.ts';

const room = useClassroom();
let site: Site;
let account = 'margit';
const stored = () => JSON.parse(site.received.at(-1)!.body);

const card = (title: string, ...tags: string[]) => `<article class="card"><h2>${title}</h2>
  <ul>${tags.map((tag) => `<li><span class="tag">${tag}</span><button class="off" hidden>Untag</button></li>`).join('')}</ul>
  <button class="edit">Edit</button></article>`;
const POST = `const post = (data) => fetch('/save', { method: 'POST', body: JSON.stringify(data) });`;

beforeAll(async () => {
  site = await startSite({
    'POST /save': () => ({ ok: true }),
    '/new': '<form method="post"><input name="name" aria-label="Name"><button>Create</button></form>',
    'POST /new': (visit) => redirect(visit, `/${account}/${new URLSearchParams(visit.body).get('name')}`),
    '/*/*': ({ path }) =>
      path
        .split('/')
        .map((part) => `<p>${part}</p>`)
        .join(''),
    '/post': `<div role="toolbar"><button class="mode">Preview</button><button class="mode">Share</button><button class="mode">Print</button></div>
      <button id="pin">Pin</button> <button id="save">Save</button>
      <script>${POST}
        const chosen = {};
        for (const mode of document.querySelectorAll('.mode')) mode.onclick = () => (chosen.mode = mode.textContent);
        pin.onclick = () => (chosen.pinned = true);
        save.onclick = () => post(chosen);
      </script>`,
    '/teams': `<select id="free" multiple aria-label="Available"><option>Design<option>Sales<option>Legal<option>Support</select>
      <button id="add">Choose</button> <select id="taken" multiple aria-label="Chosen"></select> <button id="save">Save</button>
      <input id="key" aria-label="Key"> <input id="text" aria-label="Value"> <button id="put">Put</button>
      <script>${POST}
        add.onclick = () => taken.append(...free.selectedOptions);
        put.onclick = () => { taken.append(new Option(key.value + '=' + text.value)); key.value = text.value = ''; };
        save.onclick = () => post([...taken.options].map((option) => option.text.trim()));
      </script>`,
    '/cards': `<main>${card('Harbour walk', 'outdoors', 'weekend')}${card('Hill climb', 'outdoors', 'summer')}${card('Museum day', 'indoors', 'weekend')}</main>
      <script>${POST}
        onclick = ({ target }) => {
          const card = target.closest('.card');
          if (target.matches('.edit')) for (const off of card.querySelectorAll('.off')) off.hidden = false;
          if (!target.matches('.off')) return;
          post({ title: card.firstChild.textContent, tag: target.previousSibling.textContent });
          target.parentNode.remove();
        };
      </script>`,
  });
});
afterAll(() => site.close());

test('fields may hand their values on, a picked record stays the one meant, and the account stays private', async () => {
  await room.teach('widgets', {
    name: 'join_teams',
    url: `${site.url}/teams`,
    values: { teams: ['Sales'], key: 'floor', value: 'third' },
    async act(page) {
      await page.getByText('Sales').click();
      await page.getByText('Choose').click();
      await page.getByLabel('Key').fill('floor');
      await page.getByLabel('Value').fill('third');
      await page.getByText('Put').click();
      await page.getByText('Save').click();
    },
  });
  const { steps } = await room.teach('widgets', {
    name: 'remove_tag',
    url: `${site.url}/cards`,
    values: { title: 'Hill climb', tag: 'summer' },
    async act(page) {
      await page.getByText('Hill climb').click();
      await page.getByText('Edit').nth(1).click();
      await page.locator('li', { hasText: 'summer' }).getByText('Untag').click();
    },
  });
  expect(steps).toContain('click button "Edit" of {title}');
  await room.teach('widgets', {
    name: 'create_project',
    url: `${site.url}/new`,
    async act(page) {
      await page.getByLabel('Name').fill('lantern');
      await page.getByText('Create').click();
      await page.waitForURL('**/lantern');
    },
  });
  const server = await room.serve('widgets');
  expect(readFileSync(join(server.path, 'manifest.json'), 'utf8')).not.toContain(account);
  account = 'tobias';
  await server.must('create_project', { name: 'compass' });
  expect(site.received.at(-1)?.body).toBe('name=compass');
  await server.must('join_teams', { teams: ['Legal', 'Design'], key: 'desk', value: 'window' });
  expect(stored()).toEqual(['Legal', 'Design', 'desk=window']);
  await server.must('remove_tag', { title: 'Museum day', tag: 'weekend' });
  expect(stored()).toEqual({ title: 'Museum day', tag: 'weekend' });
});

test('a pressed button becomes a parameter if another is pressed the next time, or if the person says so', async () => {
  const pressing = (name: string, ...labels: string[]) =>
    room.teach('buttons', {
      name,
      url: `${site.url}/post`,
      async act(page) {
        for (const label of [...labels, 'Save']) await page.getByText(label).click();
      },
    });
  expect((await pressing('set_mode', 'Preview')).parameters).toEqual([]);
  expect((await pressing('set_mode', 'Share', 'Pin')).parameters).toMatchObject([
    { name: 'choice', required: true, example: 'Share' },
    { name: 'pin', type: 'boolean', required: false },
  ]);
  await pressing('change_mode', 'Preview');
  vi.stubEnv('WEBMCP_HOME', room.router.home);
  const draft = new Draft((await waitingTraces('buttons', 'change_mode')).recordings[0]!);
  expect(draft.constants).toContain('Preview');
  await draft.makeParameter('Preview', 'Mode name');
  vi.unstubAllEnvs();

  const server = await room.serve('buttons');
  await server.must('set_mode', { choice: 'Print', pin: true });
  expect(stored()).toEqual({ mode: 'Print', pinned: true });
  await server.must('set_mode', { choice: 'Preview', pin: false });
  expect(stored()).toEqual({ mode: 'Preview' });
  expect(await server.mustFail('set_mode', { choice: 'Pin' })).toMatchObject({ effect: 'none' });
  await server.must('change_mode', { mode_name: 'Share' });
  expect(stored()).toEqual({ mode: 'Share' });
});
