// The whole line, on a real app.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Mcp, startMcp } from '../support/mcp.ts';
import { scratchFolder } from '../support/scratch.ts';
import { useClassroom } from '../support/teach.ts';
import { startWiki, type Wiki, wikiTasks } from '../support/wiki.ts';

const room = useClassroom();
let wiki: Wiki;
let server: Mcp;
let folder: string;

beforeAll(async () => {
  wiki = await startWiki(['Apple Pie', 'Apple Cider', 'Tomato Soup', 'Lisbon Trip', 'Kyoto Trip']);
  const teach = (name: keyof typeof wikiTasks, values: any, hints: object = { values }) =>
    room.teach('wiki', { name, url: wiki.url, act: (page) => wikiTasks[name](page, values), ...hints });
  await teach('create_note', { title: 'Banana Bread', tag: 'baking', text: 'Mash three bananas.' });
  await teach('edit_note', { title: 'Tomato Soup', text: 'Add cream at the end.' });
  await teach('search_notes', { query: 'Apple' }, { returns: ['Apple Pie', 'Apple Cider'] });
  await teach('delete_note', { title: 'Apple Cider' });
  const { path } = await room.router.must('learn_generate', { app: 'wiki' });
  folder = join(scratchFolder(), 'moved server');
  cpSync(path, folder, { recursive: true });
  server = await startMcp([folder], { CHROME_CDP_URL: room.browser.url });
});
afterAll(async () => {
  await server.close();
  await wiki.close();
});

test('the moved server lists its operations and the built-in tools, honestly annotated', () => {
  const hints = Object.fromEntries(server.tools.map(({ name, annotations }) => [name, annotations]));
  expect(Object.keys(hints)).toEqual([
    'create_note',
    'edit_note',
    'search_notes',
    'delete_note',
    'health_check',
    'get_page_state',
    'show_scripts',
    'run_script',
  ]);
  expect(hints).toMatchObject({
    create_note: { destructiveHint: false },
    search_notes: { readOnlyHint: true },
    delete_note: { destructiveHint: true },
  });
});

test('a note is stored, and its draft gone, when the call returns', async () => {
  const note = { title: 'Zoë\'s "naïve" 笔记', text: 'Déjà vu: <b>"東京"</b>\nand a second line' };
  await server.must('create_note', { ...note, tag: 'été' });
  const notes = await wiki.notes();
  expect(notes).toContainEqual({ ...note, tags: 'été' });
  expect(notes.filter(({ title }) => title.startsWith('Draft'))).toEqual([]);
});

test('the named note is edited, found and deleted', async () => {
  expect(await server.must('edit_note', { title: 'Lisbon Trip', text: 'Book the ferry.' })).toMatchObject({
    readback: 'Book the ferry.',
  });
  expect(await wiki.notes()).toContainEqual({ title: 'Lisbon Trip', text: 'Book the ferry.', tags: '' });
  const { rows } = await server.must('search_notes', { query: 'Trip' });
  expect(rows.map((row: object) => Object.values(row)[0])).toEqual(['Kyoto Trip', 'Lisbon Trip']);
  await server.must('delete_note', { title: 'Kyoto Trip' });
  expect((await wiki.notes()).map(({ title }) => title)).not.toContain('Kyoto Trip');
});

test('a name that only begins another is refused', async () => {
  const before = await wiki.notes();
  const error = await server.mustFail('delete_note', { title: 'Apple' });
  expect(error).toMatchObject({
    category: 'selector_not_found',
    effect: 'none',
    error: expect.stringContaining('Apple Pie'),
  });
  expect(await wiki.notes()).toEqual(before);
});

test("the folder holds nothing of the demonstration's records", () => {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const text = files.map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8')).join('\n');
  for (const value of ['Banana', 'baking', 'bananas', 'Tomato', 'Add cream', 'Cider', 'Seeded.'])
    expect(text).not.toContain(value);
});
