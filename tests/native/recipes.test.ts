import { chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { startBrowser } from '../support/browser.ts';
import { type Mcp, startRouter } from '../support/mcp.ts';
import { startDemo } from './demo.ts';
import { eventually } from './support.ts';

// A browser that cannot start proves that none is needed.
const NO_BROWSER = { CHROME_PATH: 'no-such-browser' };
let a: Mcp;
let b: Mcp;

beforeAll(async () => {
  [a, b] = await Promise.all([startRouter(NO_BROWSER), startRouter(NO_BROWSER)]);
});
afterAll(() => Promise.all([a.close(), b.close()]));

const click = (role: string, name?: string, agent = a) => agent.must('geometra_click', { role, name });
const status = async () => (await a.must('geometra_query', { role: 'status' })).matches[0].name;
const checkboxes = async (agent = a) =>
  (await agent.must('geometra_snapshot')).nodes
    .filter(({ role }: any) => role === 'checkbox')
    .map(({ name, state }: any) => [name, state.checked]);

async function connect(url: string, agent = a) {
  const session = await agent.must('geometra_connect', { url });
  onTestFinished(() => agent.must('geometra_disconnect', { sessionId: session.sessionId }));
  return session;
}

async function add(title: string) {
  await click('button', 'Add Task');
  await click('textbox');
  await a.must('geometra_type', { text: title });
  await click('button', 'Save');
}

describe.each([
  { tasks: 4, suffix: '' },
  { tasks: 300, suffix: ' für 日本語 שלום 👩‍👩‍👧' },
])('the demo with $tasks tasks', ({ tasks, suffix }) => {
  let demo: Awaited<ReturnType<typeof startDemo>>;
  beforeAll(async () => {
    demo = await startDemo(tasks);
  });
  afterAll(() => demo.close());

  test('drive a native app', async () => {
    expect(await connect(demo.url)).toMatchObject({ connected: true, transport: 'ws', wsUrl: demo.url });
    const model = await a.must('geometra_page_model');
    expect(model.primaryActions.map(({ name }: any) => name)).toEqual(
      expect.arrayContaining(['Add Task', 'Filter All', 'Filter Active', 'Filter Done']),
    );
    expect(model).toMatchObject({ lists: [{ itemCount: tasks }], status: ['Ready'] });
    await a.must('geometra_scroll_to', { role: 'checkbox', index: tasks - 1 });
    const title = `Review pull request${suffix}`;
    await add(title);
    expect(await status()).toBe(`Task created: ${title}`);
    expect(await checkboxes()).toContainEqual([title, false]);
  });

  test('a full cycle: add, filter, complete, edit, delete', async () => {
    const [staging, production] = [`Deploy to staging${suffix}`, `Deploy to production${suffix}`];
    await connect(demo.url);
    await add(staging);
    expect(await status()).toBe(`Task created: ${staging}`);
    await click('button', 'Filter Active');
    expect(new Set((await checkboxes()).map(([, checked]: any) => checked))).toEqual(new Set([false]));
    await click('checkbox', staging);
    expect(await status()).toBe(`Task completed: ${staging}`);
    expect((await checkboxes()).flat()).not.toContain(staging);
    await click('button', 'Filter Done');
    expect(await checkboxes()).toContainEqual([staging, true]);
    await click('button', 'Filter All');
    await click('button', `Edit ${staging}`);
    expect(await click('textbox')).toMatchObject({ target: { name: 'Title' } });
    await a.must('geometra_key', { key: 'Meta+a' });
    await a.must('geometra_type', { text: production });
    await click('button', 'Save');
    expect(await status()).toBe(`Task updated: ${production}`);
    await click('button', `Delete ${production}`);
    expect(await status()).toBe(`Task deleted: ${production}`);
  });

  test('two agents share one state', async () => {
    const title = `Write unit tests${suffix}`;
    await connect(demo.url);
    await add(title);
    await connect(demo.url, b);
    expect(await checkboxes(b)).toContainEqual([title, false]);
    await click('checkbox', title, b);
    await eventually(async () => expect(await checkboxes(a)).toContainEqual([title, true]));
  });
});

describe('the demo', () => {
  let demo: Awaited<ReturnType<typeof startDemo>>;
  beforeAll(async () => {
    demo = await startDemo(300);
  });
  afterAll(() => demo.close());

  test('rows out of sight are listed, and clicked', async () => {
    await connect(demo.url);
    const { items } = await a.must('geometra_list_items', { offset: 200, maxItems: 200 });
    expect(items.at(-1).name).toBe('Backlog item 300');
    expect(await click('button', 'Delete Backlog item 25')).toMatchObject({ revealSteps: 1 });
    expect(await status()).toBe('Task deleted: Backlog item 25');
  });

  test('a person on the canvas page works with an agent', async () => {
    const chrome = await startBrowser();
    onTestFinished(() => chrome.close());
    const browser = await chromium.connectOverCDP(chrome.url);
    const page = await browser.newPage({ viewport: { width: 900, height: 500 } });
    const faults: Error[] = [];
    page.on('pageerror', (error) => faults.push(error));
    await connect(demo.url);
    await page.goto(demo.url.replace('ws', 'http'));
    await eventually(async () => expect((await a.must('geometra_page_model')).viewport.width).toBe(900));
    const find = async (role: string, name: string) =>
      (await a.must('geometra_wait_for', { role, name, detail: 'minimal' })).matches[0];

    const { center } = await find('button', 'Add Task');
    await page.waitForFunction(() => document.querySelector('canvas')?.width === 900);
    await page.mouse.click(center.x, center.y);
    await page.keyboard.type('Café 🎉 ');
    const cdp = await page.context().newCDPSession(page);
    await cdp.send('Input.imeSetComposition', { text: 'にほん', selectionStart: 3, selectionEnd: 3 });
    await a.must('geometra_wait_for', { role: 'textbox', value: 'にほん' });
    await cdp.send('Input.insertText', { text: '日本' });
    await page.keyboard.press('Enter');
    await find('status', 'Task created');
    expect(await status()).toBe('Task created: Café 🎉 日本');

    const { bounds } = await find('checkbox', 'Café');
    const markColor = () =>
      page.evaluate(
        ({ x, y }) =>
          document
            .querySelector('canvas')
            ?.getContext('2d')
            ?.getImageData(x + 3, y + 5, 1, 1)
            .data.join(),
        bounds,
      );
    await eventually(async () => expect(await markColor()).toBe('22,30,49,255'));
    await click('checkbox', 'Café');
    await eventually(async () => expect(await markColor()).toBe('79,99,232,255'));

    await page.mouse.move(bounds.x, bounds.y + 5);
    await page.mouse.wheel(0, 40);
    await eventually(async () => expect((await find('checkbox', 'Café')).bounds.y).toBe(bounds.y - 40));
    expect(faults).toEqual([]);
    await browser.close();
  });
});
