import { join } from 'node:path';
import type { Deadline } from '../base/deadline.ts';
import { refusal } from '../base/failure.ts';
import { Driver } from '../browser/driver.ts';
import type { Workspace } from '../browser/workspace.ts';
import { forbidden, hasRules } from '../control/rules.ts';
import { startChildServer } from '../mcp/client.ts';
import type { Call, Result, Tool } from '../mcp/tool.ts';
import { type CataloguedServer, ORIGINAL_ENTRY } from './catalogue.ts';
import { patternOf } from './match.ts';
import type { OpenServer } from './servers.ts';

/** They hand this to Puppeteer as `browserURL`, which takes an http address. Most prefer the socket's own. */
function debuggingAddress(socketUrl: string): string {
  const { protocol, host } = new URL(socketUrl);
  return `${protocol.replace('ws', 'http')}//${host}`;
}

/** Runs a server of the original AutoWebMCP as a child process, in the workspace's browser. */
export async function openOriginal(
  { app, entry, folder }: CataloguedServer,
  workspace: Workspace,
  deadline: Deadline,
): Promise<OpenServer> {
  if (hasRules()) throw forbidden(`${app.name} drives the browser by itself, so the owner's rules could not be kept.`);
  const browser = await deadline.race(workspace.browser());
  const socketUrl = (await workspace.connected())?.lease.socketUrl;
  if (!socketUrl) throw refusal('The connection to the browser was lost.');
  const env = { CHROME_CDP_URL: debuggingAddress(socketUrl), BROWSER_WS_ENDPOINT: socketUrl };
  const child = await startChildServer(join(folder, ORIGINAL_ENTRY), { cwd: folder, env }, deadline);

  // Such a server looks for a tab that shows its app.
  async function showApp(limit: Deadline): Promise<void> {
    const tab = await limit.race(workspace.tab());
    const url = entry.url ?? app.entry.url;
    const there = URL.canParse(tab.url) && patternOf(app)?.specificity(new URL(tab.url)) !== undefined;
    if (url && !there) await Driver.use(tab, limit, (driver) => driver.navigate(url));
  }
  const inTurn = (tool: Tool<Result>) => (input: Result, call: Call) =>
    workspace.inTurn(call.deadline, async () => {
      await showApp(call.deadline);
      return tool.run(input, call);
    });
  return {
    tools: child.tools.map((tool) => ({ ...tool, app: app.name, run: inTurn(tool) })),
    confidenceOf: () => entry.confidence ?? null,
    usable: () => child.alive && browser.alive,
    close: () => child.close(),
  };
}
