// Waits for a target, and decides when it is not coming.
import { Failure } from '../base/failure.ts';
import type { Driver } from '../browser/driver.ts';
import { revealClosedRoots } from '../browser/fields/closed-roots.ts';
import { type Frame, Stale, unlessStale } from '../browser/frames.ts';
import { Blocked } from '../browser/input.ts';
import type { Query } from '../page/targets/locate.ts';
import { dismissBanner } from './banners.ts';
import { describeQuery, explain, type Found, type FrameSighting, framesFor, look, winnerOf } from './finder.ts';
import type { LaterPages } from './later-pages.ts';
import { refuseSignInPage } from './sign-in.ts';

const LOOK_MS = 60;
/** After this long, the costlier reasons for a miss are looked into. */
const SECOND_THOUGHTS_MS = 3 * LOOK_MS;
/** With the page at rest for this long, plus a multiple of what the demonstration waited, the target is not coming. */
const PATIENCE_MS = 1200;
const PATIENCE_FACTOR = 3;
const MOST_PATIENCE_MS = 15_000;
/** A spinner that never stops is decoration. */
const SPINNER_PATIENCE_MS = 10_000;
/** Kept back from the deadline to say what is on the page instead. */
const EXPLAINING_MS = 400;

export interface PursuitOptions {
  /** Give up as soon as the page is at rest. */
  impatient?: boolean;
  /** The operation signs in itself, so a sign-in page is no surprise. */
  expectsSignIn?: boolean;
  /** Where to look for a record that is not among those shown. */
  laterPages?: LaterPages;
  /** The target is to be clicked. */
  toPress?: boolean;
  /** Frames that may still show the record before the one that was picked. */
  leftOver?: ReadonlySet<Frame>;
  /** Told of what had to be done to reach the target. */
  repairs?: string[];
}

export class Pursuit {
  private readonly patience: number;
  private readonly began = performance.now();
  private readonly hovered = new Set<string>();
  private restingSince = this.began;
  private checkedSignIn?: Frame;
  private trustsOld: boolean;
  private doubtedAt?: number;
  private pagedAt = 0;
  private hasTurned = false;

  constructor(
    private readonly driver: Driver,
    private readonly wanted: Query,
    private readonly options: PursuitOptions = {},
  ) {
    const patience = PATIENCE_MS + PATIENCE_FACTOR * (wanted.print?.appearsMs ?? 0);
    this.patience = options.impatient ? LOOK_MS : Math.min(MOST_PATIENCE_MS, patience);
    this.trustsOld = !wanted.print?.fresh;
  }

  /** Finds the target and runs `act` on it, looking again for as long as `act` finds it blocked or replaced. */
  async actOn<T>(act: (found: Found) => Promise<T>): Promise<T> {
    const { driver, wanted, patience } = this;
    for (;;) {
      const rested = performance.now() - this.restingSince;
      driver.deadline.waitingFor = `the ${describeQuery(wanted)}`;
      const print = wanted.print && this.trustsOld ? { ...wanted.print, fresh: undefined } : wanted.print;
      const query = { ...wanted, print, repair: this.mayRepair(rested) };
      const sightings = await look(driver, query, this.hasTurned ? 0 : LOOK_MS, this.options.toPress);
      const winner = winnerOf(sightings);
      let blocked: Blocked | undefined;
      if (winner && !this.trustsOld && (winner.isOld || this.options.leftOver?.has(winner.frame))) {
        // It may be the last view's look-alike, about to be replaced.
        this.doubtedAt ??= performance.now();
        const isAtRest = await driver.settle({ withinMs: LOOK_MS, drawn: true });
        this.trustsOld = isAtRest || performance.now() - this.doubtedAt > patience;
        continue;
      }
      if (winner) {
        try {
          return await act(winner);
        } catch (error) {
          if (!(error instanceof Blocked || error instanceof Stale)) throw error;
          blocked = error instanceof Blocked ? error : undefined;
          driver.deadline.waitingFor += `, which is ${blocked?.why.reason ?? 'being replaced'}`;
          if (!(blocked && (await this.clearTheWay(winner, blocked)))) await driver.ask('nextChange');
        }
      } else {
        await this.uncover(sightings, rested);
        // Each frame answers at once with its own match.
        if (sightings.some(({ matches }) => matches.length === 1)) await driver.ask('nextChange');
      }

      const isWorking = await this.watchPage(sightings, rested);
      if (await this.turnPage(sightings, !isWorking && rested > (wanted.print?.appearsMs ?? 0))) continue;
      const isOutOfTime = driver.deadline.remainingMs < EXPLAINING_MS;
      if (isOutOfTime || Math.min(rested, performance.now() - this.restingSince) > patience)
        throw await this.giveUp(isOutOfTime, blocked);
    }
  }

  private mayRepair(rested: number): boolean {
    const { impatient, repairs = [] } = this.options;
    // On a page that is known to have changed, a target that should be there already is not waited for.
    const hasChanged = repairs.length > 0 && !this.wanted.print?.fresh;
    return !impatient && rested > (hasChanged ? LOOK_MS : this.patience / 2);
  }

  /** Closes a cookie banner, or points at the row that keeps the target out of reach. Says whether it did either. */
  private async clearTheWay(target: Found, { why }: Blocked): Promise<boolean> {
    const dismissed = await dismissBanner(this.driver, target);
    if (dismissed) {
      this.options.repairs?.push(dismissed);
      this.restingSince = performance.now();
      return true;
    }
    if (why.obstacle !== 'covered') return false;
    return this.hoverOnce(
      target.frame,
      await this.driver.call(target.frame, 'revealerOf', target.id).catch(unlessStale),
    );
  }

  private async uncover(sightings: FrameSighting[], rested: number): Promise<void> {
    for (const { frame, hover } of sightings) await this.hoverOnce(frame, hover);
    if (rested > SECOND_THOUGHTS_MS)
      await Promise.all(sightings.map(({ frame }) => revealClosedRoots(this.driver, frame).catch(unlessStale)));
  }

  private async hoverOnce(frame: Frame, id?: number): Promise<boolean> {
    const key = `${frame.serial} ${id}`;
    if (id === undefined || this.hovered.has(key)) return false;
    this.hovered.add(key);
    await this.driver.input
      .hover({ frame, id })
      .catch((error: unknown) => error instanceof Blocked || unlessStale(error));
    return true;
  }

  /** Says whether the page is still at work, which starts the patience again. Throws if it rests on a sign-in page. */
  private async watchPage(sightings: FrameSighting[], rested: number): Promise<boolean> {
    const { driver, options } = this;
    const { tab } = driver;
    const isWorking = driver.awaitedRequests().length > 0 || tab.navigating || sightings.some(({ busy }) => busy);
    const mayBeLoading =
      !options.impatient && rested > this.patience / 2 && performance.now() - this.began < SPINNER_PATIENCE_MS;
    if (isWorking || (mayBeLoading && (await driver.ask('showsLoading')))) this.restingSince = performance.now();
    if (!isWorking && !options.expectsSignIn && this.checkedSignIn !== tab.frames.main && rested > SECOND_THOUGHTS_MS) {
      this.checkedSignIn = tab.frames.main;
      await refuseSignInPage(driver);
    }
    return isWorking;
  }

  private async turnPage(sightings: FrameSighting[], isListShown: boolean): Promise<boolean> {
    const { laterPages } = this.options;
    const isDue = this.hasTurned || (isListShown && this.pagedAt < this.restingSince);
    this.hasTurned = false;
    if (!laterPages || !isDue || sightings.some(({ matches }) => matches.length)) return false;
    this.hasTurned = await laterPages.advance(() => this.frames());
    this.pagedAt = performance.now();
    if (this.hasTurned) [this.restingSince, this.trustsOld] = [this.pagedAt, true];
    return this.hasTurned;
  }

  private async giveUp(isOutOfTime: boolean, blocked?: Blocked): Promise<Failure> {
    const { driver, wanted, options } = this;
    const [request] = driver.awaitedRequests();
    if (isOutOfTime && request)
      return new Failure('timeout', `Timed out while waiting for an answer to ${request.method} ${request.url}.`);
    if (!options.expectsSignIn) await refuseSignInPage(driver);
    if (!blocked) return explain(driver, wanted, await this.frames(), options.laterPages?.extent);
    const invalidFields = await driver.ask('invalidFields');
    return new Failure('timeout', `The ${describeQuery(wanted)} is ${blocked.why.reason}.`, { invalidFields });
  }

  private async frames(): Promise<Frame[]> {
    return framesFor(this.driver, await this.driver.mainFrame(), this.wanted);
  }
}
