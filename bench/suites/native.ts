// The task manager demo in a process of its own, driven through a stdio MCP client.
import { strict as assert } from 'node:assert';
import { Deadline } from '../../runtime/base/deadline.ts';
import type { View } from '../../runtime/geometra/surface.ts';
import { NativeSurface } from '../../runtime/native/client/surface.ts';
import { startDemo } from '../../tests/native/demo.ts';
import { startRouter } from '../../tests/support/mcp.ts';
import { measure, type Rounds, type Spread } from '../support/measure.ts';
import { figure, printTable, withSpread } from '../support/report.ts';

const CLICK_TARGET_MS = 5;
const CLIENTS = 50;
const LIMIT_MS = 60_000;
const TASK = 'Rotate the signing keys';

async function timed(run: () => Promise<void>, rounds: Rounds): Promise<Spread> {
  const [result] = await measure([{ name: 'webmcp', part: 'ours', run }], rounds);
  if (!result?.ms) throw new Error(result?.error);
  return result.ms;
}

/** A click counts only if its result holds the status line of the new frame. */
async function clicks(rows: number): Promise<{ connect: number; toggle: Spread; remove?: Spread }> {
  const [demo, mcp] = await Promise.all([startDemo(rows), startRouter()]);
  async function click(role: string, name: string, status: string): Promise<void> {
    const { appeared } = await mcp.must('geometra_click', { role, name });
    assert(appeared.includes(status), `"${status}" did not appear`);
  }
  try {
    const start = performance.now();
    await mcp.must('geometra_connect', { url: demo.url });
    const connect = performance.now() - start;
    let done = false;
    const toggle = await timed(
      () => {
        done = !done;
        return click('checkbox', TASK, `Task ${done ? 'completed' : 'reopened'}: ${TASK}`);
      },
      { warmUps: 20, repeats: rows > 1000 ? 10 : 50 },
    );
    let row = 4;
    const removeNext = (): Promise<void> => {
      const title = `Backlog item ${++row}`;
      return click('button', `Delete ${title}`, `Task deleted: ${title}`);
    };
    return { connect, toggle, remove: rows > 100 ? await timed(removeNext, { warmUps: 3 }) : undefined };
  } finally {
    await Promise.all([mcp.close(), demo.close()]);
  }
}

/** Every client ticks a row of its own at the same moment, and waits until it sees all the others' ticks. */
async function convergence(): Promise<Spread> {
  const demo = await startDemo(CLIENTS);
  const open = (height?: number): Promise<NativeSurface> =>
    Deadline.run(LIMIT_MS, (deadline) => NativeSurface.open(demo.url, { height }, deadline));
  // Tall enough for every row, so that nobody scrolls the shared list.
  const clients = [await open(3000), ...(await Promise.all(Array.from({ length: CLIENTS - 1 }, () => open())))];
  const everyone = <T>(work: (view: View, index: number) => Promise<T>): Promise<T[]> =>
    Promise.all(
      clients.map((client, index) =>
        Deadline.run(LIMIT_MS, (deadline) => client.use(deadline, (view) => work(view, index))),
      ),
    );
  const ticked = async (view: View): Promise<number | undefined> =>
    (await view.read('find', { role: 'checkbox', checked: true }, { most: 0, detail: 'terse' }))[0]?.count;
  try {
    // The demo starts with its first task done.
    let expected = 1;
    const spread = await timed(async () => {
      expected = CLIENTS - expected;
      await everyone(async (view, index) => {
        const [choice] = await view.read('choose', { role: 'checkbox' }, { index });
        await view.click(choice?.best[0]?.id as string);
      });
      await everyone(async (view) => {
        while ((await ticked(view)) !== expected) await view.nextChange(LIMIT_MS);
      });
    }, {});
    const states = await everyone(async (view) => {
      // Its ack follows any frame that is still on the way.
      await view.hover({ x: 0, y: 0 });
      return JSON.stringify(await view.read('outline', { most: 1000, offset: 0 }));
    });
    assert.equal(new Set(states).size, 1, 'the clients hold different states');
    return spread;
  } finally {
    await Promise.all([...clients.map((client) => client.close()), demo.close()]);
  }
}

export async function run(): Promise<void> {
  const results = [];
  for (const rows of [4, 1000, 10_000]) results.push({ rows, ...(await clicks(rows)) });
  printTable([
    ['Rows', 'Tick a row, ms: median (quartiles)', 'Delete a row near the top, ms', 'Connect once, ms'],
    ...results.map(({ rows, toggle, remove, connect }) => [
      figure(rows),
      withSpread(toggle),
      remove ? withSpread(remove) : '',
      figure(connect),
    ]),
  ]);
  const [demo, thousand, tenThousand] = results.map(({ toggle }) => toggle.median) as [number, number, number];
  console.log(
    `A click on the demo: ${figure(demo)} ms, target ${CLICK_TARGET_MS} ms: ${demo < CLICK_TARGET_MS ? 'met' : 'MISSED'}`,
  );
  console.log(`From 1,000 to 10,000 rows, a click takes ${figure(tenThousand / thousand)}x as long`);
  console.log(`${CLIENTS} clients click at once and converge on one state: ${withSpread(await convergence())} ms`);
}
