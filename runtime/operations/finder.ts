// Looks for a target across a tab's frames, and says what is there instead.
import { Failure } from '../base/failure.ts';
import { quote, quoteAll } from '../base/text.ts';
import type { Driver } from '../browser/driver.ts';
import { type Frame, unlessStale } from '../browser/frames.ts';
import type { Aimed } from '../browser/input.ts';
import type { Sighting } from '../page/targets/api.ts';
import type { Query } from '../page/targets/locate.ts';

const CLEAR_LEAD = 0.1;

export interface Found extends Aimed {
  /** The field that the element stands for. */
  fieldId: number;
  isEditor: boolean;
  origin: string;
  repairedTo?: string;
  /** It folds, and was shut when it was recorded. */
  hasOpened?: boolean;
}

export type FrameSighting = Sighting & { frame: Frame };

export function describeQuery({ role, name, text, item }: Query): string {
  const label = name ?? text;
  const what = `${role ?? 'element'}${label === undefined ? '' : ` ${quote(label)}`}`;
  return item ? `${what} of ${quoteAll(item)}` : what;
}

export function framesFor(driver: Driver, main: Frame, { print, repair }: Query): Frame[] {
  if (!print || repair) return driver.tab.frames.all;
  return print.inFrame ? driver.tab.frames.children : [main];
}

/** One look at every frame that the target can be in. */
export async function look(driver: Driver, query: Query, waitMs: number, toPress = false): Promise<FrameSighting[]> {
  const frames = framesFor(driver, await driver.mainFrame(), query);
  if (!frames.length) await driver.nextChange(waitMs);
  const looks = frames.map(async (frame) => {
    const sighting = await driver
      .call(frame, 'locate', query, frames.length > 1 ? waitMs / 3 : waitMs, toPress && frames.length === 1)
      .catch(unlessStale);
    return sighting ? [{ ...sighting, frame }] : [];
  });
  return withoutLeavingFrames(driver, (await Promise.all(looks)).flat());
}

/** A closed editor's frame stays on the page while it fades out, beside the new one. */
async function withoutLeavingFrames(driver: Driver, sightings: FrameSighting[]): Promise<FrameSighting[]> {
  if (sightings.filter(({ matches }) => matches.length).length < 2) return sightings;
  const isLeaving = async ({ frame }: FrameSighting): Promise<boolean> => {
    const owner = await driver.ownerOf(frame);
    return owner !== undefined && driver.call(owner.frame, 'isLeaving', owner.id);
  };
  const leaving = await Promise.all(sightings.map((sighting) => isLeaving(sighting).catch(unlessStale)));
  return sightings.filter((_, at) => leaving[at] === false);
}

export function winnerOf(sightings: FrameSighting[]): (Found & { isOld: boolean }) | undefined {
  const all = sightings.flatMap(({ matches, frame, origin, repairedTo }) =>
    matches.map((match) => ({ ...match, frame, origin, repairedTo })),
  );
  const sure = all.filter(({ repairedTo }) => !repairedTo);
  const [best, second] = (sure.length ? sure : all).sort((a, b) => b.score - a.score);
  return best && second && (best.frame === second.frame || best.score - second.score < CLEAR_LEAD) ? undefined : best;
}

export async function explain(driver: Driver, query: Query, frames: Frame[], extent = ''): Promise<Failure> {
  const what = describeQuery(query);
  const all = await Promise.all(frames.map((frame) => driver.call(frame, 'explainMiss', query).catch(unlessStale)));
  const explanations = all.flatMap((explanation) => explanation ?? []);
  const [tied, existing, nearest] = (['tied', 'existing', 'nearest'] as const).map((key) =>
    explanations.flatMap((each) => each[key]),
  ) as [string[], string[], string[]];
  if (tied.length > 1)
    return new Failure(
      'state_error',
      `${tied.length} elements fit ${what} equally well, so none was used: ${quoteAll(tied)}.`,
      { ambiguous: true },
    );
  const said = (await driver.ask('pageMessages')).filter(({ bad }) => bad).map(({ text }) => text);
  const record =
    explanations.every(({ isItemMissing }) => isItemMissing) && query.item
      ? query.item
      : query.text === undefined
        ? undefined
        : [query.text];
  const sentences = [
    record
      ? `Nothing named ${quoteAll(record)} is on the page.`
      : `The ${what} is not ${explanations.some(({ isHidden }) => isHidden) ? 'shown' : 'on the page'}.`,
    extent,
    existing.length ? `It has: ${quoteAll(existing, 30)}.` : '',
    nearest.length ? `Nearest: ${nearest.slice(0, 5).join(', ')}.` : '',
    said.length ? `The app says: ${quoteAll(said)}.` : '',
  ];
  return new Failure('selector_not_found', sentences.filter(Boolean).join(' '), {
    ...(extent && { paged: true }),
    ...(record && { existing: existing.slice(0, 3) }),
  });
}
