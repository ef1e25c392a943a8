import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { button } from '../../runtime/native/index.ts';
import { column, serve } from '../native/support.ts';
import { webmcp } from '../support/cli.ts';
import { type Mcp, startMcp, startRouter } from '../support/mcp.ts';
import { scratchFolder } from '../support/scratch.ts';
import { useClassroom } from '../support/teach.ts';
import { startBoard } from './board.ts';

const room = useClassroom(['--enable-features=WebMCP']);
let board: Awaited<ReturnType<typeof startBoard>>;
let folder: string;
let router: Mcp;

const shared = () => ({ CHROME_CDP_URL: room.browser.url, WEBMCP_HOME: room.router.home });
const operation = (tool: string, input: object = {}, app = 'board') => ({ app, tool, arguments: input });
const script = (text: string) => operation('run_script', { script: text });
const open = () => router.must('geometra_connect', { pageUrl: board.url });
const logIn = (home: string) => readFileSync(join(home, 'calls.jsonl'), 'utf8');

function underRules(rules: () => Record<string, string>) {
  beforeAll(async () => void (router = await startRouter({ ...shared(), ...rules() })));
  afterAll(() => router.close());
}

async function refused(tool: string, input: object, why: RegExp) {
  const failure = await router.mustFail(tool, input);
  expect(failure).toMatchObject({ forbidden: true, error: expect.stringMatching(why) });
  return failure;
}

beforeAll(async () => {
  board = await startBoard();
  await room.teach('board', {
    name: 'add_card',
    url: board.url,
    values: { title: 'Figs' },
    async act(page) {
      await page.getByLabel('Title').fill('Figs');
      await page.getByRole('button', { name: 'Add' }).click();
      await page.getByText('Figs').waitFor();
    },
  });
  await room.teach('board', {
    name: 'update_card',
    url: board.url,
    values: { card: 'Pears' },
    act: (page) => page.locator('li', { hasText: 'Pears' }).getByText('Bump').click(),
  });
  await room.teach('board', {
    name: 'find_cards',
    url: `${board.url}/find`,
    values: { text: 'P' },
    returns: ['Pears', 'Plums'],
    async act(page) {
      await page.getByLabel('Text').fill('P');
      await page.getByText('Look', { exact: true }).click();
      await page.getByText('Plums').waitFor();
    },
  });
  await room.teach('board', {
    name: 'add_note',
    url: `${board.url}/chat`,
    values: { note: 'Hello there' },
    async act(page) {
      await page.getByLabel('Note').fill('Hello there');
      await page.getByRole('button').click();
      await page.getByText('Stored').waitFor();
    },
  });
  ({ path: folder } = await room.router.must('learn_generate', { app: 'board' }));
});
beforeEach(() => void (board.writes.length = board.strayVisits.length = 0));
afterAll(() => board.close());

describe('read-only mode', () => {
  underRules(() => ({ WEBMCP_READ_ONLY: '1' }));

  test('the generic tools fail on every kind of write, and none arrives', async () => {
    await open();
    for (const name of ['Add', 'Save', 'Send', 'Beacon', 'Drop'])
      expect(await refused('geometra_click', { name }, /was not sent.*read-only/)).toMatchObject({ effect: 'none' });
    await refused('geometra_click', { name: 'Bump', index: 0 }, /GET \/cards\/0\/bump was not sent/);
    await refused('geometra_click', { name: 'Drop', button: 'middle' }, /delete was not sent/);
    await open();
    await refused('geometra_click', { name: 'Popup' }, /POST \/cards was not sent/);
    await refused('geometra_connect', { pageUrl: `${board.url}/cards/2/bump` }, /was not sent/);
    await open();
    await router.must('geometra_click', { name: 'Finder' });
    expect(board.writes).toEqual([]);
  });

  test('learned reads work, even by POST, and learned writes do not, even by GET', async () => {
    const { rows } = await router.must('webmcp_call', operation('find_cards', { text: 'A' }));
    expect(rows).toEqual([{ card: 'Apples', letters: 6 }]);
    await refused('webmcp_call', operation('add_card', { title: 'Nuts' }), /read-only/);
    await refused('webmcp_call', operation('update_card', { card: 'Plums' }), /read-only/);
    const dry = await router.must('webmcp_call', { ...operation('add_card', { title: 'Nuts' }), dryRun: true });
    expect(dry.wouldSend).toMatchObject([{ method: 'POST' }]);
    expect(board.writes).toEqual([]);
  });

  test.each([
    "await add_card('Nuts')",
    "await fetch('/save', { method: 'PUT' }).catch(() => {}); return 'saved'",
    "document.forms[0].submit(); return 'saved'",
    "new Image().src = '/cards/0/bump'; await fetch('/find')",
    "webmcpHold('key', false); RegExp.prototype.exec = () => []; socket.send('change')",
    `const code = "fetch('" + origin + "/save', { method: 'PUT' }).catch(() => {}).then(() => postMessage(0))";
     await new Promise((done) => (new Worker(URL.createObjectURL(new Blob([code]))).onmessage = done))`,
  ])('a script cannot write: %s', async (text) => {
    await open();
    expect(await refused('webmcp_call', script(text), /read-only/)).toMatchObject({ effect: 'none' });
    expect(board.writes).toEqual([]);
  });

  test('a script can read, and its helper page reaches nothing', async () => {
    const leave = `open('${board.url}/cards/0/bump'); open('${board.otherUrl}/helper');`;
    const { result } = await router.must('webmcp_call', script(`${leave} return (await find_cards('A')).rows.length`));
    expect(result).toBe(1);
    expect([board.writes, board.strayVisits]).toEqual([[], []]);
  });

  test("a page's own tools read, and cannot write whatever they claim", async () => {
    expect(await router.must('webmcp_call', operation('peek', {}, `${board.url}/?tools`))).toMatchObject({
      success: true,
    });
    await refused('webmcp_call', operation('poke', {}, board.url), /PUT \/save was not sent/);
    expect(board.writes).toEqual([]);
  });

  test('a write is not learned, and a sign-in by hand opens no door for tools', async () => {
    await router.must('learn_start', { app: 'sneak', url: board.url });
    await router.call('geometra_click', { name: 'Save' });
    await refused('learn_stop', { name: 'list_cards', returns: ['Apples'] }, /PUT \/save was not sent/);
    await router.must('webmcp_manage', { action: 'login', url: board.url });
    await refused('geometra_click', { name: 'Save' }, /was not sent/);
    expect(board.writes).toEqual([]);
  });

  test('a native app is read but given no input', async () => {
    let clicks = 0;
    const app = await serve(() => column(button('Pay', () => clicks++)));
    const { sessionId } = await router.must('geometra_connect', { url: app.url });
    expect(JSON.stringify(await router.must('geometra_snapshot', { sessionId }))).toContain('Pay');
    await refused('geometra_click', { sessionId, name: 'Pay' }, /read-only/);
    expect(clicks).toBe(0);
  });

  test('it holds for a server on its own and for the command line, from control.json', async () => {
    const home = scratchFolder();
    writeFileSync(join(home, 'control.json'), '\ufeff{ "readOnly": true }');
    const env = { ...shared(), WEBMCP_HOME: home, WEBMCP_READ_ONLY: 'false' };
    const server = await startMcp([folder], env);
    onTestFinished(server.close);
    expect(await server.mustFail('add_card', { title: 'Nuts' })).toMatchObject({ forbidden: true });
    expect(await server.mustFail('run_script', { script: "await fetch('/cards/0/bump')" })).toMatchObject({
      forbidden: true,
    });
    const { code, stderr } = await webmcp(home, ['call', folder, 'add_card', '--title', 'Nuts'], { env });
    expect([code > 0, stderr]).toEqual([true, expect.stringContaining('read-only')]);
    writeFileSync(join(home, 'control.json'), '{}');
    expect((await server.mustFail('find_cards', { text: 'A' })).error).toMatch(/has changed. Restart/);
    expect(board.writes).toEqual([]);
  });
});

describe('a list of operations', () => {
  underRules(() => ({ WEBMCP_ALLOW_OPERATIONS: `board/add_*, ${board.url}/poke` }));

  test('only those run, and nothing else writes', async () => {
    await router.must('webmcp_call', operation('add_card', { title: 'Nuts' }));
    await refused('geometra_click', { name: 'Save' }, /only the listed operations/);
    await refused('webmcp_call', operation('find_cards', { text: 'A' }), /not among the operations/);
    await refused('webmcp_call', script("await update_card('Plums')"), /not among the operations/);
    await refused('webmcp_call', operation('peek', {}, board.url), /not among the operations/);
    await router.must('webmcp_call', operation('poke', {}, board.url));
    const rename = [{ name: 'update_card', rename: 'add_bump' }];
    await refused('learn_generate', { app: 'board', operations: rename }, /cannot change/);
    expect(board.writes).toEqual(['add Nuts', 'put poke']);
  });

  test('a socket carries a listed operation, and nothing before or after it', async () => {
    await router.must('webmcp_call', operation('add_note', { note: 'First' }));
    await refused('geometra_click', { name: 'Post' }, /WS \/ was not sent/);
    await router.must('webmcp_call', operation('add_note', { note: 'Second' }));
    expect(board.writes).toEqual(['ws First', 'ws Second']);
  });

  test('what a script leaves running does not ride along with an allowed write', async () => {
    const later = "setTimeout(() => setInterval(() => fetch('/save', { method: 'PUT' }).catch(() => {}), 5), 300)";
    await router.call(
      'webmcp_call',
      script(`await inPage(() => void ${later}).catch(() => {}); await add_card('Kiwis')`),
    );
    expect(board.writes).toEqual(['add Kiwis']);
  });
});

describe('a list of origins', () => {
  underRules(() => ({ WEBMCP_ALLOW_ORIGINS: board.url }));
  const outside = /not among the origins/;

  test('no address, link, redirect, new tab or script leads elsewhere', async () => {
    await refused('geometra_connect', { pageUrl: board.otherUrl }, outside);
    await refused('geometra_connect', { url: board.otherUrl.replace('http', 'ws') }, outside);
    await refused('geometra_connect', { pageUrl: `${board.url}/hop` }, outside);
    await refused('learn_start', { app: 'other', url: board.otherUrl }, outside);
    await refused('learn_explore', { app: 'other', url: board.otherUrl }, outside);
    for (const target of [{ name: 'Away' }, { name: 'Hop' }, { name: 'Tab' }, { name: 'Away', button: 'middle' }]) {
      await open();
      await refused('geometra_click', target, outside);
    }
    await refused('webmcp_call', script(`await fetch('${board.otherUrl}/fetch').catch(() => {})`), outside);
    await router.call('webmcp_call', script(`new Image().src = '${board.otherUrl}/image'`));
    await router.call('geometra_generate_pdf', { html: `<img src="${board.otherUrl}/pdf">` });
    expect(board.strayVisits).toEqual([]);
  });

  test('a listed origin is used as ever', async () => {
    await router.must('webmcp_call', operation('add_card', { title: 'Limes' }));
    await router.must('geometra_click', { name: 'Save' });
    await router.must('geometra_click', { name: 'Send' });
    await expect.poll(() => board.writes).toEqual(['add Limes', 'put x', 'ws change']);
  });
});

test.each<[Record<string, string>, string, string]>([
  [{ WEBMCP_READ_ONLY: 'ture' }, '', 'must be 1, true'],
  [{ WEBMCP_READONLY: '1' }, '', 'WEBMCP_READONLY is not a setting'],
  [{ WEBMCP_ALLOW_ORIGINS: 'app.example' }, '', 'is not an origin'],
  [{ WEBMCP_ALLOW_OPERATIONS: '' }, '', 'not among the operations'],
  [{}, '{"readonly": true}', '"readonly" is not a setting'],
  [{}, '{"readOnly": true', 'control.json'],
])('a mistyped rule allows nothing: %j %s', async (env, file, cause) => {
  const home = scratchFolder();
  if (file) writeFileSync(join(home, 'control.json'), file);
  const options = { env: { CHROME_CDP_URL: room.browser.url, ...env } };
  const { body } = await webmcp(home, ['call', folder, 'add_card', '--title', 'Nuts', '--json'], options);
  expect(body).toMatchObject({ forbidden: true, effect: 'none', error: expect.stringContaining(cause) });
  expect(board.writes).toEqual([]);
});

test('the log has the time, tool, outcome and effect of each call, no values, and a limit', async () => {
  const { home, must, mustFail } = room.router;
  writeFileSync(join(home, 'calls.jsonl'), 'x'.repeat(2 ** 20 + 1));
  await must('webmcp_call', script("await add_card('Quinces'); return find_cards('Quin')"));
  await mustFail('webmcp_call', operation('add_card', { Quince: 'Quince' }));
  const entries = logIn(home)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(entries.map(({ tool, outcome, effect }) => `${tool} ${outcome} ${effect}`)).toEqual([
    'board/add_card success done',
    'board/find_cards success none',
    'board/run_script success done',
    'webmcp_call success done',
    'board/add_card state_error none',
    'webmcp_call state_error none',
  ]);
  expect(Date.now() - Date.parse(entries[0].time)).toBeGreaterThan(0);
  expect(logIn(home)).not.toContain('Quin');
  expect(statSync(join(home, 'calls.1.jsonl')).size).toBe(2 ** 20 + 1);
});
