// Changes real pages in many ways, and counts how often a recorded target is found again, missed or mistaken.
//   REPAIR_PAGES     a folder of saved .html pages, or addresses with spaces between them (default: TiddlyWiki)
//   REPAIR_TARGETS   how many to take from each page (default 20)
//   REPAIR_SHARE     the share of the targets that each change is tried on (default 1)
//   REPAIR_SEED      default 1
//   REPAIR_HELD_OUT  0 leaves out the changes that tuning must not see
//   REPAIR_TRIALS    a file to write every case that was not right to, as JSON
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Page } from 'playwright-core';
import { startBrowser } from '../../tests/support/browser.ts';
import { startWiki } from '../../tests/support/wiki.ts';
import { queryFor } from '../repair/learning.ts';
import type { RepairBench, Trial } from '../repair/page.ts';
import script from '../repair/page.ts?script';
import { printTable } from '../support/report.ts';

declare const bench: RepairBench;

const TARGETS_PER_PAGE = Number(process.env.REPAIR_TARGETS ?? 20);
const LEAST_FOUND = 0.95;
const MOST_WRONG = 0.005;
const WIKI_PAGES = [
  'ControlPanel',
  'AdvancedSearch',
  'TagManager',
  'Manager',
  'core/ui/SideBar/Tools',
  'core/ui/ControlPanel/Toolbars/ViewToolbar',
];

const { REPAIR_PAGES, REPAIR_SEED = '1', REPAIR_SHARE = '1', REPAIR_HELD_OUT, REPAIR_TRIALS } = process.env;

function addressesIn(given: string): string[] {
  if (/^https?:/.test(given)) return given.split(/\s+/);
  const files = readdirSync(given).filter((name) => /\.html?$/.test(name));
  return files.sort().map((name) => pathToFileURL(join(given, name)).href);
}

async function tryPage(page: Page, url: string, taken: string[]) {
  const seed = Number(REPAIR_SEED) * 1000 + taken.length;
  await page.goto('about:blank');
  await page.goto(url, { waitUntil: url.startsWith('file') ? 'load' : 'networkidle' });
  await page.evaluate(script);
  const html = await page.evaluate(() => bench.frozen());
  await page.goto('about:blank');
  await page.setContent(html);
  await page.evaluate(script);
  const sample = await page.evaluate((args) => bench.sample(...args), [seed, TARGETS_PER_PAGE, taken] as [
    number,
    number,
    string[],
  ]);
  taken.push(...sample.map(({ key }) => key));
  const cases = sample.map(({ mark, seen }) => ({ mark, query: queryFor(seen) }));
  const trials = await page.evaluate((args) => bench.trials(...args), [
    seed,
    cases,
    REPAIR_HELD_OUT !== '0',
    Number(REPAIR_SHARE),
  ] as Parameters<RepairBench['trials']>);
  return trials.map((trial) => ({ ...trial, url, query: cases.find(({ mark }) => mark === trial.mark)?.query }));
}

function ratesOf(trials: Trial[]) {
  const surviving = trials.filter(({ ends }) => !ends);
  const found = surviving.filter(({ verdict }) => verdict === 'found');
  const wrong = trials.filter(({ verdict }) => verdict === 'wrong');
  return {
    found: found.length / surviving.length,
    repaired: found.filter(({ repaired }) => repaired).length,
    wrong: wrong.length,
  };
}

function line(name: string, trials: Trial[]): string[] {
  const { found, repaired, wrong } = ratesOf(trials);
  const percent = (share: number, digits: number): string => `${(100 * share).toFixed(digits)}%`;
  const ofSurviving = Number.isNaN(found) ? ['', ''] : [percent(found, 1), String(repaired)];
  return [name, String(trials.length), ...ofSurviving, `${wrong} (${percent(wrong / trials.length, 2)})`];
}

function report(trials: Trial[]): void {
  const part = (title: string, own: Trial[]): string[][] => [
    ...[...new Set(own.map(({ change }) => change))].map((name) =>
      line(
        name,
        own.filter(({ change }) => change === name),
      ),
    ),
    ...(own.length ? [line(`**${title}**`, own)] : []),
  ];
  printTable([
    ['Change', 'Cases', 'Found', 'Of those, by repair', 'Wrong'],
    ...part(
      'Used in tuning',
      trials.filter(({ heldOut }) => !heldOut),
    ),
    ...part(
      'Held out',
      trials.filter(({ heldOut }) => heldOut),
    ),
    line('**All**', trials),
  ]);
  const { found, wrong } = ratesOf(trials);
  const isMet = found >= LEAST_FOUND && wrong / trials.length < MOST_WRONG;
  console.log(`At least 95% found and under 0.5% wrong: ${isMet ? 'met' : 'MISSED'}`);
}

export async function run(): Promise<void> {
  const wiki = REPAIR_PAGES ? undefined : await startWiki();
  const addresses = REPAIR_PAGES
    ? addressesIn(REPAIR_PAGES)
    : WIKI_PAGES.map((title) => `${wiki?.url}/#${encodeURIComponent(`$:/${title}`)}`);
  const browser = await startBrowser();
  try {
    const taken: string[] = [];
    const trials: Awaited<ReturnType<typeof tryPage>> = [];
    await browser.asPerson(undefined, async (page) => {
      for (const url of addresses) {
        trials.push(...(await tryPage(page, url, taken)));
        console.error(`${url}: ${taken.length} targets so far`);
      }
    });
    const bound = trials.filter(({ change, query }) => change === 'Nothing' && (query?.item ?? query?.text));
    console.log(`${taken.length} targets, ${bound.length} of them bound to a record, on ${addresses.length} pages`);
    report(trials);
    if (REPAIR_TRIALS)
      writeFileSync(
        REPAIR_TRIALS,
        JSON.stringify(trials.filter(({ verdict, ends }) => verdict === 'wrong' || (verdict === 'none' && !ends))),
      );
  } finally {
    await Promise.all([browser.close(), wiki?.close()]);
  }
}
