import type { Workspace } from '../browser/workspace.ts';
import type { Tool } from '../mcp/tool.ts';

export const geometraTools = (_workspace: Workspace): Tool[] => [];
