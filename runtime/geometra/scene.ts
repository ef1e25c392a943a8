// What a tool works with, and the helpers that every family of tools uses.
import { setTimeout as pause } from 'node:timers/promises';
import type { Call, Result } from '../mcp/tool.ts';
import type { Detail } from '../page/model/describe.ts';
import type { Signals } from '../page/model/overview.ts';
import type { Session } from './sessions.ts';
import type { View } from './surface.ts';

/** How long an action waits for the app to finish reacting, unless `timeoutMs` says otherwise. */
export const REACTION_MS = 2000;
/** The most characters of JSON that a listing takes. */
export const BUDGET = 16_000;
/** What a call gets on top of a wait that its arguments ask for. */
const MARGIN_MS = 10_000;
const RECHECK_MS = 200;

export interface Scene<Hold extends View = View> {
  session: Session;
  view: Hold;
  call: Call;
}

export interface Timed {
  timeoutMs?: number;
  detail?: Detail;
}

/** Makes sure that the call's deadline leaves room for a wait of `ms`. */
export function allow({ deadline }: View, ms: number): void {
  if (deadline.remainingMs < ms) deadline.restart(ms + MARGIN_MS);
}

/** Tries `attempt` at each change until it gives something, for at most `ms`. */
export async function until<T>(
  view: View,
  ms: number,
  attempt: () => Promise<T | undefined | false>,
): Promise<T | undefined> {
  allow(view, ms + RECHECK_MS);
  for (const end = performance.now() + ms; ; ) {
    const started = performance.now();
    const result = await attempt();
    const now = performance.now();
    if (result || now >= end) return result || undefined;
    // Leaves a page that changes all the time half of the processor.
    await Promise.all([view.nextChange(Math.min(end - now, RECHECK_MS)), pause(Math.min(now - started, RECHECK_MS))]);
  }
}

/** Without the lists that are empty. */
export const lean = (result: object): Result =>
  Object.fromEntries(Object.entries(result).filter(([, value]) => !Array.isArray(value) || value.length > 0));

/** As many of the first entries as fit the budget, and at least one. */
export function affordable<T>(entries: T[], budget = BUDGET): T[] {
  let left = budget;
  const end = entries.findIndex((entry) => (left -= JSON.stringify(entry).length) < 0);
  return end < 0 ? entries : entries.slice(0, Math.max(end, 1));
}

/** How a batch leaves the page. */
export async function finalState(
  { view, session }: Scene,
  scope?: { key?: string; untouched: boolean },
): Promise<Signals & { pageUrl: string }> {
  const parts = await view.read('signals', scope ?? { untouched: false });
  const total = (key: Extract<keyof Signals, `${string}Count`>): number =>
    parts.reduce((sum, part) => sum + part[key], 0);
  return {
    pageUrl: session.surface.url,
    dialogCount: total('dialogCount'),
    busyCount: total('busyCount'),
    alertCount: total('alertCount'),
    invalidCount: total('invalidCount'),
    alerts: parts.flatMap(({ alerts }) => alerts),
    invalidFields: parts.flatMap(({ invalidFields }) => invalidFields),
  };
}

/** Says that something worked only at a later attempt. */
export interface Fallback {
  attempted: true;
  used: true;
  reason: string;
  attempts: number;
}

export const fallbackBy = (reason: string, attempts = 2): Fallback => ({
  attempted: true,
  used: true,
  reason,
  attempts,
});
