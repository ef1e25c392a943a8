import { Failure } from '../runtime/base/failure.ts';
import { withoutSecrets } from '../runtime/base/secrets.ts';

export interface OutputOptions {
  json?: boolean;
}

const EXIT = { failed: 1, notFound: 2, consentRequired: 3, inDoubt: 4, authRequired: 5 };

/** Text from a manifest or a server must not steer the terminal. */
export const plain = (text: string): string => text.replace(/(?!\n)\p{Cc}/gu, ' ');

export function exitCodeOf({ effect, authRequired, consentRequired, notFound }: Record<string, unknown>): number {
  if (effect === 'unknown' || effect === 'partial') return EXIT.inDoubt;
  if (authRequired) return EXIT.authRequired;
  return consentRequired ? EXIT.consentRequired : notFound ? EXIT.notFound : EXIT.failed;
}

/** Prints a failure, as JSON or with `notes` for a person, and sets the exit code. */
export function reportFailure(failure: Failure, { json }: OutputOptions, notes: string[] = []): void {
  if (json) console.log(JSON.stringify(withoutSecrets(failure.toJSON())));
  else console.error(plain(withoutSecrets([failure.message, ...notes].join('\n'))));
  process.exitCode = exitCodeOf(failure.details);
}

/** Prints a command's result or failure, as JSON or for a person, and sets the exit code. */
export async function report<T>(
  { json }: OutputOptions,
  work: () => Promise<T>,
  describe: (result: T) => Array<string | undefined>,
): Promise<void> {
  try {
    const result = withoutSecrets(await work());
    console.log(json ? JSON.stringify(result) : plain(describe(result).filter(Boolean).join('\n')));
  } catch (error) {
    reportFailure(Failure.from(error), { json });
  }
}

/** Ends a command once its output is written, though a connection that a browser never answered is still open. */
export const exitWhenWritten = (): void => void process.stdout.write('', () => process.exit());

/** Lines with their cells padded into columns. */
export function columns(rows: string[][]): string[] {
  const widths: number[] = [];
  for (const row of rows) for (const [at, cell] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, cell.length);
  return rows.map((row) =>
    row
      .map((cell, at) => cell.padEnd(widths[at] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

/** Keeps one line of a terminal up to date. An empty message removes it. */
export function showProgress(message: string): void {
  const { stderr } = process;
  if (!stderr.isTTY) return;
  stderr.cursorTo(0);
  stderr.write(plain(withoutSecrets(message)).slice(0, stderr.columns - 1));
  stderr.clearLine(1);
}
