import { Failure } from '../base/failure.ts';

/** A node cannot take input just now, and got none. `reason` completes "it is …". */
export class NotPressed extends Failure {
  constructor(readonly reason: string) {
    super('state_error', `The element is ${reason}.`);
  }
}
