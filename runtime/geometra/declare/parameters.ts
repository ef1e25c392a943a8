// The parameters that several tools share, and the shorthand in which declarations are written.
import type { ObjectSchema, Schema } from '../../base/schema.ts';

export type Parameters = Record<string, Schema>;

export const text: Schema = { type: 'string' };
export const flag: Schema = { type: 'boolean' };
export const number: Schema = { type: 'number' };
export const count: Schema = { type: 'integer', minimum: 0 };
export const texts: Schema = { type: 'array', items: text };
export const oneOf = (...options: string[]): Schema => ({ type: 'string', enum: options });
export const noted = (schema: Schema, description: string): Schema => ({ ...schema, description });

/** Parameters of one type, from their names. */
export const all = (schema: Schema, names: string): Parameters =>
  Object.fromEntries(names.split(' ').map((name) => [name, schema]));

/** A misspelt parameter is refused: dropping it could widen a filter to the wrong element. */
export const only = (properties: Parameters, required?: string[]): ObjectSchema => ({
  type: 'object',
  properties,
  required,
  additionalProperties: false,
});

export const TIMEOUT: Parameters = { timeoutMs: { type: 'number', minimum: 0, maximum: 600_000 } };
export const POINT = all(number, 'x y');
export const CONTEXT = all(text, 'itemText sectionText promptText contextText');
export const COMMON_FILTER = all(text, 'id role name text itemText');
export const FILTER: Parameters = {
  ...COMMON_FILTER,
  ...CONTEXT,
  value: text,
  checked: { enum: [true, false, 'mixed'] },
  ...all(flag, 'disabled focused selected expanded invalid required busy'),
};
export const WAIT: Parameters = { ...FILTER, present: flag, ...TIMEOUT };

const SIZE: Schema = { type: 'integer', minimum: 1, maximum: 10_000 };
export const OPEN: Parameters = {
  ...all(text, 'pageUrl url authToken'),
  ...all(flag, 'isolated headless stealth'),
  ...all(SIZE, 'width height'),
  ...all(number, 'port slowMo'),
  browserMode: oneOf('stock', 'cloakbrowser'),
  proxy: only(all(text, 'server username password bypass'), ['server']),
};
export const SCHEMA: Parameters = {
  ...all(text, 'formId sinceSchemaId'),
  ...all(count, 'maxFields fieldOffset maxOptions'),
  ...all(flag, 'onlyRequiredFields onlyInvalidFields includeOptions includeFormGraph'),
  includeContext: oneOf('auto', 'always', 'none'),
  ...all(oneOf('compact', 'packed'), 'format schemaFormat'),
};
export const MODEL: Parameters = {
  ...all(count, 'maxPrimaryActions maxSectionsPerKind'),
  ...all(flag, 'blockDetection manualHandoff'),
  blockedSitePolicy: oneOf('continue', 'manual-handoff', 'error'),
};

/** What a tool looks like from outside. Its code is loaded at its first call. */
export interface Declaration {
  description: string;
  /** Shown to clients. */
  shown?: Parameters;
  /** Accepted as well; these also replace the looser schemas of `shown`. */
  rare?: Parameters;
  required?: string[];
  readOnly?: boolean;
}

export const accepted = ({ shown, rare, required }: Declaration, more: Parameters): ObjectSchema =>
  only({ ...shown, ...rare, ...more, detail: oneOf('terse', 'minimal', 'verbose') }, required);
