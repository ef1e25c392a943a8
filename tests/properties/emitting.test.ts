import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { transformSync } from 'esbuild';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { commandsSource } from '../../learner/emit/commands.ts';
import { emitServer } from '../../learner/emit/emit.ts';
import { infer } from '../../learner/infer/infer.ts';
import type { Manifest, Operation } from '../../runtime/operations/manifest.ts';
import { scratchFolder } from '../support/scratch.ts';
import { formTrace } from './traces.ts';

const BREAKOUTS = [
  "'",
  '"',
  '`',
  '\\',
  '${escaped()}',
  '*/ escaped(); /*',
  '\n',
  '\r',
  '\u2028',
  '\u202e',
  '\0',
  '\ud800',
  '</script>',
  '{{app}}',
  '@ts-nocheck',
];
const pageText = fc
  .array(fc.oneof(fc.constantFrom(...BREAKOUTS), fc.string({ unit: 'grapheme', maxLength: 4 })), {
    minLength: 1,
    maxLength: 6,
  })
  .map((parts) => parts.join(''));
const parameterName = fc.constantFrom('title', 'class', 'app', 'input', 'await', 'String', 'create_note', 'undefined');

function manifestWith(text: string, name: string, operationName = 'create_note'): Manifest {
  const { operation } = infer(formTrace([{ label: 'Title', value: 'Shown' }]));
  const hostile: Operation = {
    ...operation,
    name: operationName,
    description: text,
    parameters: [{ name, type: 'string', description: text, required: true }],
    steps: [
      { action: 'open', path: '/' },
      {
        action: 'fill',
        target: { name: text, item: [[text, { param: name }]], ref: '1' },
        value: [{ param: name }, text],
      },
      { action: 'press', key: text },
    ],
    ending: { kind: 'commit', proof: { request: 'POST /notes', carries: [name] }, evidence: {} },
  };
  return { formatVersion: 1, app: 'notes', displayName: text, version: '1.0.0', origins: [], operations: [hostile] };
}

test('text from a page reaches the App unchanged, and never runs', async () => {
  await fc.assert(
    fc.asyncProperty(pageText, parameterName, async (text, name) => {
      const { code } = transformSync(commandsSource(manifestWith(text, name)), { loader: 'ts', format: 'cjs' });
      const module = { exports: {} as Record<string, any> };
      runInNewContext(code, { module, escaped: () => expect.unreachable() });
      const calls: unknown[][] = [];
      const note = (...args: unknown[]) => calls.push(args);
      await module.exports.create_note(
        { open: note, fill: note, press: note, commit: (action: () => void) => action() },
        { [name]: 'V' },
      );
      expect(calls).toEqual([
        ['/'],
        [{ name: text, within: { item: `${text}V` }, ref: 'create_note.1' }, `V${text}`],
        [text],
      ]);
    }),
    { seed: 2027, numRuns: 60 },
  );
});

test('such a server passes strict type checking, and is the same each time', async () => {
  const manifests = fc
    .sample(fc.tuple(pageText, parameterName), { seed: 2027, numRuns: 30 })
    .map(([text, name], index) => manifestWith(text, name, `note_${index}`));
  const manifest = { ...(manifests[0] as Manifest), operations: manifests.flatMap(({ operations }) => operations) };
  const folders = [scratchFolder(), scratchFolder()];
  for (const folder of folders) await emitServer(manifest, folder);
  for (const file of ['manifest.json', 'README.md', 'src/commands.ts', 'dist/commands.js']) {
    const [first, second] = folders.map((folder) => readFileSync(join(folder, file), 'utf8'));
    expect(second).toBe(first);
  }
  expect(JSON.parse(readFileSync(join(folders[0] as string, 'manifest.json'), 'utf8'))).toEqual(manifest);
});

test('a name that is no identifier is refused before anything is written', async () => {
  await expect(emitServer(manifestWith('x', 'a); escaped(); ('), scratchFolder())).rejects.toThrow(/Invalid manifest/);
  await expect(emitServer(manifestWith('x', 'title', 'run_script'), scratchFolder())).rejects.toThrow(
    /cannot be named/,
  );
});
