// Every release has to open the home folders that the releases before it wrote.
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { identify, Journal } from '../../cli/call/journal.ts';
import { infer } from '../../learner/infer/infer.ts';
import { readTrace } from '../../learner/record/store.ts';
import { readManifest } from '../../runtime/operations/manifest-file.ts';
import { readCatalogueFile } from '../../runtime/router/catalogue-file.ts';
import { startBrowser } from '../support/browser.ts';
import { webmcp } from '../support/cli.ts';
import { startMcp, startRouter } from '../support/mcp.ts';
import { scratchFolder } from '../support/scratch.ts';
import type { Site } from '../support/site.ts';
import { startSampleApp, TASKS } from './sample-app.ts';

const SERVER = 'MCPs/cards/server';
const TRACES = 'recordings/cards/generated';
const STEPS = 'choose click doubleClick drag fill followTab hover open press rightClick see upload';

const stored = (path: string) => JSON.parse(readFileSync(path, 'utf8'));
const filesIn = (folder: string, ending: string) =>
  readdirSync(folder).flatMap((name) => (name.endsWith(ending) ? join(folder, name) : []));

let site: Site;
beforeAll(async () => void (site = await startSampleApp()));
afterAll(() => site.close());

describe.each(readdirSync('tests/samples'))('the home folder of release %s', (release) => {
  const sample = join('tests/samples', release);
  function copy() {
    const home = scratchFolder();
    cpSync(sample, home, { recursive: true });
    return home;
  }

  test('its catalogue, manifest and traces open whole, and the traces can be learned again', async () => {
    const catalogue = join(sample, 'catalogue.json');
    expect(await readCatalogueFile(catalogue)).toEqual(stored(catalogue));
    const manifest = await readManifest(join(sample, SERVER));
    expect(manifest).toEqual(stored(join(sample, SERVER, 'manifest.json')));
    const kinds = (found: string[]) => [...new Set(found)].sort().join(' ');
    expect(kinds(manifest.operations.flatMap(({ steps }) => steps.map(({ action }) => action)))).toBe(STEPS);
    expect(kinds(manifest.operations.map(({ ending }) => ending.kind))).toBe('commit download rows');
    const learned = [];
    for (const path of filesIn(join(sample, TRACES), '.json')) {
      const trace = await readTrace(path);
      expect(trace).toEqual(stored(path));
      learned.push(infer(trace).operation.name);
    }
    expect(learned).toEqual(Object.keys(TASKS));
  });

  test('its journal still knows the row that was done', async () => {
    const home = scratchFolder();
    vi.stubEnv('WEBMCP_HOME', home);
    onTestFinished(() => void vi.unstubAllEnvs());
    await (await Journal.open(['job'], false)).close();
    const [from, to] = [sample, home].map((folder) => filesIn(join(folder, 'journals'), '.jsonl')[0] as string);
    cpSync(from as string, to as string);
    const journal = await Journal.open(['job'], false);
    const rows = identify(
      ['Amber', 'Birch'].map((card) => ({ line: 2, input: { card } })),
      { type: 'object' },
    );
    expect(rows.map((row) => journal.stateOf(row))).toEqual(['done', undefined]);
    await journal.close();
  });

  test('its server builds, and runs every operation under its rules', async () => {
    const home = copy();
    const [browser, built] = await Promise.all([startBrowser(), webmcp(home, ['build', 'cards'])]);
    onTestFinished(() => browser.close());
    expect(built).toMatchObject({ code: 0 });
    const env = { WEBMCP_HOME: home, WEBMCP_APP_URL: site.url, CHROME_CDP_URL: browser.url };
    const server = await startMcp([join(home, SERVER)], env);
    const { must } = server;
    onTestFinished(() => server.close());
    const file = join(scratchFolder(), 'plan.txt');
    writeFileSync(file, 'A plan');
    site.received.length = 0;
    await must('rename_card', { card: 'Cedar', title: 'Willow' });
    await must('archive_card', { card: 'Amber' });
    await must('publish_card', { card: 'Cedar' });
    await must('move_card', { card: 'Amber', lane: 'Finished' });
    await must('add_attachment', { password: 'other words 8', size: 'Large', file });
    expect(site.received.map(({ body }) => JSON.parse(body))).toEqual([
      ['Cedar', 'Willow'],
      ['Amber'],
      ['Cedar'],
      ['Amber', 'Finished'],
      ['other words 8', 'Large', 'plan.txt'],
    ]);
    expect((await must('list_cards')).rows).toContainEqual({ card: 'Cedar', colour: 'cedar brown' });
    expect(readFileSync((await must('download_report')).path, 'utf8')).toBe('Three cards');
  });

  test('a file that is damaged, or of a newer format, is named and left as it is', async () => {
    const cut = (text: string) => text.slice(0, text.length / 2);
    const newer = (text: string) =>
      text.replace(/"formatVersion": ?1/, '"formatVersion":99').replace('"2.0.0"', '"99.0.0"');
    const home = copy();
    writeFileSync(join(home, 'control.json'), '{}');
    const router = await startRouter({ WEBMCP_HOME: home });
    onTestFinished(router.close);
    const waiting = join(home, 'recordings/cards/1-rename_card.json');
    cpSync(filesIn(join(home, TRACES), '.json')[0] as string, waiting);
    for (const path of [join(home, 'catalogue.json'), join(home, SERVER, 'manifest.json'), waiting]) {
      const whole = readFileSync(path, 'utf8');
      for (const spoilt of [cut(whole), newer(whole)]) {
        writeFileSync(path, spoilt);
        expect((await router.mustFail('learn_generate', { app: 'cards' })).error).toContain(path);
        expect(readFileSync(path, 'utf8')).toBe(spoilt);
      }
      writeFileSync(path, whole);
    }
  });
});
