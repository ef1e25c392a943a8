// Completes a call's arguments: defaults, secrets from the environment, and the document that is open.
import type { Deadline } from '../base/deadline.ts';
import { refusal } from '../base/failure.ts';
import { rememberSecret } from '../base/secrets.ts';
import { quoteAll } from '../base/text.ts';
import { valuesInUrl } from './address.ts';
import type { Parameter, Value } from './api.d.ts';
import { secretVariable } from './declarations.ts';
import { baseUrlOf, type Callable, type LearnedServer } from './server.ts';

export type Arguments = Record<string, Value | undefined>;

function typed({ type }: Parameter, value: unknown): Value | undefined {
  if (typeof value === 'number' && type === 'string') return String(value);
  return (typeof value === 'string' && type === 'array' ? [value] : value) as Value | undefined;
}

/** The client's own tab decides. Failing that, the person's tabs do if they agree. */
async function openDocument(
  server: LearnedServer,
  path: string,
  missing: string[],
  deadline: Deadline,
): Promise<Record<string, string>> {
  const base = baseUrlOf(server);
  const tab = await deadline.race(server.workspace.tab());
  const own = valuesInUrl(base, path, tab.url);
  if (own) return own;
  const pages = (await deadline.race(tab.browser.pages())).filter(
    ({ browserContextId }) => browserContextId === tab.contextId,
  );
  const open = new Map(
    pages
      .map(({ url }) => valuesInUrl(base, path, url))
      .filter((values) => values !== undefined)
      .map((values) => [missing.map((name) => values[name]).join('/'), values]),
  );
  const [only, another] = open.values();
  if (only && !another) return only;
  const why = only ? `several are open: ${quoteAll([...open.keys()])}` : `no tab shows a page like ${path}`;
  throw refusal(`Say which document is meant by giving ${missing.join(' and ')}: ${why}.`);
}

export async function completed(
  server: LearnedServer,
  { parameters, learned }: Callable,
  input: Record<string, unknown>,
  deadline: Deadline,
): Promise<Arguments> {
  const values = { ...input } as Arguments;
  for (const parameter of parameters) {
    const { name, kind, required } = parameter;
    const variable = secretVariable(server.manifest.app, name);
    const given = Object.hasOwn(input, name) ? input[name] : undefined;
    const value = typed(
      parameter,
      given ?? parameter.default ?? (kind === 'secret' ? process.env[variable] : undefined),
    );
    if (kind === 'secret' && value === undefined && required)
      throw refusal(`"${name}" is required: give it, or set ${variable}.`);
    if (kind === 'secret' && value !== undefined) rememberSecret(String(value));
    values[name] = value;
  }
  const missing = parameters
    .filter(({ name, kind }) => kind === 'document' && values[name] === undefined)
    .map(({ name }) => name);
  const start = learned?.steps[0];
  if (!missing.length || start?.action !== 'open') return values;
  const open = await openDocument(server, start.path, missing, deadline);
  return { ...values, ...Object.fromEntries(missing.map((name) => [name, open[name]])) };
}
