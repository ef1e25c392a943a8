import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  CallToolRequestSchema,
  type CallToolResult,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
} from '@modelcontextprotocol/sdk/types.js';
import { Deadline } from '../base/deadline.ts';
import { Failure } from '../base/failure.ts';
import { withoutSecrets } from '../base/secrets.ts';
import { callTimeoutMs } from '../base/settings.ts';
import { type Call, type Result, runTool, type Tool, verbatimResults } from './tool.ts';

/** What one MCP client is offered. */
export interface Service {
  name: string;
  version: string;
  instructions?: string;
  tools: Tool[];
  /** Ends whatever the client's calls started. */
  close(): Promise<void>;
}

const asText = (data: unknown): { type: 'text'; text: string } => ({ type: 'text', text: JSON.stringify(data) });

async function answer(
  tool: Tool,
  input: unknown,
  signal: AbortSignal,
  progress: Call['progress'],
): Promise<CallToolResult> {
  const images: CallToolResult['content'] = [];
  const attachImage = (data: string, mimeType: string): void => void images.push({ type: 'image', data, mimeType });
  try {
    const run = (deadline: Deadline): Promise<Result> => runTool(tool, input, { deadline, progress, attachImage });
    const result = await Deadline.run(callTimeoutMs(), run, signal);
    const structuredContent = verbatimResults.has(result) ? result : withoutSecrets(result);
    return { content: [asText(structuredContent), ...images], structuredContent };
  } catch (error) {
    // No structuredContent: clients check it against the output schema even on an error.
    return { isError: true, content: [asText(withoutSecrets(Failure.from(error).toJSON())), ...images] };
  }
}

export function createServer({ name, version, instructions, tools }: Service): Server {
  const server = new Server({ name, version }, { capabilities: { tools: {} }, instructions });
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: tools.map(({ name, description, inputSchema, outputSchema, annotations }) => {
      return { name, description, inputSchema, outputSchema, annotations };
    }),
  }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }, { signal, sendNotification }) => {
    const tool = tools.find((candidate) => candidate.name === params.name);
    if (!tool) throw new McpError(ErrorCode.InvalidParams, `There is no tool named ${params.name}.`);
    const progressToken = params._meta?.progressToken;
    let progress = 0;
    return answer(tool, params.arguments, signal, (message) => {
      if (progressToken === undefined) return;
      const update = { progressToken, progress: ++progress, message: withoutSecrets(message) };
      sendNotification({ method: 'notifications/progress', params: update }).catch(() => {});
    });
  });
  return server;
}

/** Serves until stdin closes or the process is told to stop. */
export async function serveStdio(service: Service): Promise<void> {
  const stop = (): void => void service.close().finally(() => process.exit(0));
  process.stdin.once('end', stop);
  process.stdout.once('error', stop);
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, stop);
  await createServer(service).connect(new StdioServerTransport());
}
