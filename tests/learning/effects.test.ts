// What a failed call says that it has done, in an app that also reads and reports by POST.
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Mcp } from '../support/mcp.ts';
import { type Site, startSite } from '../support/site.ts';
import { useClassroom } from '../support/teach.ts';

const room = useClassroom();
let site: Site;
let server: Mcp;
const SIDE_REQUESTS = {
  query: ['/api/notes/count', 'none'],
  telemetry: ['/app/log/', 'none'],
  draft: ['/api/notes/draft', 'partial'],
  // This operation saves to that address.
  filter: ['/api/notes/filter', 'partial'],
};

beforeAll(async () => {
  site = await startSite({});
  for (const [name, [path]] of Object.entries(SIDE_REQUESTS)) {
    site.routes[`POST ${path}`] = site.routes['POST /save'] = () => ({ ok: true });
    site.routes[`/${name}`] =
      `<button onclick="fetch('${path}', { method: 'POST', body: '{}' }).then(() => box.hidden = false)">New</button>
      <div id="box" hidden><label>Title <input id="note" maxlength="10"></label>
      <button onclick="fetch('${name === 'filter' ? path : '/save'}', { method: 'POST', body: note.value })">Save</button></div>`;
    await room.teach('notes', {
      name: `add_with_${name}`,
      url: `${site.url}/${name}`,
      async act(page) {
        await page.getByText('New').click();
        await page.getByLabel('Title').fill('Shown');
        await page.getByText('Save').click();
      },
    });
  }
  server = await room.serve('notes');
}, 60_000);
afterAll(() => site.close());

test.each(Object.entries(SIDE_REQUESTS))('a failure after a %s', async (name, [, effect]) => {
  expect(await server.mustFail(`add_with_${name}`, { title: 'Far too long for it' })).toMatchObject({ effect });
});
