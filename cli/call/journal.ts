// Remembers which rows of a file have run. It holds hashes of their values, never the values.
import { createHash } from 'node:crypto';
import { appendFileSync, closeSync, fdatasyncSync, fstatSync, openSync, readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { lock } from 'proper-lockfile';
import { cardNumbersIn } from '../../runtime/base/cards.ts';
import { refusal } from '../../runtime/base/failure.ts';
import type { ObjectSchema } from '../../runtime/base/schema.ts';
import { homeFolder } from '../../runtime/base/settings.ts';
import { privateFolder } from '../../runtime/base/stored.ts';
import type { InputRow } from './rows-file.ts';

const FIRST_LINE = '{"formatVersion":1}';
/** The retries outlast the lock of a run that was killed. */
const LOCKING = { realpath: false, stale: 3000, update: 1000, retries: { retries: 45, factor: 1, minTimeout: 100 } };
const STATES = ['started', 'done', 'failed'] as const;

/** `started` is all that is known of a row whose effect is unknown or partial. `failed` had no effect. */
export type RowState = (typeof STATES)[number];

/** A row is known by its values, wherever it moves in the file. Equal rows are counted off. */
export interface KnownRow extends InputRow {
  key: string;
  fields: string[];
}

type Entry = Omit<KnownRow, 'input'> & { state: RowState };

const hash = (data: unknown): string =>
  createHash('sha256').update(JSON.stringify(data)).digest('base64url').slice(0, 22);

/** A card number could be found from its hash. Its last digits still tell rows apart. */
const withoutCards = (text: string): string =>
  cardNumbersIn(text).reduce((rest, card) => rest.replace(card, card.slice(-4)), text);

export function identify(rows: InputRow[], { properties }: ObjectSchema): KnownRow[] {
  const seen = new Map<string, number>();
  return rows.map((row) => {
    // The hash of a password could be guessed at.
    const open = Object.entries(row.input).filter(([name]) => !properties?.[name]?.writeOnly);
    const fields = open
      .map(([name, value]) =>
        hash([
          name,
          [value]
            .flat()
            .map((item) => (typeof item === 'object' ? item : withoutCards(String(item as string).normalize()))),
        ]),
      )
      .sort();
    const content = hash(fields);
    seen.set(content, (seen.get(content) ?? 0) + 1);
    return { ...row, fields, key: `${content}.${seen.get(content)}` };
  });
}

function entryIn(line: string): Entry | undefined {
  try {
    const entry = JSON.parse(line) as Entry;
    return STATES.includes(entry.state) && typeof entry.key === 'string' && Array.isArray(entry.fields)
      ? entry
      : undefined;
  } catch {
    return undefined;
  }
}

export class Journal {
  private readonly entries = new Map<string, Entry>();
  private readonly file: number;
  private size = 0;

  private constructor(
    private readonly path: string,
    private readonly unlock: () => Promise<void>,
  ) {
    this.file = openSync(path, 'a', 0o600);
  }

  /** `job` names the file, the installation and the tool. One run at a time holds a job's journal. */
  static async open(job: string[], restart: boolean): Promise<Journal> {
    const path = join(await privateFolder(join(homeFolder(), 'journals')), `${hash(job)}.jsonl`);
    // A lock that is lost shows as a journal that somebody else has written to.
    const unlock = await lock(path, { ...LOCKING, onCompromised() {} }).catch(() => {
      throw refusal('Another run is working through this file. Wait for it to end.', { effect: 'none' });
    });
    const journal = new Journal(path, unlock);
    try {
      journal.load(restart ? '' : readFileSync(path, 'latin1'));
      return journal;
    } catch (error) {
      await journal.close();
      throw error;
    }
  }

  stateOf({ key }: KnownRow): RowState | undefined {
    return this.entries.get(key)?.state;
  }

  /** A row that has run and is no longer in the file, with a new row that may be the same one after an edit. */
  findEdit(rows: KnownRow[]): { was: number; now: number } | undefined {
    const present = new Set(rows.map(({ key }) => key));
    const fresh = rows.filter(({ key }) => !this.entries.has(key));
    const gone = [...this.entries.values()].filter(({ key, state }) => state !== 'failed' && !present.has(key));
    const unsure = gone.find(({ state }) => state === 'started');
    if (unsure && fresh[0])
      return { was: unsure.line, now: (fresh.find(({ line }) => line === unsure.line) ?? fresh[0]).line };
    // Only a value that no other row had, such as a title, ties two rows together.
    const uses = new Map<string, number>();
    for (const { fields } of this.entries.values())
      for (const field of fields) uses.set(field, (uses.get(field) ?? 0) + 1);
    const lineOf = new Map(
      gone.flatMap(({ fields, line }) => fields.filter((field) => uses.get(field) === 1).map((field) => [field, line])),
    );
    for (const { fields, line } of fresh) {
      const was = fields.map((field) => lineOf.get(field)).find(Boolean);
      if (was) return { was, now: line };
    }
    return undefined;
  }

  /** `started` is on the disk before this returns, so that no crash can lead to a row being repeated. */
  note({ key, line, fields }: KnownRow, state: RowState): void {
    if (state === 'started' && fstatSync(this.file).size !== this.size)
      throw refusal('Another run has taken over this file.');
    const entry = { key, line, state, fields };
    this.append(JSON.stringify(entry));
    this.entries.set(key, entry);
    if (state === 'started') fdatasyncSync(this.file);
  }

  async close(): Promise<void> {
    closeSync(this.file);
    await this.unlock().catch(() => {});
  }

  private append(line: string): void {
    appendFileSync(this.file, `${line}\n`);
    this.size += line.length + 1;
  }

  private load(text: string): void {
    // A last line that was cut short is of a row that had not begun, or that stays as started.
    const whole = text.slice(0, text.lastIndexOf('\n') + 1);
    const [first = FIRST_LINE, ...lines] = whole.split('\n').slice(0, -1);
    const entries = lines.map(entryIn).filter((entry) => entry !== undefined);
    if (first !== FIRST_LINE || entries.length < lines.length) {
      throw refusal(
        `The journal ${this.path} is damaged or of a newer format. --restart forgets it and runs every row.`,
      );
    }
    for (const entry of entries) this.entries.set(entry.key, entry);
    this.size = whole.length;
    truncateSync(this.path, this.size);
    if (!whole) this.append(FIRST_LINE);
  }
}
