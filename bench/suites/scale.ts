// What ten times the page, and ten times the recording, cost in processor time, which other work does not inflate.
import { strict as assert } from 'node:assert';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { infer } from '../../learner/infer/infer.ts';
import { startBrowser, type TestBrowser } from '../../tests/support/browser.ts';
import { type Mcp, startRouter } from '../../tests/support/mcp.ts';
import { type Site, startSite } from '../../tests/support/site.ts';
import { residentMb } from '../support/memory.ts';
import { browserProcessorMs, processorMs } from '../support/processor.ts';
import { figure, printTable } from '../support/report.ts';

const ELEMENTS_PER_ROW = 5;

interface Rig {
  browser: TestBrowser;
  router: Mcp;
  site: Site;
  /** Notes the milliseconds that `work` takes of this process, the router and the browser together. */
  timed: <T>(name: string, work: () => Promise<T> | T) => Promise<T>;
  figures: Map<string, number>;
}

async function largePage({ browser, router, site, timed }: Rig, elements: number): Promise<void> {
  const row = (index: number): string =>
    `<tr><td><a href="/${index}">Part ${index}</a><td><button value="${index}">Delete</button>`;
  const rows = Array.from({ length: elements / ELEMENTS_PER_ROW }, (_, index) => row(index)).join('');
  site.routes['/'] = `<!doctype html><table><thead><tr><th>Name<th></thead><tbody>${rows}</table><script>
    onclick = ({ target }) => fetch('/parts/' + target.value, { method: 'DELETE' }).then(() => target.closest('tr').remove())</script>`;
  site.routes['DELETE /parts/*'] = () => ({ ok: true });
  const { targetId } = await timed('learn_start', () => router.must('learn_start', { app: 'parts', url: site.url }));
  await browser.asPerson(targetId, async (page) => {
    const { x, y } = await page.evaluate(() =>
      document.querySelectorAll('button')[3]?.getBoundingClientRect().toJSON(),
    );
    await timed('a recorded click', () =>
      Promise.all([page.waitForResponse('**/parts/3'), page.mouse.click(x + 5, y + 5)]),
    );
  });
  await timed('learn_stop', () => router.must('learn_stop', { name: 'delete_part', values: { name: 'Part 3' } }));
  await router.must('learn_generate', { app: 'parts' });
  const last = elements / ELEMENTS_PER_ROW - 1;
  const call = { app: 'parts', tool: 'delete_part', arguments: { name: `Part ${last}` } };
  await timed('a learned delete', () => router.must('webmcp_call', call));
  assert.equal(site.received.at(-1)?.path, `/parts/${last}`);
  for (const tool of ['geometra_snapshot', 'geometra_page_model']) await timed(tool, () => router.must(tool));
  await timed('geometra_query', () => router.must('geometra_query', { role: 'link', name: `Part ${last - 1}` }));
}

/** Every other step types a new value, and the next one saves it. */
async function longRecording({ browser, router, site, timed, figures }: Rig, steps: number): Promise<void> {
  site.routes['/'] = `<!doctype html><form><label>Entry <input id="entry" autofocus></label></form><script>
    onsubmit = (event) => { event.preventDefault(); fetch('/entries', { method: 'POST', body: entry.value }); entry.select(); }</script>`;
  site.routes['POST /entries'] = () => ({ ok: true });
  const { targetId } = await router.must('learn_start', { app: 'log', url: site.url });
  await browser.asPerson(targetId, async (page) => {
    await page.getByLabel('Entry').focus();
    await timed('recording', async () => {
      for (let entry = 0; entry < steps / 2; entry++) {
        await page.keyboard.insertText(`Entry ${entry} of the day`);
        await page.keyboard.press('Enter');
      }
    });
  });
  await timed('learn_stop', () => router.must('learn_stop', { name: 'add_entries' }));
  const folder = join(router.home, 'recordings', 'log');
  const text = readFileSync(join(folder, readdirSync(folder).find((name) => name.endsWith('.json')) ?? ''), 'utf8');
  const trace = JSON.parse(text);
  assert.equal(trace.steps.length, steps);
  await timed('inference alone', () => infer(trace));
  figures.set('the trace, kB', text.length / 1000);
}

async function compare(title: string, job: (rig: Rig, size: number) => Promise<void>, size: number): Promise<void> {
  const columns: Array<Map<string, number>> = [];
  const [browser, site] = await Promise.all([startBrowser(), startSite({})]);
  try {
    for (const each of [size / 10, size]) {
      const router = await startRouter({ CHROME_CDP_URL: browser.url, WEBMCP_TIMEOUT_MS: '240000' });
      const figures = new Map<string, number>();
      const timed: Rig['timed'] = async (name, work) => {
        const spent = async (): Promise<number> =>
          processorMs(process.pid) + processorMs(router.pid) + (await browserProcessorMs(browser.socketUrl));
        const before = await spent();
        const result = await work();
        figures.set(`${name}, ms`, (await spent()) - before);
        return result;
      };
      try {
        await job({ browser, router, site, timed, figures }, each);
        columns.push(figures.set('the router, MB', residentMb(router.pid)));
      } finally {
        await router.close();
      }
    }
  } finally {
    await browser.close();
    site.close();
  }
  const [small = new Map(), large = new Map()] = columns;
  printTable([
    [title, figure(size / 10), figure(size), 'Growth'],
    ...[...small].map(([name, low]) => [
      name,
      figure(low),
      figure(large.get(name)),
      `${figure(large.get(name) / low)}x`,
    ]),
  ]);
}

export async function run(): Promise<void> {
  await compare('Elements on the page', largePage, 50_000);
  await compare('Steps in the recording', longRecording, 2000);
}
