import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  CallToolRequestSchema,
  type CallToolResult,
  ErrorCode,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  ListToolsRequestSchema,
  McpError,
} from '@modelcontextprotocol/sdk/types.js';
import { Deadline } from '../base/deadline.ts';
import { Failure } from '../base/failure.ts';
import { withoutSecrets } from '../base/secrets.ts';
import { callTimeoutMs } from '../base/settings.ts';
import { checkReplySize, LARGEST_MESSAGE_BYTES, limitLines } from './limits.ts';
import { type Call, type Result, runTool, type Tool, verbatimResults } from './tool.ts';

const PROGRESS_EVERY_MS = 2000;

/** Guidance that a user can hand to their agent, followed by their request. */
export interface Prompt {
  name: string;
  description: string;
  text: string;
}

/** What one MCP client is offered. */
export interface Service {
  name: string;
  version: string;
  instructions?: string;
  prompts?: Prompt[];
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
  let ticker: NodeJS.Timeout | undefined;
  const run = (deadline: Deadline): Promise<Result> => {
    ticker = setInterval(() => progress(`Waiting for ${deadline.waitingFor}`), PROGRESS_EVERY_MS);
    return runTool(tool, input, { deadline, progress, attachImage });
  };
  try {
    const result = await Deadline.run(callTimeoutMs(), run, signal);
    const structuredContent = verbatimResults.has(result) ? result : withoutSecrets(result);
    const reply = { content: [asText(structuredContent), ...images.splice(0)], structuredContent };
    checkReplySize(reply, tool.annotations?.readOnlyHint === true);
    return reply;
  } catch (error) {
    // No structuredContent: clients check it against the output schema even on an error.
    return { isError: true, content: [asText(withoutSecrets(Failure.from(error).toJSON())), ...images] };
  } finally {
    clearInterval(ticker);
  }
}

function servePrompts(server: Server, prompts: Prompt[]): void {
  const request = { name: 'request', description: 'What you want done, and in which app', required: false };
  server.registerCapabilities({ prompts: {} });
  server.setRequestHandler(ListPromptsRequestSchema, () => ({
    prompts: prompts.map(({ name, description }) => ({ name, description, arguments: [request] })),
  }));
  server.setRequestHandler(GetPromptRequestSchema, ({ params }) => {
    const prompt = prompts.find(({ name }) => name === params.name);
    if (!prompt) throw new McpError(ErrorCode.InvalidParams, `There is no prompt named ${params.name}.`);
    const texts = [prompt.text, params.arguments?.request].filter(Boolean);
    return { messages: texts.map((text) => ({ role: 'user', content: { type: 'text', text } })) };
  });
}

/** `tools` is for a server whose service is replaced while its client stays. */
export function createServer(service: Service, tools: () => Tool[] = () => service.tools): Server {
  const { name, version, instructions, prompts } = service;
  const server = new Server({ name, version }, { capabilities: { tools: {} }, instructions });
  if (prompts) servePrompts(server, prompts);
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: tools().map(({ name, description, inputSchema, outputSchema, annotations }) => {
      return { name, description, inputSchema, outputSchema, annotations };
    }),
  }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }, { signal, sendNotification }) => {
    const tool = tools().find((candidate) => candidate.name === params.name);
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

/** Ends the process, after `close`, when it is told to stop. Returns a function that does the same. */
export function onStopSignal(close: () => Promise<unknown>): () => void {
  const stop = (): void => void close().finally(() => process.exit(0));
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, stop);
  return stop;
}

/** Serves until stdin closes or the process is told to stop. */
export async function serveStdio(service: Service): Promise<void> {
  const stop = onStopSignal(() => service.close());
  const message = `The request is over the limit of ${LARGEST_MESSAGE_BYTES / 2 ** 20} MB.`;
  const lines = limitLines((id) => {
    void transport.send({ jsonrpc: '2.0', id, error: { code: ErrorCode.InvalidRequest, message } });
  });
  const transport = new StdioServerTransport(process.stdin.pipe(lines).once('end', stop));
  process.stdout.once('error', stop);
  await createServer(service).connect(transport);
}
