import { Failure } from './failure.ts';

/** The one time limit of a call. Every wait goes through it, so a timeout can say what it was waiting for. */
export class Deadline {
  /** Completes "while waiting for …". */
  waitingFor = 'the browser';
  private failure?: Failure;
  private endsAt = 0;
  private limitMs = 0;
  private timer?: NodeJS.Timeout;
  private readonly waiters = new Set<(failure: Failure) => void>();

  constructor(limitMs: number, signal?: AbortSignal) {
    this.restart(limitMs);
    const cancel = (): void => this.end(new Failure('timeout', 'The call was cancelled.'));
    if (signal?.aborted) cancel();
    else signal?.addEventListener('abort', cancel, { once: true });
  }

  /** Runs `work` under a deadline of its own. */
  static async run<T>(limitMs: number, work: (deadline: Deadline) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const deadline = new Deadline(limitMs, signal);
    try {
      return await work(deadline);
    } finally {
      deadline.end(new Failure('timeout', 'The call has ended.'));
    }
  }

  get expired(): boolean {
    return this.failure !== undefined;
  }

  get remainingMs(): number {
    return this.failure ? 0 : Math.max(0, this.endsAt - performance.now());
  }

  /** Starts the time again, for a call whose own arguments set its limit. */
  restart(limitMs: number = this.limitMs): void {
    if (this.failure) return;
    clearTimeout(this.timer);
    this.limitMs = limitMs;
    this.endsAt = performance.now() + limitMs;
    this.timer = setTimeout(() => {
      this.end(new Failure('timeout', `Timed out after ${limitMs} ms while waiting for ${this.waitingFor}.`));
    }, limitMs);
  }

  check(): void {
    if (this.failure) throw this.failure;
  }

  /** Settles as `work` does, unless time runs out first. */
  race<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.failure) reject(this.failure);
      else this.waiters.add(reject);
      void work.then(resolve, reject).finally(() => this.waiters.delete(reject));
    });
  }

  private end(failure: Failure): void {
    clearTimeout(this.timer);
    this.failure ??= failure;
    for (const reject of this.waiters) reject(this.failure);
    this.waiters.clear();
  }
}
