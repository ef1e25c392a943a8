// The generic tools beside their peers.
import { FIELDS, ROWS, startGenericSite } from '../support/generic-site.ts';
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
  webmcp,
  webmcpLookingFirst,
} from '../support/players.ts';
import { printComparison, verdict } from '../support/report.ts';

export async function run(): Promise<void> {
  const site = await startGenericSite();
  const ours = await startWebmcp();
  const players = [webmcp(ours)];
  let turn = 0;
  async function compare(
    task: string,
    target: number | undefined,
    path: string | undefined,
    act: (player: Player) => [string, () => Promise<Answer>],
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
    const forms = await compare(
      'Open, fill and submit a 20-field form',
      2,
      undefined,
      (player) => {
        const values = FIELDS.map(() => `Value ${++turn}`);
        return [String(values), () => player.form(`${site.url}/form`, values)];
      },
      [lookingFirst],
    );
    const theirs = forms.find(({ name }) => name === PLAYWRIGHT_DEFAULT)?.tokens;
    for (const { name, part, tokens } of forms) {
      if (part === 'ours' && tokens && theirs)
        console.log(`${name}, fewer tokens than ${PLAYWRIGHT_DEFAULT}: ${verdict(theirs / tokens, 2)}`);
    }
    await compare("One row's button in a 2,000-row table", 2, '/table', (player) => {
      const row = (++turn * 617) % ROWS;
      return [String(row), () => player.row(row)];
    });
  } finally {
    await Promise.allSettled(players.map((player) => player.close()));
    site.close();
  }
}
