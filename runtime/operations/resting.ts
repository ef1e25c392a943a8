// Lets a page come to rest before its rows are read.
import type { Driver } from '../browser/driver.ts';
import type { Exchange } from '../browser/network.ts';

/** A page that has not come to rest by then never will. */
export const SETTLE_MS = 3000;

/** Gives the requests that may yet bring rows. A script that has been slow to arrive since `began` is seldom one. */
export async function unansweredAtRest(driver: Driver, began: number): Promise<Exchange[]> {
  if (await driver.settle({ withinMs: SETTLE_MS, drawn: true })) return [];
  return driver.awaitedRequests().filter(({ type }) => type !== 'Script' || performance.now() - began < SETTLE_MS);
}
