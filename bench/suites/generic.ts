// The generic tools beside their peers. We name things by label; the fast peers are given ready-made selectors.
import { FIELDS, ROWS, startGenericSite } from '../support/generic-site.ts';
import { type Contender, measure } from '../support/measure.ts';
import {
  type Answer,
  type McpPeer,
  PLAYWRIGHT_FASTEST,
  startAgentBrowser,
  startDevtoolsMcp,
  startPlaywrightMcp,
  startWebmcp,
} from '../support/peers.ts';
import { printComparison, verdict } from '../support/report.ts';

/** One tool's way of doing each task. */
interface Player extends Pick<Contender, 'name' | 'part'> {
  open(url: string): Promise<Answer>;
  click(): Promise<Answer>;
  fill(text: string): Promise<Answer>;
  form(url: string, values: string[]): Promise<Answer>;
  row(row: number): Promise<Answer>;
  close(): Promise<void>;
}

const PLAYWRIGHT_DEFAULT = 'Playwright MCP, default';
const rowButton = (row: number): string => `tr[data-row="${row}"] button`;

async function inOrder(...calls: Array<(previous: string) => Promise<Answer>>): Promise<Answer> {
  const total = { text: '', tokens: 0 };
  for (const call of calls) {
    const { text, tokens } = await call(total.text);
    Object.assign(total, { text, tokens: total.tokens + tokens });
  }
  return total;
}

const webmcp = (mcp: McpPeer): Player => ({
  name: 'webmcp',
  part: 'ours',
  open: (pageUrl) => mcp.call('geometra_connect', { pageUrl }),
  click: () => mcp.call('geometra_click', { role: 'button', name: 'Add' }),
  fill: (text) => mcp.call('geometra_fill_form', { valuesByLabel: { Title: text } }),
  form: (pageUrl, values) =>
    mcp.call('geometra_submit_form', {
      pageUrl,
      valuesByLabel: Object.fromEntries(FIELDS.map((label, at) => [label, values[at]])),
    }),
  row: (row) => mcp.call('geometra_click', { role: 'button', name: 'Approve', itemText: `Order ${row}` }),
  close: () => mcp.close(),
});

/** As an agent does that has never seen the form, and reads its labels first. */
const webmcpLookingFirst =
  (mcp: McpPeer): Player['form'] =>
  (pageUrl, values) =>
    inOrder(
      () => mcp.call('geometra_connect', { pageUrl }),
      () =>
        mcp.call('geometra_submit_form', {
          valuesByLabel: Object.fromEntries(FIELDS.map((label, at) => [label, values[at]])),
        }),
    );

function playwrightCode(mcp: McpPeer): Player {
  const run = (body: string): Promise<Answer> =>
    mcp.call('browser_run_code_unsafe', { code: `async (page) => { ${body} }` });
  return {
    name: 'Playwright MCP, run-code',
    part: 'peer',
    open: (url) => run(`await page.goto('${url}')`),
    click: () => run(`await page.click('#add')`),
    fill: (text) => run(`await page.fill('#note', '${text}')`),
    form: (url, values) =>
      run(
        `await page.goto('${url}'); for (const [at, value] of ${JSON.stringify(values)}.entries()) await page.fill('#f' + at, value); await page.click('#send')`,
      ),
    row: (row) => run(`await page.click('${rowButton(row)}')`),
    close: () => mcp.close(),
  };
}

const playwrightDefault = (mcp: McpPeer): Player => ({
  name: PLAYWRIGHT_DEFAULT,
  part: 'peer',
  open: (url) => mcp.call('browser_navigate', { url }),
  click: () => mcp.call('browser_click', { target: '#add' }),
  fill: (text) => mcp.call('browser_type', { target: '#note', text }),
  form: (url, values) =>
    inOrder(
      () => mcp.call('browser_navigate', { url }),
      () => mcp.call('browser_snapshot', {}),
      (snapshot) => {
        const refs = [...snapshot.matchAll(/textbox .*\[ref=(\w+)\]/g)].map(([, ref]) => ref);
        const fields = FIELDS.map((name, at) => ({ name, type: 'textbox', target: refs[at], value: values[at] }));
        return mcp.call('browser_fill_form', { fields });
      },
      () => mcp.call('browser_click', { target: '#send' }),
    ),
  row: (row) => mcp.call('browser_click', { target: rowButton(row) }),
  close: () => mcp.close(),
});

async function agentBrowser(): Promise<Player> {
  const cli = await startAgentBrowser();
  return {
    name: 'agent-browser, batch',
    part: 'peer',
    open: (url) => cli.batch([['open', url]]),
    click: () => cli.batch([['click', '#add']]),
    fill: (text) => cli.batch([['fill', '#note', text]]),
    form: (url, values) =>
      cli.batch([['open', url], ...values.map((value, at) => ['fill', `#f${at}`, value]), ['click', '#send']]),
    row: (row) => cli.batch([['click', rowButton(row)]]),
    close: () => cli.close(),
  };
}

function devtoolsSlim(mcp: McpPeer): Player {
  const run = (script: string): Promise<Answer> => mcp.call('evaluate', { script });
  const open = (url: string): Promise<Answer> => mcp.call('navigate', { url });
  return {
    name: 'chrome-devtools-mcp --slim, synthetic events',
    part: 'shown',
    open,
    click: () => run(`document.querySelector('#add').click()`),
    fill: (text) => run(`note.value = '${text}'; note.dispatchEvent(new Event('input'))`),
    form: (url, values) =>
      inOrder(
        () => open(url),
        () =>
          run(
            `${JSON.stringify(values)}.forEach((value, at) => document.querySelector('#f' + at).value = value); setTimeout(() => send.click())`,
          ),
      ),
    row: (row) => run(`document.querySelector('${rowButton(row)}').click()`),
    close: () => mcp.close(),
  };
}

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
    players.push(await agentBrowser());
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
