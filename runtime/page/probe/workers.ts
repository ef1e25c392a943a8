// Follows what the page asks of its workers, and which of it they have answered.
import { ASK_OWED } from './signals.ts';

/** Not every message is answered, so one is given up on. */
const OWED_MS = 5000;
const MOST_OWED = 1000;

type Port = Worker | MessagePort;

/** `onAsk` is told of each message to a worker, and returns what to call when the worker next answers. */
export function followWorkers(onAsk: (hasStarted: boolean) => (() => void) | undefined): void {
  const now = performance.now.bind(performance);
  const followed = new WeakSet<Port>();
  const started = new WeakSet<Port>();
  let owed: Array<{ port: Port; at: number; onAnswer?: () => void }> = [];
  const forgetOld = (): void => void (owed = owed.filter(({ at }) => now() - at < OWED_MS).slice(-MOST_OWED));

  function ask(port: Port): void {
    forgetOld();
    owed.push({ port, at: now(), onAnswer: onAsk(started.has(port)) });
    if (followed.has(port)) return;
    followed.add(port);
    port.addEventListener('message', () => {
      started.add(port);
      const oldest = owed.findIndex((debt) => debt.port === port);
      if (oldest >= 0) owed.splice(oldest, 1)[0]?.onAnswer?.();
    });
  }
  const watchingPosts = <Post extends (...args: never[]) => void>(post: Post): Post =>
    new Proxy(post, {
      apply(original, port: Port, args): void {
        Reflect.apply(original, port, args);
        ask(port);
      },
    });
  // oxlint-disable-next-line typescript/unbound-method
  Worker.prototype.postMessage = watchingPosts(Worker.prototype.postMessage);
  if ('SharedWorker' in window) {
    window.SharedWorker = new Proxy(SharedWorker, {
      construct(original, args, subclass): SharedWorker {
        const worker = Reflect.construct(original, args, subclass) as SharedWorker;
        // oxlint-disable-next-line typescript/unbound-method
        worker.port.postMessage = watchingPosts(worker.port.postMessage);
        return worker;
      },
    });
  }
  addEventListener(ASK_OWED, (event) => {
    forgetOld();
    if (owed.length) event.preventDefault();
  });
}
