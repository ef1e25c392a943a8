// Keeps Chrome from sending twice the writes that the generic tools cause.
import { type Request, ResendGuard } from '../../browser/resends.ts';
import type { Tab } from '../../browser/tab.ts';
import { isPlainRead, isThirdParty, looksLikeQuery } from '../../browser/writes.ts';

/** An app may save a while after the call has ended, and the next call often comes sooner. */
const LINGER_MS = 5000;

const guards = new WeakMap<Tab, { guard: ResendGuard; timer?: NodeJS.Timeout }>();

/** Resolves once input can be given. The guard stays until `relax`. */
export function guard(tab: Tab): Promise<void> {
  const isWrite = (request: Request): boolean =>
    !isPlainRead(request) && !looksLikeQuery(request) && !isThirdParty(request, tab.url);
  const held = guards.get(tab) ?? { guard: new ResendGuard(tab, isWrite) };
  guards.set(tab, held);
  clearTimeout(held.timer);
  return held.guard.beforeInput();
}

export function unguard(tab: Tab): void {
  const held = guards.get(tab);
  clearTimeout(held?.timer);
  held?.guard.stop();
  guards.delete(tab);
}

export function relax(tab: Tab): void {
  const held = guards.get(tab);
  if (!held) return;
  clearTimeout(held.timer);
  // The write comes when a question is answered, and a page that shows one cannot be guarded anew.
  held.timer = setTimeout(() => (tab.dialog && tab.alive ? relax(tab) : unguard(tab)), LINGER_MS).unref();
}

export const resentIn = async (tab: Tab): Promise<Request | undefined> => guards.get(tab)?.guard.resent();
