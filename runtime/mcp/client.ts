import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type { Deadline } from '../base/deadline.ts';
import { Failure, messageOf, refusal } from '../base/failure.ts';
import type { ObjectSchema } from '../base/schema.ts';
import { clip } from '../base/text.ts';
import { VERSION } from '../base/version.ts';
import type { Call, Result, Tool } from './tool.ts';

const KEPT_STDERR = 2000;

/** Another program's MCP server, running as our child. */
export interface ChildServer {
  tools: Tool<Result>[];
  readonly alive: boolean;
  close(): Promise<void>;
}

/** Runs `node script` in `cwd`. Of our environment it gets only `env` and the basics that the SDK passes on. */
export async function startChildServer(
  script: string,
  { cwd, env }: { cwd: string; env: Record<string, string> },
  deadline: Deadline,
): Promise<ChildServer> {
  const transport = new StdioClientTransport({ command: process.execPath, args: [script], cwd, env, stderr: 'pipe' });
  let said = '';
  transport.stderr?.on('data', (chunk) => (said = (said + chunk).slice(-KEPT_STDERR)));
  const client = new Client({ name: 'webmcp', version: VERSION });
  try {
    deadline.waitingFor = `${script} to start`;
    await deadline.race(client.connect(transport));
    const { tools } = await deadline.race(client.listTools());
    return {
      tools: tools.map(({ name, description = '', inputSchema, annotations }) => ({
        name,
        description,
        inputSchema: inputSchema as ObjectSchema,
        annotations,
        run: (input, call) => callTool(client, name, input, call),
      })),
      get alive() {
        return client.transport !== undefined;
      },
      close: () => client.close(),
    };
  } catch (error) {
    void client.close();
    throw refusal(`${script} did not start: ${messageOf(error)} ${said}`.trim());
  }
}

async function callTool(client: Client, name: string, input: Result, call: Call): Promise<Result> {
  const { deadline } = call;
  const unsure = { step: name, effect: 'unknown' };
  deadline.waitingFor = `${name} to answer`;
  const answer = client.callTool({ name, arguments: input }, undefined, { timeout: deadline.remainingMs + 1000 });
  const { content, structuredContent, isError } = (await deadline.race(answer).catch((error: unknown) => {
    // A server that is still at work would mix its input with the next call's.
    if (deadline.expired) void client.close();
    throw Failure.from(error).with(unsure);
  })) as CallToolResult;
  for (const part of content) if (part.type === 'image') call.attachImage(part.data, part.mimeType);
  const text = content.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n');
  const result = structuredContent ?? asObject(text);
  if (!isError && result.success !== false) return result;
  const category = (['selector_not_found', 'timeout', 'state_error'] as const).find(
    (known) => known === result.category,
  );
  throw new Failure(category ?? 'unknown', clip(typeof result.error === 'string' ? result.error : text, 2000), unsure);
}

function asObject(text: string): Result {
  try {
    const data = JSON.parse(text);
    return data?.constructor === Object ? data : { output: data };
  } catch {
    return { output: text };
  }
}
