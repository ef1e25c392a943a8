// The values that an operation has put into fields, which are read again before they are submitted.
import { Failure, refusal } from '../base/failure.ts';
import { quote } from '../base/text.ts';
import {
  type Expectation,
  type Fill,
  recheck,
  type SetOptions,
  setField,
  setFields,
  type Value,
} from '../browser/fields/set-field.ts';
import { Stale, unlessStale } from '../browser/frames.ts';
import { Blocked } from '../browser/input.ts';
import type { Target } from './api.d.ts';
import type { Attempt } from './attempt.ts';
import { describeQuery, type Found } from './finder.ts';

/** A rich editor copies its text to the form a moment after it changes. */
const EDITOR_SYNC_MS = 600;
const LONGEST_READBACK = 200;

interface Entry extends Expectation {
  target: Target;
  options: SetOptions;
  readback: string;
  /** For an editor, when it will have copied its text. */
  syncedAt?: number;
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
  async set(
    verb: string,
    fields: Array<[Target, Value | number]>,
    options: SetOptions,
    mayNavigate = false,
  ): Promise<void> {
    const rest = fields.map(([target, value]) => ({
      target,
      value: typeof value === 'number' ? String(value) : value,
    }));
    for (let [next] = rest; next; [next] = rest) {
      const done = await this.attempt.act(
        verb,
        next.target,
        (found) => this.setFrom(found, rest, options),
        mayNavigate || typeof next.value === 'boolean' ? 'other' : 'typing',
      );
      rest.splice(0, done);
    }
  }

  /** Sets the field that was found, and those after it that are certainly there too. Returns how many it set. */
  private async setFrom(
    first: Found,
    fields: Array<{ target: Target; value: Value }>,
    options: SetOptions,
  ): Promise<number> {
    const { attempt } = this;
    const { frame } = first;
    const queries = fields.slice(1).map(({ target }) => attempt.queryFor(target));
    const found = [
      first,
      ...(queries.length && attempt.pace !== 'careful' ? await attempt.driver.call(frame, 'locateRun', queries) : []),
    ];
    const fills = found.map(({ fieldId }, index) => ({
      handle: { frame, id: fieldId },
      value: fields[index]?.value ?? '',
      options: { ...options, exact: true },
    }));
    const results = await setFields(attempt.driver, fills);
    for (const [index, result] of results.entries()) {
      const [{ target, value }, { handle }] = [fields[index] as (typeof fields)[number], fills[index] as Fill];
      if (result instanceof Failure) {
        // A later field that could not be reached is looked for again, as the first of the rest.
        if (index && (result instanceof Blocked || result instanceof Stale)) return index;
        if (index) attempt.note(`fill ${describeQuery(attempt.queryFor(target))}`);
        throw result;
      }
      const { readback } = result;
      this.add({
        handle,
        expected: options.append ? readback : value,
        target,
        options,
        readback,
        syncedAt: found[index]?.isEditor ? performance.now() + EDITOR_SYNC_MS : undefined,
      });
    }
    return results.length;
  }

  private add(entry: Entry): void {
    const { attempt } = this;
    const { handle, target, options, expected } = entry;
    const isOther = (other: Entry): boolean => other.handle.frame !== handle.frame || other.handle.id !== handle.id;
    this.pending = [...this.pending.filter(isOther), entry];
    this.kept = this.kept.filter(isOther);
    if (!options.keys || attempt.hasCommitted) this.all.push(entry);
    // Another record's field is not overwritten by the next call, even though it looks the same.
    const isRecords = target.within !== undefined || (typeof expected === 'boolean' && target.text !== undefined);
    attempt.stay.marks.filled.push({ ...handle, print: isRecords ? undefined : attempt.queryFor(target).print });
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
    this.keepPending();
  }

  /** Before the commit: every field that is still on the page holds what was put there. */
  async confirmAll(): Promise<void> {
    await this.awaitEditors();
    const { kept, pending } = this;
    const { mismatches } = await recheck(this.attempt.driver, [...kept, ...pending]);
    if (!mismatches.length) return this.keepPending();
    await this.refuseChanged(kept);
    await this.confirm();
  }

  private async awaitEditors(): Promise<void> {
    const { driver } = this.attempt;
    for (const { handle, syncedAt = 0 } of [...this.kept, ...this.pending]) {
      const withinMs = syncedAt - performance.now();
      if (withinMs > 0 && (await driver.call(handle.frame, 'isLeaving', handle.id).catch(unlessStale)) === false)
        await driver.settle({ withinMs });
    }
  }

  private keepPending(): void {
    // What was typed to bring up suggestions is the app's to replace.
    this.kept.push(...this.pending.filter(({ options }) => !options.keys));
    this.pending = [];
  }

  private async refuseChanged(entries: Entry[]): Promise<void> {
    const [mismatch] = entries.length ? (await recheck(this.attempt.driver, entries)).mismatches : [];
    if (!mismatch) return;
    const field = describeQuery(this.attempt.queryFor((entries[mismatch.index] as Entry).target));
    throw refusal(`The ${field} did not keep its value: it now holds ${quote(String(mismatch.actual))}.`);
  }
}
