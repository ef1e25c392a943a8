// From what a caller asks to have set, to the field that is meant.
import { Failure, refusal } from '../../base/failure.ts';
import { quote } from '../../base/text.ts';
import type { SetOptions, Value } from '../../browser/fields/set-field.ts';
import type { Handle } from '../../browser/frames.ts';
import type { Filter } from '../../page/model/filter.ts';
import { handleOf } from '../browser/documents.ts';
import { CONTEXT } from '../declare/parameters.ts';
import { bestNamed, type Likeness, type Named } from './labels.ts';
import { type Kind, kindOf } from './schema.ts';
import { contextsOf, type Field, type Form, fieldIdOf, inContext, type TabScene } from './survey.ts';

const MOST_LISTED = 30;

/** How a tool's arguments name a field. */
export interface FieldName extends Pick<Filter, 'itemText' | 'sectionText' | 'promptText' | 'contextText'> {
  fieldLabel?: string;
  fieldId?: string;
  fieldKey?: string;
  exact?: boolean;
}

export interface Entry extends FieldName {
  value: Value;
  /** Narrows the search, for files and toggles, and otherwise settles ties. */
  kind?: Kind;
  controlType?: string;
  options?: SetOptions;
}

/** A field, or one button of a group. */
export interface Candidate extends Named {
  field: Field;
  handle: Handle;
}

export type Resolved = Candidate & Likeness;

export const nameOf = (entry: FieldName): string => entry.fieldLabel ?? entry.fieldId ?? entry.fieldKey ?? '';

function candidatesFor({ kind, value, controlType }: Entry, fields: Field[]): Candidate[] {
  return fields.flatMap((field) => {
    // A dropdown with no label often shows its name until something is chosen.
    const label = field.label || (field.kind === 'dropdown' ? String(field.value ?? '') : '');
    const whole = { field, handle: field.handle, label, aliases: field.aliases };
    const buttons = (field.optionIds ?? []).map((id, at) => ({
      field,
      handle: { ...field.handle, id },
      label: field.options?.[at] ?? '',
      aliases: [],
    }));
    if (kind === 'file') return field.kind === 'file' ? [whole] : [];
    if (kind !== 'toggle') return typeof value === 'boolean' ? [whole, ...buttons] : [whole];
    if (controlType && (controlType === 'radio') !== (field.kind === 'radios')) return [];
    return field.kind === 'toggle' ? [whole] : buttons;
  });
}

async function byId(scene: TabScene, id: string, candidates: Candidate[]): Promise<Candidate[]> {
  if (!/^(ff|n):\w+\.\w+$/.test(id)) {
    const authored = id.replace(/^(id:|name:(\w+:\w+:)?)/, '');
    return candidates.filter(({ aliases }) => aliases.includes(authored));
  }
  const { driver } = scene.view;
  const { frame, id: element } = handleOf(driver, id);
  const at = (wanted?: number): Candidate[] =>
    candidates.filter(({ handle }) => handle.frame === frame && handle.id === wanted);
  return at(element).length ? at(element) : at((await driver.call(frame, 'describeField', element))?.id);
}

/** Keeps those that pass `test`, unless none does. */
function preferring<T>(all: T[], test: (one: T) => boolean): T[] {
  const some = all.filter(test);
  return some.length ? some : all;
}

export async function theOnly(scene: TabScene, candidates: Candidate[], what: string): Promise<Candidate | undefined> {
  const usable = preferring(
    preferring(candidates, ({ field }) => !field.form.isBehind),
    ({ field }) => !field.disabled,
  );
  if (usable.length <= 1) return usable[0];
  const listed = usable.slice(0, 6);
  const contexts = await contextsOf(scene, listed);
  throw refusal(
    `${usable.length} fields match ${what} equally well, so none was set. Name one by its id, or give sectionText.`,
    {
      candidates: listed.map((one) => ({
        id: fieldIdOf(one),
        label: one.label,
        formId: one.field.form.formId,
        context: contexts.get(one),
      })),
    },
  );
}

/** `taken` are the fields that other entries name exactly, which a loose match must leave to them. */
export async function resolve(
  scene: TabScene,
  forms: Form[],
  entry: Entry,
  taken: string[] = [],
): Promise<Resolved | undefined> {
  let candidates = candidatesFor(
    entry,
    forms.flatMap(({ fields }) => fields),
  );
  const id = entry.fieldId ?? entry.fieldKey;
  if (id) {
    const found = await theOnly(scene, await byId(scene, id, candidates), quote(id));
    return found && { ...found, matchMethod: 'id', confidence: 1 };
  }
  const context = Object.entries(entry).filter(([key, text]) => key in CONTEXT && text);
  if (context.length) candidates = await inContext(scene, candidates, Object.fromEntries(context));
  const label = entry.fieldLabel ?? '';
  let match = bestNamed(candidates, label, entry.exact);
  if (match && match.matchMethod !== 'exact') {
    match = bestNamed(
      candidates.filter((one) => !taken.includes(one.label.toLowerCase())),
      label,
    );
  }
  if (!match && entry.kind === 'file' && !entry.exact) {
    // An upload button is often called "Attach", under a heading that says what for.
    match = { best: await inContext(scene, candidates, { promptText: label }), matchMethod: 'fuzzy', confidence: 0.6 };
  }
  if (!match) return undefined;
  const { best, ...likeness } = match;
  const found = await theOnly(
    scene,
    preferring(best, ({ field }) => kindOf(field) === entry.kind),
    quote(label),
  );
  return found && { ...found, ...likeness };
}

export function noField(forms: Form[], entry: Entry): Failure {
  const what = entry.kind === 'file' ? 'file input' : entry.kind === 'toggle' ? 'checkbox or radio button' : 'field';
  const labels = candidatesFor(
    entry,
    forms.flatMap(({ fields }) => fields),
  ).map(({ label }) => label);
  return new Failure(
    'selector_not_found',
    `No ${what} found by ${entry.fieldLabel === undefined ? 'id' : 'label'} ${quote(nameOf(entry))}.`,
    {
      availableLabels: [...new Set(labels)].filter(Boolean).slice(0, MOST_LISTED),
    },
  );
}
