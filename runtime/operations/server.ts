import { refusal } from '../base/failure.ts';
import { quote } from '../base/text.ts';
import type { Workspace } from '../browser/workspace.ts';
import type { Command, Overrides, Parameter } from './api.d.ts';
import type { Manifest, Operation } from './manifest.ts';

/** An operation that can be called: learned, hand-written, or learned with hand-written steps. */
export interface Callable {
  name: string;
  description: string;
  kind: 'read' | 'write';
  destructive: boolean;
  parameters: Parameter[];
  run: Command;
  learned?: Operation;
}

/** A generated server, as one client uses it. */
export interface LearnedServer {
  manifest: Manifest;
  operations: Callable[];
  workspace: Workspace;
  /** The installation that it acts on, if it is bound to one. */
  url?: string;
}

export const BUILT_IN_TOOLS = ['health_check', 'get_page_state', 'show_scripts', 'run_script'];

export function callablesOf(
  { operations }: Manifest,
  commands: Record<string, Command>,
  overrides: Overrides,
): Callable[] {
  const callables = new Map<string, Callable>();
  for (const learned of operations) {
    const run = commands[learned.name];
    if (!run) throw refusal(`src/commands.ts has no function for the operation ${learned.name}.`);
    callables.set(learned.name, { ...learned, run, learned });
  }
  for (const [name, override] of Object.entries(overrides)) {
    const known = callables.get(name);
    if (BUILT_IN_TOOLS.includes(name) || !/^[A-Za-z_]\w{0,59}$/.test(name))
      throw refusal(`An override cannot be named ${quote(name)}.`);
    if (typeof override !== 'function')
      callables.set(name, { destructive: override.kind === 'write', ...known, ...override, name });
    else if (known) callables.set(name, { ...known, run: override });
    else
      throw refusal(
        `The override ${name} replaces no learned operation, so it needs a description, parameters and a kind.`,
      );
  }
  return [...callables.values()];
}

export function baseUrlOf({ url, manifest }: LearnedServer): string {
  if (!url)
    throw refusal(
      `${manifest.app} is not bound to an installation. Set WEBMCP_APP_URL, or run "webmcp install ${manifest.app} --url URL".`,
    );
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw refusal(`The app's address must be an http or https URL, not ${quote(url)}.`);
  return url;
}

/** The origins on which the server's operations may give input. */
export const originsOf = (server: LearnedServer): string[] =>
  [baseUrlOf(server), ...server.manifest.origins].map((url) => new URL(url).origin);
