import type { Workspace } from '../browser/workspace.ts';
import type { Tool } from '../mcp/tool.ts';

export const routerTools = (_workspace: Workspace): Tool[] => [];
