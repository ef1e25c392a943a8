// Looks for a record on the later pages of its list.
import type { Driver } from '../browser/driver.ts';
import { type Frame, unlessStale } from '../browser/frames.ts';
import type { Query } from '../page/targets/locate.ts';
import type { Position } from '../page/targets/sheets.ts';
import type { Pager } from './paging.ts';

export class LaterPages {
  private readonly seen = new Set<string>();
  private hasRewound = false;
  private hasUnfiltered = false;

  /** `mayLeave` is false once something has been ticked or typed that another page would lose. */
  constructor(
    private readonly driver: Driver,
    private readonly pager: Pager,
    private readonly query: Query,
    private readonly mayLeave: boolean,
    private readonly ownTexts: string[],
  ) {}

  /** What a failure should say about how far the search went. */
  get extent(): string {
    const { turns, obstacle, hasTime } = this.pager;
    if (obstacle) return `The next page was not opened, because ${obstacle}.`;
    if (!turns) return '';
    return hasTime ? 'Its list was searched to the end.' : 'There was no time to search its list to the end.';
  }

  /** Brings other records of the list, and says whether there were any. */
  async advance(frames: () => Promise<Frame[]>): Promise<boolean> {
    const { pager, seen } = this;
    if (await this.unfilter()) return true;
    const start = await this.position(await frames());
    if (!start || !pager.hasTime) return false;
    if (start.rewind !== undefined && !this.hasRewound) {
      this.hasRewound = true;
      await pager.rewind(start.frame, start.rewind);
      return true;
    }
    this.hasRewound = true;
    // A list whose end has been tried is tried again only if it has changed since.
    if (seen.has(start.bookmark.digest)) return false;
    seen.add(start.bookmark.digest);
    const ways = start.ways.filter(({ kind }) => this.mayLeave || kind !== 'next');
    const turning = pager.turn(start.frame, ways, async (taken) => {
      const now = await this.position(await frames());
      return now && !seen.has(now.bookmark.digest) ? taken : undefined;
    });
    const way = await turning.catch((error: unknown) => unlessStale(error) ?? null);
    // The list was drawn anew meanwhile, so it is looked at again.
    if (way === null) return seen.delete(start.bookmark.digest);
    if (!way && ways.length < start.ways.length) pager.obstacle = 'what has been entered on this one would be lost';
    if (way?.kind === 'next') this.hasRewound = false;
    return way !== undefined;
  }

  private async unfilter(): Promise<boolean> {
    if (this.hasUnfiltered || !this.mayLeave || !this.query.print?.isUnfiltered) return false;
    return (this.hasUnfiltered = await this.pager.unfilter(await this.driver.mainFrame(), this.ownTexts));
  }

  private async position(frames: Frame[]): Promise<(Position & { frame: Frame }) | undefined> {
    const looks = frames.map(async (frame) => {
      const position = await this.driver.call(frame, 'listPosition', this.query).catch(unlessStale);
      return position && { ...position, frame };
    });
    return (await Promise.all(looks)).find((position) => position?.bookmark.count);
  }
}
