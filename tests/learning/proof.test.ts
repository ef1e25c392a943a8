// Apps that say no in ways which look like yes.
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { WebSocketServer } from 'ws';
import type { Mcp } from '../support/mcp.ts';
import { type Site, startSite } from '../support/site.ts';
import { useClassroom } from '../support/teach.ts';

const room = useClassroom();
const stored: string[] = [];
/** Longer, once the lessons are over, than any timer that is waited for. */
let noticeDelayMs = 0;
let site: Site;
let server: Mcp;

/** Every app here turns down a name that begins with "Taken". */
const accepts = (name: string) => !name.startsWith('Taken') && stored.push(name) > 0;
const nameIn = (body: string) => new URLSearchParams(body).get('name') ?? '';
const form = (action: string) =>
  `<h1>Join</h1><form method="post" action="${action}"><label>Name <input name="name"></label><button>Save</button></form>`;
const scripted = (
  script: string,
) => `<label>Name <input id="box"></label><button id="save">Save</button><p id="out"></p><script>
  const post = (path, data) => fetch(path, { method: 'POST', body: JSON.stringify(data) }); ${script}</script>`;

const APPS: Record<string, { page: string; says: string }> = {
  unmarked_error: { page: form('/unmarked'), says: 'Somebody has that one' },
  late_notice: { page: form('/late'), says: 'did not confirm' },
  error_in_frame: { page: '<iframe src="/inner"></iframe>', says: 'That name is in use' },
  frame_moves_on: { page: '<iframe src="/leaving"></iframe>', says: 'That name is in use' },
  json_verdict: { page: scripted(`save.onclick = () => post('/json', { name: box.value })`), says: 'duplicate' },
  json_without_id: { page: scripted(`save.onclick = () => post('/created', { name: box.value })`), says: 'exists' },
  failed_follow_up: {
    page: scripted(
      `save.onclick = async () => { const { id } = await (await post('/pending', { name: box.value })).json(); setTimeout(() => post('/pending/' + id + '/activate', {}), 150); }`,
    ),
    says: 'status 409',
  },
  socket_answer: {
    page: scripted(`const socket = new WebSocket('ws://' + location.host); let id = 7000;
      const opened = new Promise((resolve) => socket.onopen = resolve);
      save.onclick = () => opened.then(() => socket.send(JSON.stringify({ id: ++id, name: box.value })));`),
    says: 'in use',
  },
  draft_is_no_save: {
    page: scripted(`box.oninput = () => post('/notes', { name: box.value, status: 'draft' });
      save.onclick = () => post('/notes', { name: box.value, status: box.value.startsWith('Taken') ? 'draft' : 'published' })`),
    says: 'never sent',
  },
};

beforeAll(async () => {
  const pending: string[] = [];
  site = await startSite({
    ...Object.fromEntries(Object.entries(APPS).map(([name, { page }]) => [`/${name}`, page])),
    '/inner': form('/framed'),
    'POST /unmarked': ({ body }) =>
      accepts(nameIn(body))
        ? `<h1>Welcome, ${nameIn(body)}</h1><p>See you soon.</p>`
        : `<p>Somebody has that one.</p>${form('/unmarked')}`,
    'POST /late': ({ body, response }) =>
      void response.writeHead(303, { location: `/landing?${accepts(nameIn(body)) ? 'saved' : ''}` }).end(),
    '/landing': () => `<h1>Members</h1><script>if (location.search) setTimeout(() =>
      document.body.insertAdjacentHTML('beforeend', '<p class=success>Saved.</p>'), ${noticeDelayMs})</script>`,
    'POST /framed': ({ body }) =>
      accepts(nameIn(body)) ? form('/framed') : `<p class="error">That name is in use.</p>${form('/framed')}`,
    '/leaving': form('/left'),
    // The frame goes elsewhere before its answer has ended.
    'POST /left': ({ body, response }) =>
      accepts(nameIn(body))
        ? void response
            .writeHead(200, { 'content-type': 'text/html' })
            .write('<script>location.replace("/leaving")</script>')
        : `<p class="error">That name is in use.</p>${form('/left')}`,
    'POST /json': ({ body }) => (accepts(JSON.parse(body).name) ? { status: 'ok' } : { status: 'duplicate' }),
    'POST /created': ({ body }) => (accepts(JSON.parse(body).name) ? { id: stored.length } : { note: 'exists' }),
    'POST /pending': ({ body }) => ({ id: pending.push(JSON.parse(body).name) }),
    'POST /pending/*/activate': ({ path, response }) =>
      void response.writeHead(accepts(pending[Number(path.split('/')[2]) - 1] as string) ? 204 : 409).end(),
    'POST /notes': ({ body }) => ({ saved: JSON.parse(body).status === 'draft' || accepts(JSON.parse(body).name) }),
  });
  new WebSocketServer({ server: site.server }).on('connection', (socket) =>
    socket.on('message', (message: Buffer) => {
      const { id, name } = JSON.parse(message.toString());
      socket.send(JSON.stringify({ news: 'of something else' }));
      setTimeout(
        () => socket.send(JSON.stringify(accepts(name) ? { id, ok: true } : { id, ok: false, message: 'in use' })),
        50,
      );
    }),
  );
  for (const name of Object.keys(APPS)) {
    const act = async (page: Page) => {
      const scope = name.includes('frame') ? page.frameLocator('iframe') : page;
      await scope.getByLabel('Name').fill(`Shown ${name}`);
      await scope.getByRole('button').click();
      await vi.waitUntil(() => stored.includes(`Shown ${name}`), 20_000);
    };
    await room.teach('sly', { name: `add_${name}`, url: `${site.url}/${name}`, act });
  }
  noticeDelayMs = 1300;
  server = await room.serve('sly');
});
afterAll(() => site.close());

test.each(Object.entries(APPS))('%s', async (app, { says }) => {
  stored.length = 0;
  await server.must(`add_${app}`, { name: 'Free name' });
  expect(stored).toEqual(['Free name']);
  expect((await server.mustFail(`add_${app}`, { name: 'Taken name' })).error).toContain(says);
});
