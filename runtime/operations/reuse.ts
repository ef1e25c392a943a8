// Decides whether an operation may start on the page that the last one left, instead of loading it again.
import type { Driver } from '../browser/driver.ts';
import { type Frame, type Handle, unlessStale } from '../browser/frames.ts';
import type { Tab } from '../browser/tab.ts';
import type { Fingerprint } from '../page/targets/fingerprint.ts';

/** A light page is loaded again every time: that costs little, and shows what others have changed. */
const HEAVY_BYTES = 1_000_000;
/** An app that takes a second to load is a second out of date anyway, so the window follows the load time. */
const WINDOW_PER_LOAD = 4;
const LONGEST_WINDOW_MS = 8000;
const OLDEST_PAGE_MS = 60_000;

/** A document that an operation loaded, and the view that it came to rest on. */
export interface Visit {
  document: Frame;
  /** The address asked for, and the one that the app turned it into. */
  opened: string;
  home: string;
  loadedAt: number;
  loadMs: number;
}

/** What an operation did to the page. */
export interface Marks {
  filled: Array<Handle & { print?: Fingerprint }>;
  /** Controls inside a record that were clicked: they may have selected it. */
  clicked: Handle[];
}

interface Left extends Visit {
  at: number;
  actedAt: number;
  /** Fields that still hold what was typed. */
  state: Promise<
    { inputs: number; filled: Array<Fingerprint | undefined>; isMarked: boolean; bytes: number } | undefined
  >;
  marks: Marks;
}

const lastLeft = new WeakMap<Tab, Left>();

const idsIn = (document: Frame, handles: Handle[]): number[] =>
  handles.filter(({ frame }) => frame === document).map(({ id }) => id);

async function stateOf(document: Frame, { filled, clicked }: Marks): Left['state'] {
  const state = await document
    .call('leftovers', idsIn(document, filled), idsIn(document, clicked))
    .catch(() => undefined);
  return (
    state && {
      ...state,
      filled: filled
        .filter(({ frame, id }) => frame === document && state.filled.includes(id))
        .map(({ print }) => print),
    }
  );
}

export function keepPage(tab: Tab, visit: Visit, marks: Marks): void {
  const document = tab.frames.main;
  if (!document) return;
  // A form that redirects to where it began has just loaded that page again.
  const current =
    document === visit.document
      ? visit
      : tab.url === visit.home
        ? { ...visit, document, loadedAt: performance.now() }
        : undefined;
  if (current)
    lastLeft.set(tab, {
      ...current,
      marks,
      at: performance.now(),
      actedAt: tab.actedAt,
      state: stateOf(document, marks),
    });
}

async function goBackTo(driver: Driver, url: string, document: Frame): Promise<boolean> {
  driver.tab.noteAction();
  if (!(await driver.call(document, 'returnTo', url).catch(unlessStale))) return false;
  for (const end = performance.now() + 1000; driver.tab.url !== url && performance.now() < end; )
    await driver.nextChange();
  await driver.settle({ withinMs: 1000, drawn: true });
  return driver.tab.url === url && (await driver.call(document, 'isHome').catch(unlessStale)) === true;
}

const signature = (print?: Fingerprint): string =>
  print?.features.filter((feature) => /^(tag|name|#|@)/.test(feature)).join() ?? '';

/** Returns the visit to carry on with, if the page is as our last call left it. `overwrites` are the fields about to be set. */
export async function resume(
  driver: Driver,
  url: string,
  overwrites: Fingerprint[],
  inBatch: boolean,
): Promise<Visit | undefined> {
  const { tab } = driver;
  const left = lastLeft.get(tab);
  lastLeft.delete(tab);
  if (left?.opened !== url || left.document !== tab.frames.main || left.actedAt !== tab.actedAt || tab.navigating)
    return undefined;
  const now = performance.now();
  const isRecent =
    now - left.at < Math.min(LONGEST_WINDOW_MS, left.loadMs * WINDOW_PER_LOAD) && now - left.loadedAt < OLDEST_PAGE_MS;
  if (!inBatch && !isRecent) return undefined;
  const [then, state] = await driver.step(() => Promise.all([left.state, stateOf(left.document, left.marks)]));
  if (!then || !state || state.inputs !== then.inputs || state.isMarked || (!inBatch && state.bytes < HEAVY_BYTES))
    return undefined;
  if (!state.filled.every((print) => print && overwrites.some((next) => signature(next) === signature(print))))
    return undefined;
  const { document, opened, home, loadedAt, loadMs } = left;
  return tab.url === home || (await goBackTo(driver, home, document))
    ? { document, opened, home, loadedAt, loadMs }
    : undefined;
}

export const forgetPage = (tab: Tab): void => void lastLeft.delete(tab);
