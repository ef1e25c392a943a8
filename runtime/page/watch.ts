// Follows the document's changes: what to wait on, and what is new since our last action.
import { Changes } from '../base/changes.ts';
import { listenForShadowRoots, onShadowRoot, parentOf, shadowRootOf } from './dom/tree.ts';
import { ASK_BUSY, ASK_OWED, ASK_REPLY_DUE, GAVE_INPUT, NOW_IDLE } from './probe/signals.ts';

/** Styles, layout and animations change without a mutation. */
const RECHECK_MS = 40;
const REPLY_MS = 400;
const EVERYTHING = { childList: true, subtree: true, attributes: true, characterData: true };

/** When a node was put on the page: after which action, and how long after it. */
interface Birth {
  action: number;
  afterMs: number;
}

const changes = new Changes();
const births = new WeakMap<Node, Birth>();
/** After which action a node's content or attributes last changed. */
const touches = { content: new WeakMap<Node, number>(), attributes: new WeakMap<Node, number>() };
const windowListeners: Array<[string, EventListener]> = [];
const mutationListeners = new Set<(records: MutationRecord[]) => void>();
let actions = 0;
let actedAt = 0;
let inputs = 0;
let mutations = 0;

const observer = new MutationObserver(absorb);

function absorb(records: MutationRecord[]): void {
  if (!records.length) return;
  mutations++;
  const birth = { action: actions, afterMs: performance.now() - actedAt };
  for (const record of records) {
    const touched = record.type === 'characterData' ? record.target.parentNode : record.target;
    if (actions && touched) touches[record.type === 'attributes' ? 'attributes' : 'content'].set(touched, actions);
    if (record.type !== 'childList') continue;
    if (record.target === document) listenAgain();
    for (const node of record.addedNodes) births.set(node, birth);
  }
  for (const listener of mutationListeners) listener(records);
  changes.notify();
}

/** `document.open()` drops every listener of the window, but not its observers. */
function listenAgain(): void {
  listenForShadowRoots();
  for (const [type, listener] of windowListeners) addEventListener(type, listener, true);
}

/** Hears an event before the page does, for the life of the document. */
export function listen<Type extends keyof WindowEventMap>(
  type: Type,
  listener: (event: WindowEventMap[Type]) => void,
): void {
  windowListeners.push([type, listener as EventListener]);
  addEventListener(type, listener, true);
}

/** Hears an event once, with the element it really happened to, even inside a closed shadow root. */
export function listenDeep<Type extends keyof WindowEventMap>(
  type: Type,
  listener: (event: WindowEventMap[Type], target: Element) => void,
): void {
  const heard = new WeakSet<Event>();
  const hear = (event: Event): void => {
    const target = event.composedPath()[0];
    if (heard.has(event) || !(target instanceof Element)) return;
    if (!target.shadowRoot && shadowRootOf(target)) return;
    heard.add(event);
    listener(event as WindowEventMap[Type], target);
  };
  listen(type, hear);
  onShadowRoot((root) => root.addEventListener(type, hear, true));
}

/** Calls `listener` with each batch of mutations, until the returned function is called. */
export function onMutations(listener: (records: MutationRecord[]) => void): () => void {
  mutationListeners.add(listener);
  return () => void mutationListeners.delete(listener);
}

/** Goes up whenever the document changes. */
export function revision(): number {
  absorb(observer.takeRecords());
  return mutations;
}

export function startWatching(): void {
  listenForShadowRoots();
  const observe = (): void => observer.observe(document, EVERYTHING);
  // Every node that the parser adds would be a mutation, which slows a large page down.
  if (document.readyState === 'loading' && window === top)
    document.addEventListener('readystatechange', observe, { once: true });
  else observe();
  for (const type of ['pointerdown', 'keydown', 'input'] as const) listen(type, () => inputs++);
  onShadowRoot((root) => observer.observe(root, EVERYTHING));
  for (const type of [NOW_IDLE, 'DOMContentLoaded', 'load']) listen(type as 'load', () => changes.notify());
}

/** Marks the moment of an action, so that what appears afterwards counts as new. */
export function beginAction(): void {
  revision();
  actions++;
  actedAt = performance.now();
  dispatchEvent(new Event(GAVE_INPUT));
}

/** Goes up with any input, ours or anyone else's. */
export const inputsSoFar = (): number => inputs;

function birthOf(element: Element): Birth {
  let latest: Birth = { action: 0, afterMs: 0 };
  for (let at: Element | null = element; at; at = parentOf(at)) {
    const birth = births.get(at);
    if (birth && (birth.action - latest.action || birth.afterMs - latest.afterMs) > 0) latest = birth;
  }
  return latest;
}

/** How many actions ago the element was put on the page: 0 after the last one, Infinity if before the first. */
export function ageOf(element: Element): number {
  const { action } = birthOf(element);
  return action ? actions - action : Infinity;
}

/** How many actions ago the element's own content or attributes changed, or Infinity if not since the first. */
export const touchedAgo = (element: Element, part: keyof typeof touches): number =>
  actions - (touches[part].get(element) ?? -Infinity);

/** Whether the element was there before the last action in this document. */
export const isOld = (element: Element): boolean => birthOf(element).action < actions;

/** How long the element took to appear after the action, or the start of loading, that brought it. */
export const appearedAfterMs = (element: Element): number => Math.round(birthOf(element).afterMs);

/** In a frame whose sandbox forbids scripts, no timer ever fires, so nothing there is waited for. */
const hasTimers = (): boolean => window === top || !matchMedia('(scripting: none)').matches;

export const nextChange = async (atMostMs = RECHECK_MS): Promise<void> =>
  hasTimers() ? changes.next(Math.min(atMostMs, RECHECK_MS)) : undefined;

/** Tries `attempt` at each change until it gives something, for at most `ms`. */
export async function waitUntil<T>(attempt: () => T | undefined | false, ms: number): Promise<T | undefined> {
  for (const end = performance.now() + ms; ; ) {
    const started = performance.now();
    const result = attempt();
    const cost = performance.now() - started;
    if (result || started >= end || !hasTimers()) return result || undefined;
    await nextChange(end - started);
    // Leaves a page that changes all the time at least half of the processor.
    await new Promise((resume) => setTimeout(resume, cost));
  }
}

/** Deferred scripts, which attach most handlers, have run. */
export function isParsed(): boolean {
  if (document.readyState !== 'interactive') return document.readyState === 'complete';
  const [timing] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return !timing || timing.domContentLoadedEventEnd > 0;
}

export const isReacting = (): boolean => !isParsed() || !dispatchEvent(new Event(ASK_BUSY, { cancelable: true }));

export const awaitsWorker = (): boolean => !dispatchEvent(new Event(ASK_OWED, { cancelable: true }));

/** An app may store an edit through a worker, and overwrite a later edit with the answer. */
export async function workersReplied(): Promise<void> {
  const hasReplied = (): boolean => dispatchEvent(new Event(ASK_REPLY_DUE, { cancelable: true }));
  if (!actions || hasReplied()) return;
  await waitUntil(hasReplied, REPLY_MS);
  await nextTask();
}

/** Lets the tasks that are already queued run, among them a framework's render. */
export const nextTask = (): Promise<void> =>
  new Promise((resume) => {
    if (!hasTimers()) return resume();
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resume();
    port2.postMessage(null);
  });

/** Resolves once the page has drawn, or would have: a hidden frame never does. */
export const nextFrame = (): Promise<void> =>
  new Promise((resume) => {
    if (!hasTimers()) return resume();
    requestAnimationFrame(() => void nextTask().then(resume));
    setTimeout(resume, RECHECK_MS * 2);
  });

/** Waits up to `ms` for the page to finish reacting, and says whether it has. `drawn` also waits for a frame. */
export async function calm(ms: number, drawn: boolean): Promise<boolean> {
  for (const end = performance.now() + ms; performance.now() < end; ) {
    while (isReacting() && performance.now() < end) await nextChange();
    await (drawn ? nextFrame() : nextTask());
    if (!isReacting()) return true;
  }
  return false;
}
