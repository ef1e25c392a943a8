export interface Signal<T> {
  readonly value: T;
  peek: () => T;
  set: (next: T) => void;
}

/** A piece of state. Clients see a change after the input that caused it, or after `server.update()`. */
export function signal<T>(initial: T): Signal<T> {
  let current = initial;
  return {
    get value() {
      return current;
    },
    peek: () => current,
    set(next) {
      current = next;
    },
  };
}
