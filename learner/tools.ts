import type { Workspace } from '../runtime/browser/workspace.ts';
import { checkMayRedefine } from '../runtime/control/rules.ts';
import type { Tool } from '../runtime/mcp/tool.ts';
import type { ExploreInput } from './explore/explore.ts';
import type { Mode } from './generate.ts';
import type { LearningSession, Stop } from './session.ts';

const string = { type: 'string' };
const strings = { type: 'array', items: string };
const ADDS_ONLY = { destructiveHint: false };

export function learnTools(workspace: Workspace): Tool[] {
  let loaded: Promise<LearningSession> | undefined;
  const session = (): Promise<LearningSession> =>
    (loaded ??= import('./session.ts').then(({ LearningSession }) => new LearningSession(workspace)));

  const start: Tool<{ app: string; url: string }> = {
    name: 'learn_start',
    description:
      'Open url and record one task there, done by a person or with the geometra tools. It really happens in the app.',
    inputSchema: { type: 'object', properties: { app: string, url: string }, required: ['app', 'url'] },
    annotations: ADDS_ONLY,
    run: ({ app, url }, { deadline }) =>
      workspace.inTurn(deadline, async () => (await session()).start(app, url, deadline)),
  };

  const stop: Tool<Stop> = {
    name: 'learn_stop',
    description: 'End the recording and infer an operation from it. Demonstrations under one name are merged.',
    inputSchema: {
      type: 'object',
      properties: {
        name: { ...string, description: 'verb_noun' },
        description: { ...string, maxLength: 1000 },
        values: {
          type: 'object',
          description: 'Parameter names and the values just used',
          additionalProperties: { anyOf: [string, { type: 'number' }, { type: 'boolean' }, strings] },
        },
        returns: { ...strings, description: 'For a read: texts among the results' },
      },
      required: ['name'],
    },
    annotations: ADDS_ONLY,
    async run(input, { deadline }) {
      return workspace.inTurn(deadline, async () => (await session()).stop(input, deadline));
    },
  };

  const explore: Tool<ExploreInput> = {
    name: 'learn_explore',
    description:
      "Find an app's operations from a signed-in url, writing nothing. Destructive ones are generated only if learn_generate's operations names them.",
    inputSchema: {
      type: 'object',
      properties: { app: string, url: string, budgetMs: { type: 'integer', minimum: 1, maximum: 3_600_000 } },
      required: ['app', 'url'],
    },
    annotations: ADDS_ONLY,
    run: (input, call) =>
      workspace.inTurn(call.deadline, async () =>
        (await import('./explore/explore.ts')).explore(input, workspace, call),
      ),
  };

  const edit = {
    type: 'object',
    properties: { name: string, rename: string, description: string, drop: { type: 'boolean' } },
    required: ['name'],
    additionalProperties: false,
  };
  const mode = { enum: ['extend', 'scratch', 'repair', 'separate'] };
  const generate: Tool<{ app: string; mode?: Mode; operations?: unknown }> = {
    name: 'learn_generate',
    description: "Generate and install the app's MCP server from what has been learned.",
    inputSchema: {
      type: 'object',
      properties: { app: string, mode, operations: { type: 'array', items: edit } },
      required: ['app'],
    },
    acceptedSchema: { type: 'object', properties: { app: string, mode, operations: {} }, required: ['app'] },
    annotations: ADDS_ONLY,
    async run({ app, mode, operations }) {
      checkMayRedefine();
      return (await import('./generate.ts')).generate(app, mode, operations);
    },
  };

  return [start, stop, explore, generate];
}
