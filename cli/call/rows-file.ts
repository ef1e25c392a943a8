// Reads the file of `--each` and checks every row, so that a bad one is found before the first runs.
import { readFile, stat } from 'node:fs/promises';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { messageOf, refusal } from '../../runtime/base/failure.ts';
import type { ObjectSchema } from '../../runtime/base/schema.ts';
import { essence, quote, quoteAll } from '../../runtime/base/text.ts';
import { checkedArguments, type Tool } from '../../runtime/mcp/tool.ts';
import { csvRows } from './csv-rows.ts';
import { parameterNamed, typedValue } from './values.ts';

const LARGEST_BYTES = 50 * 2 ** 20;
const MOST_ROWS = 100_000;
const MOST_LINES = 2_000_000;
const MOST_PROBLEMS = 20;

export interface InputRow {
  /** Where it starts in the file, counted from 1. */
  line: number;
  input: Record<string, unknown>;
}

export interface RawRow {
  line: number;
  /** Throws if the row is at fault. */
  read(): Record<string, unknown>;
}

export interface Columns {
  schema: ObjectSchema;
  /** Nothing for a column that is to be ignored. Throws for one that is not known. */
  parameterFor: (label: string) => string | undefined;
}

function columnsOf(schema: ObjectSchema, ignored: string[]): Columns {
  function parameterFor(label: string): string | undefined {
    if (ignored.some((other) => essence(other) === essence(label))) return undefined;
    const name = parameterNamed(schema, label);
    if (name) return name;
    const [what, known] = [
      label ? `The column ${quote(label)}` : 'A column with no name',
      Object.keys(schema.properties ?? {}),
    ];
    throw refusal(`${what} is none of ${quoteAll(known)}. Rename it, or pass --ignore-column ${quote(label)}.`);
  }
  return { schema, parameterFor };
}

function fromJson(source: string, { schema, parameterFor }: Columns): Record<string, unknown> {
  let data: unknown;
  try {
    data = JSON.parse(source);
  } catch {
    // The parser's message would quote the line, which may hold a password.
  }
  if (!data || typeof data !== 'object' || Array.isArray(data)) throw refusal('It is not one whole JSON object.');
  const input = new Map<string, unknown>();
  for (const [key, value] of Object.entries(data)) {
    const name = parameterFor(key);
    if (!name || value === null) continue;
    if (input.has(name)) throw refusal(`"${name}" is given twice.`);
    if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
      throw refusal(`"${name}" is too large to be exact. Put it in quotes.`);
    }
    input.set(name, typeof value === 'string' ? typedValue(name, schema.properties?.[name] ?? {}, [value]) : value);
  }
  return Object.fromEntries(input);
}

const jsonRows = (text: string, columns: Columns): RawRow[] =>
  text
    .split('\n')
    .flatMap((source, at) => (source.trim() ? { line: at + 1, read: () => fromJson(source, columns) } : []));

async function textOf(path: string): Promise<string> {
  const stats = await stat(path);
  if (!stats.isFile()) throw refusal('It is not an ordinary file.');
  if (stats.size > LARGEST_BYTES) throw refusal(`It is over the limit of ${LARGEST_BYTES / 2 ** 20} MB.`);
  const text = legacyHookDecode(await readFile(path), 'utf-8').replace(/\r\n?/g, '\n');
  const lines = text.split('\n', MOST_LINES + 1);
  if (lines.length > MOST_LINES) throw refusal(`It is over the limit of ${MOST_LINES} lines.`);
  const damaged = lines.findIndex((line) => line.includes('\ufffd') || line.includes('\0'));
  if (damaged >= 0) throw refusal(`Line ${damaged + 1} is not UTF-8 text. Save the file as "CSV UTF-8".`);
  return text;
}

async function rowsIn(path: string, tool: Tool, defaults: object, ignored: string[]): Promise<InputRow[]> {
  const text = await textOf(path);
  if (!text.trim()) throw refusal('It is empty.');
  const isJson = /\.(jsonl?|ndjson)$/i.test(path) || text.trimStart().startsWith('{');
  if (/^\s*\[\s*\{/.test(text))
    throw refusal('It is one JSON list. Write one object to a line, as `jq -c ".[]"` does.');
  const raw = (isJson ? jsonRows : csvRows)(text, columnsOf(tool.inputSchema, ignored));
  if (raw.length > MOST_ROWS) throw refusal(`It is over the limit of ${MOST_ROWS} rows.`);
  const rows: InputRow[] = [];
  const problems: string[] = [];
  for (const row of raw) {
    try {
      const input = { ...defaults, ...row.read() };
      await checkedArguments(tool, input);
      rows.push({ line: row.line, input });
    } catch (error) {
      if (problems.push(`\nLine ${row.line}: ${messageOf(error)}`) === MOST_PROBLEMS) break;
    }
  }
  if (problems.length) throw refusal(problems.join(''));
  return rows;
}

/** `defaults` stand in for empty cells and missing columns. */
export const readRows = (path: string, tool: Tool, defaults: object, ignored: string[]): Promise<InputRow[]> =>
  rowsIn(path, tool, defaults, ignored).catch((error: unknown) => {
    throw refusal(`No row of ${path} was run. ${messageOf(error)}`.replace('. \n', '.\n'), { effect: 'none' });
  });
