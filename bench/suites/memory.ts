// Memory of the router and the browser over 2,000 calls in a row.
import { strict as assert } from 'node:assert';
import { startDesk, valuesFor, type Way } from '../../tests/faults/desk.ts';
import { startBrowser } from '../../tests/support/browser.ts';
import { startRouter } from '../../tests/support/mcp.ts';
import { learnDesk } from '../support/desk.ts';
import { browserMb, residentMb } from '../support/memory.ts';
import { figure, printTable } from '../support/report.ts';

const CALLS = 2000;
const SAMPLE_EVERY = 200;
const WAYS: Way[] = ['by_form', 'by_fetch'];

export async function run(): Promise<void> {
  const [desk, browser] = await Promise.all([startDesk(), startBrowser()]);
  const router = await startRouter({ CHROME_CDP_URL: browser.url });
  const callApp = (tool: string, input: object): Promise<unknown> =>
    router.must('webmcp_call', { app: 'desk', tool, arguments: input });
  const round = [
    ...WAYS.map((way) => (mark: string) => callApp(way, valuesFor(mark))),
    () => router.must('geometra_snapshot'),
    () => callApp('run_script', { script: 'by_form; return inPage(() => document.title)' }),
  ];
  try {
    await learnDesk({ desk, browser, router }, WAYS);
    const rows = [['Calls', 'Router, MB', 'Browser, MB']];
    for (let call = 1; call <= CALLS; call++) {
      await round[(call - 1) % round.length]?.(`call${call}`);
      if (call % SAMPLE_EVERY) continue;
      rows.push([figure(call), figure(residentMb(router.pid)), figure(await browserMb(browser.socketUrl))]);
      console.error(rows.at(-1)?.join(' '));
    }
    assert.equal(desk.writesOf('call').length, (CALLS / round.length) * WAYS.length);
    printTable(rows);
  } finally {
    await router.close();
    await browser.close();
    desk.close();
  }
}
