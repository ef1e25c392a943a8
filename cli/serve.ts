import { learnTools } from '../learner/tools.ts';
import { VERSION } from '../runtime/base/version.ts';
import { Workspace } from '../runtime/browser/workspace.ts';
import { geometraTools } from '../runtime/geometra/tools.ts';
import { type Service, serveStdio } from '../runtime/mcp/server.ts';
import { routerTools } from '../runtime/router/tools.ts';
import { guidance } from './skills.ts';

/** The router's tools for one client, all acting in that client's tab. */
export function routerService(): Service {
  const workspace = new Workspace();
  const tools = [...routerTools(workspace), ...learnTools(workspace), ...geometraTools(workspace)];
  return { name: 'webmcp', version: VERSION, ...guidance(), tools, close: () => workspace.close() };
}

export const serve = (): Promise<void> => serveStdio(routerService());
