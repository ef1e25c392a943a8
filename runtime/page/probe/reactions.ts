// Knows whether the page is still reacting to input: a debounce timer is running, or a worker owes an answer.
import { ASK_BUSY, ASK_REPLY_DUE, GAVE_INPUT, NOW_IDLE } from './signals.ts';
import { followWorkers } from './workers.ts';

/** Frameworks schedule their work a little after the event that caused it. */
const REACTION_WINDOW_MS = 120;
/** Longer timers hide toasts and tooltips; they are not answers. */
const LONGEST_DEBOUNCE_MS = 1200;
/** A timer that keeps starting itself again is a clock or a poll. */
const LONGEST_CHAIN = 3;
/** Not every message to a worker is answered. */
const WORKER_PATIENCE_MS = 400;
const INPUT_EVENTS = [
  'pointerdown',
  'pointerup',
  'keydown',
  'keyup',
  'input',
  'change',
  'drop',
  'popstate',
  GAVE_INPUT,
];

type Callback = (...args: unknown[]) => void;

export function trackReactions(): void {
  const startTimer = window.setTimeout.bind(window);
  const stopTimer = window.clearTimeout.bind(window);
  const now = performance.now.bind(performance);
  const pending = new Set<number>();
  /** Those of them that stand for a worker's answer. */
  const replies = new Set<number>();
  /** The delays of timers that fire with no input behind them. */
  const ticking = new Map<number, number>();
  let promptedAt = 0;
  let chain = 0;

  const prompt = (): void => void (promptedAt = now());
  const finish = (id: number): void => {
    const wasLastReply = replies.delete(id) && !replies.size;
    if ((pending.delete(id) && !pending.size) || wasLastReply) dispatchEvent(new Event(NOW_IDLE));
  };
  const isPrompted = (): boolean => now() - promptedAt < REACTION_WINDOW_MS || document.readyState !== 'complete';

  window.setTimeout = new Proxy(window.setTimeout, {
    apply(_, __, [callback, wait, ...rest]: [Callback, number | undefined, ...unknown[]]): number {
      const delay = Number(wait) || 0;
      if (typeof callback !== 'function' || delay > LONGEST_DEBOUNCE_MS) return startTimer(callback, wait, ...rest);
      const link = chain + 1;
      const inEvent = INPUT_EVENTS.includes(window.event?.type ?? '') || window.event?.type === 'click';
      const repeats = ticking.get(delay) ?? 0;
      const reacts = link <= LONGEST_CHAIN && (inEvent || ((chain > 0 || isPrompted()) && repeats < LONGEST_CHAIN));
      if (!reacts && ticking.size < 100) ticking.set(delay, repeats + 1);
      const id = startTimer(() => {
        chain = reacts ? link : LONGEST_CHAIN;
        try {
          callback.apply(window, rest);
        } finally {
          chain = 0;
          finish(id);
        }
      }, wait);
      if (reacts) pending.add(id);
      return id;
    },
  });
  window.clearTimeout = new Proxy(window.clearTimeout, {
    apply(_, __, [id]: [number]): void {
      stopTimer(id);
      finish(id);
    },
  });

  followWorkers((hasStarted) => {
    if (!chain && !isPrompted()) return undefined;
    const id = startTimer(() => finish(id), WORKER_PATIENCE_MS);
    pending.add(id);
    // A worker that has never answered is still loading, as an editor's is, and holds none of the app's data.
    if (hasStarted) replies.add(id);
    return () => {
      if (pending.has(id)) prompt();
      startTimer(() => finish(id));
    };
  });

  for (const type of INPUT_EVENTS) addEventListener(type, prompt, { capture: true, passive: true });
  addEventListener('load', prompt);
  // What the page put off while it was loading is no answer to any input.
  addEventListener(GAVE_INPUT, () => pending.clear(), { once: true });
  // A form is sent, and a framework's later render is run, in a task of their own.
  let queued = 0;
  const expectTask = (): void => {
    if (pending.has(queued) || !/^(click|submit|key|pointer|mouse|input|change)/.test(window.event?.type ?? '')) return;
    const id = startTimer(() => finish(id));
    pending.add((queued = id));
  };
  addEventListener('submit', expectTask, true);
  // oxlint-disable-next-line typescript/unbound-method
  MessagePort.prototype.postMessage = new Proxy(MessagePort.prototype.postMessage, {
    apply(post, port: MessagePort, args): void {
      Reflect.apply(post, port, args);
      expectTask();
    },
  });
  addEventListener(ASK_REPLY_DUE, (event) => {
    if ([...replies].some((id) => pending.has(id))) event.preventDefault();
  });
  addEventListener(ASK_BUSY, (event) => {
    if (pending.size) event.preventDefault();
  });
}
