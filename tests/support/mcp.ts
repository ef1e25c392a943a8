import { resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { scratchFolder } from './scratch.ts';

export const WEBMCP = resolve('dist/webmcp.js');

export type Mcp = Awaited<ReturnType<typeof startMcp>>;

/** Runs `node ARGS` as a stdio MCP server under a real client, with a home of its own unless `env` names one. */
export async function startMcp(args: string[], env: Record<string, string> = {}) {
  const client = new Client({ name: 'tests', version: '1.0.0' });
  const home = env.WEBMCP_HOME ?? scratchFolder();
  const transport = new StdioClientTransport({
    command: process.execPath,
    args,
    env: { ...(process.env as Record<string, string>), ...env, WEBMCP_HOME: home },
    cwd: scratchFolder(),
  });
  await client.connect(transport);
  const { tools } = await client.listTools();

  async function call(name: string, input: object = {}): Promise<{ ok: boolean; body: any; text: string }> {
    const result = await client.callTool({ name, arguments: { ...input } }, undefined, { timeout: 300_000 });
    const { text } = (result.content as Array<{ text: string }>)[0] as { text: string };
    return { ok: !result.isError, body: result.structuredContent ?? JSON.parse(text), text };
  }
  async function expecting(ok: boolean, name: string, input?: object): Promise<any> {
    const result = await call(name, input);
    if (result.ok !== ok) throw new Error(`${name} ${ok ? 'failed' : 'succeeded'}: ${result.text}`);
    return result.body;
  }
  return {
    client,
    tools,
    home,
    pid: transport.pid as number,
    call,
    /** The result of a call that has to succeed. */
    must: (name: string, input?: object) => expecting(true, name, input),
    /** The error of a call that has to fail. */
    mustFail: (name: string, input?: object) => expecting(false, name, input),
    close: () => client.close(),
  };
}

export const startRouter = (env?: Record<string, string>) => startMcp([WEBMCP, 'serve'], env);
