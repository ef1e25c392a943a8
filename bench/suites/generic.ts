// The generic tools beside their peers.
import { FIELDS, LARGER, ROWS, startGenericSite } from '../support/generic-site.ts';
import { measure } from '../support/measure.ts';
import {
  type Answer,
  PLAYWRIGHT_FASTEST,
  startAgentBrowser,
  startDevtoolsMcp,
  startPlaywrightMcp,
  startWebmcp,
} from '../support/peers.ts';
import {
  agentBrowser,
  devtoolsSlim,
  PLAYWRIGHT_DEFAULT,
  type Player,
  playwrightCode,
  playwrightDefault,
  rawCdp,
  webmcp,
  webmcpLookingFirst,
} from '../support/players.ts';
import { startRawPage } from '../support/raw.ts';
import { printComparison, verdict } from '../support/report.ts';

/** What the server must be told, and the work that tells it. */
type Task = [string, () => Promise<Answer>];

export async function run(): Promise<void> {
  const site = await startGenericSite();
  const ours = await startWebmcp();
  const players = [webmcp(ours)];
  let turn = 0;
  async function compare(
    task: string,
    target: number | undefined,
    path: string | undefined,
    act: (player: Player) => Task,
    more: Player[] = [],
  ) {
    if (path) for (const player of players) await player.open(site.url + path);
    const contenders = [...more, ...players].map((player) => ({
      name: player.name,
      part: player.part,
      run: async () => (await site.confirmed(...act(player))).tokens,
    }));
    const results = await measure(contenders, { warmUps: 3 });
    printComparison(task, results, target);
    return results;
  }
  try {
    players.push(playwrightCode(await startPlaywrightMcp(PLAYWRIGHT_FASTEST)));
    players.push(playwrightDefault(await startPlaywrightMcp()));
    players.push(agentBrowser(await startAgentBrowser()));
    players.push(devtoolsSlim(await startDevtoolsMcp(['--slim'])));
    players.push(rawCdp(await startRawPage()));

    await compare('One click', 4, '/simple', (player) => ['clicked', () => player.click()]);
    await compare('One click that posts a request', undefined, '/simple?post', (player) => [
      'clicked',
      () => player.click(),
    ]);
    await compare('One fill', 2, '/simple', (player) => {
      const text = `Note ${++turn}`;
      return [text, () => player.fill(text)];
    });
    const lookingFirst = { ...webmcp(ours), name: 'webmcp, reading the form first', form: webmcpLookingFirst(ours) };
    const formOf =
      (path: string, length: number) =>
      (player: Player): Task => {
        const values = Array.from({ length }, () => `Value ${++turn}`);
        return [String(values), () => player.form(site.url + path, values)];
      };
    const forms = await compare('Open, fill and submit a 20-field form', 2, undefined, formOf('/form', FIELDS.length), [
      lookingFirst,
    ]);
    const theirs = forms.find(({ name }) => name === PLAYWRIGHT_DEFAULT)?.tokens;
    for (const { name, part, tokens } of forms) {
      if (part === 'ours' && tokens && theirs)
        console.log(`${name}, fewer tokens than ${PLAYWRIGHT_DEFAULT}: ${verdict(theirs / tokens, 2)}`);
    }
    const rowAmong =
      (rows: number) =>
      (player: Player): Task => {
        const row = (++turn * 617) % rows;
        return [String(row), () => player.row(row)];
      };
    await compare("One row's button in a 2,000-row table", 2, '/table', rowAmong(ROWS));

    // Its snapshots of these pages would take minutes.
    const [slow] = players.splice(
      players.findIndex(({ name }) => name === PLAYWRIGHT_DEFAULT),
      1,
    );
    await slow?.close();
    await compare('A 200-field form', 2, undefined, formOf('/large/form', FIELDS.length * LARGER));
    await compare("One row's button in a 20,000-row table", 2, '/large/table', rowAmong(ROWS * LARGER));
  } finally {
    await Promise.allSettled(players.map((player) => player.close()));
    site.close();
  }
}
