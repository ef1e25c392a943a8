import type { ErrorObject, ValidateFunction } from 'ajv';
import { refusal } from './failure.ts';

export type Schema = Record<string, unknown>;

export interface ObjectSchema extends Schema {
  type: 'object';
  properties?: Record<string, Schema>;
  required?: string[];
}

const compiled = new WeakMap<Schema, ValidateFunction>();

function explain({ instancePath, keyword, params, message }: ErrorObject): string {
  const place = instancePath.slice(1).replaceAll('/', '.');
  const inside = place && `${place}.`;
  if (keyword === 'required') return `"${inside}${params.missingProperty}" is required`;
  if (keyword === 'additionalProperties') return `"${inside}${params.additionalProperty}" is not a known field`;
  const expected = keyword === 'enum' ? `must be one of ${params.allowedValues.join(', ')}` : message;
  return `${place ? `"${place}"` : 'it'} ${expected}`;
}

/** Returns `value` typed, or refuses it with the field at fault. `what` names the value in that message. */
export async function checked<T>(schema: Schema, value: unknown, what: string): Promise<T> {
  let validate = compiled.get(schema);
  if (!validate) {
    // Loaded on first use, to keep it out of start-up time.
    validate = (await import('./ajv.ts')).ajv.compile(schema);
    compiled.set(schema, validate);
  }
  if (validate(value)) return value as T;
  throw refusal(`Invalid ${what}: ${validate.errors?.slice(0, 1).map(explain).join('')}.`);
}
