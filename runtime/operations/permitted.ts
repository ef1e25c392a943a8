// Runs an operation under the owner's rules.
import { knownEffects } from '../control/log.ts';
import { hasRules } from '../control/rules.ts';
import { supervised } from '../control/supervise.ts';
import type { Call } from '../mcp/tool.ts';
import type { Outcome } from './api.d.ts';
import { completed } from './arguments.ts';
import { perform } from './perform.ts';
import type { Callable, LearnedServer } from './server.ts';

export async function performPermitted(
  server: LearnedServer,
  operation: Callable,
  input: Record<string, unknown>,
  call: Call,
  inBatch: boolean,
): Promise<Outcome> {
  const { ending, background = [] } = operation.learned ?? {};
  const writes = operation.kind === 'write';
  const permit = writes ? 'writes' : { request: ending?.kind === 'rows' ? ending.request : undefined, background };
  // The open document is read first, since the tab may be emptied. A fault in the arguments is `perform`'s to report.
  const values = hasRules() ? await completed(server, operation, input, call.deadline).catch(() => input) : input;
  return supervised(server.workspace, permit, call.deadline, async () => {
    const outcome = await perform(server, operation, values, call, inBatch);
    if (writes) knownEffects.set(outcome, 'done');
    return outcome;
  });
}
