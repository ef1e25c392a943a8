import type { Workspace } from '../runtime/browser/workspace.ts';
import { Servers } from '../runtime/router/servers.ts';

/** The installed servers, acting in this workspace. Close them before the workspace. */
export const installedServers = (workspace: Workspace): Servers => new Servers(workspace);
