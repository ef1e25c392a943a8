// What it costs to give each write a new connection, so that Chrome does not send it twice.
import { strict as assert } from 'node:assert';
import { startDesk, valuesFor, type Way } from '../../tests/faults/desk.ts';
import { startBrowser } from '../../tests/support/browser.ts';
import { startMcp, startRouter } from '../../tests/support/mcp.ts';
import { learnDesk } from '../support/desk.ts';
import { measure } from '../support/measure.ts';
import { printComparison } from '../support/report.ts';

const WAYS: Way[] = ['by_form', 'by_fetch'];

export async function run(): Promise<void> {
  const [desk, browser] = await Promise.all([startDesk(), startBrowser()]);
  const env = { CHROME_CDP_URL: browser.url };
  const router = await startRouter(env);
  const servers = [router];
  try {
    const path = await learnDesk({ desk, browser, router }, WAYS);
    const settings = Object.entries({
      'A new connection': await startMcp([path], env),
      'WEBMCP_REUSE_CONNECTIONS=1': await startMcp([path], { ...env, WEBMCP_REUSE_CONNECTIONS: '1' }),
    });
    servers.push(...settings.map(([, server]) => server));
    let calls = 0;
    for (const way of WAYS) {
      const contenders = settings.map(([name, server]) => ({
        name,
        part: 'ours' as const,
        async run(): Promise<void> {
          const mark = `call${++calls}x`;
          await server.must(way, valuesFor(mark));
          assert.equal(desk.writesOf(mark).length, 1);
        },
      }));
      printComparison(`A write ${way.replace('_', ' ')}`, await measure(contenders, { rounds: 20, warmUps: 3 }));
    }
  } finally {
    await Promise.all(servers.map((server) => server.close()));
    await browser.close();
    desk.close();
  }
}
