// What a fault costs: the call that met it, and nothing after.
import { setTimeout as pause } from 'node:timers/promises';
import { beforeAll, beforeEach, expect, test } from 'vitest';
import { type Mcp, startMcp } from '../support/mcp.ts';
import { DEBOUNCE_MS, valuesFor } from './desk.ts';
import { useStage } from './stage.ts';

const stage = useStage(['by_form', 'by_fetch', 'by_autosave']);
const FREEZE = '(() => { for (;;); })()';
let server: Mcp;
let calls = 0;

const script = (source: string, timeoutMs = 1500) => server.mustFail('run_script', { script: source, timeoutMs });
const calling = (way: string, mark: string) => `await ${way}(${JSON.stringify(valuesFor(mark))})`;

async function expectNextCallToWork() {
  const mark = `next${++calls}x`;
  await server.must('by_fetch', valuesFor(mark));
  expect(stage.desk.writesOf(mark)).toHaveLength(1);
}

/** Changes one of the app's pages while `work` runs. */
async function withPage(path: string, change: (html: string) => string, work: () => Promise<unknown>) {
  const html = stage.desk.routes[path] as string;
  stage.desk.routes[path] = change(html);
  await work().finally(() => (stage.desk.routes[path] = html));
}

beforeAll(async () => {
  server = stage.server;
  await expectNextCallToWork();
});
beforeEach(() => void (stage.desk.onWrite = async () => 'answer'));

test.each([
  ['in the page', FREEZE],
  ['through timers', 'for (;;) await new Promise((resume) => setTimeout(resume))'],
  ['beside operations', `by_fetch; ${FREEZE}`],
])('a script that never ends %s costs that call', async (_, source) => {
  expect(await script(source)).toMatchObject({ category: 'timeout' });
  await server.must('run_script', { script: calling('by_fetch', `after${++calls}x`) });
  await expect.poll(() => stage.tabs(), { timeout: 20_000 }).toHaveLength(1);
});

test('a page that froze between calls, and guards against being left, costs one call', async () => {
  await server.must('run_script', { script: `onbeforeunload = () => {}; setInterval(() => ${FREEZE}, 50)` });
  await pause(100);
  expect(await script(calling('by_fetch', 'frozen'))).toMatchObject({ category: 'timeout', effect: 'none' });
  await expectNextCallToWork();
  await expect.poll(() => stage.tabs(), { timeout: 20_000 }).toHaveLength(1);
});

test('a page that freezes under a generic tool costs that call', async () => {
  const { router } = stage.room;
  stage.desk.routes['/icy'] =
    `<button onclick="fetch('/api/ice', { method: 'POST' }).then(() => ${FREEZE})">Go</button>`;
  await router.must('geometra_connect', { pageUrl: `${stage.desk.url}/icy` });
  const request = { name: 'geometra_click', arguments: { role: 'button', name: 'Go' } };
  const patience = new AbortController();
  stage.desk.onWrite = async () => (setTimeout(() => patience.abort(), 300), 'answer');
  await router.client.callTool(request, undefined, { signal: patience.signal }).catch(() => {});
  await router.must('geometra_connect', { pageUrl: `${stage.desk.url}/done` });
  expect((await router.call('geometra_snapshot')).text).toContain('Thank you');
  await router.must('geometra_disconnect', { closeBrowser: true });
});

test('a dialog that opens just as its page is being replaced costs no call', async () => {
  const asksLate = `setTimeout(() => { for (const end = Date.now() + 700; Date.now() < end; ); confirm('Leave?'); }, 20)`;
  await server.must('run_script', { script: asksLate });
  await pause(50);
  await server.must('by_form', valuesFor('asked'));
  expect(stage.desk.writesOf('asked')).toHaveLength(1);
});

test('a connection that goes silent costs one call', async () => {
  stage.wire.goSilent();
  expect(await script('1', 300)).toMatchObject({ category: 'timeout' });
  await expectNextCallToWork();
});

test('a call that waits reports what for, and a cancelled one that is still queued never runs', async () => {
  const [first, second] = [new AbortController(), new AbortController()];
  const messages: unknown[] = [];
  const onprogress = ({ message }: { message?: string }) => messages.push(message);
  const start = (mark: string, { signal }: AbortController) =>
    server.client
      .callTool({ name: 'by_fetch', arguments: valuesFor(mark) }, undefined, { signal, onprogress })
      .catch(() => {});
  stage.desk.onWrite = async () => 'silence';
  void start('waits', first);
  void start('queued', second);
  await expect.poll(() => messages, { timeout: 20_000 }).toContain('Waiting for the answer to POST /api/notes');
  second.abort();
  first.abort();
  stage.desk.onWrite = async () => 'answer';
  await expectNextCallToWork();
  expect([stage.desk.writesOf('waits').length, stage.desk.writesOf('queued').length]).toEqual([1, 0]);
});

test('a call that follows one cancelled while opening the same page works', async () => {
  const html = stage.desk.routes['/by_fetch'] as string;
  const patience = new AbortController();
  stage.desk.routes['/by_fetch'] = () => (patience.abort(), pause(500, html));
  const request = { name: 'by_fetch', arguments: valuesFor('opening') };
  await server.client.callTool(request, undefined, { signal: patience.signal }).catch(() => {});
  await expectNextCallToWork().finally(() => (stage.desk.routes['/by_fetch'] = html));
  expect(stage.desk.writesOf('opening')).toEqual([]);
});

test('calls that arrive together do not mix their input', async () => {
  const marks = ['mixa', 'mixb', 'mixc', 'mixd'];
  await Promise.all(marks.map((mark) => server.must('by_fetch', valuesFor(mark))));
  expect(stage.desk.writesOf('mix').toSorted()).toEqual(
    marks.map((mark) => `/api/notes ${JSON.stringify(valuesFor(mark))}`),
  );
});

test("an earlier field's save may leave before the last field is typed", async () => {
  const waits = (html: string) => `${html}<script>one.addEventListener('input', () => {
    two.disabled = true; setTimeout(() => two.disabled = false, ${DEBOUNCE_MS + 200}); })</script>`;
  await withPage('/by_autosave', waits, () => server.must('by_autosave', valuesFor('early')));
  expect(stage.desk.writesOf('early')).toHaveLength(2);
});

test('a save that is still being debounced when the operation fails counts as its effect', async () => {
  const losesBody = (html: string) =>
    `${html}<script>one.addEventListener('input', () => two.type = 'checkbox')</script>`;
  const slow = (html: string) => losesBody(html.replace(`, ${DEBOUNCE_MS})`, ', 1100)'));
  await withPage('/by_autosave', slow, async () => {
    expect((await server.mustFail('by_autosave', valuesFor('late'))).effect).not.toBe('none');
    await expect.poll(() => stage.desk.writesOf('late')).toHaveLength(1);
  });
});

test('a save that leaves while the connection is down is not reported as no effect', async () => {
  const tells = (html: string) => `${html}<script>one.addEventListener('input', () => {
    const request = new XMLHttpRequest(); request.open('GET', '/typed', false); request.send(); })</script>`;
  stage.desk.routes['/typed'] = () => (stage.wire.drop(), {});
  await withPage('/by_autosave', tells, async () => {
    expect(await server.mustFail('by_autosave', valuesFor('blind'))).toMatchObject({ effect: 'unknown' });
    await expect.poll(() => stage.desk.writesOf('blind'), { timeout: 20_000 }).toHaveLength(1);
  });
});

test('a form that is loaded again half-way is filled again, not sent half empty', async () => {
  const reloads = (html: string) =>
    `${html}<script>if (!sessionStorage.once) one.oninput = () => { sessionStorage.once = 1; setTimeout(() => location.reload()); two.disabled = true; }</script>`;
  await withPage('/by_form', reloads, () => server.must('by_form', valuesFor('again')));
  expect(stage.desk.writesOf('again')).toEqual(['/by_form title=Head-again-&body=Text-again-']);
});

test('a page that a form was posted to is opened again without posting again', async () => {
  const { router } = stage.room;
  const pageUrl = `${stage.desk.url}/hash`;
  stage.desk.routes['/hash'] = '<form method="post" action="/hash"><button name="posted">Send</button></form>';
  stage.desk.routes['POST /hash'] = '<h1>Sent</h1>';
  await router.must('geometra_connect', { pageUrl });
  await router.must('geometra_click', { role: 'button', name: 'Send' });
  await router.must('geometra_connect', { pageUrl: `${pageUrl}#/new` });
  expect(stage.desk.received.filter(({ path }) => path === '/hash')).toHaveLength(1);
  await router.must('geometra_click', { role: 'button', name: 'Send' });
  await router.must('geometra_disconnect', { closeBrowser: true });
});

test('input and results past their limits are refused under a memory cap, and the server goes on', async () => {
  const capped = await startMcp(['--max-old-space-size=96', stage.server.path], { CHROME_CDP_URL: stage.wire.url });
  const refusalOf = (name: string, input: object) => capped.mustFail(name, input).then(({ error }) => error, String);
  const nested = JSON.parse(`${'['.repeat(1000)}${']'.repeat(1000)}`);
  try {
    expect(await refusalOf('by_fetch', { title: 'x'.repeat(120e6) })).toContain('limit of 8 MB');
    expect(await refusalOf('by_fetch', { title: 'x'.repeat(3e6) })).toContain('limit of 2000000 characters');
    expect(await refusalOf('by_fetch', { title: nested })).toContain('limit of 32');
    expect(await refusalOf('run_script', { script: ';'.repeat(1_000_001) })).toContain('1000000');
    expect(await refusalOf('run_script', { script: `'x'.repeat(6e6)` })).toContain('result is over the limit of 8 MB');
    expect(await refusalOf('run_script', { script: `throw 'x'.repeat(11e6)` })).toContain('The script threw');
    await capped.must('by_fetch', valuesFor('capped'));
  } finally {
    await capped.close();
  }
});

test('a page over the size limit is refused, and the next one opens', async () => {
  const huge = (html: string) => `${html}<div hidden>${'<br>'.repeat(500_000)}</div>`;
  await withPage('/by_fetch', huge, async () => {
    expect(await server.mustFail('by_fetch', valuesFor('huge'))).toMatchObject({
      effect: 'none',
      error: expect.stringContaining('limit of 500000 elements'),
    });
  });
  await expectNextCallToWork();
});
