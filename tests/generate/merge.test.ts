import fc from 'fast-check';
import { expect, test } from 'vitest';
import { statementsOf } from '../../learner/emit/statements.ts';
import { editsOf } from '../../learner/generation/edits.ts';
import { conform } from '../../learner/infer/conform.ts';
import type { Lesson } from '../../learner/infer/infer.ts';
import { merge } from '../../learner/infer/merge.ts';
import { renameParameters, revised } from '../../learner/infer/revise.ts';
import { checked } from '../../runtime/base/schema.ts';
import type { Operation, Parameter, Step, Text } from '../../runtime/operations/manifest.ts';
import { manifestSchema } from '../../runtime/operations/manifest-schema.ts';

const SEEDED = { seed: 7, numRuns: 200 };
const FIELDS = ['title', 'body', 'owner', 'due', 'tag'];

/** One person's way through a form. */
interface Showing {
  project: string;
  fields: Array<{ name: string; value: string; isParameter: boolean }>;
  /** A further button that they pressed. */
  presses?: string;
  request?: string;
}

function lessonOf({ project, fields, presses, request = 'POST /items' }: Showing): Lesson {
  const fingerprints: Operation['fingerprints'] = {};
  const target = (role: string, name: string) => {
    const ref = String(Object.keys(fingerprints).length + 1);
    fingerprints[ref] = { features: [`role=${role}`, `name=${name}`, `#${name}`, '^tag=form'], rivals: [] };
    return { role, name, ref };
  };
  const open = fields.filter(({ isParameter }) => isParameter);
  const steps: Step[] = [
    { action: 'open', path: `/projects/${project}/new` },
    ...fields.map(({ name, value, isParameter }): Step => {
      return { action: 'fill', target: target('textbox', name), value: isParameter ? [{ param: name }] : value };
    }),
    ...(presses ? [{ action: 'click' as const, target: target('button', presses) }] : []),
    { action: 'click', target: target('button', 'Save') },
  ];
  return {
    origins: ['http://app.test'],
    examples: Object.fromEntries(open.map(({ name, value }) => [name, value])),
    operation: {
      name: 'create_item',
      description: 'Create item.',
      kind: 'write',
      destructive: false,
      source: 'demonstrated',
      confidence: 0.9,
      parameters: open.map(({ name }) => ({ name, type: 'string', description: name, required: true })),
      steps,
      ending: { kind: 'commit', proof: { request, carries: open.map(({ name }) => name) }, evidence: {} },
      fingerprints,
      background: [],
    },
  };
}

/** What a call would do. Fields may be filled in any order, so they are sorted. */
function effectOf({ steps }: Operation, input: Record<string, unknown>) {
  const say = (text: Text | boolean) =>
    [text]
      .flat()
      .map((piece) => (typeof piece === 'object' ? input[piece.param] : piece))
      .join('');
  const done = steps
    .filter(({ when }) => !when || input[when])
    .map((step) =>
      step.action === 'open'
        ? step.path.replace(/\{(\w+)\}/g, (_, name) => String(input[name]))
        : `${say((step as any).target.name)}=${'value' in step ? say(step.value) : ''}`,
    );
  return [done[0], ...done.slice(1, -1).sort(), done.at(-1)];
}

/** The arguments that stand for a showing. */
function inputFor({ parameters }: Operation, { project, fields, presses }: Showing) {
  const all = { project, ...Object.fromEntries(fields.map(({ name, value }) => [name, value])), pin: Boolean(presses) };
  return Object.fromEntries(Object.entries(all).filter(([name]) => parameters.some((known) => known.name === name)));
}

const value = fc.constantFrom('red', 'green', 'blue');
const showing: fc.Arbitrary<Showing> = fc.record({
  project: fc.constantFrom('alpha', 'beta'),
  fields: fc
    .shuffledSubarray(FIELDS)
    .chain((names) =>
      fc.tuple(...names.map((name) => fc.record({ name: fc.constant(name), value, isParameter: fc.constant(true) }))),
    ),
});

function mergeAll(showings: Showing[]): Lesson {
  return showings.map(lessonOf).reduce((older, newer) => {
    const { lesson, conflict } = merge(older, newer);
    expect(conflict).toBeUndefined();
    return lesson!;
  });
}

test('a merged operation can do what each demonstration did, and requires only what all of them gave', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(showing, { minLength: 2, maxLength: 4 }), async (showings) => {
      const { operation } = mergeAll(showings);
      for (const each of showings) {
        const own = lessonOf(each);
        expect(effectOf(operation, inputFor(operation, each))).toEqual(effectOf(own.operation, own.examples));
      }
      const always = FIELDS.filter((name) => showings.every(({ fields }) => fields.some((it) => it.name === name)));
      const differing = new Set(showings.map(({ project }) => project)).size > 1 ? ['project'] : [];
      const required = operation.parameters.filter((parameter) => parameter.required).map(({ name }) => name);
      expect(required.sort()).toEqual([...always, ...differing].sort());
      const proof = operation.ending.kind === 'commit' ? operation.ending.proof : {};
      expect(new Set(proof.carries)).toEqual(new Set(showings.flatMap(({ fields }) => fields.map(({ name }) => name))));
      const manifest = { formatVersion: 1, app: 'a', displayName: 'a', version: '1.0.0', origins: [] };
      await checked(manifestSchema, { ...manifest, operations: [operation] }, 'manifest');
      expect(statementsOf(operation).at(-1)).toMatch(/\);$/);
    }),
    SEEDED,
  );
});

test('showing the same again changes nothing, and the inputs are left as they were', () => {
  fc.assert(
    fc.property(showing, fc.option(fc.constant('Pin'), { nil: undefined }), (each, presses) => {
      const [older, newer] = [lessonOf({ ...each, presses }), lessonOf({ ...each, presses })];
      expect(merge(older, newer).lesson).toEqual(lessonOf({ ...each, presses }));
      expect([older, newer]).toEqual([lessonOf({ ...each, presses }), older]);
    }),
    SEEDED,
  );
});

test('a constant is a parameter exactly when it differs, and neither value stays in the operation', () => {
  fc.assert(
    fc.property(value, value, (first, second) => {
      const withTag = (tag: string) => ({
        project: 'alpha',
        fields: [{ name: 'tag', value: tag, isParameter: false }],
      });
      const { operation, examples } = mergeAll([withTag(first), withTag(second)]);
      expect(examples).toEqual(first === second ? {} : { tag: second });
      expect(/"(red|green|blue)"/.test(JSON.stringify(operation))).toBe(first === second);
    }),
    SEEDED,
  );
});

const plain: Showing = { project: 'alpha', fields: [{ name: 'title', value: 'red', isParameter: true }] };

test('a click that is seen only sometimes gets a switch, which false leaves off', () => {
  for (const showings of [
    [plain, { ...plain, presses: 'Pin' }],
    [{ ...plain, presses: 'Pin' }, plain, { ...plain, presses: 'Pin' }],
  ]) {
    const { operation } = mergeAll(showings);
    expect(operation.parameters.at(-1)).toMatchObject({ name: 'pin', type: 'boolean', required: false });
    expect(effectOf(operation, { title: 'x', pin: true })).toContain('Pin=');
    expect(statementsOf(operation)).toContain('if (pin) {');
  }
});

test('one value that was typed in two fields by chance becomes two parameters', () => {
  const twice = lessonOf({ ...plain, fields: [...plain.fields, { name: 'body', value: 'red', isParameter: false }] });
  Object.assign(twice.operation.steps[2]!, { value: [{ param: 'title' }] });
  const apart = lessonOf({ ...plain, fields: [...plain.fields, { name: 'body', value: 'blue', isParameter: true }] });
  const { operation } = merge(twice, apart).lesson!;
  expect(effectOf(operation, { title: 'a', body: 'b' }).slice(1, 3)).toEqual(['body=b', 'title=a']);
});

test('demonstrations of different tasks are not merged, and the reason is given', () => {
  const conflict = (older: Showing, newer: Showing, isInstalled = false) =>
    merge(lessonOf(older), lessonOf(newer), { isInstalled }).conflict;
  expect(conflict(plain, { ...plain, request: 'DELETE /items' })).toContain('DELETE /items');
  expect(conflict(plain, { ...plain, project: 'alpha/old' })).toContain('different pages');
  expect(conflict({ ...plain, presses: 'Pin' }, { ...plain, presses: 'Archive' })).toContain('Archive');
  expect(conflict(plain, { ...plain, presses: 'Pin' }, true)).toContain('only one of them');
});

test('a repair keeps the names and order of the parameters, whatever they are called and wherever they now stand', () => {
  fc.assert(
    fc.property(showing, fc.boolean(), (each, isReversed) => {
      const older = renameParameters(lessonOf(each), (name) => `my_${name}`);
      const newer = lessonOf({ ...each, fields: isReversed ? each.fields.toReversed() : each.fields });
      const { operation } = conform(older.operation, newer).lesson;
      expect(operation.parameters).toEqual(older.operation.parameters);
      expect(effectOf(operation, older.examples)).toEqual(effectOf(older.operation, older.examples));
    }),
    SEEDED,
  );
});

test('a repair does not guess which of two unknown fields is which', () => {
  const form = (...names: string[]) =>
    lessonOf({ ...plain, fields: names.map((name) => ({ name, value: name, isParameter: true })) });
  expect(() => conform(form('title', 'body').operation, form('owner', 'due'))).toThrow(/plainly "title", "body"/);
  expect(() => conform(form('title').operation, form('title', 'due'))).toThrow(/also needs "due"/);
  const optional: Parameter = { name: 'tag', type: 'string', description: 'tag', required: false };
  const older = { ...form('title').operation, parameters: [...form('title').operation.parameters, optional] };
  expect(conform(older, form('title')).lost).toEqual(['tag']);
  expect(conform(older, form('title', 'tag')).lesson.operation.steps[2]?.when).toBe('tag');
});

test('a decision follows its value when the parameter is inferred under another name', () => {
  const decision = { inferredName: 'title_2', example: 'red', name: 'colour', isConstant: true };
  expect(revised(lessonOf(plain), [decision]).operation.parameters).toMatchObject([
    { name: 'colour', default: 'red', fixed: true },
  ]);
  expect(revised(lessonOf(plain), [{ ...decision, inferredName: 'title', example: 'blue' }])).toEqual(lessonOf(plain));
});

test('edits may be spelled in many ways, and anything else is refused by name', () => {
  for (const spelling of [[{ name: 'a', newName: 'Add note' }], { a: 'add_note' }, { a: { rename_to: 'add_note' } }])
    expect(editsOf(spelling)).toMatchObject([{ name: 'a', rename: 'add_note', drop: false }]);
  for (const spelling of [
    [{ name: 'a', remove: true }],
    [{ op: 'a', action: 'drop' }],
    { a: null },
    { name: 'a', keep: false },
  ])
    expect(editsOf(spelling)).toMatchObject([{ name: 'a', drop: true }]);
  expect(() => editsOf([{ name: 'a', dorp: true }])).toThrow('"dorp"');
  fc.assert(
    fc.property(fc.jsonValue(), (given) => {
      try {
        for (const { name } of editsOf(given)) expect(typeof name).toBe('string');
      } catch (error) {
        expect(error).toHaveProperty('category', 'state_error');
      }
    }),
    SEEDED,
  );
});
