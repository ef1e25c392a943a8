// Cuts into operations at seeded moments, and judges each result by the app's ledger.
// FAULT_RUNS sets the number of runs, and FAULT_SEED the seed.
import { setTimeout as pause } from 'node:timers/promises';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { DEBOUNCE_MS, type Reply, valuesFor, type Way, WRITES } from './desk.ts';
import { useStage } from './stage.ts';

const RUNS = Number(process.env.FAULT_RUNS ?? 30);
const SEED = Number(process.env.FAULT_SEED ?? 1);
const SHORT_DEADLINE_MS = 1500;
const WAYS = Object.keys(WRITES) as Way[];
const JOBS: Way[][] = [...WAYS.map((way) => [way]), ['by_fetch', 'by_form', 'by_socket']];

const stage = useStage(WAYS);
const pageDoes = (script: string) => () => stage.tell('Runtime.evaluate', script);
/** A fault is either done at some moment, or is the app's reply to a write. */
const FAULTS: Record<string, Reply | ((call: AbortController) => unknown)> = {
  'CDP dropped': () => stage.wire.drop(),
  'tab closed': () => stage.closeTabs(),
  'tab crashed': () => stage.tell('Page.crash'),
  'stray navigation': pageDoes(`location = location.pathname.length % 2 ? '/done' : location.pathname + '?again'`),
  'late dialog': pageDoes(`setTimeout(() => confirm('Are you still there?'))`),
  'call cancelled': (call) => call.abort(),
  'status 500': 'status 500',
  'no reply': 'silence',
  'connection reset': 'reset',
  'browser killed': () => stage.killBrowser(),
};

const marksOf = (job: Way[], mark: string) => job.map((_, index) => `${mark}x${index}x`);

/** The result, or nothing if the call was cancelled. Only a script can be given a deadline of its own. */
async function call(job: Way[], mark: string, signal?: AbortSignal, timeoutMs?: number) {
  const values = marksOf(job, mark).map(valuesFor);
  const script = job.map((way, index) => `await ${way}(${JSON.stringify(values[index])});`).join('');
  const request =
    job.length > 1 || timeoutMs
      ? { name: 'run_script', arguments: { script, timeoutMs } }
      : { name: job[0] as string, arguments: values[0] };
  const result = await stage.server.client.callTool(request, undefined, { signal }).catch((error: unknown) => {
    if (!signal?.aborted) throw error;
  });
  return result ? JSON.parse((result.content as any)[0].text) : undefined;
}

function judge(job: Way[], mark: string, result: any) {
  const writes = marksOf(job, mark).map(stage.desk.writesOf);
  const story = JSON.stringify({ mark, result, writes });
  const places = writes.flat().map((write) => write.split(' ')[0]);
  expect(places, `A write happened twice: ${story}`).toEqual([...new Set(places)]);
  const finished = result?.success ? job.length : (result?.completed?.length ?? 0);
  job.forEach((way, index) => {
    const own = writes[index] as string[];
    if (index < finished) expect(own, `A success was false: ${story}`).toHaveLength(WRITES[way]);
    if (WRITES[way] === 1) for (const write of own) expect(write, `A record is cut: ${story}`).toMatch(/Head.*Text/);
    if (result && index > finished) expect(own, `A batch went on after its failure: ${story}`).toEqual([]);
  });
  if (result?.success === false)
    expect(['partial', 'unknown', ...(places.length ? [] : ['none'])], story).toContain(result.effect);
}

/** How many packets to the browser and writes to the app each job takes: the moments at which it can be cut. */
const moments = new Map<Way[], number>();
const judged: Array<Parameters<typeof judge>> = [];
const outcomes: Record<string, number> = {};

function atEachMoment(happen: () => unknown, reply: () => Reply = () => 'answer') {
  stage.wire.beforeSending = async () => happen();
  stage.desk.onWrite = async () => {
    await happen();
    return reply();
  };
}

beforeAll(async () => {
  await call(['by_fetch'], 'warm');
  for (const [index, job] of JOBS.entries()) {
    atEachMoment(() => moments.set(job, (moments.get(job) ?? 0) + 1));
    expect(await call(job, `count${index}`)).toMatchObject({ success: true });
  }
});
afterAll(() => console.log(outcomes));

// Ten faults and seven jobs share no factor, so 70 runs in a row hold every pair.
const runs = fc.sample(fc.noBias(fc.integer({ min: 0, max: 999 })), { seed: SEED, numRuns: RUNS }).map((at, run) => ({
  run,
  at: at / 1000,
  job: JOBS[(run + SEED) % JOBS.length] as Way[],
  name: Object.keys(FAULTS)[run % Object.keys(FAULTS).length] as string,
}));

test.each(runs)('run $run: $name at $at of $job', async ({ run, at, job, name }) => {
  const fault = FAULTS[name];
  const controller = new AbortController();
  let done: unknown;
  if (typeof fault === 'function') {
    let left = Math.floor(at * (moments.get(job) as number));
    atEachMoment(() => (left-- === 0 ? (done = fault(controller)) : undefined));
  } else {
    let left = Math.floor(at * job.reduce((sum, way) => sum + WRITES[way], 0));
    atEachMoment(
      () => {},
      () => (left-- === 0 ? (fault as Reply) : 'answer'),
    );
  }
  const timeoutMs =
    fault === 'silence' || (fault === 'reset' && job.includes('by_socket')) ? SHORT_DEADLINE_MS : undefined;
  const result = await call(job, `cut${run}`, controller.signal, timeoutMs);
  atEachMoment(() => {});
  await done;
  // The next call would load the page again, and so hide a save that is still to come.
  if (job.includes('by_autosave')) await pause(DEBOUNCE_MS * 1.5);
  const next = await call(job.slice(0, 1), `next${run}`);
  const outcome = result ? (result.effect ?? 'success') : 'cancelled';
  outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
  judged.push([job, `cut${run}`, result], [job.slice(0, 1), `next${run}`, next]);
  judge(job, `cut${run}`, result);
  expect(next.error).toBeUndefined();
});

test('no write came late, and no tab was left behind', async () => {
  for (const run of judged) judge(...run);
  await expect.poll(() => stage.tabs(), { timeout: 20_000 }).toHaveLength(1);
});
