// The values that an operation has put into fields, which are read again before they are submitted.
import { refusal } from '../base/failure.ts';
import { quote } from '../base/text.ts';
import { type Expectation, recheck, type SetOptions, setField, type Value } from '../browser/fields/set-field.ts';
import type { Target } from './api.d.ts';
import type { Attempt } from './attempt.ts';
import { describeQuery } from './finder.ts';

/** A rich editor copies its text to the form a moment after it changes. */
const EDITOR_SYNC_MS = 600;
const LONGEST_READBACK = 200;

interface Entry extends Expectation {
  target: Target;
  options: SetOptions;
  readback: string;
  isEditor: boolean;
}

export class Entries {
  /** Set since the last click or key. */
  private pending: Entry[] = [];
  private kept: Entry[] = [];
  private readonly all: Entry[] = [];

  constructor(private readonly attempt: Attempt) {}

  /** What the page held, for an operation that sets one value. More would only repeat the arguments. */
  get readback(): string | undefined {
    const [only, another] = this.all.filter(({ expected }) => typeof expected !== 'boolean');
    const isSecret = this.attempt.plan.operation.parameters.some(({ kind }) => kind === 'secret');
    return only && !another && !isSecret && only.readback.length <= LONGEST_READBACK ? only.readback : undefined;
  }

  /** `mayNavigate` is true of a choice, which an app may act on at once. */
  async set(verb: string, target: Target, value: Value, options: SetOptions, mayNavigate = false): Promise<void> {
    const { attempt } = this;
    const { print } = attempt.queryFor(target);
    const isRecordsBox = typeof value === 'boolean' && (target.within !== undefined || target.text !== undefined);
    await attempt.act(
      verb,
      target,
      async ({ frame, fieldId, isEditor }) => {
        const handle = { frame, id: fieldId };
        const { readback } = await setField(attempt.driver, handle, value, { ...options, exact: true });
        const isOther = (entry: Entry): boolean => entry.handle.frame !== frame || entry.handle.id !== fieldId;
        const entry = { handle, expected: options.append ? readback : value, target, options, readback, isEditor };
        this.pending = [...this.pending.filter(isOther), entry];
        this.kept = this.kept.filter(isOther);
        if (!options.keys || attempt.hasCommitted) this.all.push(entry);
        // Another record's box is not overwritten by the next call, even though it looks the same.
        attempt.marks.filled.push({ ...handle, print: isRecordsBox || target.within ? undefined : print });
      },
      mayNavigate || typeof value === 'boolean',
    );
  }

  /** Before a click or a key. A page that was still starting up may have reset a field, so each gets one more try. */
  async confirm(): Promise<void> {
    const entries = this.pending;
    if (!entries.length) return;
    const { driver } = this.attempt;
    const { mismatches } = await recheck(driver, entries);
    for (const { index } of mismatches) {
      const { handle, expected, options } = entries[index] as Entry;
      await setField(driver, handle, expected, { ...options, append: false, exact: true });
    }
    if (mismatches.length) await this.refuseChanged(entries);
    // What was typed to bring up suggestions is the app's to replace.
    this.kept.push(...entries.filter(({ options }) => !options.keys));
    this.pending = [];
  }

  /** Before the commit: every field that is still on the page holds what was put there. */
  async confirmAll(): Promise<void> {
    if (this.pending.some(({ isEditor }) => isEditor)) await this.attempt.driver.settle({ withinMs: EDITOR_SYNC_MS });
    await this.refuseChanged(this.kept);
    await this.confirm();
  }

  private async refuseChanged(entries: Entry[]): Promise<void> {
    const [mismatch] = entries.length ? (await recheck(this.attempt.driver, entries)).mismatches : [];
    if (!mismatch) return;
    const field = describeQuery(this.attempt.queryFor((entries[mismatch.index] as Entry).target));
    throw refusal(`The ${field} did not keep its value: it now holds ${quote(String(mismatch.actual))}.`);
  }
}
