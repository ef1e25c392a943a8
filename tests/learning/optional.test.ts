// The fields that a demonstration left alone, as parameters.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import type { Mcp } from '../support/mcp.ts';
import { scratchFolder } from '../support/scratch.ts';
import { type Site, startSite } from '../support/site.ts';
import { useClassroom } from '../support/teach.ts';

/** A dropdown that always shows its caption, with its value below. An empty one has no role that makes it a field. */
const sidebar = (
  caption: string,
  name: string,
  options: string[],
) => `<div class=side><input type=hidden id=${name} name=${name}>
  <div role=${options.length ? 'combobox' : 'menu'} tabindex=0 onclick="nextElementSibling.hidden = false">${caption}</div>
  <div role=listbox hidden style="position: absolute" onclick="hidden = true; ${name}.value = nextElementSibling.textContent = event.target.textContent">
  ${options.map((option) => `<div role=option>${option}</div>`).join('')}</div><p>Nothing yet</p></div>`;

const FORM = `<form onsubmit="return false"><label>Title <input id=heading></label><label>Remark <input id=remark></label>
  <label>Add a tag <input></label>
  <div><label>Available groups <select multiple><option>Editors</select></label><button type=button>→</button>
    <button type=button>←</button><label>Chosen groups <select multiple></select></label></div>
  <div class=dropzone ondragover="event.preventDefault()" ondrop="event.preventDefault(); attached = event.dataTransfer.files[0].name">Drop files or click here to upload</div>
  ${sidebar('Projects', 'project_id', [])}${sidebar('Assignees', 'assignee_ids', ['Ann', 'Bo'])}
  <button type=button onclick="fetch('/save', { method: 'POST', body: [heading.value, remark.value, assignee_ids.value, window.attached] })">Save</button></form>`;

const room = useClassroom();
let site: Site;
let server: Mcp;

beforeAll(async () => {
  site = await startSite({ '/': FORM, 'POST /save': () => ({ ok: true }) });
  await room.teach('optional', {
    name: 'create_task',
    url: site.url,
    async act(page) {
      await page.getByLabel('Title').fill('Shown title');
      await Promise.all([page.waitForResponse('**/save'), page.getByText('Save').click()]);
    },
  });
  server = await room.serve('optional');
});
beforeEach(() => void (site.received.length = 0));
afterAll(() => site.close());

test('each is named after its own field, and a list whose selection stores nothing is left out', async () => {
  const { properties = {} } = server.tools.find(({ name }) => name === 'create_task')?.inputSchema ?? {};
  expect(Object.keys(properties)).toEqual(expect.arrayContaining(['title', 'remark', 'file', 'assignees']));
  expect(Object.keys(properties).filter((name) => /group|project/.test(name))).toEqual([]);
  const file = join(scratchFolder(), 'plan.txt');
  writeFileSync(file, 'A plan');
  await server.must('create_task', { title: 'Paint', remark: 'Twice', assignees: 'Bo', file });
  expect(site.received.map(({ body }) => body)).toEqual(['Paint,Twice,Bo,plan.txt']);
});

test('a text that the app leaves out of its save is no success', async () => {
  expect(await server.mustFail('create_task', { title: 'Paint', add_a_tag: 'urgent' })).toMatchObject({
    error: expect.stringContaining('without "urgent"'),
    effect: 'unknown',
  });
});
