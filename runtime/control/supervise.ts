// Ties what the gates stop to the call that caused it.
import { setTimeout as delay } from 'node:timers/promises';
import type { Deadline } from '../base/deadline.ts';
import { Failure } from '../base/failure.ts';
import type { Workspace } from '../browser/workspace.ts';
import type { Gate, Permit, Stop } from './gate.ts';
import { knownEffects } from './log.ts';
import { forbidden, hasRules, limitsWrites } from './rules.ts';

const MOST_NAMED = 5;
const PATIENCE_MS = 2500;

const reported = new WeakSet<Stop>();

const named = (stops: Stop[]): string[] => [...new Set(stops.map(({ request }) => request))].slice(0, MOST_NAMED);

export const notSent = (stops: Stop[]): Failure =>
  forbidden(`${named(stops).join(', ')} was not sent: ${stops[0]?.why}.`);

async function closeGates(workspace: Workspace): Promise<Gate[]> {
  const gates = [...((await workspace.connected())?.browser.gates ?? [])];
  const closed = gates.map((gate) => gate.newTabsDecided().then(() => gate.close()));
  // A page that is frozen, or shows a dialog, does not confirm it.
  await Promise.race([Promise.all(closed), delay(PATIENCE_MS, undefined, { ref: false })]);
  return gates;
}

/**
 * Runs one call's work, in its turn. Unless it is only `looking`, it fails if a request that it caused is stopped,
 * whatever the page shows. What else was stopped since the last call is listed as `blocked`.
 */
export async function supervised<T extends object>(
  workspace: Workspace,
  role: Permit | 'looking' | 'acting',
  deadline: Deadline,
  work: () => Promise<T>,
): Promise<T> {
  if (!hasRules()) return work();
  const permit = role === 'looking' || role === 'acting' ? undefined : role;
  let began = Number.POSITIVE_INFINITY;
  const permitted = async (): Promise<T> => {
    await deadline.race(closeGates(workspace));
    if (permit) await deadline.race(workspace.tab().then((tab) => tab.gate?.open(permit)));
    began = performance.now();
    return work();
  };
  const [outcome] = await Promise.allSettled([permitted()]);
  const stops = (await closeGates(workspace)).flatMap(({ stopped }) => stopped).filter((stop) => !reported.has(stop));
  for (const stop of stops) reported.add(stop);
  const causes = stops.filter(({ isIncidental, at }) => !isIncidental && at >= began);
  const blocked = stops.length ? { blocked: named(stops) } : {};
  const wroteNothing = limitsWrites() && role !== 'writes';
  const failure = outcome.status === 'rejected' ? Failure.from(outcome.reason) : undefined;
  const isProved = outcome.status === 'fulfilled' && knownEffects.get(outcome.value) === 'done';
  if (causes.length && !isProved && (failure || role !== 'looking')) {
    const effect = wroteNothing ? 'none' : (failure?.details.effect ?? 'unknown');
    throw notSent(causes).with({ ...failure?.details, effect });
  }
  if (outcome.status === 'rejected') throw Failure.from(outcome.reason).with(blocked);
  if (wroteNothing) knownEffects.set(outcome.value, 'none');
  return Object.assign(outcome.value, blocked);
}
