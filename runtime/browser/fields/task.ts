import { setTimeout as sleep } from 'node:timers/promises';
import { type Failure, refusal } from '../../base/failure.ts';
import { quote } from '../../base/text.ts';
import type { PageApi } from '../../page/api.ts';
import type { Job } from '../../page/fields/fill.ts';
import type { Refusal } from '../../page/fields/matching.ts';
import type { Proof } from '../../page/fields/steps.ts';
import type { Value } from '../../page/fields/values.ts';
import type { Driver } from '../driver.ts';
import type { Frame, PageArgs, PageResult } from '../frames.ts';
import { Blocked } from '../input.ts';

/** How long an app may take to show a value that it was given. */
const REACTION_MS = 1500;
/** A popup is measured and placed over several frames, during which the page seems to be at rest. */
export const OPENING_MS = 1000;
const BETWEEN_KEYS_MS = 15;

export const refusedBy = (label: string, { refused, visibleOptions }: Refusal): Failure =>
  refusal(`${label ? `The field ${quote(label)}` : 'The field'} ${refused}.`, visibleOptions && { visibleOptions });

/** The setting of one field that needs real input. */
export class Task {
  /** Whether the field may hold something other than it did. */
  changed = false;

  constructor(
    readonly driver: Driver,
    readonly frame: Frame,
    readonly job: Job,
  ) {}

  call<Method extends keyof PageApi>(method: Method, ...args: PageArgs<Method>): Promise<PageResult<Method>> {
    return this.driver.call(this.frame, method, ...args);
  }

  refusal(why: Refusal): Failure {
    return refusedBy(this.job.label, why);
  }

  /** The control or the decoration that stands in for it, if a person could press it. */
  async surfaceOf(id: number): Promise<number> {
    const surface = await this.call('surfaceOf', id);
    if (typeof surface !== 'number') throw new Blocked(surface);
    return surface;
  }

  async press(id: number): Promise<void> {
    await this.driver.input.click({ frame: this.frame, id: await this.surfaceOf(id) });
  }

  /** Between two keys. Masks move the caret then, often in a timer. */
  async pause(): Promise<void> {
    const { typingDelayMs } = this.job.options;
    await (typingDelayMs ? this.driver.step(() => sleep(typingDelayMs)) : this.call('calm', BETWEEN_KEYS_MS, false));
  }

  /** Waits until the app has answered what we just did, and says whether it has. */
  async settle(withinMs = REACTION_MS): Promise<boolean> {
    const isCalm = await this.driver.settle({ withinMs, drawn: true });
    return this.frame === this.driver.tab.frames.main ? isCalm : (await this.call('calm', withinMs, true)) && isCalm;
  }

  /** Reads the field back at once and, if that disappoints, again when the app has reacted. */
  async prove(wanted: Value): Promise<Proof> {
    const proof = await this.call('prove', this.job, wanted);
    if ('readback' in proof) return proof;
    await this.settle();
    return this.call('prove', this.job, wanted);
  }
}
