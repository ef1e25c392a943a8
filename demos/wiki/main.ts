// `npm start`: teaches one task on a real TiddlyWiki, generates its server, calls it, and checks what the wiki stored.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startBrowser } from '../../tests/support/browser.ts';
import { startMcp, startRouter } from '../../tests/support/mcp.ts';
import { startWiki, wikiTasks } from '../../tests/support/wiki.ts';

const heading = (text: string): void => console.log(`\n== ${text}`);

async function timed<T>(label: string, work: () => Promise<T>): Promise<T> {
  const began = performance.now();
  const result = await work();
  console.log(`${label}  (${Math.round(performance.now() - began)} ms)`);
  return result;
}

const [wiki, browser] = await Promise.all([startWiki(), startBrowser()]);
const env = { CHROME_CDP_URL: browser.url };
const started: Array<{ close(): Promise<void> }> = [browser, wiki];
try {
  const router = await startRouter(env);
  started.unshift(router);

  heading(`1. Show the task once, on the wiki at ${wiki.url}`);
  const shown = { title: 'Banana bread', tag: 'baking', text: 'Mash three bananas.' };
  const { targetId } = await router.must('learn_start', { app: 'wiki', url: wiki.url });
  await timed(`A script stands in for you and writes "${shown.title}"`, () =>
    browser.asPerson(targetId, (page) => wikiTasks.create_note(page, shown)),
  );

  heading('2. What was learned, with no model');
  const lesson = await router.must('learn_stop', { name: 'create_note', description: 'Create a note.', values: shown });
  const parameters = lesson.parameters.map(({ name, type }: { name: string; type: string }) => `${name}: ${type}`);
  console.log(
    `${lesson.name}({ ${parameters.join(', ')} }), confidence ${lesson.confidence}\nStored when ${lesson.proof}`,
  );

  heading('3. The generated server');
  const { path } = await timed('Generated and type-checked', () => router.must('learn_generate', { app: 'wiki' }));
  console.log(
    `${path}\n  ${[...readdirSync(path), ...readdirSync(join(path, 'src')).map((name) => `src/${name}`)].join('  ')}\n`,
  );
  console.log(readFileSync(join(path, 'src/commands.ts'), 'utf8'));

  heading('4. Call it with new values, through an MCP client');
  const server = await startMcp([path], env);
  started.unshift(server);
  const notes = ['Oslo weekend', 'Zoë\'s "naïve" 笔记', 'Tram 28', 'Lentil soup', 'Bike repair'].map(
    (title, index) => ({ title, tag: `tag${index}`, text: `About ${title}.` }),
  );
  const expectStored = async (wanted: typeof notes): Promise<void> => {
    const stored = await wiki.notes();
    for (const { title, tag, text } of wanted)
      assert.deepEqual(
        stored.find((note) => note.title === title),
        { title, text, tags: tag },
      );
  };
  for (const note of notes.slice(0, 2)) {
    await timed(`create_note(${JSON.stringify(note)})`, () => server.must('create_note', note));
    await expectStored([note]);
  }
  const script = `for (const note of ${JSON.stringify(notes.slice(2))}) await create_note(note);`;
  await timed('run_script with three more', () => server.must('run_script', { script }));
  await expectStored(notes);
  console.log(`\nThe wiki's server holds all ${notes.length} notes. To teach your own app: npm start -- learn URL`);
} finally {
  for (const each of started) await each.close();
}
