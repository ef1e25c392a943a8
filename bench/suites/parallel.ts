// Rows a second through `webmcp call --each`, against `--parallel`. Each run is a whole command, start-up included.
import { strict as assert } from 'node:assert';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { startOrders } from '../../tests/cli/orders-app.ts';
import { startBrowser } from '../../tests/support/browser.ts';
import { webmcp } from '../../tests/support/cli.ts';
import { scratchFolder } from '../../tests/support/scratch.ts';
import { type Contender, measure } from '../support/measure.ts';
import { figure, printTable, withSpread } from '../support/report.ts';

const ROWS = 48;
const WIDTHS = [1, 2, 4, 8];
/** With no delay the machine's cores are the limit; with one, the waiting is. */
const SAVE_DELAYS_MS = [0, 250];

export async function run(): Promise<void> {
  const home = scratchFolder();
  const file = join(home, 'rows.csv');
  const titles = Array.from({ length: ROWS }, (_, row) => `Order ${row}`);
  const app = await startOrders();
  await app.install(home);
  writeFileSync(file, ['title', ...titles].join('\n'));
  // With BROWSER_WS_ENDPOINT set, that pool is measured instead.
  const browser = await startBrowser();
  const contender = (width: number): Contender => ({
    name: String(width),
    part: 'ours',
    async run() {
      app.stored = [];
      const args = ['call', 'orders', 'add_order', '--each', file, '--restart', '--parallel', String(width)];
      const { code, stderr } = await webmcp(home, args, { env: { CHROME_CDP_URL: browser.url } });
      assert.equal(code, 0, stderr);
      assert.deepEqual(app.stored.toSorted(), titles.toSorted());
    },
  });
  try {
    for (const delay of SAVE_DELAYS_MS) {
      app.hold = () => pause(delay);
      const results = await measure(WIDTHS.map(contender), { repeats: 1, warmUps: 0 });
      const alone = results[0]?.ms?.median ?? Number.NaN;
      printTable([
        [`--parallel, a save takes ${delay} ms`, `${ROWS} rows, ms: median (quartiles)`, 'Rows a second', 'Against 1'],
        ...results.map(({ name, ms, error }) => {
          assert(ms, error);
          return [name, withSpread(ms), figure((ROWS / ms.median) * 1000), `${figure(alone / ms.median)}x`];
        }),
      ]);
    }
  } finally {
    app.close();
    await browser.close();
  }
}
