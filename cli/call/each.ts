// `webmcp call --each FILE`
import { realpath } from 'node:fs/promises';
import { refusal } from '../../runtime/base/failure.ts';
import { withoutSecrets } from '../../runtime/base/secrets.ts';
import { exitCodeOf } from '../report.ts';
import { Batch, type RowResult, type Status } from './batch.ts';
import { identify, Journal, type KnownRow } from './journal.ts';
import type { CallOptions } from './options.ts';
import { isRowList, printJson, printRows, progressBar } from './print.ts';
import { readRows } from './rows-file.ts';
import type { Target } from './target.ts';

interface Job {
  file: string;
  target: Target;
  openAnother(): Promise<Target>;
  /** Values from the command line. */
  defaults: object;
}

const IN_DOUBT = 'An earlier run may have stored this row. Check the app; to run it again, pass --redo';

/** What the journal already says of a row, unless the row is to be run. */
function settled(row: KnownRow, journal: Journal | undefined, redo: number[]): RowResult | undefined {
  const { line } = row;
  const state = redo.includes(line) ? undefined : journal?.stateOf(row);
  if (state === 'done') return { line, status: 'skipped' };
  return state === 'started' ? { line, status: 'unknown', effect: 'unknown', error: `${IN_DOUBT} ${line}` } : undefined;
}

function checkRerun(rows: KnownRow[], journal: Journal | undefined, { redo = [], edited }: CallOptions): void {
  const stray = redo.find((line) => !rows.some((row) => row.line === line));
  if (stray) throw refusal(`--redo names line ${stray}, on which no row starts.`, { effect: 'none' });
  const edit = edited ? undefined : journal?.findEdit(rows);
  if (!edit) return;
  throw refusal(
    `No row was run. Line ${edit.now} may be an edit of the row that an earlier run sent from line ${edit.was}, and could store it twice. Pass --edited to run new and changed rows anyway.`,
    { effect: 'none' },
  );
}

async function runRows(
  job: Job,
  rows: KnownRow[],
  journal: Journal | undefined,
  options: CallOptions,
  results: Map<number, RowResult>,
): Promise<string | undefined> {
  const others = Array.from({ length: Math.min(options.parallel, rows.length) - 1 }, () => job.openAnother());
  const targets = [job.target, ...(await Promise.all(others))];
  const bar = process.stderr.isTTY && rows.length ? progressBar(rows.length) : undefined;
  const onResult = (result: RowResult): void => {
    results.set(result.line, result);
    bar?.advance();
  };
  const batch = new Batch(rows, { journal, evidenceFolder: options.onFailure, onResult });
  const interrupt = (): void => (batch.stopped ? process.exit(130) : batch.stop('Interrupted.'));
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  await batch.run(targets);
  bar?.end();
  return batch.stopped;
}

function print(results: RowResult[], stopped: string | undefined, { format }: CallOptions): void {
  const counts: Partial<Record<Status, number>> = {};
  for (const { status } of results) counts[status] = (counts[status] ?? 0) + 1;
  const success = !counts.failed && !counts.unknown && !counts.not_run;
  if (!success)
    process.exitCode = exitCodeOf(
      results.find(({ status }) => status === 'unknown') ?? results.find(({ authRequired }) => authRequired) ?? {},
    );
  if (format === 'json') return printJson({ success, counts, stopped, results });
  const lines = results.flatMap(({ line, status, rows, url, path, error, screenshot, truncated }) => {
    const outcome = { line, status, url, path, error, screenshot, truncated };
    // A column of the app's own keeps its values when it has one of our names.
    const renamed = (row: object): object =>
      Object.fromEntries(Object.entries(row).map(([name, cell]) => [name in outcome ? `row_${name}` : name, cell]));
    return isRowList(rows) && rows.length ? rows.map((row) => ({ ...outcome, ...renamed(row) })) : outcome;
  });
  printRows(lines, format);
  const summary = Object.entries(counts).map(([status, count]) => `${count} ${status.replace('_', ' ')}`);
  console.error([`${summary.join(', ') || 'No rows'}.`, stopped].filter(Boolean).join(' '));
}

export async function callEach(job: Job, options: CallOptions): Promise<void> {
  const { file, target, defaults } = job;
  const { tool, url = '' } = target;
  const rows = identify(await readRows(file, tool, defaults, options.ignoreColumn ?? []), tool.inputSchema);
  if (options.check) {
    const hidden = (input: object): object =>
      Object.fromEntries(
        Object.entries(input).map(([name, value]) => [
          name,
          tool.inputSchema.properties?.[name]?.writeOnly ? '[secret]' : value,
        ]),
      );
    const inputs = rows.map(({ input }) => hidden(input));
    return options.format === 'json' ? printJson({ success: true, rows: inputs }) : printRows(inputs, options.format);
  }
  const journal = tool.annotations?.readOnlyHint
    ? undefined
    : await Journal.open([await realpath(file), url, tool.name], options.restart === true);
  try {
    checkRerun(rows, journal, options);
    const results = new Map<number, RowResult>();
    const pending = rows.filter((row) => {
      const known = settled(row, journal, options.redo ?? []);
      results.set(row.line, known ?? { line: row.line, status: 'not_run' });
      return !known;
    });
    const stopped = await runRows(job, pending, journal, options, results);
    print([...results.values()], withoutSecrets(stopped), options);
  } finally {
    await journal?.close();
  }
}
