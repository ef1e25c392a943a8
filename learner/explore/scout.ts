// One tab in a throwaway context, which demonstrates while a recorder listens.
import type { Deadline } from '../../runtime/base/deadline.ts';
import { Failure } from '../../runtime/base/failure.ts';
import { quote } from '../../runtime/base/text.ts';
import { originOf } from '../../runtime/base/urls.ts';
import { Driver } from '../../runtime/browser/driver.ts';
import { type SetOptions, setField, type Value } from '../../runtime/browser/fields/set-field.ts';
import type { Frame, Handle } from '../../runtime/browser/frames.ts';
import { Blocked } from '../../runtime/browser/input.ts';
import type { Throwaway } from '../../runtime/browser/throwaway.ts';
import type { Held } from '../../runtime/browser/write-blocker.ts';
import { looksLikeQuery } from '../../runtime/browser/writes.ts';
import type { Control, View } from '../../runtime/page/explore/view.ts';
import { type Naming, Recorder } from '../record/recorder.ts';
import type { Trace } from '../record/trace.ts';
import type { Findings } from './findings.ts';
import type { Route } from './route.ts';

const LOAD_SETTLE_MS = 4000;
const PRESS_SETTLE_MS = 2000;
/** An app that saves in the background does so within this time. */
const WRITE_PATIENCE_MS = 2500;
const START_PATIENCE_MS = 30_000;
const SPINNER_PATIENCE_MS = 5000;
/** After so many that never stopped, the app's spinners are taken for decoration. */
const MOST_SPINNERS = 2;
const SHORTEST_PAGE = 80;
const PRESS_TRIES = 10;
const ASSET_TYPE = /^(Script|Stylesheet|Font|Image|Media|Manifest|EventSource)$/;
export const PROMPT_ANSWER = 'Sample answer';

/** A press on the control with this key. While a `guarded` one takes effect, reads are blocked too. */
export interface Move {
  key: string;
  label: string;
  guarded: boolean;
}

export interface Way {
  url: string;
  moves: Move[];
}

/** A scout at the end of a route. */
export interface Outing {
  app: string;
  scout: Scout;
  route: Route;
  sight: Sight;
  findings: Findings;
}

/** A page as it stands, and what was on it before the last move. */
export interface Sight extends View {
  url: string;
  frame: Frame;
  before?: Sight;
  /** How long the load or the move took that led to it. */
  tookMs: number;
}

/** An app that keeps its data in the browser remembers what earlier tasks did to it. */
export class WayLost extends Failure {
  constructor({ label }: Move) {
    super('state_error', `${quote(label)} was not there the second time.`);
  }
}

/** A splash screen may have a link to its maker. */
const isBare = ({ url, controls, forms, lists }: Sight): boolean =>
  !forms.length && !lists.length && controls.every(({ href }) => href && originOf(href) !== originOf(url));

export class Scout {
  /** A prompt was answered with `PROMPT_ANSWER`. */
  wasPrompted = false;
  private isGuarded = false;
  private setOutAt = 0;
  private spinnersOutwaited = 0;
  private hasSeenApp = false;
  private pressedAt = Number.POSITIVE_INFINITY;
  private recorder?: Recorder;

  /** Where the recording has got to, for as long as nothing but moves have been made. */
  private position?: Way & { sight: Sight };
  private current?: Driver;
  private readonly requested = new Set<string>();

  constructor(private readonly throwaway: Throwaway) {
    throwaway.hasInput = () => false;
    throwaway.rule = ({ method, url, type }) => {
      // What the page has asked for by itself is not the press's doing.
      const routine = url.replace(/\d{10,}/g, '');
      if (!this.isGuarded && method === 'GET') this.requested.add(routine);
      return (this.isGuarded && !ASSET_TYPE.test(type) && !this.requested.has(routine)) || undefined;
    };
  }

  get driver(): Driver {
    return this.current as Driver;
  }

  /** Runs one task. After a failure, the next begins afresh. */
  async work(deadline: Deadline, task: () => Promise<void>): Promise<void> {
    await Driver.use(await deadline.race(this.throwaway.tab()), deadline, async (driver) => {
      this.current = driver;
      driver.answerDialog = ({ type }) => {
        this.wasPrompted ||= type === 'prompt';
        return { accept: true, promptText: PROMPT_ANSWER };
      };
      // A long poll never ends.
      driver.isBackground = ({ navigates, startedAt }) =>
        !navigates && performance.now() - startedAt > LOAD_SETTLE_MS / 2;
      await task().catch((error: unknown) => {
        this.position = undefined;
        throw error;
      });
    });
  }

  /** Whether it can get there from where it is, without loading the page again. */
  isOnWayTo({ url, moves }: Way): boolean {
    const { position } = this;
    return (
      position?.url === url &&
      position.sight.frame.alive &&
      position.moves.every(({ key }, index) => moves[index]?.key === key)
    );
  }

  /** What the last press would have sent. */
  get held(): Held[] {
    // A form may first ask whether its name is taken.
    return this.throwaway.blocker.held.filter((held) => held.at >= this.pressedAt && !looksLikeQuery(held));
  }

  /** Records the way from loading its page, unless it is already on it. */
  async arrive(way: Way): Promise<Sight> {
    const { position } = this;
    const from = position && this.isOnWayTo(way) ? position : { moves: [], sight: await this.load(way.url) };
    let { sight } = from;
    for (const move of way.moves.slice(from.moves.length)) {
      const control = sight.controls.find(({ key }) => key === move.key);
      if (!control) throw new WayLost(move);
      sight = await this.press(sight, control, move.guarded);
    }
    this.position = { ...way, sight };
    return sight;
  }

  private async load(url: string): Promise<Sight> {
    const { driver, throwaway } = this;
    this.setOutAt = performance.now();
    this.recorder?.cancel();
    this.isGuarded = this.wasPrompted = false;
    this.pressedAt = Number.POSITIVE_INFINITY;
    for (const targetId of driver.tab.opened.splice(0))
      driver.tab.browser.session.tell('Target.closeTarget', { targetId });
    this.recorder = new Recorder(driver.tab, url, (opened) => throwaway.own(opened));
    await this.recorder.open(driver.deadline);
    // An app that starts slowly shows nothing at first, and is waiting on nothing that can be seen.
    for (const began = performance.now(); ; await driver.nextChange()) {
      await driver.settle({ withinMs: LOAD_SETTLE_MS, drawn: true });
      const sight = await this.look();
      const waitedMs = performance.now() - began;
      const isLoading = this.spinnersOutwaited < MOST_SPINNERS && (await driver.ask('showsLoading'));
      const isStarting = isBare(sight) && (isLoading || !this.hasSeenApp);
      const mayGrow = isLoading || (isBare(sight) && (await driver.ask('pageText')).length < SHORTEST_PAGE);
      if (waitedMs < (isStarting ? START_PATIENCE_MS : mayGrow ? SPINNER_PATIENCE_MS : 0)) continue;
      this.hasSeenApp = true;
      this.spinnersOutwaited += Number(isLoading);
      return sight;
    }
  }

  async look(before?: Sight): Promise<Sight> {
    const { driver } = this;
    await driver.loaded();
    const view = await driver.ask('survey');
    return {
      ...view,
      url: driver.tab.url,
      frame: await driver.mainFrame(),
      before,
      tookMs: performance.now() - this.setOutAt,
    };
  }

  async press(sight: Sight, control: Control, guarded: boolean): Promise<Sight> {
    await this.give(guarded, () => this.click({ frame: sight.frame, id: control.id }));
    await this.driver.settle({ withinMs: PRESS_SETTLE_MS, drawn: true });
    return this.look(sight);
  }

  /** Gives the input that `held` then reports on. */
  async give(guarded: boolean, input: () => Promise<unknown>): Promise<void> {
    this.throwaway.hasInput = () => true;
    this.position = undefined;
    this.isGuarded = guarded;
    this.pressedAt = this.setOutAt = performance.now();
    await input();
  }

  async fill(field: Handle, value: Value, options?: SetOptions): Promise<void> {
    await this.give(false, () => setField(this.driver, field, value, options));
  }

  async click(handle: Handle): Promise<void> {
    for (let tries = 1; ; tries++) {
      try {
        await this.driver.input.click(handle);
        return;
      } catch (error) {
        if (!(error instanceof Blocked) || tries === PRESS_TRIES) throw error;
        // A row may keep its commands out of reach until it is pointed at.
        const revealer =
          tries === 1 && error.why.obstacle === 'covered'
            ? await this.driver.call(handle.frame, 'revealerOf', handle.id)
            : undefined;
        if (revealer !== undefined) await this.driver.input.hover({ frame: handle.frame, id: revealer });
        await this.driver.ask('nextChange');
      }
    }
  }

  /** Waits until the app has tried to send a write that passes `test`, and says whether it has. */
  async awaitWrite(test: (held: Held) => boolean = () => true): Promise<boolean> {
    const { blocker } = this.throwaway;
    for (const end = performance.now() + WRITE_PATIENCE_MS; !this.held.some(test); ) {
      if (performance.now() > end) return false;
      await this.driver.deadline.race(blocker.changes.next(end - performance.now()));
    }
    return true;
  }

  trace(naming: Naming): Promise<Trace> {
    return (this.recorder as Recorder).trace(naming, this.driver.deadline);
  }
}
