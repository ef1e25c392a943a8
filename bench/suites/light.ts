// Learned operations on light pages, where the time is ours and not the app's.
import type { Page } from 'playwright-core';
import { FIELDS, startGenericSite } from '../support/generic-site.ts';
import { commandLine, generatedServer, learn, overHttp, playwrightPage, throughRouter } from '../support/lessons.ts';
import { type Contender, measure } from '../support/measure.ts';
import { type Answer, PLAYWRIGHT_FASTEST, startAgentBrowser, startPlaywrightMcp } from '../support/peers.ts';
import { agentBrowser, playwrightCode, playwrightDefault, rawCdp } from '../support/players.ts';
import { RAW_CDP, startRawPage } from '../support/raw.ts';
import { printComparison, verdict } from '../support/report.ts';

const TARGETS = { form: 2, formTokens: 8, batch: 3 };
const BATCHES = [40, 400];
const NAMES = FIELDS.map((label) => label.toLowerCase().replace(' ', '_'));

let serial = 0;
const newValues = (count: number): string[] => Array.from({ length: count }, () => `Value ${++serial}`);
const named = (values: string[]): Record<string, string> =>
  Object.fromEntries(NAMES.map((name, at) => [name, values[at] as string]));

async function sendForm(page: Page, values: string[]): Promise<void> {
  for (const [at, value] of values.entries()) await page.fill(`#f${at}`, value);
  await page.click('#send');
  await page.getByText('Thank you').waitFor();
}

/** It waits until each item is stored, as we do. */
async function addItem(page: Page, text: string): Promise<void> {
  await page.fill('#item', text);
  await Promise.all([page.waitForResponse('**/told'), page.click('#add')]);
}

export async function run(): Promise<void> {
  const site = await startGenericSite();
  const shown = newValues(FIELDS.length);
  const learned = await learn('light', [
    { name: 'send_form', url: `${site.url}/form`, values: named(shown), act: (page) => sendForm(page, shown) },
    {
      name: 'add_item',
      url: `${site.url}/items`,
      values: { text: 'First item' },
      act: (page) => addItem(page, 'First item'),
    },
  ]);
  const server = await generatedServer(learned);
  const ways = [server, await throughRouter(learned), await overHttp(learned), await commandLine(learned)];
  const raw = await startRawPage();
  const peers = [
    playwrightCode(await startPlaywrightMcp(PLAYWRIGHT_FASTEST)),
    playwrightDefault(await startPlaywrightMcp()),
    agentBrowser(await startAgentBrowser()),
    rawCdp(raw),
  ];
  const script = await playwrightPage();

  const sending = (name: string, part: Contender['part'], send: (values: string[]) => Promise<Answer>): Contender => ({
    name,
    part,
    async run() {
      const values = newValues(FIELDS.length);
      return (await site.confirmed(String(values), () => send(values))).tokens;
    },
  });
  const adding = (
    name: string,
    part: Contender['part'],
    count: number,
    add: (texts: string[]) => Promise<unknown>,
  ): Contender => ({
    name,
    part,
    async run() {
      const texts = newValues(count);
      await add(texts);
      if (!site.wasTold(texts)) throw new Error('The server did not get each item once.');
    },
  });

  try {
    const forms = await measure(
      [
        ...ways.map((way) => sending(way.name, 'ours', (values) => way.call('send_form', named(values)))),
        ...peers.map((peer) => sending(peer.name, peer.part, (values) => peer.form(`${site.url}/form`, values))),
      ],
      { warmUps: 3 },
    );
    printComparison('Open, fill and submit a 20-field form, learned', forms, TARGETS.form);
    const tokensOf = (name?: string): number => forms.find((form) => form.name === name)?.tokens ?? Number.NaN;
    console.log(
      `Fewer tokens than ${peers[1]?.name}: ${verdict(tokensOf(peers[1]?.name) / tokensOf(server.name), TARGETS.formTokens)}`,
    );
    for (const count of BATCHES) {
      const results = await measure(
        [
          adding('run_script', 'ours', count, (texts) =>
            server.call('run_script', {
              script: `for (const text of ${JSON.stringify(texts)}) await add_item(text);`,
              timeoutMs: 200_000,
            }),
          ),
          adding('Playwright loop', 'peer', count, async (texts) => {
            await script.page.goto(`${site.url}/items`);
            for (const text of texts) await addItem(script.page, text);
          }),
          adding(RAW_CDP, 'shown', count, async (texts) => {
            await raw.open(`${site.url}/items`);
            for (const [at, text] of texts.entries()) {
              await raw.fill({ '#item': text });
              await raw.click('#add');
              await raw.waitFor(`li:nth-child(${at + 1})`);
            }
          }),
        ].map((contender) =>
          contender.part === 'ours'
            ? { ...contender, prepare: () => server.call('run_script', { script: 'location.reload()' }) }
            : contender,
        ),
        { repeats: 1, rounds: count > 100 ? 1 : 5, warmUps: count > 100 ? 0 : 1 },
      );
      printComparison(`${count} operations on a light page`, results, TARGETS.batch);
    }
  } finally {
    await Promise.allSettled([...ways, ...peers, script].map((each) => each.close()));
    site.close();
  }
}
