// A person at `webmcp learn`: they read and type in its terminal, and see the toolbar as a screen reader does.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chromium, type Page } from 'playwright-core';
import { expect } from 'vitest';
import type { TestBrowser } from '../support/browser.ts';
import { WEBMCP } from '../support/mcp.ts';

const PATIENCE = { timeout: 45_000, interval: 25 };

export async function toolbarOf(page: Page) {
  const cdp = await page.context().newCDPSession(page);
  async function parts() {
    const { nodes } = await cdp.send('Accessibility.getFullAXTree');
    const within = (id: string): typeof nodes =>
      nodes.filter(({ parentId }) => parentId === id).flatMap((node) => [node, ...within(node.nodeId)]);
    const region = nodes.find(({ name, ignored }) => name?.value === 'webmcp learn' && !ignored);
    return region ? within(region.nodeId) : [];
  }
  const text = async () =>
    (await parts()).flatMap(({ role, name }) => (role?.value === 'StaticText' ? name?.value : [])).join(' ');
  async function centreOf(label: string) {
    const find = async () =>
      (await parts()).find(({ role, name }) => role?.value === 'button' && name?.value.startsWith(label));
    await expect.poll(find, PATIENCE).toBeDefined();
    const { model } = await cdp.send('DOM.getBoxModel', { backendNodeId: (await find())?.backendDOMNodeId });
    const [left = 0, top = 0] = model.border;
    return { x: left + model.width / 2, y: top + model.height / 2 };
  }
  return {
    text,
    centreOf,
    shows: (wanted: string) => expect.poll(text, PATIENCE).toContain(wanted),
    async press(label: string) {
      const { x, y } = await centreOf(label);
      await page.mouse.click(x, y);
    },
  };
}

export function startLearning(browser: TestBrowser, home: string, args: string[]) {
  const env = { ...process.env, WEBMCP_HOME: home, CHROME_CDP_URL: browser.url };
  const child = spawn(process.execPath, [WEBMCP, 'learn', ...args], { env });
  const exited = once(child, 'close').then(([code]) => code as number);
  let output = '';
  let read = 0;
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));

  /** Waits for a text, and returns all that was printed up to it since the last wait. */
  async function sees(wanted: string) {
    await expect.poll(() => output.slice(read), PATIENCE).toContain(wanted);
    const from = read;
    read = output.indexOf(wanted, read) + wanted.length;
    return output.slice(from, read);
  }
  return {
    child,
    exited,
    sees,
    answer: (...lines: string[]) => void child.stdin.write(lines.map((line) => `${line}\n`).join('')),
    /** Takes the seat at the browser, once the command has opened the app. */
    async sitDown() {
      await sees('In the browser');
      const connection = await chromium.connectOverCDP(browser.url);
      void exited.then(() => connection.close());
      const pages = connection.contexts().flatMap((context) => context.pages());
      const page = pages.findLast((each) => each.url() === args[0]) as Page;
      return { page, toolbar: await toolbarOf(page) };
    },
  };
}
