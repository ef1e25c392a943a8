// Looks for a second record of the same name further on in the list, before a write picks the first.
import { Failure } from '../base/failure.ts';
import { quoteAll } from '../base/text.ts';
import type { Driver } from '../browser/driver.ts';
import { type Frame, unlessStale } from '../browser/frames.ts';
import type { Query } from '../page/targets/locate.ts';
import type { Standing } from '../page/targets/namesakes.ts';
import type { Way } from '../page/targets/pagers.ts';
import type { Operation } from './manifest.ts';
import type { Pager } from './paging.ts';

const MOST_TURNS = 20;
/** The rest of the time is for coming back and doing the work. */
const SHARE_OF_TIME = 0.25;
/** A list that draws its rows anew may place one a little differently. */
const SAME_ROW_PX = 8;

/** The record has no namesake, but the page that it is on has been left. */
export class LeftTheRecord extends Failure {
  constructor() {
    super('timeout', 'There was no time to return to the record after looking for others of its name.');
  }
}

export const recordIn = ({ item, text = '' }: Query): string => quoteAll(item ?? [text]);

export function removes({ name, ending }: Operation): boolean {
  const isProvedSo =
    ending.kind === 'commit' && (ending.proof.removes !== undefined || ending.evidence.readBack?.expects === 'removal');
  return isProvedSo || /^(delete|remove)_/.test(name);
}

/**
 * In a list that is sorted by name, a namesake can only be the next row. Any other list is walked if `isThorough`.
 * Says whether the record's place was left.
 */
export async function refuseNamesake(
  driver: Driver,
  pager: Pager,
  frame: Frame,
  query: Query,
  isThorough: boolean,
): Promise<boolean> {
  const start = await driver.call(frame, 'standingOf', query, isThorough);
  if (!start?.ways.length || (start.isSorted ? !start.isLast : !isThorough)) return false;
  const endsAt = performance.now() + driver.deadline.remainingMs * SHARE_OF_TIME;
  const seen = new Set([start.digest]);
  const look = async (way: Way): Promise<(Standing & { frame: Frame; way: Way }) | undefined> => {
    const shown = frame.alive ? frame : await driver.mainFrame();
    const standing = await driver.call(shown, 'standingOf', query, true).catch(unlessStale);
    return standing && !seen.has(standing.digest) ? { ...standing, frame: shown, way } : undefined;
  };
  let [own] = start.depths;
  let at = { ...start, frame };
  for (let left = start.isSorted ? 1 : MOST_TURNS; left > 0 && performance.now() < endsAt; left--) {
    const next = await pager.turn(at.frame, at.ways, look).catch(unlessStale);
    if (!next) break;
    seen.add(next.digest);
    if (next.way.kind === 'next') own = undefined;
    const isOwn = (depth: number): boolean =>
      own !== undefined && (next.way.kind === 'more' || Math.abs(depth - own) <= SAME_ROW_PX);
    if (next.depths.length > 1 || !next.depths.every(isOwn))
      throw new Failure('state_error', `The list has another ${recordIn(query)} further on, so neither was used.`, {
        ambiguous: true,
      });
    at = next;
  }
  return pager.hasMoved;
}
