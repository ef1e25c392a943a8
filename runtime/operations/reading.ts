// Reads a list's rows, through as many of its pages as were asked for.
import { Failure } from '../base/failure.ts';
import { quoteAll } from '../base/text.ts';
import { unlessStale } from '../browser/frames.ts';
import type { Way } from '../page/targets/pagers.ts';
import type { Line } from '../page/targets/sheets.ts';
import type { Outcome, ReadOptions } from './api.d.ts';
import type { Attempt } from './attempt.ts';
import { currentSheet, type FrameSheet, firstSheet, type Reading } from './first-rows.ts';
import { linesAfter, toRow, withoutEchoes, withoutOverlap } from './lines.ts';
import type { Ending } from './manifest.ts';
import type { Pager } from './paging.ts';

export const DEFAULT_LIMIT = 100;

/** The values that were typed, or put into the query of an address, and that rows would show as words. */
function queriesOf({ plan: { operation, values } }: Attempt): string[] {
  const names = (operation.learned?.steps ?? []).flatMap((step) => {
    if (step.action === 'open') return [...step.path.matchAll(/=\{(\w+)\}/g)].map(([, name = '']) => name);
    const parts = step.action === 'fill' && Array.isArray(step.value) ? step.value : [];
    return parts.flatMap((part) => (typeof part === 'string' ? [] : part.param));
  });
  return names
    .map((name) => values[name])
    .filter((value): value is string => typeof value === 'string' && /\S/.test(value));
}

/** The rows that a turn has brought. */
function addedBy({ kind }: Way, before: FrameSheet, now: FrameSheet, known: Line[]): Line[] {
  if (now.continues) return now.lines;
  if (kind === 'next' || now.frame !== before.frame) return withoutOverlap(before.lines, now.lines);
  const end = known.at(-1)?.y ?? 0;
  const shown = withoutEchoes(now.lines);
  return linesAfter(known, shown) ?? shown.filter(({ y }) => kind === 'more' || y > end);
}

async function fromTheStart(reading: Reading, pager: Pager, sheet: FrameSheet): Promise<FrameSheet> {
  if (sheet.rewind === undefined) return sheet;
  await pager.rewind(sheet.frame, sheet.rewind);
  return currentSheet(reading);
}

/** Gathers rows until there are more than `wanted` or the list ends, and says whether it goes on. */
async function gather(
  reading: Reading,
  pager: Pager,
  first: FrameSheet,
  wanted: number,
): Promise<{ lines: Line[]; goesOn: boolean }> {
  let sheet = await fromTheStart(reading, pager, first);
  const lines = withoutEchoes(sheet.lines);
  // A pager may lead from the last page to itself, or round to the first.
  const pages = new Set([sheet.bookmark.digest]);
  while (lines.length && lines.length <= wanted && sheet.ways.length) {
    const before = sheet;
    if (
      !pager.hasTime ||
      (lines.length === wanted && before.ways.some(({ kind, sends }) => kind !== 'scroll' && !sends))
    )
      return { lines, goesOn: true };
    const turning = pager.turn(before.frame, before.ways, async (way) => {
      const since = { ...before.bookmark, y: way.kind === 'scroll' ? before.bookmark.y : undefined };
      const seen = await currentSheet(reading, since);
      const now = way.kind === 'next' && !seen.continues ? await fromTheStart(reading, pager, seen) : seen;
      const added = addedBy(way, before, now, lines);
      return added.length && (way.kind === 'scroll' || !pages.has(now.bookmark.digest)) ? { now, added } : undefined;
    });
    const turned = await turning.catch(async (error: unknown) => {
      unlessStale(error);
      const { frame, ways } = await currentSheet(reading, before.bookmark);
      return { now: { ...before, frame, ways }, added: [] };
    });
    if (!turned) break;
    sheet = turned.now;
    pages.add(sheet.bookmark.digest);
    for (const line of turned.added) lines.push(line);
  }
  return { lines, goesOn: lines.length > wanted };
}

export async function readRows(
  attempt: Attempt,
  ending: Ending & { kind: 'rows' },
  options: ReadOptions,
): Promise<Outcome> {
  const { limit = DEFAULT_LIMIT, offset = 0 } = options;
  const { driver, repairs, plan } = attempt;
  const { rows: shape, request } = ending;
  // Results may be listed twice.
  const most = 2 * (offset + limit) + 1;
  const reading = { driver, traffic: plan.traffic, shape, request, queries: queriesOf(attempt), most, repairs };
  const pager = attempt.newPager();
  let sheet = await firstSheet(reading);
  if (shape.isUnfiltered && (await pager.unfilter(sheet.frame, attempt.ownTexts))) sheet = await firstSheet(reading);
  const { lines, goesOn } = await gather(reading, pager, sheet, offset + limit);
  const rows = lines.slice(offset, offset + limit).map(({ cells }) => toRow(cells, shape));
  if (goesOn && !rows.length)
    throw new Failure(
      'timeout',
      `Only ${lines.length} rows could be reached in time, which is short of the offset. Narrow the search.`,
    );
  const lost = shape.columns.filter(({ name }) => rows.length && rows.every((row) => !Object.hasOwn(row, name)));
  const gained = Object.keys(rows[0] ?? {}).filter((key) => !shape.columns.some(({ name }) => name === key));
  if (lost.length && gained.length)
    repairs.push(`the rows have ${quoteAll(gained)}, and no ${quoteAll(lost.map(({ name }) => name))}`);
  if (goesOn) return { success: true, rows, truncated: true, nextOffset: offset + rows.length };
  if (!pager.obstacle) return { success: true, rows };
  return { success: true, rows, truncated: true, note: `The next page was not opened, because ${pager.obstacle}.` };
}
