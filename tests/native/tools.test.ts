import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { Deadline } from '../../runtime/base/deadline.ts';
import { NativeSurface } from '../../runtime/native/client/surface.ts';
import { box, button, createServer, input, list, signal, text, textField } from '../../runtime/native/index.ts';
import { LIMITS } from '../../runtime/native/wire/protocol.ts';
import { type Mcp, startRouter } from '../support/mcp.ts';
import { startApp } from './demo.ts';
import { listen, otherServer } from './other-server.ts';
import { column, eventually, join, serve, stopTheClock } from './support.ts';

let mcp: Mcp;
beforeAll(async () => {
  mcp = await startRouter({ CHROME_PATH: 'no-such-browser', NODE_OPTIONS: '--max-old-space-size=200' });
});
afterAll(() => mcp.close());

const must = (tool: string, input?: object) => mcp.must(`geometra_${tool}`, input);
const mustFail = (tool: string, input?: object) => mcp.mustFail(`geometra_${tool}`, input);

async function connect<App extends { url: string }>(starting: App | Promise<App>, more = {}) {
  const app = await starting;
  const { sessionId } = await must('connect', { url: app.url, ...more });
  onTestFinished(() => must('disconnect', { sessionId }));
  return app;
}

describe('on our server', () => {
  test("the manual's example runs on the built package", async () => {
    const [, source = ''] = /```js\n(import .*?)```/s.exec(readFileSync('docs/native.md', 'utf8')) ?? [];
    const app = await connect(startApp(['--input-type=module', '--eval', source], '.'));
    onTestFinished(() => app.close());
    const long = 'Ünïcode and words. '.repeat(300).trim();
    const note = (content: string) => [
      { type: 'click', role: 'textbox', name: 'Note' },
      { type: 'type', text: content },
      { type: 'click', role: 'button', name: 'Add' },
    ];
    expect(await must('run_actions', { actions: [...note('Buy milk'), ...note(long)] })).toMatchObject({
      completed: true,
      successCount: 6,
    });
    const { items } = await must('list_items');
    expect(items.map(({ name }: any) => name.slice(0, 18))).toEqual(['Buy milk', 'Ünïcode and words.']);
    expect((await must('query', { role: 'status' })).matches[0].name).toBe('Notes: 2');
  });

  test('the reading and waiting tools', async () => {
    const [page, opened] = [signal('/inbox'), [] as string[]];
    const row = (name: string) =>
      box({ semantic: { tag: 'li' } }, [text({ text: name }), button('Open', () => opened.push(name))]);
    const app = await connect(
      serve(() =>
        box({ semantic: { pageUrl: page.value } }, [list(['Ann', 'Bob'].map(row)), text({ text: page.value })]),
      ),
      { width: 500 },
    );
    expect((await must('list_sessions')).sessions).toHaveLength(1);
    expect(await must('layout')).toMatchObject({ width: 500, height: 600 });
    const { lists } = await must('page_model');
    expect(await must('expand_section', { id: lists[0].id })).toMatchObject({
      summary: { itemCount: 2, actionCount: 2 },
    });
    expect((await mustFail('click', { name: 'Open' })).candidates).toHaveLength(2);
    const { matches } = await must('find_action', { name: 'Open', itemText: 'Bob' });
    await must('click', { id: matches[0].id });
    expect(opened).toEqual(['Bob']);
    const waits = Promise.all([
      must('wait_for_navigation', { expectedUrl: '/sent' }),
      must('wait_for', { text: '/sent' }),
    ]);
    page.set('/sent');
    app.update();
    expect(await waits).toMatchObject([{ navigated: true, beforeUrl: '/inbox', afterUrl: '/sent' }, { matchCount: 1 }]);
    expect(JSON.stringify(await must('workflow_state'))).toContain('/sent');
  });

  test('the ten browser-only tools name what to use instead', async () => {
    await connect(serve(() => box()));
    const calls = {
      fill_form: { valuesByLabel: { a: 'b' } },
      fill_fields: { fields: [{ kind: 'text', fieldLabel: 'a', value: 'b' }] },
      fill_otp: { value: '123456' },
      pick_listbox_option: { fieldLabel: 'a', label: 'b' },
      select_option: { x: 1, y: 1, label: 'b' },
      set_checked: { label: 'a' },
      upload_files: { paths: ['a.txt'] },
      wheel: { deltaY: 10 },
      generate_pdf: {},
      prepare_browser: {},
    };
    for (const [tool, input] of Object.entries(calls)) {
      expect((await mustFail(tool, input)).error).toMatch(/needs a browser.*Use .*geometra_\w+/);
    }
  });

  test('an app with its own simple key handler takes emoji and select-all', async () => {
    const value = signal('old text');
    const onKeyDown = ({ key, metaKey }: { key: string; metaKey: boolean }) => {
      if (key === 'Backspace') value.set(value.peek().slice(0, -1));
      else if (key.length === 1 && !metaKey) value.set(value.peek() + key);
      app.update();
    };
    const app = await connect(
      serve(() => column(input(value.value, 'Title', { focused: true, caretOffset: value.value.length, onKeyDown }))),
    );
    await must('key', { key: 'Meta+a' });
    expect(await must('type', { text: 'new 🎉🚀 é' })).toMatchObject({ value: 'new 🎉🚀 é' });
    expect(value.value).toBe('new 🎉🚀 é');
  });

  test('input that goes nowhere, or only in part, is no success', async () => {
    const [digits, presses] = [signal(''), [] as string[]];
    await connect(
      serve(() =>
        column(
          input(digits.value, 'Digits', { onKeyDown: ({ key }) => /\d/.test(key) && digits.set(digits.value + key) }),
          input('fixed', 'Locked', { readOnly: true }),
          button('Go', () => presses.push('Go')),
          button('Off', () => presses.push('Off'), { disabled: true }),
          button('Crash', () => JSON.parse('{')),
        ),
      ),
    );
    expect((await mustFail('type', { text: 'a' })).error).toContain('Nothing has focus');
    await must('click', { name: 'Go' });
    expect((await mustFail('type', { text: 'a b' })).error).toContain('takes no text');
    await must('click', { name: 'Locked' });
    expect((await mustFail('type', { text: 'a' })).error).toContain('read-only');
    await must('click', { name: 'Digits' });
    expect((await mustFail('type', { text: 'abc' })).error).toContain('no effect');
    expect((await mustFail('type', { text: '1a2' })).error).toContain('holds "12"');
    expect((await mustFail('click', { name: 'Off', timeoutMs: 50 })).error).toContain('disabled');
    expect(await mustFail('click', { name: 'Crash' })).toMatchObject({
      error: expect.stringContaining('JSON'),
      effect: 'unknown',
    });
    expect(presses).toEqual(['Go']);
  });

  test('a click stays with its record when the rows move under it', async () => {
    const rows = signal(['Ann', 'Bob']);
    const remove = (name: string) => button(`Remove ${name}`, () => rows.set(rows.value.filter((row) => row !== name)));
    const app = await connect(
      serve(() => list(rows.value.map(remove)), {
        onMessage() {
          if (!rows.value.includes('New')) rows.set(['New', ...rows.value]);
          app.update();
        },
      }),
    );
    const [{ id }] = (await must('query', { name: 'Remove Ann' })).matches;
    await must('click', { name: 'Remove Bob' });
    expect(rows.value).toEqual(['New', 'Ann']);
    await mustFail('click', { id, timeoutMs: 50 });
    expect(rows.value).toEqual(['New', 'Ann']);
  });

  test('text does not follow a focus that someone else moved', async () => {
    const [mine, theirs] = [textField(), textField()];
    const app = await connect(serve(() => column(mine.view('Mine'), theirs.view('Theirs'))));
    await must('click', { name: 'Mine' });
    await (await join(app.url)).click('Theirs');
    await must('wait_for', { name: 'Theirs', focused: true });
    expect((await mustFail('type', { text: 'a' })).error).toContain('moved the focus away from "Mine"');
    await must('click', { name: 'Mine' });
    await must('type', { text: 'a\tb' });
    await must('type', { text: 'c' });
    expect([mine.value, theirs.value]).toEqual(['a', 'bc']);
  });

  test('a list that draws only the rows in sight is listed and searched', async () => {
    const top = signal(0);
    const row = (n: number) =>
      box({ key: n, position: 'absolute', top: n * 20, height: 20, semantic: { tag: 'li' } }, [
        text({ text: `Row ${n}` }),
      ]);
    const visible = () => Array.from({ length: 10 }, (_, n) => row(Math.ceil(top.value / 20) + n));
    const onWheel = ({ deltaY }: { deltaY: number }) => top.set(Math.max(0, Math.min(1000, top.value + deltaY)));
    await connect(serve(() => column(list(visible(), { height: 200, scrollY: top.value, onWheel }))));
    expect((await must('list_items')).items.map(({ name }: any) => name)).toEqual(
      Array.from({ length: 60 }, (_, n) => `Row ${n}`),
    );
    expect(await must('scroll_to', { role: 'listitem', name: 'Row 17' })).toMatchObject({
      target: { visibility: { fullyVisible: true } },
    });
  });

  test('a token opens a guarded app', async () => {
    const authToken = 'a-token-for-this-test';
    const app = await serve(() => box(), {
      onConnection: ({ headers }) => headers.authorization === `Bearer ${authToken}`,
    });
    expect((await mustFail('connect', { url: app.url })).error).toContain('authentication failed');
    await connect(app, { authToken });
  });

  test('a stopped app is reported, and picked up again when it is back', async () => {
    const field = textField();
    const view = () => column(field.view('Name'));
    const app = await connect(serve(view));
    const { port } = app;
    await app.close();
    await eventually(async () => expect((await mustFail('snapshot')).error).toContain('The app has stopped'));
    const again = await createServer(view, { port });
    onTestFinished(() => again.close());
    expect(await must('click', { role: 'textbox' })).toHaveProperty('reconnected');
    expect(await must('type', { text: 'back' })).not.toHaveProperty('reconnected');
    expect(field.value).toBe('back');
  });
});

describe("on frames of Geometra's own shape", () => {
  test('fields are found by Tab, and nothing else is disturbed', async () => {
    const { state } = await connect(otherServer());
    expect((await must('query', { role: 'textbox' })).matches.map(({ name, value }: any) => [name, value])).toEqual([
      ['Name', undefined],
      ['City', undefined],
    ]);
    await must('click', { role: 'textbox', name: 'City' });
    expect(await must('type', { text: 'New York' })).toMatchObject({ value: 'New York' });
    await must('click', { role: 'textbox', name: 'Name' });
    await must('type', { text: ' Zoë 🎉' });
    await must('click', { role: 'textbox', name: 'City' });
    await must('key', { key: 'Meta+a' });
    await must('type', { text: 'Oslo' });
    expect(await must('click', { role: 'button', name: 'Save' })).toMatchObject({
      at: { x: 265, y: 282 },
      appeared: ['1 saved'],
    });
    expect(state).toMatchObject({ saved: [' Zoë 🎉|Oslo'], subscribed: false });
    await must('click', { role: 'checkbox', checked: false });
    expect((await must('query', { checked: true })).matches).toMatchObject([{ name: 'Subscribe' }]);
  });

  test('scroll offsets count, and a row that cannot be reached is refused', async () => {
    const { state } = await connect(otherServer());
    await must('click', { name: 'Open', itemText: 'Ash' });
    expect((await mustFail('click', { name: 'Open', itemText: 'Fir', timeoutMs: 50 })).error).toContain(
      'did not scroll',
    );
    expect(state.opened).toEqual(['Ash']);
    expect((await must('list_items')).itemCount).toBe(4);
  });

  test('an input whose answer is lost is not repeated', async () => {
    const { state } = await connect(otherServer());
    state.dropOnSave = true;
    expect(await mustFail('click', { name: 'Save', role: 'button' })).toMatchObject({
      effect: 'unknown',
      error: expect.stringContaining('connection to the app was lost'),
    });
    expect((await must('query', { role: 'status' })).matches[0].name).toBe('1 saved');
    expect(state.saved).toHaveLength(1);
  });
});

describe('on a server that misbehaves', () => {
  const leaf = '{"kind":"box","x":0,"y":0,"width":9,"height":9';
  const frameOf = (node: string) => `{"type":"frame","tree":${node},"layout":${node}}`;
  test.each([
    ['not JSON', () => '<html>', 'cannot be used'],
    ['no layout', () => '{"type":"frame","tree":{"kind":"box"}}', 'layout of each tree node'],
    ['a newer version', () => '{"type":"frame","geometryProtocolVersion":2}', 'version 2 is newer'],
    ['an error first', () => '{"type":"error","message":"Closed today"}', 'Closed today'],
    ['too deep', () => frameOf(`${leaf},"children":[`.repeat(50_000) + ']}'.repeat(50_000)), 'deeper than 200'],
    [
      'too many nodes',
      () => `{"type":"frame","scene":${leaf},"children":[${Array(LIMITS.nodes).fill(`${leaf}}`).join()}]}}`,
      'more than 250000 nodes',
    ],
    ['only brackets', () => `[${'{},'.repeat(10_000_000)}{}]`, 'more than 250000 nodes'],
    ['too large', () => Buffer.alloc(LIMITS.frameBytes + 1), 'larger than 64 MiB'],
  ])('%s', async (_, message, cause) => {
    const { url } = await listen((socket) => socket.send(message()));
    expect((await mustFail('connect', { url })).error).toContain(cause);
  });

  test('a flood', async () => {
    stopTheClock();
    const { url } = await listen((socket) => {
      for (let sent = 0; sent <= LIMITS.outputsPerSecond; sent++) socket.send('{"type":"data"}');
    });
    await expect(Deadline.run(60_000, (deadline) => NativeSurface.open(url, {}, deadline))).rejects.toThrow(
      'messages a second',
    );
  });

  test('silence ends with the call, and leaves the effect unknown', async () => {
    const { url } = await listen((socket) => socket.send(frameOf(`${leaf}}`)));
    const surface = await Deadline.run(60_000, (deadline) => NativeSurface.open(url, {}, deadline));
    onTestFinished(() => surface.close());
    const clicking = Deadline.run(50, (deadline) => surface.use(deadline, (view) => view.click({ x: 1, y: 1 })));
    await expect(clicking).rejects.toMatchObject({ category: 'timeout', details: { effect: 'unknown' } });
  });
});
