// An app that saves in six ways, and keeps a ledger of every write that reaches it.
import type { Page } from 'playwright-core';
import { WebSocketServer } from 'ws';
import { redirect, startSite, type Visit } from '../support/site.ts';
import type { Lesson } from '../support/teach.ts';

export const DEBOUNCE_MS = 300;
/** Each operation, with the number of writes that it makes. */
export const WRITES = { by_form: 1, by_fetch: 1, by_autosave: 2, by_steps: 2, by_socket: 1, by_worker: 1 };
export type Way = keyof typeof WRITES;
/** What the app does with a write once it has stored it. */
export type Reply = 'answer' | 'status 500' | 'silence' | 'reset';

const FIELDS =
  '<p><label>Title <input id="one" name="title"></label><p><label>Body <input id="two" name="body"></label>';
const page = (
  body: string,
  script = '',
) => `<!doctype html><title>Desk</title><main>${body}<p role="status" id="said"></main><script>
  const both = () => JSON.stringify({ title: one.value, body: two.value });
  const tell = (ok) => said.textContent = ok ? 'Saved' : 'Error: not saved';
  const send = (path, body) => fetch(path, { method: 'POST', body }).then(({ ok }) => ok, () => false);
  ${script}</script>`;
const withButton = (script: string) => page(`${FIELDS}<p><button id="save">Save</button>`, script);

export async function startDesk() {
  const desk = { ledger: [] as string[], onWrite: async (): Promise<Reply> => 'answer' };
  const store = (answer: (visit: Visit) => object | string | void) => async (visit: Visit) => {
    desk.ledger.push(`${visit.path} ${visit.body}`);
    const reply = await desk.onWrite();
    if (reply === 'answer') return answer(visit);
    if (reply === 'status 500') visit.response.writeHead(500).end('Out of order');
    if (reply === 'reset') visit.request.socket.resetAndDestroy();
  };
  const site = await startSite({
    '/done': page('<h1>Thank you</h1>'),
    '/by_form': page(`<form method="post">${FIELDS}<p><button>Save</button></form>`),
    'POST /by_form': store((visit) => redirect(visit, '/done')),
    'POST /api/*': store(() => ({ ok: true })),
    '/by_fetch': withButton(`save.onclick = () => send('/api/notes', both()).then(tell)`),
    '/by_autosave': page(
      FIELDS,
      `for (const field of [one, two]) field.oninput = () => {
        clearTimeout(field.timer);
        field.timer = setTimeout(() => send('/api/' + field.name, field.value).then(tell), ${DEBOUNCE_MS});
      }`,
    ),
    '/by_steps': page(
      `<div id="first"><label>Title <input id="one"></label><button id="next">Create</button></div>
       <div id="second" hidden><label>Body <input id="two"></label><button id="save">Save</button></div>`,
      `next.onclick = async () => (await send('/api/drafts', one.value)) ? (first.hidden = true, second.hidden = false) : tell(false);
       save.onclick = () => send('/api/bodies', two.value).then(tell)`,
    ),
    '/by_socket': withButton(`const socket = new WebSocket('ws://' + location.host + '/socket');
      const open = new Promise((resolve) => socket.onopen = resolve);
      socket.onmessage = ({ data }) => tell(JSON.parse(data).ok);
      save.onclick = () => open.then(() => socket.send(both()))`),
    '/by_worker': withButton(`const worker = new Worker('/worker.js');
      worker.onmessage = ({ data }) => tell(data);
      save.onclick = () => worker.postMessage(both())`),
    '/worker.js': ({ response }) => {
      response.setHeader('content-type', 'text/javascript');
      return `onmessage = ({ data }) => fetch('/api/jobs', { method: 'POST', body: data }).then(({ ok }) => postMessage(ok))`;
    },
  });
  new WebSocketServer({ server: site.server }).on('connection', (socket) => {
    socket.on('error', () => {});
    socket.on('message', async (message: Buffer) => {
      desk.ledger.push(`/socket ${message.toString()}`);
      const reply = await desk.onWrite();
      if (reply === 'reset') socket.terminate();
      else if (reply !== 'silence') socket.send(JSON.stringify({ ok: reply === 'answer' }));
    });
  });
  const writesOf = (mark: string) => desk.ledger.filter((write) => write.includes(mark));
  const lesson = (name: Way): Lesson => {
    const values = valuesFor(`shown${name.slice(3)}`);
    async function act(person: Page) {
      await person.getByLabel('Title').fill(values.title);
      if (name === 'by_steps') await person.getByRole('button', { name: 'Create' }).click();
      await person.getByLabel('Body').fill(values.body);
      if (name !== 'by_autosave') await person.getByRole('button', { name: 'Save' }).click();
      await person.getByText(/Saved|Thank you/).waitFor();
    }
    return { name, url: `${site.url}/${name}`, values, act };
  };
  return Object.assign(desk, site, { writesOf, lesson });
}

export type Desk = Awaited<ReturnType<typeof startDesk>>;

/** Arguments by which one call's writes can be told from all others. */
export const valuesFor = (mark: string) => ({ title: `Head-${mark}-`, body: `Text-${mark}-` });
