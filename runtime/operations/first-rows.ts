// Waits until a list shows the answer to what was asked, and tells an empty answer from none.
import { Failure, refusal } from '../base/failure.ts';
import { quoteAll } from '../base/text.ts';
import type { Driver } from '../browser/driver.ts';
import { type Frame, unlessStale } from '../browser/frames.ts';
import { type RowsShape, showsQuery } from '../page/targets/fingerprint.ts';
import type { Bookmark, Line, Sheet } from '../page/targets/sheets.ts';
import { refuseFailedRequests } from './failed-requests.ts';
import { textOf } from './lines.ts';
import { carrierOf, fitsRequest } from './requests.ts';
import { SETTLE_MS, unansweredAtRest } from './resting.ts';
import { refuseSignInPage } from './sign-in.ts';
import type { Traffic } from './traffic.ts';

const SPINNER_PATIENCE_MS = 8000;
/** With the page at rest for this long plus twice the demonstrated wait, nothing more is coming. */
const PATIENCE_MS = 150;
/** How much longer a search that shows no sign of having run is waited for. */
const DEBOUNCE_PATIENCE_MS = 2500;

export interface Reading {
  driver: Driver;
  traffic: Traffic;
  shape: RowsShape;
  /** The request that brought the rows in the demonstration. */
  request?: string;
  /** What was searched for. */
  queries: string[];
  /** How many rows are worth reading. */
  most: number;
  repairs: string[];
}

export type FrameSheet = Sheet & { frame: Frame };

/** A list's "nothing found" line has none of the parts that its rows have, and another page has few of a record's. */
function recordsIn(lines: Line[], { columns, isDetail }: RowsShape): Line[] {
  const known = ({ cells }: Line): number =>
    columns.filter((column) => cells.some(({ slot, text }) => (text || isDetail) && slot === column.slot)).length;
  if (isDetail) return lines.filter((line) => known(line) * 2 > columns.length);
  return lines.length === 1 && !known(lines[0] as Line) ? [] : lines;
}

const framesOf = async ({ driver, shape }: Reading): Promise<Frame[]> => {
  const main = await driver.mainFrame();
  return shape.inFrame && driver.tab.frames.children.length ? driver.tab.frames.children : [main];
};

export async function currentSheet(reading: Reading, since?: Bookmark): Promise<FrameSheet> {
  const { driver, shape, most } = reading;
  for (; ; await driver.nextChange(20)) {
    const looks = (await framesOf(reading)).map(async (frame) => {
      const sheet = await driver.call(frame, 'readSheet', shape, most, since).catch(unlessStale);
      return sheet
        ? [{ ...sheet, frame, lines: shape.columns.length ? recordsIn(sheet.lines, shape) : sheet.lines }]
        : [];
    });
    const sheets = (await Promise.all(looks)).flat();
    const sheet = sheets.find(({ bookmark, lines }) => bookmark.count || lines.length) ?? sheets[0];
    if (sheet) return sheet;
  }
}

function isAnswered({ driver, traffic, request = '', queries }: Reading): boolean {
  return traffic.exchanges.some(
    (exchange) =>
      exchange.endedAt !== undefined &&
      fitsRequest(request, exchange) &&
      (queries.length
        ? queries.some(carrierOf(exchange.url, exchange.body))
        : exchange.startedAt >= driver.tab.actedAt),
  );
}

/** `sure` rows are taken at once and `likely` ones after a short rest. Others may be those from before the search. */
function freshness(reading: Reading, sheet: Sheet): 'sure' | 'likely' | 'doubtful' | 'stale' {
  const { shape, request, queries } = reading;
  const { lines, changedAgo, isUntouched } = sheet;
  const isSearch = queries.length > 0 && !isUntouched && !shape.isDetail;
  const hasRun = request ? isAnswered(reading) : changedAgo === 0 || isUntouched || !shape.appearsMs;
  const fits = lines.length > 0 && (!isSearch || lines.every(({ cells }) => showsQuery(textOf(cells), queries)));
  if (shape.isDetail)
    return lines.length && lines[0]?.cells.some(({ slot, text }) => slot !== 'heading' && text) ? 'sure' : 'doubtful';
  // A search that only took rows away in the demonstration did not show how long it takes.
  if (fits) return hasRun ? 'sure' : isSearch && (shape.appearsMs ?? 0) <= 1 ? 'doubtful' : 'likely';
  if (hasRun || !isSearch || (!request && !lines.length)) return 'likely';
  return request || changedAgo === undefined ? 'stale' : 'doubtful';
}

async function settledSheet(reading: Reading): Promise<{ sheet: FrameSheet; isStale: boolean; isLoading: boolean }> {
  const { driver, shape, request } = reading;
  const began = performance.now();
  const patience = PATIENCE_MS + Math.min(2 * (shape.appearsMs ?? 0), SETTLE_MS);
  let shown = '';
  for (let restingSince = began; ; ) {
    const unanswered = await unansweredAtRest(driver, began);
    const sheet = await currentSheet(reading);
    const hasRows = sheet.lines.length > 0;
    const verdict = freshness(reading, sheet);
    // An app that keeps its records in a worker shows an empty or older list until that has answered.
    const isLoading =
      (await driver.ask('showsLoading', hasRows)) || (verdict !== 'sure' && (await driver.ask('awaitsWorker')));
    driver.deadline.waitingFor = 'the rows to load';
    const isAwaited = unanswered.some(
      (exchange) => exchange.navigates || !hasRows || !request || fitsRequest(request, exchange),
    );
    const now = performance.now();
    const isBusy = isAwaited || (isLoading && now - began < (hasRows ? SETTLE_MS : SPINNER_PATIENCE_MS));
    if (isBusy || shown !== sheet.bookmark.digest) restingSince = now;
    shown = sheet.bookmark.digest;
    const rest = verdict === 'sure' ? 0 : verdict === 'likely' ? patience : patience + DEBOUNCE_PATIENCE_MS;
    if (!isBusy && now - restingSince >= rest) return { sheet, isStale: verdict === 'stale', isLoading };
    await driver.ask('nextChange');
  }
}

const neverRan = ({ queries }: Reading): Failure =>
  new Failure(
    'timeout',
    `The page showed no sign of searching for ${quoteAll(queries)}, so its rows are not the answer.`,
  );

/** With no rows on the page: finds where a redesign has put them, or makes sure that there are none. */
async function accountForAbsence(reading: Reading, frame: Frame, isStale: boolean, isLoading: boolean): Promise<void> {
  const { driver, shape, queries } = reading;
  await refuseSignInPage(driver);
  const absence = shape.isDetail ? undefined : await driver.call(frame, 'explainAbsence', shape, queries);
  if (absence?.is === 'moved') {
    reading.shape = { ...shape, ...absence.to };
    reading.repairs.push('the list has changed, and was found again by its columns or by what was searched for');
    return;
  }
  const complaints = (await driver.ask('pageMessages')).flatMap(({ bad, text }) =>
    bad && (shape.isDetail || !/\bno\b|not? (be )?f(ou|i)nd|n't find/i.test(text)) ? text : [],
  );
  if (complaints.length || absence?.is === 'failed')
    throw refusal(
      `The app shows no rows, and says: ${quoteAll(absence?.is === 'failed' ? absence.texts : complaints)}.`,
    );
  if (absence?.is === 'empty' && absence.isStated && !(isStale && reading.request)) return;
  if (isLoading)
    throw new Failure('timeout', 'The page still shows that it is loading, so it is not known whether there are rows.');
  if (isStale) throw neverRan(reading);
  if (absence?.is === 'empty') return;
  const what = absence
    ? 'The list that was learned is'
    : `The fields ${quoteAll(
        shape.columns.map(({ name }) => name),
        8,
      )} are`;
  const texts = absence?.texts ?? [await driver.ask('pageText')];
  throw new Failure('selector_not_found', `${what} not on the page. It shows instead: ${quoteAll(texts, 8)}.`);
}

export async function firstSheet(reading: Reading): Promise<FrameSheet> {
  const { driver, traffic, shape, request } = reading;
  await driver.loaded();
  const early = !request && !shape.appearsMs ? await currentSheet(reading) : undefined;
  const cameWithPage = early?.isUntouched && freshness(reading, early) === 'sure';
  const { sheet, isStale = false, isLoading = false } = cameWithPage ? { sheet: early } : await settledSheet(reading);
  await refuseFailedRequests(driver, traffic.exchanges, !sheet.lines.length, request);
  if (sheet.lines.length && isStale) throw neverRan(reading);
  if (sheet.lines.length) return sheet;
  await accountForAbsence(reading, sheet.frame, isStale, isLoading);
  if (reading.shape === shape) return sheet;
  const moved = await currentSheet({ ...reading, shape: { ...reading.shape, columns: [] } });
  if (!moved.lines.length) throw new Failure('selector_not_found', 'The list changed while it was being read.');
  if (freshness(reading, moved) === 'stale') throw neverRan(reading);
  return moved;
}
