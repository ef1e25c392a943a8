// Teaches operations for a suite, and offers each way of calling them.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { chromium, type Page } from 'playwright-core';
import { startBrowser } from '../../tests/support/browser.ts';
import { webmcp } from '../../tests/support/cli.ts';
import { startRouter, WEBMCP } from '../../tests/support/mcp.ts';
import type { Lesson } from '../../tests/support/teach.ts';
import { type Answer, callerOn, type McpPeer, startServer, startWebmcp } from './peers.ts';

/** One of our interfaces. Each has a browser of its own, as each peer has. */
export interface WayIn extends McpPeer {
  name: string;
}

export interface Learned {
  app: string;
  home: string;
  path: string;
}

export async function learn(app: string, lessons: Lesson[]): Promise<Learned> {
  const browser = await startBrowser();
  const router = await startRouter({ CHROME_CDP_URL: browser.url });
  try {
    for (const { url, act, ...stop } of lessons) {
      const { targetId } = await router.must('learn_start', { app, url });
      await browser.asPerson(targetId, act);
      await router.must('learn_stop', stop);
    }
    return { app, home: router.home, path: (await router.must('learn_generate', { app })).path };
  } finally {
    await router.close();
    await browser.close();
  }
}

export async function generatedServer({ path, home }: Learned): Promise<WayIn> {
  return {
    name: 'Generated server',
    ...(await startServer((url) => ({ args: [path], env: { WEBMCP_HOME: home, CHROME_CDP_URL: url } }))),
  };
}

const routed = (name: string, app: string, router: McpPeer): WayIn => ({
  name,
  call: (tool, input) => router.call('webmcp_call', { app, tool, arguments: input }),
  close: () => router.close(),
});

export const throughRouter = async ({ app, home }: Learned): Promise<WayIn> =>
  routed('Router', app, await startWebmcp({ WEBMCP_HOME: home }));

export async function overHttp({ app, home }: Learned): Promise<WayIn> {
  const browser = await startBrowser();
  const child = spawn(process.execPath, [WEBMCP, 'serve', '--http', '0'], {
    env: { ...process.env, WEBMCP_HOME: home, CHROME_CDP_URL: browser.url },
  });
  const address = new URL(/http:\S+/.exec(String(await once(child.stderr, 'data')))?.[0] ?? '');
  const headers = { authorization: `Bearer ${readFileSync(join(home, 'http-token'), 'utf8').trim()}` };
  const client = new Client({ name: 'bench', version: '1.0.0' });
  await client.connect(new StreamableHTTPClientTransport(address, { requestInit: { headers } }));
  const close = async (): Promise<void> => {
    await client.close();
    child.kill();
    await browser.close();
  };
  return routed('Router over HTTP', app, { call: callerOn(client), close });
}

export async function commandLine({ app, home }: Learned): Promise<WayIn> {
  const browser = await startBrowser();
  async function call(tool: string, input: object): Promise<Answer> {
    const flags = Object.entries(input).flatMap(([name, value]) => [`--${name}`, String(value)]);
    const { code, stdout, stderr } = await webmcp(home, ['call', app, tool, ...flags, '--json'], {
      env: { CHROME_CDP_URL: browser.url },
    });
    if (code) throw new Error(stdout + stderr);
    return { text: stdout, tokens: () => 0 };
  }
  return { name: 'webmcp call, a new process and tab each time', call, close: () => browser.close() };
}

/** The baseline: the Playwright library, with no MCP in between. */
export async function playwrightPage(): Promise<{ page: Page; close(): Promise<void> }> {
  const browser = await startBrowser();
  const driver = await chromium.connectOverCDP(browser.url);
  const page = driver.contexts()[0]?.pages()[0] as Page;
  page.on('dialog', (dialog) => void dialog.accept());
  return { page, close: () => driver.close().then(() => browser.close()) };
}
