// The forms of a tab, across its frames.
import { Failure } from '../../base/failure.ts';
import type { Handle } from '../../browser/frames.ts';
import type { FieldInfo } from '../../page/fields/describe.ts';
import type { Context } from '../../page/model/context.ts';
import type { Filter } from '../../page/model/filter.ts';
import { keyIn } from '../../page/model/ui-tree.ts';
import { inEachDocument, keyOf } from '../browser/documents.ts';
import type { TabView } from '../browser/view.ts';
import type { Scene } from '../scene.ts';

export type TabScene = Scene<TabView>;

export interface Field extends FieldInfo {
  handle: Handle;
  form: Form;
}

export interface Form {
  formId: string;
  /** Of its node. */
  key: string;
  name: string;
  isBehind: boolean;
  fields: Field[];
}

export const fieldIdOf = ({ handle }: { handle: Handle }): string => `ff:${keyOf(handle)}`;

/** The largest form first. With `formId`, only that one. */
export async function survey({ view: { driver }, session }: TabScene, formId?: string): Promise<Form[]> {
  const documents = await inEachDocument(driver, async (frame) =>
    (await driver.call(frame, 'modelForms')).map((info) => ({ frame, ...info })),
  );
  const forms = documents
    .flat()
    .sort((a, b) => b.fields.length - a.fields.length)
    .map(({ frame, id, fields, ...rest }) => {
      const key = keyOf({ frame, id });
      const form: Form = { ...rest, key, formId: session.surface.formIdFor?.(`fm:${key}`) ?? key, fields: [] };
      form.fields = fields.map((field) => ({ ...field, form, handle: { frame, id: field.id } }));
      return form;
    });
  if (formId === undefined) return forms;
  const named = forms.filter((form) => form.formId === formId || form.key === keyIn(formId));
  if (named.length) return named;
  throw new Failure(
    'selector_not_found',
    `The form ${formId} is not on the page. Leave formId out, or use one of these.`,
    {
      forms: forms.map((form) => ({ formId: form.formId, name: form.name, fieldCount: form.fields.length })),
    },
  );
}

/** Asks each frame about its own among `located`, and puts the answers together. */
async function perFrame<Item extends { handle: Handle }, Answer>(
  located: Item[],
  ask: (own: Item[], ids: number[]) => Promise<Answer[]>,
): Promise<Answer[]> {
  const frames = new Set(located.map(({ handle }) => handle.frame));
  const groups = [...frames].map((frame) => located.filter(({ handle }) => handle.frame === frame));
  return (
    await Promise.all(
      groups.map((own) =>
        ask(
          own,
          own.map(({ handle }) => handle.id),
        ),
      ),
    )
  ).flat();
}

export async function contextsOf<Item extends { handle: Handle }>(
  { view }: TabScene,
  located: Item[],
): Promise<Map<Item, Context | undefined>> {
  return new Map(
    await perFrame(located, async (own, ids) => {
      const contexts = await view.driver.call((own[0] as Item).handle.frame, 'modelContexts', ids);
      return own.map((item, at) => [item, contexts[at]] as const);
    }),
  );
}

export const inContext = <Item extends { handle: Handle }>(
  { view }: TabScene,
  located: Item[],
  context: Filter,
): Promise<Item[]> =>
  perFrame(located, async (own, ids) => {
    const kept = await view.driver.call((own[0] as Item).handle.frame, 'modelInContext', ids, context);
    return own.filter(({ handle }) => kept.includes(handle.id));
  });
