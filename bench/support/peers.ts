// The tools that we are compared with. They are installed into .cache/, and each gets a browser of its own.
import { execFile, execSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { startBrowser } from '../../tests/support/browser.ts';
import { WEBMCP } from '../../tests/support/mcp.ts';
import { scratchFolder } from '../../tests/support/scratch.ts';

const VERSIONS = {
  '@playwright/mcp': '0.0.88',
  'agent-browser': '0.41.2',
  'chrome-devtools-mcp': '1.17.0',
  'gpt-tokenizer': '4.1.2',
};
const FOLDER = resolve('.cache/peers');
const QUIET = {
  CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: '1',
  CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1',
  DO_NOT_TRACK: '1',
  NO_UPDATE_NOTIFIER: '1',
};
export const PLAYWRIGHT_FASTEST = ['--snapshot-mode', 'none', '--timeout-settle', '0', '--codegen', 'none'];

export interface Answer {
  text: string;
  /** Of the request and the answer together. */
  tokens: () => number;
}

export interface McpPeer {
  /** Throws if the tool reports an error. */
  call(name: string, input: object): Promise<Answer>;
  close(): Promise<void>;
}

function installed(name: keyof typeof VERSIONS): string {
  const manifest = JSON.stringify({ private: true, dependencies: VERSIONS });
  const stamp = join(FOLDER, 'installed');
  if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== manifest) {
    mkdirSync(FOLDER, { recursive: true });
    writeFileSync(join(FOLDER, 'package.json'), manifest);
    // agent-browser asks for a newer Node than its native binary needs.
    execSync('npm install --ignore-scripts --no-audit --no-fund --engine-strict=false --loglevel=error', {
      cwd: FOLDER,
    });
    writeFileSync(stamp, manifest);
  }
  return join(FOLDER, 'node_modules', name);
}

let tokenizer: { countTokens(text: string): number } | undefined;

/** Counted with the o200k_base encoding. */
export function tokensIn(...texts: string[]): number {
  tokenizer ??= createRequire(installed('gpt-tokenizer'))('gpt-tokenizer/encoding/o200k_base');
  return texts.reduce((sum, text) => sum + (tokenizer?.countTokens(text) ?? 0), 0);
}

/** Counting is put off until the tokens are asked for, to keep it out of the timing. */
const answerOf = (text: string, ...asked: string[]): Answer => ({ text, tokens: () => tokensIn(...asked, text) });

export const callerOn =
  (client: Client): McpPeer['call'] =>
  async (name, input) => {
    const { content, isError } = await client.callTool({ name, arguments: { ...input } }, undefined, {
      timeout: 300_000,
    });
    const text = (content as Array<{ text?: string }>).map((part) => part.text ?? '').join('');
    if (isError) throw new Error(`${name}: ${text}`);
    return answerOf(text, name, JSON.stringify(input));
  };

/** The script that starts a peer's MCP server. */
export function peerScript(name: '@playwright/mcp' | 'chrome-devtools-mcp'): string {
  const folder = installed(name);
  const { bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  return join(folder, Object.values<string>(bin)[0] as string);
}

export async function startServer(
  launch: (cdpUrl: string) => { args: string[]; env?: Record<string, string> },
): Promise<McpPeer> {
  const browser = await startBrowser();
  const { args, env } = launch(browser.url);
  const client = new Client({ name: 'bench', version: '1.0.0' });
  const environment = { ...(process.env as Record<string, string>), ...QUIET, ...env };
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args,
      env: environment,
      cwd: scratchFolder(),
      stderr: 'ignore',
    }),
  );
  return {
    call: callerOn(client),
    close: () => client.close().then(() => browser.close()),
  };
}

export const startWebmcp = (env: Record<string, string> = {}): Promise<McpPeer> =>
  startServer((url) => ({
    args: [WEBMCP, 'serve'],
    env: { WEBMCP_HOME: scratchFolder(), CHROME_CDP_URL: url, ...env },
  }));

export const startPlaywrightMcp = (flags: string[] = []): Promise<McpPeer> =>
  startServer((url) => ({ args: [peerScript('@playwright/mcp'), '--cdp-endpoint', url, ...flags] }));

export const startDevtoolsMcp = (flags: string[] = []): Promise<McpPeer> =>
  startServer((url) => ({
    args: [
      peerScript('chrome-devtools-mcp'),
      '--browser-url',
      url,
      '--no-usage-statistics',
      '--no-performance-crux',
      ...flags,
    ],
  }));

export interface AgentBrowser {
  batch(commands: string[][]): Promise<Answer>;
  close(): Promise<void>;
}

/** Runs the native binary itself, as a global installation does, with no Node wrapper in between. */
export async function startAgentBrowser(): Promise<AgentBrowser> {
  const suffix = process.platform === 'win32' ? '.exe' : '';
  const binary = join(installed('agent-browser'), 'bin', `agent-browser-${process.platform}-${process.arch}${suffix}`);
  chmodSync(binary, 0o755);
  const browser = await startBrowser();
  const home = scratchFolder();
  const env = {
    ...process.env,
    ...QUIET,
    HOME: home,
    AGENT_BROWSER_SOCKET_DIR: home,
    AGENT_BROWSER_IDLE_TIMEOUT_MS: '600000',
  };
  const run = (args: string[], input = ''): Promise<Answer> =>
    new Promise((done, fail) => {
      const child = execFile(binary, args, { env, cwd: home }, (error, text, complaint) =>
        error ? fail(new Error(text + complaint)) : done(answerOf(text, input)),
      );
      child.stdin?.on('error', () => {}).end(input);
    });
  await run(['connect', browser.socketUrl]);
  return {
    batch: (commands) => run(['batch', '--bail'], JSON.stringify(commands)),
    close: () =>
      run(['close'])
        .finally(() => browser.close())
        .then(() => {}),
  };
}
