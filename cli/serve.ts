import { learnTools } from '../learner/tools.ts';
import { VERSION } from '../runtime/base/version.ts';
import { Workspace } from '../runtime/browser/workspace.ts';
import { linkWriteSources } from '../runtime/control/link-writes.ts';
import { geometraTools } from '../runtime/geometra/tools.ts';
import { type Service, serveStdio } from '../runtime/mcp/server.ts';
import type { Router } from '../runtime/router/router.ts';
import { routerTools } from '../runtime/router/tools.ts';
import { guidance } from './skills.ts';

linkWriteSources.add(async () => (await import('../runtime/router/link-writes.ts')).noteInstalledLinkWrites());

/** The router's tools for one client, all acting in that client's tab. */
export function routerService(): Service {
  const workspace = new Workspace();
  const leaving = new AbortController();
  let router: Promise<Router> | undefined;
  const startRouter = (): Promise<Router> =>
    (router ??= import('./servers.ts').then(({ routerIn }) => routerIn(workspace)));
  const tools = [...routerTools(startRouter), ...learnTools(workspace), ...geometraTools(workspace, leaving.signal)];
  async function close(): Promise<void> {
    leaving.abort();
    await Promise.all([router?.then(({ servers }) => servers.close()), workspace.close()]);
  }
  return { name: 'webmcp', version: VERSION, ...guidance(), tools, close };
}

export const serve = (): Promise<void> => serveStdio(routerService());
