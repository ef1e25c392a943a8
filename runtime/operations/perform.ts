// Runs one operation, at most once.
import { Failure } from '../base/failure.ts';
import { wasTurnedDown } from '../browser/writes.ts';
import type { Call } from '../mcp/tool.ts';
import type { App, Outcome } from './api.d.ts';
import { BrowserApp } from './app.ts';
import { type Arguments, completed } from './arguments.ts';
import { Attempt, type Pace } from './attempt.ts';
import { LeftTheRecord } from './namesakes.ts';
import { noteProved } from './proved.ts';
import { ReadBackApp } from './read-back.ts';
import type { Callable, LearnedServer } from './server.ts';
import { Traffic } from './traffic.ts';

/** How to try again after `attempt` failed with nothing written, if that can help. */
function nextPace(attempt: Attempt, failure: Failure): Pace | undefined {
  if (failure instanceof LeftTheRecord) return attempt.pace === 'careful' ? 'careful' : 'fresh';
  const mayBeTiming =
    (failure.category === 'selector_not_found' && !failure.details.paged) || failure.category === 'timeout';
  if (attempt.pace === 'careful' || failure.details.authRequired) return undefined;
  // The tab may have gone just before the call, and the news come just after.
  if (!attempt.driver.tab.alive) return attempt.steps.length <= 1 && attempt.pace !== 'fresh' ? 'fresh' : undefined;
  if (attempt.stay.isResumed && !attempt.hasActed) return 'fresh';
  const listsOthers = (failure.details.existing as string[] | undefined)?.length;
  if (mayBeTiming && !listsOthers && attempt.stay.wasDiverted(attempt.driver.tab)) return 'careful';
  // A page that was not ready may have let an earlier action pass unnoticed.
  return (mayBeTiming || attempt.stay.isResumed) && attempt.hasActed ? 'careful' : undefined;
}

function realApp(attempt: Attempt): App {
  const { ending } = attempt.plan.operation.learned ?? {};
  const readBack = ending?.kind === 'commit' ? ending.evidence.readBack : undefined;
  return readBack ? new ReadBackApp(attempt, readBack) : new BrowserApp(attempt);
}

export async function perform(
  server: LearnedServer,
  operation: Callable,
  input: Record<string, unknown>,
  call: Call,
  inBatch: boolean,
  appFor: (attempt: Attempt) => App = realApp,
): Promise<Outcome> {
  const { deadline } = call;
  const traffic = new Traffic(operation.learned);
  const unique = new Set<string>();
  let attempt: Attempt | undefined;
  try {
    const values: Arguments = await completed(server, operation, input, deadline);
    for (let pace: Pace = inBatch ? 'batch' : 'quick'; ; ) {
      const began = performance.now();
      attempt = new Attempt(
        { server, operation, values, traffic, pace, call, unique },
        await deadline.race(server.workspace.tab()),
      );
      try {
        const outcome = await deadline.race(operation.run(appFor(attempt), values as never));
        await traffic.refuseIfResent();
        // An empty result proves nothing of how rows are read.
        if (operation.learned?.source === 'explored' && !call.dryRun && outcome.rows?.length !== 0)
          await noteProved(server.manifest.app, operation.learned);
        return attempt.succeeded(outcome);
      } catch (error) {
        const tookMs = performance.now() - began;
        attempt.release();
        await traffic.refuseIfResent();
        if (operation.kind === 'write') await traffic.awaitLateWrites(attempt.driver);
        const failure = Failure.from(error);
        if (traffic.writes.some(wasTurnedDown)) attempt.stay.noteTurnedDown();
        const next = nextPace(attempt, failure);
        const mayHaveWritten = traffic.writes.length > 0 || traffic.effect !== 'none' || attempt.hasCommitted;
        if (!next && !mayHaveWritten && failure.details.existing) attempt.missed();
        if (!next || deadline.remainingMs <= tookMs * 1.5 || mayHaveWritten) throw error;
        pace = next;
      }
    }
  } catch (error) {
    const steps = attempt?.steps ?? [];
    const dialogs = attempt?.dialogs.length ? { dialogs: attempt.dialogs } : {};
    throw Failure.from(error).with({
      step: steps.at(-1) ?? 'start',
      effect: traffic.effect,
      ...dialogs,
      ...(steps.length > 1 && { steps: steps.slice(-30) }),
    });
  } finally {
    attempt?.release();
    traffic.stop();
  }
}
