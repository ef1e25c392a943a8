// The documents of a tab that a person can see, and the ids of their elements.
import type { Driver } from '../../browser/driver.ts';
import { revealClosedRoots } from '../../browser/fields/closed-roots.ts';
import { type Frame, type Handle, Stale } from '../../browser/frames.ts';
import type { Placement } from '../../page/model/dom-tree.ts';
import { keyIn } from '../../page/model/ui-tree.ts';

/** A third party's frame that has hung must not take the page with it. */
const FRAME_PATIENCE_MS = 3000;

async function placementOf(driver: Driver, frame: Frame): Promise<Placement | undefined> {
  const placement = { serial: frame.serial, x: 0, y: 0 };
  for (let owner = await driver.ownerOf(frame); owner; owner = await driver.ownerOf(owner.frame)) {
    const origin = await driver.call(owner.frame, 'modelFrameOrigin', owner.id);
    if (!origin) return undefined;
    placement.x += origin.x;
    placement.y += origin.y;
  }
  return placement;
}

/** Runs `work` in every visible document at once. The main one's result comes first. */
export async function inEachDocument<T>(
  driver: Driver,
  work: (frame: Frame, placement: Placement) => Promise<T>,
): Promise<T[]> {
  const workIn: typeof work = (frame, placement) => revealClosedRoots(driver, frame).then(() => work(frame, placement));
  const inChild = (frame: Frame): Promise<T[]> =>
    new Promise((resolve) => {
      const timer = setTimeout(resolve, FRAME_PATIENCE_MS, []);
      placementOf(driver, frame)
        .then(async (placement) => resolve(placement ? [await workIn(frame, placement)] : []))
        .catch(() => resolve([]))
        .finally(() => clearTimeout(timer));
    });
  for (;;) {
    const main = await driver.mainFrame();
    try {
      const [first, ...others] = await Promise.all([
        workIn(main, { serial: main.serial, x: 0, y: 0 }),
        ...driver.tab.frames.children.map(inChild),
      ]);
      return [first, ...others.flat()];
    } catch (error) {
      if (!(error instanceof Stale)) throw error;
      if (main === driver.tab.frames.main) await driver.nextChange(20);
    }
  }
}

export const keyOf = ({ frame, id }: Handle): string => `${frame.serial.toString(36)}.${id.toString(36)}`;

export function handleOf(driver: Driver, id: string): Handle {
  const [serial, element = ''] = keyIn(id).split('.');
  const frame = driver.tab.frames.all.find((candidate) => candidate.serial.toString(36) === serial);
  if (!frame) throw new Stale(`${id} is no longer on the page.`);
  return { frame, id: Number.parseInt(element, 36) };
}

/**
 * Forms are numbered as a session meets them, so that `fm:1.0` is the main form of the first page that has one.
 * The number before the dot counts documents.
 */
export class FormIds {
  private readonly documents = new Map<string, string[]>();

  idFor(key: string): string {
    const [serial = ''] = key.split('.');
    const keys = this.documents.get(serial) ?? [];
    if (!keys.includes(key)) this.documents.set(serial, [...keys, key]);
    return `fm:${[...this.documents.keys()].indexOf(serial) + 1}.${this.documents.get(serial)?.indexOf(key)}`;
  }

  /** The node id behind a form's id. Other ids are returned as they are. */
  nodeFor(id: string): string {
    const [, document, form] = /^fm:(\d+)\.(\d+)$/.exec(id) ?? [];
    if (!document) return id;
    return `fm:${[...this.documents.values()][Number(document) - 1]?.[Number(form)] ?? 'gone'}`;
  }
}
