import type { Workspace } from '../runtime/browser/workspace.ts';
import type { Tool } from '../runtime/mcp/tool.ts';

export const learnTools = (_workspace: Workspace): Tool[] => [];
