// Waits for a target, and decides when it is not coming.
import { Failure } from '../base/failure.ts';
import { quote, quoteAll } from '../base/text.ts';
import type { Driver } from '../browser/driver.ts';
import { revealClosedRoots } from '../browser/fields/closed-roots.ts';
import { type Frame, type Handle, Stale, unlessStale } from '../browser/frames.ts';
import { Blocked } from '../browser/input.ts';
import type { Sighting } from '../page/targets/api.ts';
import type { Query } from '../page/targets/locate.ts';
import { dismissBanner } from './banners.ts';
import type { LaterPages } from './later-pages.ts';
import { refuseSignInPage } from './sign-in.ts';

const LOOK_MS = 60;
/** With the page at rest for this long, plus a multiple of what the demonstration waited, the target is not coming. */
const PATIENCE_MS = 1200;
const PATIENCE_FACTOR = 3;
const MOST_PATIENCE_MS = 15_000;
/** A spinner that never stops is decoration. */
const SPINNER_PATIENCE_MS = 10_000;
/** Kept back from the deadline to say what is on the page instead. */
const EXPLAINING_MS = 400;
const CLEAR_LEAD = 0.1;

export interface Found extends Handle {
  /** The field that the element stands for. */
  fieldId: number;
  isEditor: boolean;
  origin: string;
  repairedTo?: string;
}

export interface FindOptions {
  /** Give up as soon as the page is at rest. */
  impatient?: boolean;
  /** The operation signs in itself, so a sign-in page is no surprise. */
  expectsSignIn?: boolean;
  /** Where to look for a record that is not among those shown. */
  laterPages?: LaterPages;
  /** Told of what had to be done to reach the target. */
  repairs?: string[];
}

type FrameSighting = Sighting & { frame: Frame };

export function describeQuery({ role, name, text, item }: Query): string {
  const label = name ?? text;
  const what = `${role ?? 'element'}${label === undefined ? '' : ` ${quote(label)}`}`;
  return item ? `${what} of ${quoteAll(item)}` : what;
}

function framesFor(driver: Driver, main: Frame, { print, repair }: Query): Frame[] {
  if (!print || repair) return driver.tab.frames.all;
  return print.inFrame ? driver.tab.frames.children : [main];
}

/** One look at every frame that the target can be in. */
export async function look(driver: Driver, query: Query, waitMs: number): Promise<FrameSighting[]> {
  const frames = framesFor(driver, await driver.mainFrame(), query);
  if (!frames.length) await driver.nextChange(waitMs);
  const looks = frames.map(async (frame) => {
    const sighting = await driver
      .call(frame, 'locate', query, frames.length > 1 ? waitMs / 3 : waitMs)
      .catch(unlessStale);
    return sighting ? [{ ...sighting, frame }] : [];
  });
  return (await Promise.all(looks)).flat();
}

function winnerOf(sightings: FrameSighting[]): (Found & { isOld: boolean }) | undefined {
  const all = sightings.flatMap(({ matches, frame, origin, repairedTo }) =>
    matches.map((match) => ({ ...match, frame, origin, repairedTo })),
  );
  const sure = all.filter(({ repairedTo }) => !repairedTo);
  const [best, second] = (sure.length ? sure : all).sort((a, b) => b.score - a.score);
  return best && second && (best.frame === second.frame || best.score - second.score < CLEAR_LEAD) ? undefined : best;
}

async function explain(driver: Driver, query: Query, frames: Frame[], extent = ''): Promise<Failure> {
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

/** Finds the target and runs `act` on it, looking again for as long as `act` finds it blocked or replaced. */
export async function actOn<T>(
  driver: Driver,
  wanted: Query,
  act: (found: Found) => Promise<T>,
  options: FindOptions = {},
): Promise<T> {
  const { deadline } = driver;
  const patience = options.impatient
    ? LOOK_MS
    : Math.min(MOST_PATIENCE_MS, PATIENCE_MS + PATIENCE_FACTOR * (wanted.print?.appearsMs ?? 0));
  const began = performance.now();
  const hovered = new Set<string>();
  let restingSince = began;
  let checkedSignIn: Frame | undefined;
  let trustsOld = !wanted.print?.fresh;
  let pagedAt = 0;
  let hasTurned = false;
  const frames = async (): Promise<Frame[]> => framesFor(driver, await driver.mainFrame(), wanted);
  const hoverOver = async (frame: Frame, id?: number): Promise<boolean> => {
    if (id === undefined || hovered.has(`${frame.serial} ${id}`)) return false;
    hovered.add(`${frame.serial} ${id}`);
    await driver.input.hover({ frame, id }).catch((error: unknown) => error instanceof Blocked || unlessStale(error));
    return true;
  };

  for (;;) {
    const rested = performance.now() - restingSince;
    // On a page that is known to have changed, a target that should be there already is not waited for.
    const isOverdue =
      rested > patience / 2 || (Boolean(options.repairs?.length) && !wanted.print?.fresh && rested > LOOK_MS);
    const query = { ...wanted, repair: !options.impatient && isOverdue };
    deadline.waitingFor = `the ${describeQuery(wanted)}`;
    const sightings = await look(driver, query, hasTurned ? 0 : LOOK_MS);
    const winner = winnerOf(sightings);
    let blocked: Blocked | undefined;

    if (winner?.isOld && !trustsOld) {
      // It may be the last view's look-alike, about to be replaced.
      await driver.settle({ withinMs: patience, drawn: true });
      trustsOld = true;
      continue;
    }
    try {
      if (winner) return await act(winner);
    } catch (error) {
      if (!(error instanceof Blocked || error instanceof Stale)) throw error;
      blocked = error instanceof Blocked ? error : undefined;
      deadline.waitingFor = `the ${describeQuery(wanted)}, which is ${blocked?.why.reason ?? 'being replaced'}`;
      const dismissed = winner && blocked && (await dismissBanner(driver, winner));
      if (dismissed) {
        options.repairs?.push(dismissed);
        restingSince = performance.now();
      } else if (
        !(
          winner &&
          blocked?.why.obstacle === 'covered' &&
          (await hoverOver(winner.frame, await driver.call(winner.frame, 'revealerOf', winner.id).catch(unlessStale)))
        )
      )
        await driver.ask('nextChange');
    }

    if (!winner) for (const { frame, hover } of sightings) await hoverOver(frame, hover);
    if (!winner && rested > LOOK_MS * 3)
      await Promise.all(sightings.map(({ frame }) => revealClosedRoots(driver, frame).catch(unlessStale)));
    const [request] = driver.awaitedRequests();
    const isWorking = request !== undefined || driver.tab.navigating || sightings.some(({ busy }) => busy);
    const mayBeLoading = rested > patience / 2 && performance.now() - began < SPINNER_PATIENCE_MS && !options.impatient;
    if (isWorking || (mayBeLoading && (await driver.ask('showsLoading')))) restingSince = performance.now();
    if (!isWorking && !options.expectsSignIn && checkedSignIn !== driver.tab.frames.main && rested > LOOK_MS * 3) {
      checkedSignIn = driver.tab.frames.main;
      await refuseSignInPage(driver);
    }

    const isListDue = hasTurned || (!isWorking && rested > (wanted.print?.appearsMs ?? 0) && pagedAt < restingSince);
    hasTurned = false;
    if (options.laterPages && isListDue && !sightings.some(({ matches }) => matches.length)) {
      hasTurned = await options.laterPages.advance(frames);
      pagedAt = performance.now();
      if (hasTurned) {
        restingSince = pagedAt;
        trustsOld = true;
        continue;
      }
    }

    const isOutOfTime = deadline.remainingMs < EXPLAINING_MS;
    if (isOutOfTime && request)
      throw new Failure('timeout', `Timed out while waiting for an answer to ${request.method} ${request.url}.`);
    if (!isOutOfTime && (rested <= patience || performance.now() - restingSince <= patience)) continue;
    if (!options.expectsSignIn) await refuseSignInPage(driver);
    if (blocked)
      throw new Failure('timeout', `The ${describeQuery(wanted)} is ${blocked.why.reason}.`, {
        invalidFields: await driver.ask('invalidFields'),
      });
    throw await explain(driver, wanted, await frames(), options.laterPages?.extent);
  }
}
