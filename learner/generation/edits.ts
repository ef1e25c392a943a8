// The `operations` of learn_generate: renames, descriptions and drops, however they are spelled.
import { refusal } from '../../runtime/base/failure.ts';
import { essence, quote, quoteAll } from '../../runtime/base/text.ts';
import { operationName } from '../names.ts';

const LONGEST_DESCRIPTION = 1000;
const EXAMPLE = '{"name": "old_name", "rename": "new_name", "description": "…"} or {"name": "old_name", "drop": true}';

export interface Edit {
  name: string;
  rename?: string;
  description?: string;
  drop?: boolean;
}

/** Each field's spellings, in lower case and without marks. */
const SPELLINGS = {
  name: /^(name|operation|op|tool|from|oldname|id)$/,
  rename: /^(rename|renameto|newname|to|as)$/,
  description: /^(description|describe|desc|newdescription)$/,
  drop: /^(drop|dropped|remove|delete|exclude|skip)$/,
  keep: /^(keep|include|enabled)$/,
  action: /^action$/,
};

function editOf(given: unknown): Edit {
  if (given === null || typeof given !== 'object' || Array.isArray(given))
    throw refusal(`Each of "operations" has to be an object such as ${EXAMPLE}.`);
  const fields: Partial<Record<keyof typeof SPELLINGS, unknown>> = {};
  for (const [key, value] of Object.entries(given)) {
    const [field] = Object.entries(SPELLINGS).find(([, spelling]) => spelling.test(essence(key))) ?? [];
    if (!field) throw refusal(`${quote(key)} means nothing in "operations". Write ${EXAMPLE}.`);
    if (value !== null) Object.assign(fields, { [field]: value });
  }
  const text = (field: keyof typeof fields, most = LONGEST_DESCRIPTION): string | undefined => {
    const value = fields[field];
    if (value === undefined || (typeof value === 'string' && value.length <= most)) return value;
    throw refusal(`"${field}" in "operations" has to be a text of up to ${most} characters.`);
  };
  const flag = (field: 'drop' | 'keep'): boolean | undefined => {
    const value = fields[field];
    if (value === undefined || typeof value === 'boolean') return value;
    if (value === 'true' || value === 'false') return value === 'true';
    throw refusal(`"${field}" in "operations" has to be true or false.`);
  };
  const [name, action] = [text('name'), essence(text('action') ?? 'keep')];
  if (!name) throw refusal(`Each of "operations" needs the "name" of an operation, as in ${EXAMPLE}.`);
  const actions = [SPELLINGS.drop, SPELLINGS.keep, SPELLINGS.rename, SPELLINGS.description];
  if (!actions.some((known) => known.test(action))) throw refusal(`${quote(action)} is no action. Write ${EXAMPLE}.`);
  const rename = text('rename');
  return {
    name,
    rename: rename && operationName(rename),
    description: text('description'),
    drop: flag('drop') || flag('keep') === false || SPELLINGS.drop.test(action),
  };
}

/** Reads a list of edits, one edit, or a map from names to an edit, a new name, or null or false to drop. */
export function editsOf(given: unknown): Edit[] {
  if (given === undefined || given === null) return [];
  if (typeof given !== 'object' || typeof (given as Partial<Edit>).name === 'string') return [editOf(given)];
  if (Array.isArray(given)) return given.map(editOf);
  return Object.entries(given).map(([name, edit]) => {
    if (edit === null || edit === false || (typeof edit === 'string' && SPELLINGS.drop.test(edit)))
      return { name, drop: true };
    if (typeof edit !== 'object') return editOf({ name, rename: edit === true ? undefined : edit });
    const { name: rename, ...rest } = edit;
    return editOf({ rename, ...rest, name });
  });
}

/** The one of `names` that `given` means: `Create note` and `createNote` both mean `create_note`. */
export function meantName(given: string, names: string[]): string | undefined {
  const [only, another] = names.filter((name) => essence(name) === essence(given));
  return names.includes(given) ? given : another ? undefined : only;
}

/** One edit for each operation that is named, under its exact name. */
export function editsByName(edits: Edit[], names: string[]): Map<string, Edit> {
  const byName = new Map<string, Edit>();
  for (const { name: given, rename, description, drop } of edits) {
    const name = meantName(given, names);
    if (!name) throw refusal(`There is no operation ${quote(given)}. There are: ${quoteAll(names, 60)}.`);
    const before = byName.get(name);
    byName.set(name, {
      name,
      rename: rename || before?.rename,
      description: description ?? before?.description,
      drop: drop || before?.drop,
    });
  }
  return byName;
}
