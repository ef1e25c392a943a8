import type { Difference } from '../../page/fields/proof.ts';
import type { Value } from '../../page/fields/values.ts';
import type { Driver } from '../driver.ts';
import { type Handle, Stale } from '../frames.ts';

export interface Expectation {
  handle: Handle;
  /** The value as it was given to `setField`. */
  expected: Value;
}

/** `index` counts into the expectations. Secrets appear in neither `expected` nor `actual`. */
export type Mismatch = Difference;

/**
 * Reads fields again, watching them for `watchMs`. `mismatches` have lost their value; `reformatted` only show it
 * differently. Fields that have left the page are skipped.
 */
export async function recheck(
  driver: Driver,
  expectations: Expectation[],
  watchMs = 0,
): Promise<{ mismatches: Mismatch[]; reformatted: Mismatch[] }> {
  const frames = new Set(expectations.map(({ handle }) => handle.frame));
  const byFrame = [...frames].map(async (frame) => {
    const own = [...expectations.entries()].filter(([, { handle }]) => handle.frame === frame);
    const fields = own.map(([, { handle, expected }]) => ({ id: handle.id, expected }));
    const found = await driver.call(frame, 'differences', fields, watchMs).catch((error: unknown) => {
      if (error instanceof Stale) return [];
      throw error;
    });
    return found.map((difference) => ({ ...difference, index: own[difference.index]?.[0] as number }));
  });
  const all = (await Promise.all(byFrame)).flat();
  return {
    mismatches: all.filter(({ likeness }) => likeness !== 'reformatted'),
    reformatted: all.filter(({ likeness }) => likeness === 'reformatted'),
  };
}
