import type { Workspace } from '../browser/workspace.ts';
import { supervised } from '../control/supervise.ts';
import type { Tool } from '../mcp/tool.ts';
import { DECLARATIONS, type ToolName } from './declare/declarations.ts';
import { accepted, type Declaration, text } from './declare/parameters.ts';
import type { Engine } from './engine.ts';

/** The generic tools of one client; `left` says that it has gone. Declaring them loads none of the code that runs them. */
export function geometraTools(workspace: Workspace, left: AbortSignal): Tool[] {
  let engine: Promise<Engine> | undefined;
  return Object.entries<Declaration>(DECLARATIONS).map(([name, declaration]) => ({
    name: `geometra_${name}`,
    description: declaration.description,
    inputSchema: {
      type: 'object',
      properties: { ...declaration.shown, sessionId: text },
      required: declaration.required,
    },
    acceptedSchema: accepted(declaration, { sessionId: text }),
    annotations: declaration.readOnly ? { readOnlyHint: true } : undefined,
    run: (input, call) =>
      workspace.inTurn(call.deadline, async () => {
        engine ??= import('./engine.ts').then(({ Engine }) => new Engine(workspace, left));
        const loaded = await engine;
        const role = declaration.readOnly ? 'looking' : 'acting';
        return supervised(workspace, role, call.deadline, () => loaded.run(name as ToolName, input, call));
      }),
  }));
}
