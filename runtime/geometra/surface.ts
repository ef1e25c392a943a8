// What the generic tools drive: a browser tab or a native app.
import type { Deadline } from '../base/deadline.ts';
import type { ClickOptions } from '../browser/input.ts';
import type { Barriers } from '../page/model/barriers.ts';
import type { Filter } from '../page/model/filter.ts';
import type { Choice } from '../page/model/find.ts';
import type { ReaderArgs, ReaderName, Reading } from '../page/model/readers.ts';
import type { Point } from '../page/pointer.ts';

export interface Surface {
  readonly transport: 'proxy' | 'ws';
  readonly url: string;
  /** A native app's address. Its `url` is that too, unless the app names its screens. */
  readonly wsUrl?: string;
  /** False once it can never be used again. */
  readonly alive: boolean;
  /** Lends one call the surface. Everything that `work` does keeps to the deadline. */
  use<T>(deadline: Deadline, work: (view: View) => Promise<T>): Promise<T>;
  close(): Promise<void>;
  /** Where forms have ids of their own: that of a form's node, and the node's behind any id. */
  formIdFor?(id: string): string;
  nodeFor?(id: string): string;
}

/** What followed an action. Whatever did not happen is left out. */
export interface Outcome {
  /** `updated` if anything changed, `acknowledged` if the input was taken and nothing did. */
  wait: 'updated' | 'acknowledged';
  /** Texts that are new, a few and short. */
  appeared?: string[];
  /** Texts that have gone. */
  removed?: string[];
  [fact: string]: unknown;
}

/** A node's id (`n:` and its key in the UiTree), or a place in the viewport. */
export type Spot = string | Point;

/** One call's hold on a surface. */
export interface View {
  readonly deadline: Deadline;
  /** Runs a reader (`read` in page/model/readers.ts) on each tree of the surface, the main one first. */
  read<Name extends ReaderName>(name: Name, ...args: ReaderArgs<Name>): Promise<Array<Reading<Name>>>;
  /** Resolves when something may have changed, or after `atMostMs`. */
  nextChange(atMostMs: number): Promise<void>;
  /** Whether the app is known to be still working, so that what is missing may yet appear. */
  isBusy(): Promise<boolean>;

  /** In a browser: the JavaScript dialog that is open, any CAPTCHA or block page, and a base64 JPEG. */
  readonly blockingDialog?: { type: string; message: string };
  barriers?(): Promise<Barriers>;
  screenshot?(): Promise<string | undefined>;

  /** Notes how things stand, before an action. The note outlasts the call. */
  mark(): Promise<void>;
  /** Waits at most `withinMs` for the app to finish reacting, and says what changed since `mark`. May be repeated. */
  outcome(withinMs: number): Promise<Outcome>;
  /** Whether another page or state is shown than at `mark`. */
  hasMoved(): Promise<boolean>;

  /**
   * Scrolls to the node if need be, and returns where it was pressed. If it is disabled, covered or gone, gives no
   * input and throws `NotPressed`.
   */
  click(spot: Spot, options?: ClickOptions): Promise<Point>;
  /** A shortcut for the usual click: one match, which can be pressed as it is. It marks too. Otherwise it gives no input. */
  clickOnly?(filter: Filter, options: ClickOptions): Promise<{ at: Point; choice: Choice } | undefined>;
  hover(spot: Spot): Promise<Point>;
  drag(from: string, to: string): Promise<void>;
  /** Tries to bring out a match that is hidden until it is pointed at. Says whether there was one to try. */
  uncover?(filter: Filter): Promise<boolean>;
  /** Types where the focus is, and returns facts for the result, such as `value`. Fails if the text went nowhere. */
  type(text: string): Promise<Record<string, unknown>>;
  /** Presses a key or combination, as `parseKeys` reads it. */
  press(keys: string): Promise<void>;
  /** Scrolls until as much of the node shows as can. */
  reveal(id: string): Promise<void>;
  /**
   * Scrolls what holds the spot (without one, the main scrolling area) by `deltaY`, or down by most of its height.
   * Says whether it moved, once what that brings in has been drawn.
   */
  scroll(spot: Spot | undefined, deltaY?: number): Promise<boolean>;
}
