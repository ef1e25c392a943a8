export type Category = 'selector_not_found' | 'timeout' | 'state_error' | 'unknown';

/** An error meant for the caller. `details` become further fields of the error result. */
export class Failure extends Error {
  constructor(
    readonly category: Category,
    message: string,
    readonly details: Record<string, unknown> = {},
  ) {
    super(message);
  }

  static from(error: unknown): Failure {
    return error instanceof Failure ? error : new Failure('unknown', messageOf(error));
  }

  with(details: Record<string, unknown>): Failure {
    return new Failure(this.category, this.message, { ...this.details, ...details });
  }

  toJSON(): Record<string, unknown> {
    return { success: false, category: this.category, error: this.message, ...this.details };
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** A refusal: the request or the state of things is wrong, and the message says how. */
export const refusal = (message: string, details?: Record<string, unknown>): Failure =>
  new Failure('state_error', message, details);
