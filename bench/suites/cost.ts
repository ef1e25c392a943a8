// What a server costs before it does anything: time to start, memory, and the size of its tool list.
import { execFileSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { webmcp } from '../../tests/support/cli.ts';
import { type Mcp, startMcp, WEBMCP } from '../../tests/support/mcp.ts';
import { scratchFolder } from '../../tests/support/scratch.ts';
import { measure } from '../support/measure.ts';
import { peerScript, tokensIn } from '../support/peers.ts';
import { atMost, figure, printComparison, printTable } from '../support/report.ts';

const TARGETS = { start: 2, tokens: 6000, memoryMb: 70, folderMb: 1.5 };

const residentMb = (pid: number): number => Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024;

const folderMb = (folder: string): number =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).reduce(
    (sum, name) => sum + statSync(join(folder, name)).size,
    0,
  ) / 1e6;

export async function run(): Promise<void> {
  const home = scratchFolder();
  const { stdout } = await webmcp(home, ['install', 'tiddlywiki', '--url', 'http://127.0.0.1:8080', '--json']);
  const folder: string = JSON.parse(stdout).path;
  const servers = [
    { name: 'Router', part: 'ours', args: [WEBMCP, 'serve'] },
    { name: 'Generated server', part: 'ours', args: [folder] },
    { name: 'Playwright MCP', part: 'peer', args: [peerScript('@playwright/mcp'), '--headless'] },
  ] as const;
  let running: Mcp | undefined;
  const start = async (args: readonly string[]): Promise<void> =>
    void (running = await startMcp([...args], { WEBMCP_HOME: home }));
  const stop = async (): Promise<void> => running?.close();

  const contenders = servers.map(({ name, part, args }) => ({ name, part, prepare: stop, run: () => start(args) }));
  printComparison('Start to tools/list', await measure(contenders), TARGETS.start);

  const rows = [['Idle', 'Tools', 'Tokens in tools/list', 'Memory, MB']];
  for (const { name, part, args } of servers) {
    await stop();
    await start(args);
    const { tools, pid } = running as Mcp;
    const [tokens, memory] = [tokensIn(JSON.stringify(tools)), residentMb(pid)];
    const isOurs = part === 'ours';
    rows.push([
      name,
      String(tools.length),
      isOurs ? atMost(tokens, TARGETS.tokens) : figure(tokens),
      isOurs ? atMost(memory, TARGETS.memoryMb) : figure(memory),
    ]);
  }
  await stop();
  printTable(rows);
  console.log(`A generated server's folder, MB: ${atMost(folderMb(folder), TARGETS.folderMb)}`);
}
