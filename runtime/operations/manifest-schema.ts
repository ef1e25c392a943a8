import type { Schema } from '../base/schema.ts';

export const IDENTIFIER = '^[A-Za-z_][A-Za-z0-9_]{0,59}$';
const MOST_OPERATIONS = 1000;
const MOST_STEPS = 5000;

const string: Schema = { type: 'string', maxLength: 20_000 };
const number: Schema = { type: 'number' };
const boolean: Schema = { type: 'boolean' };
const identifier: Schema = { type: 'string', pattern: IDENTIFIER };
const ref: Schema = { type: 'string', pattern: '^[\\w-]{1,60}$' };
const address: Schema = { type: 'string', pattern: '^https?://[^\\s]+$' };
const list = (items: Schema, maxItems = 1000): Schema => ({ type: 'array', items, maxItems });
const mapOf = (values: Schema): Schema => ({ type: 'object', additionalProperties: values });
const object = (required: Record<string, Schema>, optional: Record<string, Schema> = {}): Schema => ({
  type: 'object',
  required: Object.keys(required),
  properties: { ...required, ...optional },
});
const oneKindOf = (propertyName: string, oneOf: Schema[]): Schema => ({
  type: 'object',
  required: [propertyName],
  discriminator: { propertyName },
  oneOf,
});

const $defs: Record<string, Schema> = {};
/** A part that is used often is compiled once. Written out each time, they take a tenth of a second longer. */
function shared(name: string, schema: Schema): Schema {
  $defs[name] = schema;
  return { $ref: `#/$defs/${name}` };
}

const strings = shared('strings', list(string));
const text = shared('text', { anyOf: [string, list({ anyOf: [string, object({ param: identifier })] })] });
const target = shared('target', object({ ref }, { role: string, name: text, text, item: list(text) }));
const likeness = { features: strings, rivals: list(strings) };
const slot = shared('slot', object({ ...likeness, up: number }, { pattern: { type: 'string', maxLength: 300 } }));

const fingerprint = object(likeness, {
  namesakes: list(strings),
  nth: { ...list(number, 2), minItems: 2 },
  inFrame: boolean,
  fresh: boolean,
  awaitsFields: boolean,
  wasFolded: boolean,
  isUnfiltered: boolean,
  appearsMs: number,
  text: slot,
  item: object({ features: strings, slots: list(slot) }, { isNew: boolean, ownIds: strings }),
});

const action = (names: string[], required: Record<string, Schema>, optional: Record<string, Schema> = {}): Schema =>
  object(
    { action: { enum: names }, ...required },
    { when: identifier, each: identifier, dialog: object({}, { text }), ...optional },
  );

const step = oneKindOf('action', [
  action(['open'], { path: string }),
  action(['click', 'doubleClick', 'rightClick', 'hover', 'see'], { target }),
  action(['fill'], { target, value: { anyOf: [text, boolean] } }, { append: boolean, keys: boolean }),
  action(['choose'], { target, value: text }, { search: target, option: ref }),
  action(['upload'], { target, value: text }),
  action(['press'], { key: string }, { target }),
  action(['drag'], { target, to: target }),
  action(['followTab'], {}),
]);

const write = { request: string, carries: list(identifier) };
const proof = object(
  {},
  { ...write, also: list(object(write)), redirects: boolean, shows: identifier, removes: target },
);
const evidence = object(
  {},
  {
    fields: mapOf(string),
    markers: strings,
    answer: mapOf(string),
    lands: string,
    reloads: boolean,
    announces: boolean,
    harmless: strings,
    appears: strings,
    others: list(object({ request: string }, { withinMs: number })),
    delayMs: number,
    readBack: object(
      { expects: { enum: ['addition', 'edit', 'removal', 'change', 'notice'] }, entered: list(identifier) },
      { list: string, record: identifier },
    ),
  },
);
const column = object({ name: string, type: { enum: ['string', 'number', 'boolean'] }, slot: string });
const rows = object(
  { ...likeness, columns: list(column), ignored: strings },
  { isDetail: boolean, beside: string, isUnfiltered: boolean, inFrame: boolean, appearsMs: number },
);

const ending = oneKindOf('kind', [
  object({ kind: { const: 'commit' }, proof, evidence }),
  object({ kind: { const: 'download' } }),
  object({ kind: { const: 'rows' }, rows }, { request: string }),
]);

const parameter = object(
  {
    name: identifier,
    type: { enum: ['string', 'number', 'boolean', 'array'] },
    description: string,
    required: boolean,
  },
  {
    default: { anyOf: [string, number, boolean, strings] },
    kind: { enum: ['secret', 'file', 'document'] },
    fixed: boolean,
  },
);

const operation = object({
  name: identifier,
  description: string,
  kind: { enum: ['read', 'write'] },
  destructive: boolean,
  source: { enum: ['demonstrated', 'explored'] },
  confidence: { type: 'number', minimum: 0, maximum: 1 },
  parameters: list(parameter),
  steps: { ...list(step, MOST_STEPS), minItems: 1 },
  ending,
  fingerprints: mapOf(fingerprint),
  background: strings,
});

const manifest = object(
  {
    formatVersion: number,
    app: { type: 'string', pattern: '^[\\w.-]{1,100}$' },
    displayName: string,
    version: { type: 'string', pattern: '^\\d+\\.\\d+\\.\\d+$' },
    origins: list(address),
    operations: list(operation, MOST_OPERATIONS),
  },
  { url: address },
);

export const manifestSchema: Schema = { ...manifest, $defs };
