import type { Protocol } from 'devtools-protocol';
import { Failure } from '../base/failure.ts';
import type { Obstacle, Point } from '../page/pointer.ts';
import type { Driver } from './driver.ts';
import { type Handle, Stale } from './frames.ts';
import { characterEvents, pressEvents } from './keys.ts';

type MouseEvent = Protocol.Input.DispatchMouseEventRequest;

/** Drag libraries start only after the pointer has moved a little, and follow it frame by frame. */
const DRAG_STOPS = [0.05, 0.3, 0.6, 0.9, 1];

export interface ClickOptions {
  button?: 'left' | 'right' | 'middle';
  count?: number;
}

/** An element that may have been aimed at, with `aimToPress`, in the same call that found it. */
export interface Aimed extends Handle {
  aim?: Point | Obstacle;
}

/** The element cannot take input just now, and none was given. */
export class Blocked extends Failure {
  constructor(readonly why: Obstacle) {
    super('state_error', `The element is ${why.reason}.`);
  }
}

/** Real input, as a person gives it. The events of one gesture are sent together, not one round trip each. */
export class Input {
  constructor(private readonly driver: Driver) {}

  /** Where to point at the element, in the tab's viewport. Throws `Blocked`. */
  async pointAt(handle: Aimed, method: 'aim' | 'aimToPress' = 'aim'): Promise<Point> {
    const { driver } = this;
    let aim: Point | Obstacle = handle.aim ?? (await driver.call(handle.frame, method, handle.id));
    let owner = await driver.ownerOf(handle.frame);
    for (; owner && !('obstacle' in aim); owner = await driver.ownerOf(owner.frame)) {
      aim = await driver.call(owner.frame, 'throughFrame', owner.id, aim);
    }
    if ('obstacle' in aim) throw new Blocked(aim);
    // The browser routes input to cross-site frames by what was last drawn.
    if (handle.frame.session !== driver.tab.session) await driver.ask('nextFrame');
    return { x: aim.x, y: aim.y };
  }

  /** One attempt. Throws `Blocked` or `Stale` only if the page saw no click, so those are safe to try again. */
  async click(handle: Aimed, options: ClickOptions = {}): Promise<Point> {
    const point = await this.pointAt(handle, 'aimToPress');
    let hasHit = false;
    const hit = new Promise<true>((resolve) => {
      handle.frame.call('untilPressHits').then(
        (isHit) => isHit && resolve((hasHit = true)),
        () => {},
      );
    });
    await this.clickAt(point, options);
    const { tab } = this.driver;
    // Only a click that got through can have opened a dialog, or replaced or closed the page.
    if (hasHit || tab.dialog || tab.navigating) return point;
    const asked = this.driver.call(handle.frame, 'pressLanded').catch((error: unknown) => {
      if (error instanceof Stale || tab.dialog || !tab.alive) return true;
      throw error;
    });
    const landed = await Promise.race([hit, asked]);
    if (!landed) throw new Blocked({ obstacle: 'covered', reason: 'moving, or was covered just as it was pressed' });
    return point;
  }

  async clickAt(point: Point, { button = 'left', count = 1 }: ClickOptions = {}): Promise<void> {
    const presses = Array.from({ length: count }, (_, index): MouseEvent[] => [
      { type: 'mousePressed', ...point, button, clickCount: index + 1 },
      { type: 'mouseReleased', ...point, button, clickCount: index + 1 },
    ]);
    await this.mouse([{ type: 'mouseMoved', ...point }, ...presses.flat()]);
  }

  async hover(handle: Handle): Promise<Point> {
    const point = await this.pointAt(handle);
    await this.mouse([{ type: 'mouseMoved', ...point }]);
    return point;
  }

  async drag(source: Handle, destination: Handle): Promise<void> {
    const from = await this.pointAt(source);
    await this.driver.call(source.frame, 'beginAction');
    await this.mouse([
      { type: 'mouseMoved', ...from },
      { type: 'mousePressed', ...from, button: 'left', clickCount: 1 },
    ]);
    let at = { x: from.x + 6, y: from.y + 6 };
    const held = { button: 'left', buttons: 1 } as const;
    try {
      await this.mouse([{ type: 'mouseMoved', ...from, ...held }]);
      const to = await this.pointAt(destination);
      await this.mouse([{ type: 'mouseMoved', ...at, ...held }]);
      for (const part of [...DRAG_STOPS, 1]) {
        at = { x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part };
        await this.mouse([{ type: 'mouseMoved', ...at, ...held }]);
        await this.driver.settle({ withinMs: 100, drawn: true });
      }
    } finally {
      await this.mouse([{ type: 'mouseReleased', ...at, button: 'left', clickCount: 1 }]);
    }
  }

  wheel(point: Point, deltaX: number, deltaY: number): Promise<void> {
    return this.mouse([{ type: 'mouseWheel', ...point, deltaX, deltaY }]);
  }

  /** Presses keys or combinations, such as `Control+a`, wherever the focus is. */
  press(...keys: string[]): Promise<void> {
    return this.keyboard(keys.flatMap(pressEvents));
  }

  /** Types key by key. */
  type(text: string): Promise<void> {
    return this.keyboard(Array.from(text.replaceAll('\r\n', '\n')).flatMap(characterEvents));
  }

  /** Enters text at once, as an input method does: with `beforeinput` and `input`, but no key events. */
  insertText(text: string): Promise<void> {
    return this.give(() => [this.driver.tab.session.send('Input.insertText', { text })]);
  }

  private mouse(events: MouseEvent[]): Promise<void> {
    return this.give(() => events.map((event) => this.driver.tab.session.send('Input.dispatchMouseEvent', event)));
  }

  private keyboard(events: Protocol.Input.DispatchKeyEventRequest[]): Promise<void> {
    return this.give(() => events.map((event) => this.driver.tab.session.send('Input.dispatchKeyEvent', event)));
  }

  /** Input that opens a dialog is not acknowledged until the dialog closes, but it has been given. */
  private async give(send: () => Array<Promise<unknown>>): Promise<void> {
    const { driver } = this;
    let sent = false;
    await driver
      .step(() => {
        driver.tab.noteAction();
        sent = true;
        return Promise.all(send());
      })
      .catch((error: unknown) => {
        if (!sent || !driver.tab.dialog) throw error;
      });
  }
}
