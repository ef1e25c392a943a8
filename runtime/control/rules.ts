// The owner's rules. They come from the environment and from control.json, and a call has to pass both.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type Failure, messageOf, refusal } from '../base/failure.ts';
import { homeFolder } from '../base/settings.ts';
import { escapeRegExp, quote } from '../base/text.ts';

export const RULE_VARIABLES = ['WEBMCP_READ_ONLY', 'WEBMCP_ALLOW_ORIGINS', 'WEBMCP_ALLOW_OPERATIONS'];
const MEANT_AS_RULE = /^WEB_?MCP_(READ|ALLOW|DENY|BLOCK|ORIGIN|OPERATION)/i;
const ORIGIN = /^(https?|wss?):\/\/(\*\.)?([^\s/*?#@]+?)(:\*)?\/?$/i;
const OPERATION = /^(https?:\/\/)?[^\s/]+\/[\w.*-]+$/;

interface Settings {
  readOnly?: unknown;
  allowOrigins?: unknown;
  allowOperations?: unknown;
}

/** Each list is one source's, and every list has to match. */
export interface Rules {
  readOnly: boolean;
  origins: RegExp[][];
  operations: RegExp[][];
}

const rulesFile = (): string => join(homeFolder(), 'control.json');

export const forbidden = (message: string): Failure =>
  refusal(message, { forbidden: true, step: 'rules', effect: 'none' });

function originPattern(entry: string): RegExp {
  const [, scheme, subdomains, host, anyPort] = ORIGIN.exec(entry) ?? [];
  if (!URL.canParse(`${scheme}://${host}`) || !host)
    throw new Error(`${quote(entry)} is not an origin such as https://app.example`);
  const url = new URL(`${scheme}://${host}`);
  return new RegExp(
    `^${url.protocol}//${subdomains ? '[^/]+\\.' : ''}${escapeRegExp(url.host)}${anyPort ? '(:\\d+)?' : ''}$`,
  );
}

function operationPattern(entry: string): RegExp {
  if (!OPERATION.test(entry)) throw new Error(`${quote(entry)} is not of the form APP/OPERATION`);
  return new RegExp(`^${entry.split('*').map(escapeRegExp).join('[^/]*')}$`);
}

function listOf(entries: unknown, name: string, pattern: (entry: string) => RegExp): RegExp[][] {
  if (entries === undefined) return [];
  if (!Array.isArray(entries)) throw new Error(`${name} must be a list`);
  return [entries.map((entry) => pattern(String(entry)))];
}

function fromEnvironment(): Settings {
  const stray = Object.keys(process.env).find((name) => MEANT_AS_RULE.test(name) && !RULE_VARIABLES.includes(name));
  if (stray) throw new Error(`${stray} is not a setting. There are ${RULE_VARIABLES.join(', ')}`);
  const [flag, origins, operations] = RULE_VARIABLES.map((name) => process.env[name]);
  if (flag !== undefined && !/^(1|true|0|false)$/i.test(flag))
    throw new Error(`WEBMCP_READ_ONLY must be 1, true, 0 or false, not ${quote(flag)}`);
  const entries = (text?: string): string[] | undefined => text?.split(/[\s,]+/).filter(Boolean);
  return {
    readOnly: /^(1|true)$/i.test(flag ?? ''),
    allowOrigins: entries(origins),
    allowOperations: entries(operations),
  };
}

function fromFile(): Settings {
  const data = JSON.parse(new TextDecoder().decode(readFileSync(rulesFile())));
  if (data?.constructor !== Object) throw new Error('it must hold an object');
  const stray = Object.keys(data).find((key) => !['readOnly', 'allowOrigins', 'allowOperations'].includes(key));
  if (stray !== undefined)
    throw new Error(`${quote(stray)} is not a setting. There are readOnly, allowOrigins, allowOperations`);
  return data;
}

function rulesIn(source: string, read: () => Settings): Rules {
  try {
    const { readOnly = false, allowOrigins, allowOperations } = read();
    if (typeof readOnly !== 'boolean') throw new Error('readOnly must be true or false');
    return {
      readOnly,
      origins: listOf(allowOrigins, 'allowOrigins', originPattern),
      operations: listOf(allowOperations, 'allowOperations', operationPattern),
    };
  } catch (error) {
    throw forbidden(`Nothing runs until the owner corrects the rules in ${source}: ${messageOf(error)}.`);
  }
}

function fileStamp(): string | undefined {
  const found = statSync(rulesFile(), { throwIfNoEntry: false });
  return found && `${found.mtimeMs} ${found.size}`;
}

let loaded: { rules: Rules; stamp: string | undefined } | undefined;

/** Throws if a setting is mistyped. */
export function rules(): Rules {
  if (loaded) return loaded.rules;
  const stamp = fileStamp();
  const all = [rulesIn('the environment', fromEnvironment), ...(stamp ? [rulesIn(rulesFile(), fromFile)] : [])];
  const joined = {
    readOnly: all.some(({ readOnly }) => readOnly),
    origins: all.flatMap(({ origins }) => origins),
    operations: all.flatMap(({ operations }) => operations),
  };
  loaded = { rules: joined, stamp };
  return joined;
}

/** Tabs that are already open were set up under the old rules, so new ones need a new process. */
export function checkRulesAreCurrent(): void {
  rules();
  if (loaded?.stamp !== fileStamp()) throw forbidden(`${rulesFile()} has changed. Restart the server to apply it.`);
}

/** With a list of operations, only they may write. */
export const limitsWrites = (): boolean => rules().readOnly || rules().operations.length > 0;

export const hasRules = (): boolean => limitsWrites() || rules().origins.length > 0;

const isIn = (lists: RegExp[][], text: string): boolean =>
  lists.every((list) => list.some((pattern) => pattern.test(text)));

export const allowsOrigin = (url: string): boolean =>
  !rules().origins.length || (URL.canParse(url) && isIn(rules().origins, new URL(url).origin));

const allowsOperation = (app: string, name: string): boolean => isIn(rules().operations, `${app}/${name}`);

export const whyNotThere = (url: string): string =>
  `${URL.canParse(url) ? new URL(url).origin : quote(url)} is not among the origins that the owner allows`;

export const whyNoWrites = (): string =>
  rules().readOnly ? 'the owner has set read-only mode' : 'the owner lets only the listed operations write';

export function checkOrigin(url: string): void {
  if (!allowsOrigin(url)) throw forbidden(`${whyNotThere(url)}.`);
}

export function checkOperation(app: string, name: string, writes: boolean): void {
  if (!allowsOperation(app, name)) throw forbidden(`${app}/${name} is not among the operations that the owner allows.`);
  if (writes && rules().readOnly) throw forbidden(`${name} writes, and ${whyNoWrites()}.`);
}

/** Otherwise an allowed name could be given other steps. */
export function checkMayRedefine(): void {
  if (rules().operations.length)
    throw forbidden('The owner has listed the operations that are allowed, so tools cannot change what they do.');
}
