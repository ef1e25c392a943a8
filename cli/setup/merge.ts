// Puts one server into the text of a client's settings, and leaves the rest of that text as it is.
import { isDeepStrictEqual } from 'node:util';
// The package's main entry point cannot be bundled.
import * as jsonc from 'jsonc-parser/lib/esm/main.js';
import * as toml from 'smol-toml';

export interface ServerSettings {
  command: string;
  args: string[];
  env: Record<string, string>;
}

type Table = Record<string, unknown>;
type Merge = (text: string, key: string, name: string, server: ServerSettings) => string;

export const mergeJson: Merge = (text, key, name, { command, args, env }) => {
  let merged = text.trim() ? text : '{}\n';
  const errors: jsonc.ParseError[] = [];
  const allowed = { allowTrailingComma: true, allowEmptyContent: true };
  jsonc.parse(merged, errors, allowed);
  if (errors[0]) {
    const line = merged.slice(0, errors[0].offset).split('\n').length;
    throw new Error(`it is not valid JSON (${jsonc.printParseErrorCode(errors[0].error)} on line ${line})`);
  }
  const indent = /^[ \t]+(?=")/m.exec(merged)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: indent[0] === ' ', tabSize: indent.length };
  const set = (path: string[], value: unknown): void => {
    // Added last, an entry would come between the one before it and that line's comment.
    const edits = jsonc.modify(merged, [key, name, ...path], value, { formattingOptions, getInsertionIndex: () => 0 });
    merged = jsonc.applyEdits(merged, edits);
  };
  for (const [variable, value] of Object.entries(env)) set(['env', variable], value);
  set(['args'], args);
  set(['command'], command);
  return merged;
};

/** TOML libraries drop comments, so the server's tables are replaced as text and the outcome is checked. */
export const mergeToml: Merge = (text, key, name, server) => {
  const plain = (source: string): Table => JSON.parse(JSON.stringify(toml.parse(source))) as Table;
  const before = plain(text);
  const servers = (before[key] ?? {}) as Record<string, Partial<ServerSettings>>;
  const { env, ...entry } = { ...servers[name], ...server, env: { ...servers[name]?.env, ...server.env } };
  const ours = { [name]: Object.keys(env).length ? { ...entry, env } : entry };
  const wanted = { ...before, [key]: { ...servers, ...ours } };
  if (isDeepStrictEqual(before, wanted)) return text;
  let isOurs = false;
  const kept = text.split(/\r?\n/).flatMap((line) => {
    const header = /^\s*\[+([^\]]+)\]+\s*(#.*)?$/.exec(line)?.[1];
    if (header) isOurs = `${header.replace(/["'\s]/g, '')}.`.startsWith(`${key}.${name}.`);
    if (!isOurs) return line;
    return /^(?:[^#"']|"(?:\\.|[^"\\])*"|'[^']*')*(#.*)$/.exec(line)?.[1] ?? [];
  });
  const merged = `${kept.join('\n').trimEnd()}\n\n${toml.stringify({ [key]: ours }).trim()}\n`.trimStart();
  if (!isDeepStrictEqual(plain(merged), wanted)) throw new Error(`its ${key} are not written as separate tables`);
  return text.includes('\r\n') ? merged.replaceAll('\n', '\r\n') : merged;
};
