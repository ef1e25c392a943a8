import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startBrowser, type TestBrowser } from '../support/browser.ts';
import { webmcp } from '../support/cli.ts';
import { startMcp } from '../support/mcp.ts';
import { scratchFolder } from '../support/scratch.ts';
import { type Notes, startNotes } from './notes-app.ts';
import { startLearning } from './person.ts';

let browser: TestBrowser;
let app: Notes;
const running: Array<ReturnType<typeof startLearning>> = [];

function learn(home: string, path = '/notes') {
  running.push(startLearning(browser, home, [app.url + path, '--app', 'notes']));
  return running.at(-1)!;
}

function recordings(home: string) {
  const folder = join(home, 'recordings/notes');
  const files = readdirSync(folder).filter((name) => name.endsWith('.json'));
  return files.map((name) => JSON.parse(readFileSync(join(folder, name), 'utf8')));
}

async function centreOfText(page: Page, text: string) {
  const { x, y, width, height } = (await page.getByText(text).boundingBox())!;
  return [x + width / 2, y + height / 2] as const;
}

beforeAll(async () => {
  [browser, app] = await Promise.all([startBrowser(), startNotes()]);
  app.routes['/widgets'] = `<!doctype html><title>Widgets</title>
    <input aria-label="Name"> <button id="more">More</button> <div id="menu" hidden>A menu</div>
    <button popovertarget="tip">Tip</button> <div id="tip" popover>A tip</div>
    <button onclick="ask.showModal()">Ask</button>
    <dialog id="ask" style="transform: scale(0.9); overflow: hidden"><button onclick="ask.close()">Close</button></dialog>
    <a href="/notes" target="_blank">Elsewhere</a>
    <script>
      window.heard = [];
      more.onclick = () => (menu.hidden = false);
      for (const type of ['pointerdown', 'mousedown', 'click', 'focusout', 'keydown'])
        addEventListener(type, (event) => { heard.push(type); if (event.target !== more) menu.hidden = true; }, true);
    </script>`;
});

afterAll(async () => {
  for (const { child } of running) child.kill('SIGKILL');
  app.close();
  await browser.close();
});

test('two operations are taught through the toolbar and the terminal, and then called', async () => {
  const home = scratchFolder();
  const person = learn(home);
  const { page, toolbar } = await person.sitDown();

  await toolbar.press('Record');
  await toolbar.shows('Recording');
  await page.getByText('New note').click();
  await page.getByLabel('Title').fill('Water the ferns');
  await page.getByLabel('Body').fill('From the weekly list');
  await page.getByLabel('Folder').focus();
  await page.keyboard.press('w');
  await toolbar.shows('Type “Water the ferns” in Title');
  await page.getByText('Save').click();
  await page.waitForURL('**/notes');
  await toolbar.shows('4 Choose “Work” in Folder 5 Click Save');
  await toolbar.press('Stop');

  const inferred = await person.sees('What next?');
  expect(inferred).toContain('create_note');
  expect(inferred).toMatch(/title +string +required +"Water the ferns"/);
  expect(inferred).toContain('POST /notes carrying title, body succeeds');
  await toolbar.shows('Go on in the terminal');
  person.answer('name', 'Add note', 'rename', 'title', 'heading', 'constant', 'heading', 'parameter', 'heading');
  person.answer('constant', 'body', 'rename', 'heading', 'folder', 'drop', '4', 'try', 'Feed the cat', 'yes');
  expect(await person.sees('It worked')).toContain('two parameters named "folder"');
  expect(app.notes.at(-1)).toMatchObject({ title: 'Feed the cat', body: 'From the weekly list', folder: 'Inbox' });
  person.answer('keep');

  await toolbar.shows('add_note');
  await toolbar.press('Record');
  await toolbar.shows('Recording');
  await page.getByLabel('Search').fill('Buy');
  await page.keyboard.press('Enter');
  await page.waitForURL('**q=Buy');
  await toolbar.press('Point at results');
  await toolbar.shows('Esc ends pointing');
  await page.mouse.click(...(await centreOfText(page, 'Buy stamps')));
  await toolbar.shows('Buy stamps');
  await page.keyboard.press('Escape');
  await expect.poll(toolbar.text).not.toContain('Esc ends pointing');
  await toolbar.press('Stop');
  expect(await person.sees('rows of title, body, folder')).toContain('search_notes');
  const [, search] = recordings(home);
  expect(search.hints.returns).toEqual(['Buy stamps']);
  expect(search.steps.map(({ action }: any) => action)).toEqual(['fill', 'press']);
  person.answer('finish');

  await person.sees('webmcp call notes add_note --heading …');
  expect(await person.exited).toBe(0);
  const server = await startMcp([join(home, 'MCPs/notes/server')], { CHROME_CDP_URL: browser.url });
  try {
    expect(Object.keys(server.tools[0]!.inputSchema.properties!)).toEqual(['heading']);
    await server.must('add_note', { heading: 'Book the ferry' });
    expect(app.notes.at(-1)).toMatchObject({ title: 'Book the ferry', body: 'From the weekly list' });
    expect((await server.must('search_notes', { query: 'ferry' })).rows).toMatchObject([{ title: 'Book the ferry' }]);
  } finally {
    await server.close();
  }
});

test('the toolbar leaves the page alone, and the page cannot work it', async () => {
  const home = scratchFolder();
  const person = learn(home, '/widgets');
  const { page, toolbar } = await person.sitDown();
  const heard = () => page.evaluate('heard.splice(0)');

  const { x, y } = await toolbar.centreOf('Record');
  const reach = await page.evaluate(
    ([clientX, clientY]) => {
      const host = document.querySelector('webmcp-toolbar') as HTMLElement;
      host.click();
      host.dispatchEvent(new MouseEvent('click', { clientX, clientY, detail: 1, bubbles: true, composed: true }));
      dispatchEvent(new KeyboardEvent('keydown', { code: 'KeyL', altKey: true, shiftKey: true }));
      host.style.setProperty('display', 'none', 'important');
      host.remove();
      return [host.shadowRoot, 'webmcpToolbar' in window, 'showToolbar' in window];
    },
    [x, y],
  );
  expect(reach).toEqual([null, false, false]);
  await toolbar.shows('Teach notes');

  await page.getByLabel('Name').fill('Half a thought');
  await page.getByText('More').click();
  await heard();
  await toolbar.press('Record');
  await toolbar.shows('Recording');
  expect(await heard()).toEqual([]);
  expect(await page.evaluate('[menu.hidden, document.activeElement.id]')).toEqual([false, 'more']);
  expect(await page.getByLabel('Name').inputValue()).toBe('Half a thought');

  await page.getByRole('button', { name: 'Tip' }).click();
  await page.locator('#tip > webmcp-toolbar').waitFor({ state: 'attached' });
  await toolbar.press('Point at results');
  await toolbar.shows('Esc ends pointing');
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await toolbar.shows('Click Tip More');
  await page.keyboard.press('Escape');
  await expect.poll(toolbar.text).not.toContain('Esc ends pointing');
  expect(await page.locator('#tip').isVisible()).toBe(true);

  await page.getByText('Ask').click();
  const grip = await toolbar.centreOf('Move');
  await page.mouse.move(grip.x, grip.y);
  await page.mouse.down();
  await page.mouse.move(grip.x - 300, grip.y - 100, { steps: 3 });
  await page.mouse.up();
  expect(await toolbar.centreOf('Move')).toEqual({ x: grip.x - 300, y: grip.y - 100 });
  await page.getByText('Close').click();
  await page.reload();
  expect(await toolbar.centreOf('Move')).toEqual({ x: grip.x - 300, y: grip.y - 100 });

  await page.getByLabel('Name').focus();
  await heard();
  for (const key of ['Alt+Shift+L', 'Tab', 'Tab', 'ArrowUp', 'Escape']) await page.keyboard.press(key);
  expect((await toolbar.centreOf('Move')).y).toBe(grip.y - 124);
  expect(await page.evaluate('document.activeElement.ariaLabel')).toBe('Name');
  expect(await heard()).toEqual(['keydown', 'keydown']);
  for (const key of ['Alt+Shift+L', 'Enter']) await page.keyboard.press(key);
  await person.sees('What next?');
  const steps = recordings(home)[0].steps.map(({ action, target }: any) => `${action} ${target?.name ?? ''}`);
  expect(steps).toEqual(['click Tip', 'click Ask', 'click Close', 'goto ']);

  person.answer('discard');
  await toolbar.press('Finish');
  await person.sees('Nothing was kept');
  expect([await person.exited, recordings(home)]).toEqual([0, []]);
});

test('a recording and its decisions outlive a closed window and Ctrl-C', async () => {
  const home = scratchFolder();
  const first = learn(home, '/notes/new');
  const { page, toolbar } = await first.sitDown();
  await toolbar.press('Record');
  await toolbar.press('Stop');
  await toolbar.shows('Nothing was recorded');
  await toolbar.press('Record');
  await toolbar.shows('Recording');
  await page.getByLabel('Title').fill('Oil the gate');
  await page.getByText('Save').click();
  await page.waitForURL('**/notes');
  await toolbar.press('Stop');
  await first.sees('What next?');
  await page.close();
  first.answer('rename', 'title', 'subject');
  await first.sees('with {subject}');
  first.child.kill('SIGINT');
  await first.exited;

  const mistyped = learn(home);
  mistyped.answer('kep', 'discard');
  await mistyped.sees('"kep" is none of');
  expect(await mistyped.exited).toBe(1);

  // With nothing on stdin it is kept, and closing the window finishes.
  const second = learn(home);
  second.child.stdin.end();
  expect(await second.sees('Kept create_note')).toMatch(/has not been reviewed[^]*subject +string +required/);
  await (await second.sitDown()).page.close();
  await second.sees('webmcp call notes create_note --subject …');
  expect(await second.exited).toBe(0);
});

test('a bad address or name, and a machine with no display, are refused', async () => {
  const home = scratchFolder();
  expect((await webmcp(home, ['learn', 'ftp://files'])).stderr).toContain('http or https');
  expect((await webmcp(home, ['learn', app.url, '--app', '../up'])).stderr).toContain('cannot name an app');
  const env = { DISPLAY: '', WAYLAND_DISPLAY: '', SSH_CONNECTION: 'remote', CHROME_CDP_URL: '', BROWSER_MODE: '' };
  expect(await webmcp(home, ['learn', app.url], { env })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no display'),
  });
});
