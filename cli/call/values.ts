// Turns what a person typed, in a shell or a spreadsheet, into the values that a tool's schema asks for.
import { refusal } from '../../runtime/base/failure.ts';
import type { ObjectSchema, Schema } from '../../runtime/base/schema.ts';
import { essence, quote } from '../../runtime/base/text.ts';

const YES = new Set(['true', 'yes', 'y', 'on', '1']);
const NO = new Set(['false', 'no', 'n', 'off', '0']);
const WITH_POINT = /^[+-]?(\d+|[1-9]\d{0,2}(,\d{3})+)?(\.\d+)?(e[+-]?\d+)?$/i;
const WITH_COMMA = /^[+-]?(\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?$/;

/** How the source writes things. In a file with semicolons, `1.234` may well be a thousand and more. */
export interface Habits {
  mayGroupWithPoints?: boolean;
}

/** The parameter that a flag or column means: `Due date` and `due-date` are both `due_date`. */
export function parameterNamed({ properties = {} }: ObjectSchema, label: string): string | undefined {
  if (Object.hasOwn(properties, label)) return label;
  const [only, another] = Object.keys(properties).filter((name) => essence(name) === essence(label));
  return another ? undefined : only;
}

export function asBoolean(text: string): boolean | undefined {
  const word = text.trim().toLowerCase();
  return YES.has(word) || (NO.has(word) ? false : undefined);
}

function asNumber(text: string, name: string, { mayGroupWithPoints }: Habits): number {
  const digits = text
    .trim()
    .replace('\u2212', '-')
    .replace(/(?<=\d)[\s'’](?=\d{3}(?!\d))/g, '');
  const withPoint = WITH_POINT.test(digits) && /\d/.test(digits) ? Number(digits.replaceAll(',', '')) : undefined;
  const withComma = WITH_COMMA.test(digits) ? Number(digits.replaceAll('.', '').replace(',', '.')) : undefined;
  const value = withPoint ?? withComma;
  if (value === undefined || Number.isNaN(value)) throw refusal(`"${name}" must be a number, not ${quote(text)}.`);
  if (withComma !== undefined && withComma !== value && (mayGroupWithPoints || digits.includes(','))) {
    throw refusal(
      `"${name}" is ${quote(text)}, which could be ${value} or ${withComma}. Write it with no thousands separator, and with two or four decimals if it has any.`,
    );
  }
  if (Math.abs(value) > Number.MAX_SAFE_INTEGER) throw refusal(`"${name}" is too large to be exact: ${quote(text)}.`);
  return value;
}

function asJson(text: string, name: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw refusal(`"${name}" must be JSON, not ${quote(text)}.`);
  }
}

export const isJsonList = (text: string): boolean => /^\s*\[\s*(".*|-?\d.*)?\]\s*$/s.test(text);

/** `texts` holds one text for each time that the parameter was given. */
export function typedValue(name: string, schema: Schema, texts: string[], habits: Habits = {}): unknown {
  if (schema.type === 'array') {
    const itemsIn = (text: string): unknown =>
      isJsonList(text) ? asJson(text, name) : typedValue(name, (schema.items ?? {}) as Schema, [text], habits);
    return texts.flatMap(itemsIn);
  }
  const [text = '', another] = texts;
  if (another !== undefined) throw refusal(`"${name}" takes one value, and was given ${texts.length}.`);
  if (schema.type === 'number' || schema.type === 'integer') return asNumber(text, name, habits);
  if (schema.type === 'object') return asJson(text, name);
  if (schema.type !== 'boolean') return text;
  const value = asBoolean(text);
  if (value === undefined) throw refusal(`"${name}" must be true or false, not ${quote(text)}.`);
  return value;
}

export function typedValues(
  schema: ObjectSchema,
  texts: Map<string, string[]>,
  habits?: Habits,
): Record<string, unknown> {
  return Object.fromEntries(
    [...texts].map(([name, given]) => [name, typedValue(name, schema.properties?.[name] ?? {}, given, habits)]),
  );
}
