import type { Deadline } from '../base/deadline.ts';
import { Failure, refusal } from '../base/failure.ts';
import { checked, type ObjectSchema } from '../base/schema.ts';
import { rememberCardsIn } from '../base/secrets.ts';
import { logged } from '../control/log.ts';
import { checkRulesAreCurrent } from '../control/rules.ts';
import { checkSize } from './limits.ts';

export type Result = Record<string, unknown>;

export interface Call {
  deadline: Deadline;
  /** Nothing may be written. */
  dryRun?: boolean;
  /** Tells a client that asked for progress what is happening. */
  progress(message: string): void;
  /** Adds a base64 image beside the JSON result. */
  attachImage(data: string, mimeType: string): void;
}

/** MCP assumes destructive and open-world unless told otherwise. */
export interface Annotations {
  readOnlyHint?: boolean;
  destructiveHint?: boolean;
  idempotentHint?: boolean;
  openWorldHint?: boolean;
}

export interface Tool<Input = never> {
  name: string;
  /** The app whose server offers it. */
  app?: string;
  description: string;
  /** What clients are shown. */
  inputSchema: ObjectSchema;
  /** What is accepted, where rare parameters are left out of `inputSchema` to save tokens. */
  acceptedSchema?: ObjectSchema;
  outputSchema?: ObjectSchema;
  annotations?: Annotations;
  /** It honours `call.dryRun`. Any other tool refuses a dry run, rather than write. */
  hasDryRun?: boolean;
  /** Returns the result, or throws a Failure. */
  run(input: Input, call: Call): Promise<Result>;
}

/** Results that hold only what the caller's own script returned, and so are passed on unchanged. */
export const verbatimResults = new WeakSet<Result>();

/** Returns the arguments if the tool accepts them. */
export async function checkedArguments(tool: Tool, input: unknown): Promise<unknown> {
  try {
    checkSize(input);
    rememberCardsIn(input);
    return await checked(tool.acceptedSchema ?? tool.inputSchema, input ?? {}, `arguments for ${tool.name}`);
  } catch (error) {
    throw Failure.from(error).with({ step: 'arguments', effect: 'none' });
  }
}

/** Checks the arguments, then runs the tool. Every way of calling a tool goes through here. */
export function runTool(tool: Tool, input: unknown, call: Call): Promise<Result> {
  const name = tool.app ? `${tool.app}/${tool.name}` : tool.name;
  return logged(name, call.dryRun || tool.annotations?.readOnlyHint ? 'none' : 'unknown', async () => {
    checkRulesAreCurrent();
    if (call.dryRun && !tool.hasDryRun)
      throw refusal(`${tool.name} has no dry run.`, { step: 'arguments', effect: 'none' });
    return tool.run((await checkedArguments(tool, input)) as never, call);
  });
}

/** A call with nobody listening for progress or images. */
export const plainCall = (deadline: Deadline): Call => ({ deadline, progress() {}, attachImage() {} });
