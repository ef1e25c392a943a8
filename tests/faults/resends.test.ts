// An app that stores a write and then loses the connection, which Chrome would answer by sending the write again.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { type Mcp, startMcp, startRouter } from '../support/mcp.ts';
import { scratchFolder } from '../support/scratch.ts';
import { redirect, type Site, startSite, type Visit } from '../support/site.ts';
import { useClassroom } from '../support/teach.ts';

const room = useClassroom();
const file = join(scratchFolder(), 'scan.txt');
let site: Site;
let server: Mcp & { path: string };
/** How the page saves, which an operation cannot tell in advance. */
let saving = '';
let onStored: ((visit: Visit) => unknown) | undefined;

const SAVES = {
  fetch: `fetch('/notes', { method: 'POST', body }).then(done)`,
  XMLHttpRequest: `const call = new XMLHttpRequest(); call.open('POST', '/notes'); call.onload = done; call.send(body)`,
  'fetch that follows a read': `fetch('/token').then((got) => got.text()).then(() => fetch('/notes', { method: 'POST', body })).then(done)`,
  'fetch that leaves with others': `for (let n = 0; n < 4; n++) fetch('/token?' + n); fetch('/notes', { method: 'POST', body }).then(done)`,
  form: `event.target.submit()`,
};
const reset = ({ request }: Visit) => request.socket.resetAndDestroy();
const writesOf = (title: string) => site.received.filter(({ body }) => body.includes(title));
const page = (fields: string, script: string) => `<!doctype html><link rel="icon" href="data:,">
  <form method="post" action="/notes">${fields}<button>Save</button></form><p role="status" id="said"></p>
  <script>const done = () => said.textContent = 'Saved';
  onsubmit = (event) => { event.preventDefault(); const body = new URLSearchParams(new FormData(event.target)); ${script} }</script>`;

async function store(visit: Visit) {
  const fault = onStored;
  onStored = undefined;
  await fault?.(visit);
  if (fault) return undefined;
  return visit.request.headers['sec-fetch-mode'] === 'navigate' ? redirect(visit, '/') : { ok: true };
}

async function serveWith(env: Record<string, string>) {
  const other = await startMcp([server.path], { CHROME_CDP_URL: room.browser.url, ...env });
  onTestFinished(() => other.close());
  return other;
}

beforeAll(async () => {
  site = await startSite({
    '/': () => page('<label>Title <input name="title"></label>', saving),
    '/scans': page(
      '<label>Scan <input type="file" id="scan"></label>',
      `fetch('/scans', { method: 'POST', body: scan.files[0] }).then(done)`,
    ),
    '/token': 'none',
    'POST /notes': store,
    'POST /scans': store,
  });
  saving = SAVES.fetch;
  writeFileSync(file, 'shown');
  for (const [name, path, label] of [
    ['add_note', '/', 'Title'],
    ['add_scan', '/scans', 'Scan'],
  ] as const) {
    await room.teach('notes', {
      name,
      url: site.url + path,
      values: label === 'Scan' ? { scan: 'scan.txt' } : {},
      async act(person) {
        await (label === 'Scan'
          ? person.getByLabel(label).setInputFiles(file)
          : person.getByLabel(label).fill('Shown'));
        await person.getByRole('button', { name: 'Save' }).click();
        await person.getByText('Saved').waitFor();
      },
    });
  }
  server = await room.serve('notes');
}, 120_000);
afterAll(() => site.close());

test.each(Object.entries(SAVES))('a write by %s is stored once, and its effect is unknown', async (way, script) => {
  [saving, onStored] = [script, reset];
  const title = way.replaceAll(' ', '_');
  const { body } = await server.call('add_note', { title: `${title}-` });
  expect(body).toMatchObject({ success: false, effect: 'unknown' });
  expect(writesOf(`${title}-`)).toHaveLength(1);
});

test('a write waits for the body of an earlier answer, whose connection it would otherwise be given', async () => {
  // The rest comes after the write is ready to leave, and well within its patience.
  let isWhole = false;
  site.routes['/slow'] = ({ response }) => {
    response.writeHead(200, { 'content-type': 'application/json' }).write('[');
    setTimeout(() => response.end(']', () => (isWhole = true)), 60);
  };
  let wasWhole = false;
  saving = `fetch('/slow').then((got) => (got.text(), fetch('/notes', { method: 'POST', body }))).then(done)`;
  onStored = (visit) => ((wasWhole = isWhole), reset(visit));
  await server.mustFail('add_note', { title: 'Patient-' });
  expect([wasWhole, writesOf('Patient-').length]).toEqual([true, 1]);
});

test('a large upload is stored once too', async () => {
  writeFileSync(file, 'large '.repeat(1_000_000));
  onStored = reset;
  const { body, text } = await server.call('add_scan', { scan: file });
  expect(body, text).toMatchObject({ success: false, effect: 'unknown' });
  expect(writesOf('large')).toHaveLength(1);
});

test('a second sending that answers an authentication challenge is no repeat', async () => {
  const signedIn = await serveWith({ WEBMCP_HTTP_AUTH: site.url.replace('//', '//ann:s3cret-word@') });
  saving = SAVES.fetch;
  onStored = async ({ response }) => {
    await pause(200);
    response.writeHead(401, { 'www-authenticate': 'Basic realm="notes"' }).end();
  };
  await signedIn.must('add_note', { title: 'Challenged' });
  expect(writesOf('Challenged')).toHaveLength(2);
});

test('a write that Chrome did send again is never a success', async () => {
  const reusing = await serveWith({ WEBMCP_REUSE_CONNECTIONS: '1' });
  saving = SAVES['fetch that follows a read'];
  onStored = (visit) => pause(1000).then(() => reset(visit));
  const { body } = await reusing.call('add_note', { title: 'Repeated' });
  expect(writesOf('Repeated')).toHaveLength(2);
  expect(body).toMatchObject({ success: false, effect: 'unknown', error: expect.stringContaining('stored twice') });
  await reusing.must('add_note', { title: 'Next' });
});

const submit = (router: Mcp, title: string) =>
  router.call('geometra_submit_form', { pageUrl: site.url, valuesByLabel: { Title: title }, submit: { name: 'Save' } });
const IN_DOUBT = { completed: false, outcome: 'unconfirmed', retrySafety: 'inspect-first' };

test.each(Object.entries(SAVES))(
  'the generic tools send a write by %s once, and say that it may be stored',
  async (way, script) => {
    [saving, onStored] = [script, reset];
    const title = `Generic_${way.replaceAll(' ', '_')}-`;
    expect((await submit(room.router, title)).body).toMatchObject({ ...IN_DOUBT, mayBeStored: expect.any(String) });
    expect(writesOf(title)).toHaveLength(1);
  },
);

test.each([
  [500, IN_DOUBT],
  [422, { completed: false, outcome: 'validation_failed' }],
])('a form that is answered with status %d', async (status, result) => {
  [saving, onStored] = [SAVES.form, ({ response }) => response.writeHead(status).end('No')];
  expect((await submit(room.router, `Status ${status}`)).body).toMatchObject(result);
});

test('the generic tools tell of a write that Chrome did send again', async () => {
  const reusing = await startRouter({ CHROME_CDP_URL: room.browser.url, WEBMCP_REUSE_CONNECTIONS: '1' });
  onTestFinished(() => reusing.close());
  saving = SAVES['fetch that follows a read'];
  onStored = (visit) => pause(1000).then(() => reset(visit));
  const { body } = await submit(reusing, 'Doubled');
  expect(writesOf('Doubled')).toHaveLength(2);
  expect(body).toMatchObject({ ...IN_DOUBT, mayBeStored: expect.stringContaining('stored twice') });
  expect((await submit(reusing, 'Single')).body).toMatchObject({ completed: true });
});
