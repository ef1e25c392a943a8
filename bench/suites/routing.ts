// What the router costs, through a real stdio client, with 1,000 apps in the catalogue.
import { join } from 'node:path';
import {
  catalogueOf,
  folderWith,
  listed,
  notesManifest,
  startNotes,
  storedCatalogue,
} from '../../tests/router/notes-app.ts';
import { startBrowser } from '../../tests/support/browser.ts';
import { webmcp } from '../../tests/support/cli.ts';
import { startMcp, startRouter } from '../../tests/support/mcp.ts';
import { scratchFolder } from '../../tests/support/scratch.ts';
import { measure, type Spread } from '../support/measure.ts';
import { figure, printTable, withSpread } from '../support/report.ts';

const APPS = 1000;
const ADDED_TARGET_MS = 5;
const ROUTE_TARGET_MS = 10;

const under = (ms: number, target: number): string =>
  `${figure(ms)} ms, target under ${target}: ${ms < target ? 'met' : 'MISSED'}`;

/** Plain hosts, anchored origins and wildcards in turn, as people and the learner write them. */
const patternOf = (index: number): string =>
  [
    `app${index}\\.example\\.test`,
    `^https://app${index}\\.example\\.test(/|$)`,
    `.*\\.example\\.test/(a|b)/team${index}`,
  ][index % 3] as string;

async function crowdedHome(url: string): Promise<string> {
  const home = scratchFolder();
  const { code, stderr } = await webmcp(home, ['install', folderWith({ 'manifest.json': notesManifest({ url }) })]);
  if (code) throw new Error(stderr);
  const { applications } = storedCatalogue(home);
  for (let index = 1; index < APPS; index++)
    Object.assign(applications, listed(`app${index}`, { urlPattern: patternOf(index) }, { path: 'MCPs/notes/server' }));
  return folderWith({ 'catalogue.json': catalogueOf(applications) }, home);
}

async function timed(tasks: Record<string, () => Promise<unknown>>, repeats: number): Promise<Spread[]> {
  const contenders = Object.entries(tasks).map(([name, task]) => ({
    name,
    part: 'ours' as const,
    run: () => task().then(() => {}),
  }));
  const results = await measure(contenders, { rounds: 10, repeats, warmUps: 3 });
  const spreads = results.map(({ name, ms, error }) => {
    if (!ms) throw new Error(`${name}: ${error}`);
    return ms;
  });
  printTable([
    ['', 'ms: median (quartiles)'],
    ...Object.keys(tasks).map((name, at) => [name, withSpread(spreads[at] as Spread)]),
  ]);
  return spreads;
}

export async function run(): Promise<void> {
  const [site, browser] = await Promise.all([startNotes(), startBrowser()]);
  const env = { CHROME_CDP_URL: browser.url, WEBMCP_HOME: await crowdedHome(site.url) };
  const [router, server] = await Promise.all([
    startRouter(env),
    startMcp([join(env.WEBMCP_HOME, 'MCPs/notes/server')], env),
  ]);
  async function route(url: string, expected: string): Promise<void> {
    const { app } = await router.must('webmcp_route', { url });
    if (app !== expected) throw new Error(`${url} was routed to ${app}`);
  }
  try {
    const first = performance.now();
    await route(site.url, 'notes');
    console.log(`The first route, which loads the catalogue and the server: ${figure(performance.now() - first)} ms`);
    let turn = 0;
    const routes = await timed(
      {
        [`Route among ${APPS} apps, the same one`]: () => route(site.url, 'notes'),
        [`Route among ${APPS} apps, a new one each time`]: () =>
          route(`https://app${(turn += 3)}.example.test/a/b`, `app${turn}`),
      },
      20,
    );
    console.log(`A route: ${under(Math.max(...routes.map(({ median }) => median)), ROUTE_TARGET_MS)}`);
    for (const [tool, input, repeats] of [
      ['show_scripts', {}, 20],
      ['create_note', { title: 'Timed' }, 3],
    ] as const) {
      // The list of notes is emptied so that every call meets the same page.
      const fresh = (call: () => Promise<unknown>) => (): Promise<unknown> => {
        site.notes.length = 0;
        return call();
      };
      const [direct, routed] = await timed(
        {
          [`${tool} on the server itself`]: fresh(() => server.must(tool, input)),
          [`${tool} through webmcp_call`]: fresh(() =>
            router.must('webmcp_call', { app: 'notes', tool, arguments: input }),
          ),
        },
        repeats,
      );
      console.log(
        `Added by the router: ${under((routed as Spread).median - (direct as Spread).median, ADDED_TARGET_MS)}`,
      );
    }
  } finally {
    await Promise.all([router.close(), server.close()]);
    await browser.close();
    site.close();
  }
}
