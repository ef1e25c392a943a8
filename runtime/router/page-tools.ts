import type { Protocol } from 'devtools-protocol';
import { Failure, refusal } from '../base/failure.ts';
import type { ObjectSchema } from '../base/schema.ts';
import { clip, tidy } from '../base/text.ts';
import type { Driver } from '../browser/driver.ts';
import type { Result } from '../mcp/tool.ts';
import { checkPageInput } from './page-input.ts';
import type { Offer } from './task.ts';

export type PageTool = Protocol.WebMCP.Tool;
type Response = Protocol.WebMCP.ToolRespondedEvent;

const MOST_TOOLS = 100;
const LONGEST_DESCRIPTION = 500;
const LARGEST_SCHEMA = 20_000;
const LARGEST_OUTPUT = 100_000;
const REACTION_MS = 1000;

const schemaOf = (tool: PageTool): ObjectSchema => ({ ...tool.inputSchema, type: 'object' });

export const isToolName = (name: string): boolean => /^[\w.-]{1,128}$/.test(name);

export const offerOf = (tool: PageTool): Offer => ({
  name: tool.name,
  description: clip(tidy(tool.description).replace(/\p{C}/gu, ''), LONGEST_DESCRIPTION),
  inputSchema: schemaOf(tool),
  confidence: null,
});

/** The tools that the tab's own document registers through W3C WebMCP. Those of embedded frames are not the app's. */
export async function pageTools(driver: Driver): Promise<PageTool[]> {
  const { session, targetId } = driver.tab;
  const tools = new Map<string, PageTool>();
  session.tell('WebMCP.disable');
  const stopListening = session.on('WebMCP.toolsAdded', ({ tools: added }) => {
    for (const tool of added) if (tool.frameId === targetId) tools.set(tool.name, tool);
  });
  try {
    // Enabling reports every tool there is. A browser that is older than the domain refuses it.
    await driver.step(() => session.send('WebMCP.enable').catch(() => {}));
  } finally {
    stopListening();
  }
  const usable = (tool: PageTool): boolean =>
    isToolName(tool.name) && JSON.stringify(schemaOf(tool)).length <= LARGEST_SCHEMA;
  return [...tools.values()].filter(usable).slice(0, MOST_TOOLS);
}

/** Opens the page and lets its scripts register their tools. */
export async function openForTools(driver: Driver, url: string): Promise<void> {
  await driver.navigate(url);
  await driver.settle({ withinMs: REACTION_MS });
}

export async function invokePageTool(driver: Driver, tool: PageTool, input: object): Promise<Result> {
  checkPageInput(tool.name, schemaOf(tool), input);
  const { tab, deadline } = driver;
  const responses = new Map<string, Response>();
  const stopListening = tab.session.on('WebMCP.toolResponded', (response) => {
    responses.set(response.invocationId, response);
    tab.changes.notify();
  });
  let invocationId = '';
  try {
    const document = tab.frames.main;
    tab.noteAction();
    const { frameId, toolId, name: toolName } = tool;
    ({ invocationId } = await driver.send('WebMCP.invokeTool', {
      frameId,
      input,
      ...(toolId ? { toolId } : { toolName }),
    }));
    const awaitsPerson = tool.backendNodeId !== undefined && !tool.annotations?.autosubmit;
    while (!responses.has(invocationId) && !awaitsPerson && tab.frames.main === document) {
      deadline.waitingFor = `the page's tool ${tool.name} to answer`;
      await driver.nextChange();
    }
    if (!responses.has(invocationId) || tab.gate) await driver.settle({ withinMs: REACTION_MS });
    const response = responses.get(invocationId);
    if (response) return resultOf(response);
    if (!awaitsPerson) throw refusal(`The page went to ${tab.url} before its tool answered.`);
    throw refusal('The form is filled in but not sent: the page wants it reviewed. Submit it with geometra_click.', {
      effect: 'partial',
    });
  } catch (error) {
    if (deadline.expired && invocationId) tab.session.tell('WebMCP.cancelInvocation', { invocationId });
    const failure = Failure.from(error);
    throw failure.with({ step: tool.name, effect: 'unknown', ...failure.details });
  } finally {
    stopListening();
  }
}

function resultOf({ status, output, errorText, exception }: Response): Result {
  const text = JSON.stringify(output ?? null);
  if (status !== 'Completed' || output?.isError === true || output?.success === false) {
    const why = errorText || exception?.description?.split('\n')[0] || (status === 'Completed' ? text : status);
    throw new Failure('unknown', `The page's tool failed: ${clip(why, 1000)}`);
  }
  return text.length > LARGEST_OUTPUT
    ? { success: true, output: clip(text, LARGEST_OUTPUT), truncated: true }
    : { success: true, output };
}
