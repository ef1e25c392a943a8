// Works through rows on several tabs at once, each row at most once.
import { Failure, messageOf } from '../../runtime/base/failure.ts';
import { withoutSecrets } from '../../runtime/base/secrets.ts';
import type { Result } from '../../runtime/mcp/tool.ts';
import type { Journal, KnownRow } from './journal.ts';
import { prepare, runOnce } from './run.ts';
import type { Target } from './target.ts';

/** An app that is down would otherwise leave every row in doubt. */
const MOST_UNKNOWN_IN_A_ROW = 3;

export type Status = 'done' | 'skipped' | 'failed' | 'unknown' | 'not_run';

export interface RowResult extends Result {
  line: number;
  status: Status;
}

export interface BatchSettings {
  /** Absent for a read, which is safe to repeat. */
  journal?: Journal;
  evidenceFolder?: string;
  onResult(result: RowResult): void;
}

export class Batch {
  /** Why rows were left. */
  stopped?: string;
  private next = 0;
  private unknownInARow = 0;

  constructor(
    private readonly rows: KnownRow[],
    private readonly settings: BatchSettings,
  ) {}

  /** Starts no more rows. Those in progress run to their end. */
  stop(why: string): void {
    this.stopped ??= why;
  }

  /** A tab that cannot get a browser, as when a pool is full, leaves its rows to the others. */
  async run(targets: Target[]): Promise<void> {
    const outcomes = await Promise.allSettled(targets.map((target) => this.work(target)));
    const broken = outcomes.find((outcome) => outcome.status === 'rejected');
    if (broken && this.next < this.rows.length) this.stop(messageOf(broken.reason));
  }

  private get hasRows(): boolean {
    return !this.stopped && this.next < this.rows.length;
  }

  private async work(target: Target): Promise<void> {
    try {
      while (this.hasRows) {
        await prepare(target);
        if (this.hasRows)
          await this.runRow(target, this.rows[this.next++] as KnownRow).catch((error: unknown) =>
            this.stop(messageOf(error)),
          );
      }
    } finally {
      // A pool may be keeping another of our connections waiting for this one's place.
      await target.close();
    }
  }

  private async runRow(target: Target, row: KnownRow): Promise<void> {
    const { journal, evidenceFolder } = this.settings;
    journal?.note(row, 'started');
    const { status, result } = await runOnce(target, row.input, evidenceFolder).then(
      (outcome) => ({ status: 'done' as const, result: outcome }),
      (error: unknown) => {
        const failure = withoutSecrets(Failure.from(error).toJSON());
        return { status: failure.effect === 'none' ? ('failed' as const) : ('unknown' as const), result: failure };
      },
    );
    this.settings.onResult({ ...result, line: row.line, status });
    if (status !== 'unknown') journal?.note(row, status);
    this.unknownInARow = status === 'unknown' ? this.unknownInARow + 1 : 0;
    if (result.authRequired) this.stop('The app asks for a sign-in: run "webmcp login", then this command again.');
    if (this.unknownInARow >= MOST_UNKNOWN_IN_A_ROW)
      this.stop(`${MOST_UNKNOWN_IN_A_ROW} rows running ended in doubt. Check the app.`);
  }
}
