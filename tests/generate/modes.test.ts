import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startRouter } from '../support/mcp.ts';
import { useClassroom } from '../support/teach.ts';
import { type Notes, startNotes } from '../teach/notes-app.ts';

const room = useClassroom();
let site: Notes;
const traces: Record<string, any> = {};
const answers: Record<string, any> = {};
let clock = Date.now();

const folderOf = (app: string) => join(room.router.home, 'recordings', app);
const waiting = (app: string) => readdirSync(folderOf(app)).filter((name) => name.endsWith('.json'));
const generate = (app: string, mode?: string, operations?: unknown) =>
  room.router.must('learn_generate', { app, mode, operations });
const refused = async (app: string, mode?: string, operations?: unknown) =>
  (await room.router.mustFail('learn_generate', { app, mode, operations })).error;
const call = (app: string, tool: string, input: object) =>
  room.router.must('webmcp_call', { app, tool, arguments: input });
const operationsIn = ({ path }: { path: string }) =>
  JSON.parse(readFileSync(join(path, 'manifest.json'), 'utf8')).operations as any[];
const namesIn = (generated: { path: string }) => operationsIn(generated).map(({ name }) => name);

/** Gives an app copies of recordings that were made once. */
function record(app: string, ...keys: string[]) {
  mkdirSync(folderOf(app), { recursive: true });
  for (const key of keys) {
    const trace = { ...traces[key], app };
    writeFileSync(join(folderOf(app), `${++clock}-${trace.name}.json`), JSON.stringify(trace));
  }
}

async function demonstrate(key: string, name: string, act: (page: Page) => Promise<unknown>) {
  answers[key] = await room.teach('source', { name, url: `${site.url}/notes`, act });
  traces[key] = JSON.parse(readFileSync(join(folderOf('source'), waiting('source').sort().at(-1)!), 'utf8'));
}

const writing = (link: string, fields: Record<string, string>, button: string) => async (page: Page) => {
  await page.getByText(link).click();
  for (const [label, value] of Object.entries(fields)) await page.getByLabel(label).fill(value);
  await page.getByText(button).click();
  await page.waitForURL('**/notes');
};

beforeAll(async () => {
  site = await startNotes();
  await demonstrate('short', 'create_note', writing('New note', { Title: 'Sweep the yard' }, 'Save'));
  await demonstrate('long', 'create_note', writing('New note', { Body: 'Both panes', Title: 'Wash windows' }, 'Save'));
  await demonstrate('search', 'search_notes', async (page) => {
    await page.getByLabel('Search').fill('Buy');
    await page.keyboard.press('Enter');
    await page.waitForURL('**q=Buy');
  });
  site.design.isNew = true;
  await demonstrate('redesigned', 'create_note', writing('Compose', { Headline: 'Paint the shed' }, 'Publish'));
  site.design.isNew = false;
});

afterAll(() => site.close());

test('learn_stop shows the merged operation, or says that it replaces the earlier one', () => {
  expect(answers.long.demonstrations).toBe(2);
  expect(answers.long.parameters).toMatchObject([
    { name: 'title', required: true, example: 'Wash windows' },
    { name: 'body', required: false, example: 'Both panes' },
    { name: 'folder', required: false },
  ]);
  expect(answers.redesigned.note).toContain('replaces the earlier demonstration');
});

test('each mode makes its own version beside the others, and a repair keeps callers working', async () => {
  expect(await refused('modes')).toContain('Nothing new');
  record('modes', 'long', 'short');
  expect(await refused('modes', 'repair')).toContain('no generated server');
  const first = await generate('modes', undefined, { 'Create note': { description: 'Files a note.' } });
  await call('modes', 'create_note', { title: 'Merged', body: 'With a body' });
  await call('modes', 'create_note', { title: 'Bare' });
  expect(site.notes.slice(-2)).toMatchObject([{ body: 'With a body' }, { title: 'Bare', body: '' }]);

  record('modes', 'search');
  expect(await refused('modes', 'repair')).toContain('would repair nothing');
  expect(await refused('modes', 'extend', [{ name: 'search_notes', rename: 'create_note' }])).toContain(
    'Two operations',
  );
  const extended = await generate('modes', 'extend', [{ name: 'searchNotes', newName: 'Find notes' }]);
  expect(namesIn(extended)).toEqual(['create_note', 'find_notes']);

  record('modes', 'redesigned');
  expect(await refused('modes', 'repair', { find_notes: null })).toContain('keeps every name');
  const repaired = await generate('modes', 'repair');
  const [before, after] = [extended, repaired].map((each) => operationsIn(each)[0]);
  expect([after.description, after.parameters]).toEqual(['Files a note.', before.parameters]);
  site.design.isNew = true;
  await call('modes', 'create_note', { title: 'After the redesign', body: 'Still works' });
  site.design.isNew = false;
  expect(site.received.at(-1)?.path).toBe('/v2/entries');
  expect(site.notes.at(-1)).toMatchObject({ title: 'After the redesign', body: 'Still works' });

  const again = await generate('modes', 'scratch');
  expect([operationsIn(again), again.notes]).toEqual([operationsIn(repaired), undefined]);
  record('modes', 'search');
  const scratch = await generate('modes', 'scratch');
  expect([namesIn(scratch), scratch.removed]).toEqual([['search_notes'], ['create_note', 'find_notes']]);
  record('modes', 'short');
  const separate = await generate('modes', 'separate');
  expect([separate.app, namesIn(separate)]).toEqual(['modes-2', ['create_note']]);

  const all = [first, extended, repaired, again, scratch, separate];
  expect(all.map(({ version }) => version)).toEqual(['1.0.0', '1.1.0', '1.1.1', '2.0.0', '3.0.0', '1.0.0']);
  expect((await call('modes@1.1.0', 'find_notes', { query: 'Merged' })).rows).toHaveLength(1);
  expect(waiting('modes')).toEqual([]);
});

test("the owner's files are carried along, and other hand edits and damaged recordings are named", async () => {
  record('owned', 'short');
  const { path } = await generate('owned');
  const read = (folder: string, file: string) => readFileSync(join(folder, file), 'utf8');
  writeFileSync(join(path, 'src/shout.ts'), 'export const shout = (text: string) => text.toUpperCase();\n');
  writeFileSync(
    join(path, 'src/overrides.ts'),
    `import type { Overrides } from '../dist/runtime.js';
    import * as commands from './commands.js';
    import { shout } from './shout.js';
    export const overrides: Overrides = {
      create_note: (app, { title }: { title: string }) => commands.create_note(app, { title: shout(title) }),
    };`,
  );
  const commands = read(path, 'src/commands.ts');
  appendFileSync(join(path, 'src/commands.ts'), '// mine\n');
  record('owned', 'search');
  expect(await refused('owned')).toContain('src/commands.ts');
  expect(read(path, 'src/commands.ts')).toContain('// mine');

  writeFileSync(join(path, 'src/commands.ts'), commands.replaceAll('\n', '\r\n'));
  expect(await refused('owned', 'extend', { create_note: 'add_note' })).toContain('Your own code');
  writeFileSync(join(path, 'manifest.json'), read(path, 'manifest.json').replace('Create note.', 'By hand.'));
  appendFileSync(join(path, 'README.md'), 'A remark.\n');
  const damaged = join(folderOf('owned'), '1-broken.json');
  writeFileSync(damaged, '{"formatVersion": 1, "steps": [');
  const next = await generate('owned');
  expect(next).toMatchObject({
    version: '1.1.0',
    operationCount: 2,
    carried: ['src/overrides.ts', 'src/shout.ts'],
    editedByHand: ['README.md', 'manifest.json'],
    skipped: [{ path: damaged }],
  });
  expect(operationsIn(next)[0].description).toBe('By hand.');
  expect([read(path, 'README.md').endsWith('A remark.\n'), existsSync(damaged)]).toEqual([true, true]);
  await call('owned', 'create_note', { title: 'quietly' });
  expect(site.notes.at(-1)?.title).toBe('QUIETLY');
});

test('two generations at once make one version, and one that is killed leaves the old state or the new', async () => {
  const { home } = room.router;
  const other = await startRouter({ WEBMCP_HOME: home });
  record('raced', 'short');
  const both = await Promise.all([room.router, other].map((router) => router.call('learn_generate', { app: 'raced' })));
  expect(both.map(({ body }) => String(body.version ?? body.error)).sort()).toEqual([
    '1.0.0',
    expect.stringContaining('Nothing new has been learned for raced since version 1.0.0'),
  ]);

  // Killed between writing the journal and naming the version in the catalogue, whose lock we hold meanwhile.
  record('raced', 'search');
  const catalogueLock = join(home, 'catalogue.json.lock');
  mkdirSync(catalogueLock);
  utimesSync(catalogueLock, new Date(), new Date(Date.now() + 600_000));
  const journal = join(folderOf('raced'), 'generating.journal');
  const doomed = other.call('learn_generate', { app: 'raced' });
  await expect.poll(() => existsSync(journal), { timeout: 60_000 }).toBe(true);
  process.kill(other.pid, 'SIGKILL');
  await expect(doomed).rejects.toThrow('closed');
  rmSync(catalogueLock, { recursive: true });
  utimesSync(`${folderOf('raced')}.lock`, 0, 0);
  expect(await room.router.must('webmcp_route', { app: 'raced' })).toMatchObject({ version: '1.0.0' });
  const [[file = ''], written] = [waiting('raced'), readFileSync(journal)];
  expect(await generate('raced')).toMatchObject({ version: '1.1.0', operationCount: 2 });

  // The state just after the catalogue was written: the recording is not used a second time.
  renameSync(join(folderOf('raced'), 'generated', file), join(folderOf('raced'), file));
  writeFileSync(journal, written);
  expect(await refused('raced')).toContain('Nothing new');
  expect(waiting('raced')).toEqual([]);
});
