import { refusal } from '../runtime/base/failure.ts';
import { quote, snakeCase } from '../runtime/base/text.ts';
import { BUILT_IN_TOOLS } from '../runtime/operations/server.ts';
import { isReserved } from './emit/printers.ts';

export const isOperationName = (name: string): boolean =>
  /^[A-Za-z]\w{0,59}$/.test(name) && !isReserved(name) && !BUILT_IN_TOOLS.includes(name);

/** A name that works as a tool and as a function. `Create note` becomes `create_note`. */
export function operationName(given: string): string {
  const name = /^\w+$/.test(given) ? given : snakeCase(given);
  if (isOperationName(name)) return name;
  throw refusal(
    `${quote(given)} cannot name an operation. Use a verb and a noun of up to 60 letters, digits and underscores, such as delete_note.`,
  );
}
