// Decides which operations a new version has, in each mode.
import { refusal } from '../../runtime/base/failure.ts';
import { quote, quoteAll } from '../../runtime/base/text.ts';
import type { Manifest } from '../../runtime/operations/manifest.ts';
import { conform } from '../infer/conform.ts';
import { earlierTraces, type Skipped, type Sources } from '../record/store.ts';
import { type Edit, editsByName, meantName } from './edits.ts';
import { described, type Gathered, gather, installed, joined, type Taught } from './taught.ts';

export interface Plan {
  operations: Map<string, Taught>;
  /** The waiting recordings that this version uses up. */
  used: string[];
  /** Those of the operations that recordings have just made or changed. */
  learned: Taught[];
  skipped: Skipped[];
  notes: string[];
}

/** The version in use. */
export interface Previous {
  manifest: Manifest;
  sources: Sources;
}

const filesOf = (sources: Sources, name: string): string[] => (Object.hasOwn(sources, name) && sources[name]) || [];

const operationsOf = (previous?: Previous): Map<string, Taught> =>
  new Map(previous?.manifest.operations.map((it) => [it.name, installed(it, filesOf(previous.sources, it.name))]));

/** Adds the new operations to those of `previous`, if there is one. */
export function extending({ byName, used, skipped, notes }: Gathered, previous?: Previous): Plan {
  const operations = operationsOf(previous);
  const said = [...notes];
  for (const [name, taught] of byName) {
    const before = operations.get(name);
    const all = joined(before, { ...taught, note: undefined }, true);
    operations.set(name, all);
    if (all.note) said.push(all.note);
    else if (all.demonstrations > taught.demonstrations) said.push(`${name} was merged with its new demonstration.`);
  }
  return { operations, used: used.map(({ file }) => file), learned: [...byName.values()], skipped, notes: said };
}

function repaired(old: Taught, taught: Taught, notes: string[]): Taught {
  const { name } = old.lesson.operation;
  const { lesson, lost } = conform(old.lesson.operation, described(taught, old), taught.chosenNames);
  if (lost.length) notes.push(`${name} no longer takes ${quoteAll(lost)}: the new demonstration has no such field.`);
  return { ...taught, lesson };
}

export function repairing({ byName, used, skipped, notes }: Gathered, previous: Previous): Plan {
  const plan: Plan = { operations: operationsOf(previous), used: [], learned: [], skipped, notes: [...notes] };
  const names = [...plan.operations.keys()];
  for (const [given, taught] of byName) {
    const name = meantName(given, names);
    if (!name) {
      plan.notes.push(`${given} repairs no operation, so its recording waits for the mode "extend".`);
      continue;
    }
    plan.operations.set(name, repaired(plan.operations.get(name) as Taught, taught, plan.notes));
    plan.notes.push(`${name} was replaced by its new demonstration.`);
    plan.learned.push(taught);
    plan.used.push(...used.filter((each) => each.name === given).map(({ file }) => file));
  }
  if (byName.size && !plan.learned.length)
    throw refusal(
      `${quoteAll([...byName.keys()])} would repair nothing. Demonstrate under one of the server's names (${quoteAll(names, 60)}), or use the mode "extend".`,
    );
  return plan;
}

/** Infers the recordings behind the version in use again or, with no server, all that the app has ever had. */
export async function inferringAgain(app: string, previous?: Previous): Promise<Plan> {
  if (!previous) {
    const { recordings, damaged } = await earlierTraces(app);
    const plan = extending(gather(recordings));
    return { ...plan, used: [], skipped: [...damaged, ...plan.skipped] };
  }
  const plan: Plan = { operations: operationsOf(previous), used: [], learned: [], skipped: [], notes: [] };
  for (const [name, old] of plan.operations) {
    const { recordings, damaged } = await earlierTraces(app, old.files);
    const { byName, skipped } = gather(recordings, name);
    const taught = byName.get(name);
    plan.skipped.push(...damaged, ...skipped);
    if (!taught || damaged.length || skipped.length) {
      plan.notes.push(`${name} was kept as it is, since its recordings are not all here.`);
      continue;
    }
    plan.learned.push(taught);
    // A description or name that was given after the recording stays, unless the inference is now another.
    const again = { ...taught, isDescribed: false };
    try {
      plan.operations.set(name, repaired(old, again, plan.notes));
    } catch {
      plan.operations.set(name, { ...again, lesson: described(again, old) });
      plan.notes.push(`${name} has other parameters than before.`);
    }
  }
  return plan;
}

export function edited(operations: Map<string, Taught>, edits: Edit[]): Map<string, Taught> {
  const byName = editsByName(edits, [...operations.keys()]);
  const result = new Map<string, Taught>();
  for (const [old, taught] of operations) {
    const { operation } = taught.lesson;
    const { rename, description = operation.description, drop } = byName.get(old) ?? {};
    const name = rename ?? old;
    if (drop) continue;
    if (result.has(name)) throw refusal(`Two operations would be named ${quote(name)}. Drop or rename one of them.`);
    result.set(name, { ...taught, lesson: { ...taught.lesson, operation: { ...operation, name, description } } });
  }
  return result;
}
