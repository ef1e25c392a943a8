import { quote } from '../base/text.ts';
import type { Driver } from '../browser/driver.ts';
import { type Handle, Stale, unlessStale } from '../browser/frames.ts';
import { Blocked } from '../browser/input.ts';

const CLOSING_MS = 1000;

/** Declines the cookie banner that is in the way of `target`, if one is, and says what was pressed. */
export async function dismissBanner(driver: Driver, target: Handle): Promise<string | undefined> {
  const main = await driver.mainFrame();
  let covered = target;
  for (let owner = await driver.ownerOf(covered.frame); owner; owner = await driver.ownerOf(owner.frame))
    covered = owner;
  const cover = await driver.call(main, 'bannerOver', covered.id).catch(unlessStale);
  const framed = async (): Promise<Array<Handle & { name: string }>> => {
    const looks = driver.tab.frames.children.map(async (frame) => {
      const button = await driver.call(frame, 'bannerButton').catch(unlessStale);
      return button && (await driver.ownerOf(frame))?.id === cover?.id ? [{ ...button, frame }] : [];
    });
    return (await Promise.all(looks)).flat();
  };
  const [button] = cover?.isFrame ? await framed() : cover ? [{ ...cover, frame: main }] : [];
  if (!button) return undefined;
  try {
    await driver.input.click(button);
  } catch (error) {
    if (error instanceof Blocked || error instanceof Stale) return undefined;
    throw error;
  }
  await driver.settle({ withinMs: CLOSING_MS, drawn: true });
  return `a cookie banner was in the way, and was dismissed with ${quote(button.name)}`;
}
