// Each tool's best way of doing the tasks on the benchmark's site. We name things by label; the fast peers get selectors.
import { labelOf } from './generic-site.ts';
import type { Contender } from './measure.ts';
import type { AgentBrowser, Answer, McpPeer } from './peers.ts';
import { RAW_CDP, type RawPage } from './raw.ts';

/** One tool's way of doing each task. */
export interface Player extends Pick<Contender, 'name' | 'part'> {
  open(url: string): Promise<Answer>;
  click(): Promise<Answer>;
  fill(text: string): Promise<Answer>;
  form(url: string, values: string[]): Promise<Answer>;
  row(row: number): Promise<Answer>;
  close(): Promise<void>;
}

export const PLAYWRIGHT_DEFAULT = 'Playwright MCP, default';
const rowButton = (row: number): string => `tr[data-row="${row}"] button`;

async function inOrder(...calls: Array<(previous: string) => Promise<Answer>>): Promise<Answer> {
  const answers: Answer[] = [];
  for (const call of calls) answers.push(await call(answers.at(-1)?.text ?? ''));
  return { text: answers.at(-1)?.text ?? '', tokens: () => answers.reduce((sum, { tokens }) => sum + tokens(), 0) };
}

export const webmcp = (mcp: McpPeer): Player => ({
  name: 'webmcp',
  part: 'ours',
  open: (pageUrl) => mcp.call('geometra_connect', { pageUrl }),
  click: () => mcp.call('geometra_click', { role: 'button', name: 'Add' }),
  fill: (text) => mcp.call('geometra_fill_form', { valuesByLabel: { Title: text } }),
  form: (pageUrl, values) =>
    mcp.call('geometra_submit_form', {
      pageUrl,
      valuesByLabel: Object.fromEntries(values.map((value, at) => [labelOf(at), value])),
    }),
  row: (row) => mcp.call('geometra_click', { role: 'button', name: 'Approve', itemText: `Order ${row}` }),
  close: () => mcp.close(),
});

/** As an agent does that has never seen the form, and reads its labels first. */
export const webmcpLookingFirst =
  (mcp: McpPeer): Player['form'] =>
  (pageUrl, values) =>
    inOrder(
      () => mcp.call('geometra_connect', { pageUrl }),
      () =>
        mcp.call('geometra_submit_form', {
          valuesByLabel: Object.fromEntries(values.map((value, at) => [labelOf(at), value])),
        }),
    );

export function playwrightCode(mcp: McpPeer): Player {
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

export const playwrightDefault = (mcp: McpPeer): Player => ({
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
        const fields = values.map((value, at) => ({ name: labelOf(at), type: 'textbox', target: refs[at], value }));
        return mcp.call('browser_fill_form', { fields });
      },
      () => mcp.call('browser_click', { target: '#send' }),
    ),
  row: (row) => mcp.call('browser_click', { target: rowButton(row) }),
  close: () => mcp.close(),
});

export function agentBrowser(cli: AgentBrowser): Player {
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

export function rawCdp(page: RawPage): Player {
  const done = async (work: Promise<void>): Promise<Answer> => work.then(() => ({ text: '', tokens: () => 0 }));
  async function sendForm(url: string, values: string[]): Promise<void> {
    await page.open(url);
    await page.fill(Object.fromEntries(values.map((value, at) => [`#f${at}`, value])));
    await page.click('#send', true);
  }
  return {
    name: RAW_CDP,
    part: 'shown',
    open: (url) => done(page.open(url)),
    click: () => done(page.click('#add')),
    fill: (text) => done(page.fill({ '#note': text })),
    form: (url, values) => done(sendForm(url, values)),
    row: (row) => done(page.click(rowButton(row))),
    close: () => page.close(),
  };
}

export function devtoolsSlim(mcp: McpPeer): Player {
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
