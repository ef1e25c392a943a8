// From recordings to operations: those under one name are merged.
import { basename } from 'node:path';
import { messageOf } from '../../runtime/base/failure.ts';
import type { Operation } from '../../runtime/operations/manifest.ts';
import type { Lesson } from '../infer/infer.ts';
import { merge } from '../infer/merge.ts';
import { lessonOf, type Recording } from '../infer/revise.ts';
import type { Skipped, StoredTrace } from '../record/store.ts';

/** An operation, with where it came from. */
export interface Taught {
  lesson: Lesson;
  /** The recordings that it was made from. */
  files: string[];
  demonstrations: number;
  /** Why it replaced an earlier demonstration, if it did. */
  note?: string;
  isDescribed: boolean;
  chosenNames: string[];
  alternatives: ReadonlySet<string>;
}

function taughtBy({ path, trace }: StoredTrace): Taught {
  const { hints, review, steps }: Recording = trace;
  return {
    lesson: lessonOf(trace),
    files: [basename(path)],
    demonstrations: 1,
    isDescribed: trace.description !== undefined,
    chosenNames: [
      ...Object.keys({ ...hints.values, ...hints.further, ...hints.secrets }),
      ...(review?.parameters ?? []).flatMap(({ name }) => name ?? []),
    ],
    alternatives: new Set(
      steps.flatMap(
        ({ target }) => target?.scopes.flatMap(({ pieces }) => pieces.flatMap(({ others }) => others)) ?? [],
      ),
    ),
  };
}

/** An operation of the server in use. */
export const installed = (operation: Operation, files: string[] = []): Taught => ({
  lesson: { operation, examples: {}, origins: [] },
  files,
  demonstrations: Math.max(1, files.length),
  isDescribed: true,
  chosenNames: [],
  alternatives: new Set(),
});

export function described(newer: Taught, older: Taught, lesson = newer.lesson): Lesson {
  const { description } = (newer.isDescribed || !older.isDescribed ? newer : older).lesson.operation;
  return { ...lesson, operation: { ...lesson.operation, description } };
}

/** The two merged or, where they are not one task, the newer. What exploration found never displaces a demonstration. */
export function joined(older: Taught | undefined, newer: Taught, isInstalled = false): Taught {
  if (!older) return newer;
  const [before, now] = [older.lesson.operation, newer.lesson.operation];
  if (before.source === 'explored') return newer;
  if (now.source === 'explored') return older;
  const { alternatives } = newer;
  const { lesson, conflict } = merge(older.lesson, newer.lesson, {
    alternatives,
    chosenNames: newer.chosenNames,
    isInstalled,
  });
  const replaced = isInstalled ? `the installed ${now.name}` : `the earlier demonstration of ${now.name}`;
  if (!lesson) return { ...newer, note: `The new demonstration replaces ${replaced}, because ${conflict}.` };
  return {
    ...newer,
    lesson: described(newer, older, lesson),
    files: [...older.files, ...newer.files],
    demonstrations: older.demonstrations + newer.demonstrations,
    isDescribed: older.isDescribed || newer.isDescribed,
    chosenNames: [...older.chosenNames, ...newer.chosenNames],
  };
}

export interface Gathered {
  byName: Map<string, Taught>;
  /** Each recording that could be inferred, with the name of its operation. */
  used: Array<{ file: string; name: string }>;
  skipped: Skipped[];
  notes: string[];
}

/** Infers each recording, oldest first. With `name`, they are all of that one operation. */
export function gather(recordings: StoredTrace[], name?: string): Gathered {
  const gathered: Gathered = { byName: new Map(), used: [], skipped: [], notes: [] };
  for (const stored of recordings) {
    const own = name ?? stored.trace.name;
    try {
      if (stored.trace.review?.isOpen) throw new Error('It has not been reviewed. "webmcp learn" offers it again.');
      const taught = taughtBy(stored);
      taught.lesson.operation.name = own;
      const all = joined(gathered.byName.get(own), taught);
      gathered.byName.set(own, all);
      gathered.used.push({ file: basename(stored.path), name: own });
      if (all.note) gathered.notes.push(all.note);
    } catch (error) {
      gathered.skipped.push({ path: stored.path, reason: messageOf(error) });
    }
  }
  return gathered;
}
