import type { Workspace } from '../runtime/browser/workspace.ts';
import { Router } from '../runtime/router/router.ts';
import { Servers } from '../runtime/router/servers.ts';

/** The installed servers, acting in this workspace. Close them before the workspace. */
export const installedServers = (workspace: Workspace): Servers =>
  new Servers(workspace, {
    download: async (server) => (await import('../learner/install/install.ts')).downloadServer(server),
    rebuild: async (folder) => (await import('../learner/emit/emit.ts')).buildServer(folder),
    validate: async (...given) => (await import('../learner/validate/validate.ts')).validate(...given),
  });

export const routerIn = (workspace: Workspace): Router => new Router(installedServers(workspace));
