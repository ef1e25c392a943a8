// Renders docs/tools.md from the declarations that clients are sent. `npm run docs` writes it, through its test.
import { routerService } from '../cli/serve.ts';
import type { Schema } from '../runtime/base/schema.ts';
import { Workspace } from '../runtime/browser/workspace.ts';
import type { Tool } from '../runtime/mcp/tool.ts';
import { toolsOf } from '../runtime/operations/declarations.ts';
import { MANIFEST_FORMAT, type Manifest } from '../runtime/operations/manifest.ts';

const INTRODUCTION = `# Tool reference

Generated from the tools' declarations by \`npm run docs\`. Every result is one JSON object. For how the tools work
together, see [routing](routing.md), [operations](operations.md) and [the generic tools](generic-tools.md).

To save tokens, clients are shown only the parameters in the tables. Those under "Also accepted" work all the same.`;

const prose = (text: string): string => text.replace(/[|<*_]/g, '\\$&');

function typeOf(schema: Schema): string {
  const { enum: choices, anyOf, type = 'any', items, properties } = schema as Record<string, Schema[] & Schema>;
  if (choices) return choices.map((choice) => `\`${JSON.stringify(choice)}\``).join(', ');
  if (anyOf) return anyOf.map(typeOf).join(' or ');
  if (items) return `array of ${typeOf(items)}`;
  return properties ? `\`{${Object.keys(properties).join(', ')}}\`` : ([type].flat() as string[]).join(' or ');
}

function sectionOf({ name, description, inputSchema, acceptedSchema, annotations }: Tool): string {
  const { properties = {}, required = [] } = inputSchema;
  const rows = Object.entries(properties).map(([key, schema]) => {
    const meaning = prose((schema.description as string | undefined) ?? '');
    return `| \`${key}\`${required.includes(key) ? ' (required)' : ''} | ${typeOf(schema)} | ${meaning} |`;
  });
  const further = Object.keys(acceptedSchema?.properties ?? {}).filter((key) => !(key in properties));
  return [
    `### \`${name}\``,
    prose(description) + (annotations?.readOnlyHint ? ' Changes nothing.' : ''),
    rows.length && ['| Parameter | Type | Meaning |', '| --- | --- | --- |', ...rows].join('\n'),
    further.length && `Also accepted: ${further.map((key) => `\`${key}\``).join(', ')}.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function toolReference(): string {
  const { tools } = routerService();
  const named = (prefix: string): Tool[] => tools.filter(({ name }) => name.startsWith(prefix));
  const manifest: Manifest = {
    formatVersion: MANIFEST_FORMAT,
    app: 'app',
    displayName: 'App',
    version: '1.0.0',
    origins: [],
    operations: [],
  };
  const groups = {
    Routing: named('webmcp_'),
    Learning: named('learn_'),
    'In every generated server': toolsOf({ manifest, operations: [], workspace: new Workspace() }),
    'Generic tools': named('geometra_'),
  };
  const sections = Object.entries(groups).flatMap(([title, group]) => [`## ${title}`, ...group.map(sectionOf)]);
  return `${[INTRODUCTION, ...sections].join('\n\n')}\n`;
}
