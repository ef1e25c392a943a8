// Forms as an agent is shown them.
import { createHash } from 'node:crypto';
import { clip } from '../../base/text.ts';
import type { Result } from '../../mcp/tool.ts';
import type { FieldInfo } from '../../page/fields/describe.ts';
import { unlessEmpty } from '../../page/model/describe.ts';
import { affordable } from '../scene.ts';
import { contextsOf, type Field, fieldIdOf, survey, type TabScene } from './survey.ts';

const LONGEST_VALUE = 300;

export type Kind = 'text' | 'choice' | 'multi_choice' | 'toggle' | 'file';

export interface SchemaInput {
  formId?: string;
  sinceSchemaId?: string;
  maxFields?: number;
  fieldOffset?: number;
  maxOptions?: number;
  onlyRequiredFields?: boolean;
  onlyInvalidFields?: boolean;
  includeOptions?: boolean;
  includeContext?: 'auto' | 'always' | 'none';
}

/** For each widget that offers options: its `type`, and its `choiceType`. */
const CHOICES: Partial<Record<FieldInfo['kind'], [string, string]>> = {
  select: ['select', 'select'],
  radios: ['radio', 'group'],
  checkboxes: ['checkbox', 'group'],
  dropdown: ['combobox', 'listbox'],
  listbox: ['listbox', 'listbox'],
};

export function kindOf({ kind, multiple }: FieldInfo): Kind {
  if (kind === 'toggle' || kind === 'file') return kind;
  return CHOICES[kind] ? (multiple ? 'multi_choice' : 'choice') : 'text';
}

function shown(field: Field, { includeOptions, maxOptions = 40 }: SchemaInput): Result {
  const { value, options, filled } = field;
  const [type = field.inputType ?? field.kind, choiceType] = CHOICES[field.kind] ?? [];
  // An empty required field is known to be invalid.
  const isWrong = field.invalid && (filled || !field.required);
  return {
    id: fieldIdOf(field),
    label: field.label,
    kind: kindOf(field),
    type: type === kindOf(field) ? undefined : type,
    choiceType,
    required: field.required,
    disabled: field.disabled,
    readOnly: field.readOnly,
    invalid: isWrong || undefined,
    error: isWrong ? field.validationMessage : undefined,
    value:
      field.secret && filled ? '[secret]' : typeof value === 'string' && value ? clip(value, LONGEST_VALUE) : undefined,
    values: Array.isArray(value) && value.length ? value : undefined,
    checked: typeof value === 'boolean' ? value : undefined,
    optionCount: options?.length,
    options: includeOptions ? options?.slice(0, maxOptions) : undefined,
  };
}

export async function formSchema(
  scene: TabScene,
  input: SchemaInput,
): Promise<Result & { formCount: number; schemaId: string }> {
  const { maxFields = 80, fieldOffset = 0, includeContext = 'auto' } = input;
  const forms = await survey(scene, input.formId);
  const all = forms.flatMap(({ fields }) => fields);
  const wanted = all.filter(
    ({ required, invalid }) => (required || !input.onlyRequiredFields) && (invalid || !input.onlyInvalidFields),
  );
  const page = wanted.slice(fieldOffset, fieldOffset + maxFields);
  const needsContext = (field: Field): boolean =>
    includeContext === 'always' ||
    (includeContext === 'auto' && all.some((other) => other !== field && other.label === field.label));
  const contexts = await contextsOf(scene, page.filter(needsContext));
  const entries = affordable(
    page.map((field) => ({ ...shown(field, input), context: unlessEmpty(contexts.get(field) ?? {}) })),
  );
  const listed = forms.flatMap((form, at) => {
    const fields = entries.filter((_, index) => page[index]?.form === form);
    const counts = {
      fieldCount: form.fields.length,
      requiredCount: form.fields.filter(({ required }) => required).length,
      invalidCount: form.fields.filter(({ invalid }) => invalid).length,
    };
    return fields.length || at < 3 ? [{ formId: form.formId, name: form.name || undefined, ...counts, fields }] : [];
  });
  const schemaId = `fs:${createHash('sha256').update(JSON.stringify(listed)).digest('hex').slice(0, 12)}`;
  const changed = schemaId !== input.sinceSchemaId;
  const end = fieldOffset + entries.length;
  const cuts = [
    end < wanted.length && `${wanted.length - end} more fields: pass fieldOffset ${end} to geometra_form_schema.`,
    input.includeOptions &&
      page.some(({ options = [] }) => options.length > (input.maxOptions ?? 40)) &&
      'Long option lists are cut (see optionCount, maxOptions); any option can be set by its text.',
  ].filter(Boolean);
  return {
    schemaId,
    changed,
    formCount: forms.length,
    forms: changed ? listed : undefined,
    truncated: cuts.length ? true : undefined,
    hint: cuts.join(' ') || undefined,
  };
}
