// What clients are told about a server's tools. The code that runs them is loaded by the first call.
import type { ObjectSchema, Schema } from '../base/schema.ts';
import { noteLinkWrites } from '../control/link-writes.ts';
import { checkOperation } from '../control/rules.ts';
import type { Tool } from '../mcp/tool.ts';
import type { Parameter } from './api.d.ts';
import type { Callable, LearnedServer } from './server.ts';

const LONGEST_SCRIPT = 1_000_000;
const MOST_ROWS = 100_000;
const READS = { readOnlyHint: true, openWorldHint: false };
const NO_INPUT: ObjectSchema = { type: 'object', properties: {} };

export const secretVariable = (app: string, parameter: string): string =>
  `WEBMCP_SECRET_${app}_${parameter}`.replace(/\W/g, '_').toUpperCase();

export const PAGING: Parameter[] = [
  { name: 'limit', type: 'number', description: 'The most rows to return (default 100)', required: false },
  {
    name: 'offset',
    type: 'number',
    description: 'Rows to skip: the nextOffset of a result that was cut',
    required: false,
  },
];

export const parametersOf = ({ parameters, learned }: Callable): Parameter[] => [
  ...parameters.filter(({ fixed }) => !fixed),
  ...(learned?.ending.kind === 'rows' ? PAGING : []),
];

function schemaOf(parameter: Parameter, app: string): Schema {
  const { name, type, description, kind } = parameter;
  if (PAGING.includes(parameter))
    return { type: 'integer', minimum: name === 'limit' ? 1 : 0, maximum: MOST_ROWS, description };
  const secret =
    kind === 'secret'
      ? { writeOnly: true, description: `${description}. Default: the variable ${secretVariable(app, name)}` }
      : {};
  return {
    type,
    ...(type === 'array' && { items: { type: 'string' } }),
    description,
    default: parameter.default,
    ...secret,
  };
}

/** One value will do for a list, and a number for a text. */
const ALSO_ACCEPTED: Record<string, string[]> = { array: ['array', 'string'], string: ['string', 'number'] };

function outputSchemaOf({ learned }: Callable): ObjectSchema {
  const { ending } = learned ?? {};
  const success = { success: { type: 'boolean' } };
  if (ending?.kind === 'download')
    return { type: 'object', properties: { ...success, path: { type: 'string' } }, required: ['success'] };
  if (ending?.kind !== 'rows')
    return { type: 'object', properties: { ...success, url: { type: 'string' } }, required: ['success'] };
  // A number's cell may hold a dash or a word.
  const cell = (type: string): Schema => (type !== 'string' ? { anyOf: [{ type }, { type: 'string' }] } : { type });
  const row = {
    type: 'object',
    properties: Object.fromEntries(ending.rows.columns.map(({ name, type }) => [name, cell(type)])),
  };
  const properties = {
    ...success,
    rows: { type: 'array', items: row },
    truncated: { type: 'boolean' },
    nextOffset: { type: 'integer' },
  };
  return { type: 'object', properties, required: ['success'] };
}

export function operationTool(
  server: LearnedServer,
  operation: Callable,
  inTurn = true,
): Tool<Record<string, unknown>> {
  const { name, description, kind, destructive } = operation;
  const parameters = parametersOf(operation);
  const schemaWith = (widen: (schema: Schema) => Schema): ObjectSchema => ({
    type: 'object',
    properties: Object.fromEntries(
      parameters.map((parameter) => [parameter.name, widen(schemaOf(parameter, server.manifest.app))]),
    ),
    required: parameters
      .filter((parameter) => parameter.required && parameter.kind !== 'secret')
      .map((parameter) => parameter.name),
    additionalProperties: false,
  });
  return {
    name,
    app: server.manifest.app,
    description,
    inputSchema: schemaWith((schema) => schema),
    acceptedSchema: schemaWith((schema) => ({ ...schema, type: ALSO_ACCEPTED[String(schema.type)] ?? schema.type })),
    outputSchema: outputSchemaOf(operation),
    annotations: kind === 'read' ? READS : { destructiveHint: destructive, openWorldHint: false },
    hasDryRun: true,
    async run(input, call) {
      checkOperation(server.manifest.app, name, kind === 'write' && !call.dryRun);
      if (call.dryRun) return (await import('./dry-run.ts')).dryRun(server, operation, input, call);
      const { performPermitted: perform } = await import('./permitted.ts');
      const work = (): ReturnType<typeof perform> => perform(server, operation, input, call, !inTurn);
      return inTurn ? server.workspace.inTurn(call.deadline, work) : work();
    },
  };
}

function signatureOf(operation: Callable): Record<string, unknown> {
  const parameters = parametersOf(operation).map(({ name, type, required, description }) => ({
    name,
    type,
    required,
    description,
  }));
  return { name: operation.name, description: operation.description, parameters };
}

function builtInTools(server: LearnedServer): Tool[] {
  const runScript: Tool<{ script: string; timeoutMs?: number }> = {
    name: 'run_script',
    description:
      "Run JavaScript in the app's page and return its result. Every operation is an async function, with named or positional arguments, so one call can do many. A script that uses operations reaches the page's document through inPage(fn).",
    inputSchema: {
      type: 'object',
      properties: {
        script: { type: 'string', maxLength: LONGEST_SCRIPT, description: 'The body of an async function' },
        timeoutMs: {
          type: 'integer',
          minimum: 1,
          maximum: 3_600_000,
          description: 'For the whole script (default 30000)',
        },
      },
      required: ['script'],
      additionalProperties: false,
    },
    async run({ script, timeoutMs }, call) {
      if (timeoutMs) call.deadline.restart(timeoutMs);
      const { runScript: run } = await import('./run-script.ts');
      const tools = server.operations.map((operation) => ({
        operation,
        tool: operationTool(server, operation, false),
      }));
      return server.workspace.inTurn(call.deadline, () => run(server, tools, script, call));
    },
  };
  const inspecting = (name: string, description: string, method: 'health' | 'pageState'): Tool => ({
    name,
    description,
    inputSchema: NO_INPUT,
    annotations: READS,
    run: async (_, { deadline }) => {
      const inspect = (await import('./inspect.ts'))[method];
      return server.workspace.inTurn(deadline, () => inspect(server, deadline));
    },
  });
  return [
    inspecting('health_check', "Check the connection to the browser. Returns its version and the tab's URL.", 'health'),
    inspecting(
      'get_page_state',
      "The tab's URL, title and focused element, and how many dialogs and menus are open.",
      'pageState',
    ),
    {
      name: 'show_scripts',
      description: 'List the functions that run_script offers, with their parameters.',
      inputSchema: NO_INPUT,
      annotations: READS,
      run: async () => ({ success: true, functions: server.operations.map(signatureOf) }),
    },
    runScript,
  ];
}

export function toolsOf(server: LearnedServer): Tool[] {
  noteLinkWrites(server.manifest, server.url);
  return [
    ...server.operations.map((operation) => operationTool(server, operation)),
    ...builtInTools(server).map((tool) => ({ ...tool, app: server.manifest.app })),
  ];
}
