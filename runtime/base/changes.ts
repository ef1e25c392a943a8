/** Lets code wait until something has changed and then test its condition again. Used in Node and in pages. */
export class Changes {
  private readonly waiters = new Set<() => void>();

  notify(): void {
    for (const wake of this.waiters) wake();
  }

  /** Resolves at the next change, or after `atMostMs` for conditions that can come true without one. */
  next(atMostMs: number): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        this.waiters.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, atMostMs);
      this.waiters.add(wake);
    });
  }
}
