// Reads rows once the page has finished bringing them.
import { Failure } from '../base/failure.ts';
import { clip, quoteAll, tidy } from '../base/text.ts';
import type { Driver } from '../browser/driver.ts';
import { type RowsShape } from '../page/targets/fingerprint.ts';
import type { Cell } from '../page/targets/rows.ts';
import type { Outcome, ReadOptions, Row } from './api.d.ts';
import { complaintIn, fitsRequest } from './requests.ts';
import { refuseSignInPage, signInNeeded } from './sign-in.ts';
import type { Traffic } from './traffic.ts';

export const DEFAULT_LIMIT = 100;
/** A page that has not come to rest by then never will. */
const SETTLE_MS = 3000;
const SPINNER_PATIENCE_MS = 8000;
/** No rows, with the page at rest for this long plus twice the demonstrated wait, is an empty result. */
const EMPTY_PATIENCE_MS = 150;

export const isNumeral = (text: string): boolean => /^-?(0|[1-9]\d{0,14})(\.\d+)?$/.test(text);

function toRow(cells: Cell[], { columns, ignored }: RowsShape): Row {
  const row: Row = {};
  for (const { slot, name, text } of cells) {
    const column = columns.find((known) => known.slot === slot);
    if (ignored.includes(slot) || (!column && !text)) continue;
    let key = column?.name ?? name;
    for (let copy = 2; !column && (Object.hasOwn(row, key) || columns.some((known) => known.name === key)); copy++)
      key = `${name}_${copy}`;
    row[key] = column?.type === 'number' && isNumeral(text) ? Number(text) : text;
  }
  return row;
}

/** A list's "nothing found" line has none of the parts that its rows have. */
const isRecord = (cells: Cell[], { columns }: RowsShape): boolean =>
  cells.some(({ slot, text }) => text && columns.some((column) => column.slot === slot));

async function currentRows(driver: Driver, shape: RowsShape, most: number): Promise<Row[]> {
  const main = await driver.mainFrame();
  const frames = shape.inFrame ? driver.tab.frames.children : [main];
  const found = await Promise.all(
    frames.map((frame) =>
      frame === main ? driver.ask('readRows', shape, most) : driver.call(frame, 'readRows', shape, most),
    ),
  );
  const all = found.flat();
  const records = all.filter((cells) => isRecord(cells, shape));
  const rows = (all.length > 1 && !records.length ? all : records.length > 1 ? all : records)
    .map((cells) => toRow(cells, shape))
    .filter((row) => Object.keys(row).length);
  // Search results are often listed once for each way in which they match.
  const keys = rows.map((row, index) => (row.url ? JSON.stringify(row) : index));
  return [...new Map(rows.map((row, index) => [keys[index], row])).values()];
}

async function refuseFailedRequest(driver: Driver, traffic: Traffic, request?: string): Promise<void> {
  const page = traffic.exchanges.findLast(({ navigates }) => navigates);
  const data = request ? traffic.exchanges.findLast((exchange) => fitsRequest(request, exchange)) : undefined;
  for (const exchange of [page, data]) {
    if (!exchange) continue;
    const { method, url, status, error, navigates } = exchange;
    if (status === 401) throw signInNeeded(driver.tab.url);
    const answer = navigates ? '' : await driver.deadline.race(exchange.answer());
    const complaint = complaintIn(answer);
    if (status === undefined ? !error : status < 400 && !complaint) continue;
    await refuseSignInPage(driver);
    const said = clip(tidy(complaint ?? (navigates ? await driver.ask('pageText') : answer)), 200);
    throw new Failure(
      'state_error',
      `The rows could not be read: ${method} ${new URL(url).pathname} gave ${status ?? error} ${JSON.stringify(said)}.`,
    );
  }
}

export async function readRows(
  driver: Driver,
  traffic: Traffic,
  shape: RowsShape,
  request: string | undefined,
  options: ReadOptions,
): Promise<Outcome> {
  const { limit = DEFAULT_LIMIT, offset = 0 } = options;
  const most = 2 * (offset + limit) + 1;
  const began = performance.now();
  const cameWithPage = !request && !shape.appearsMs;
  const isAnswered = (): boolean =>
    !request ||
    traffic.exchanges.some(
      (exchange) =>
        exchange.startedAt >= driver.tab.actedAt && exchange.endedAt !== undefined && fitsRequest(request, exchange),
    );
  const patience = EMPTY_PATIENCE_MS + Math.min(2 * (shape.appearsMs ?? 0), SETTLE_MS);
  await driver.loaded();
  let rows =
    cameWithPage && driver.tab.frames.main && (await driver.ask('isUntouched'))
      ? await currentRows(driver, shape, most)
      : [];

  for (let restingSince = Infinity, isDone = rows.length > 0; !isDone; ) {
    const isSettled = await driver.settle({ withinMs: SETTLE_MS, drawn: true });
    const previous = JSON.stringify(rows);
    rows = await currentRows(driver, shape, most);
    driver.deadline.waitingFor = 'the rows to load';
    const isAwaited = driver
      .awaitedRequests()
      .some((exchange) => exchange.navigates || !rows.length || !request || fitsRequest(request, exchange));
    if (
      (!isSettled && isAwaited) ||
      (performance.now() - began < (rows.length ? SETTLE_MS : SPINNER_PATIENCE_MS) &&
        (await driver.ask('showsLoading')))
    ) {
      restingSince = Infinity;
      await driver.ask('nextChange');
      continue;
    }
    restingSince = JSON.stringify(rows) === previous ? Math.min(restingSince, performance.now()) : performance.now();
    const isNew =
      rows.length > 0 && (request ? isAnswered() : !shape.appearsMs || (await driver.ask('rowsAreNew', shape)));
    isDone = isNew || performance.now() - restingSince > patience + (isAnswered() ? 0 : 1000);
  }

  await refuseFailedRequest(driver, traffic, request);
  if (!rows.length) {
    await refuseSignInPage(driver);
    const complaints = (await driver.ask('pageMessages')).filter(
      ({ bad, text }) => bad && !/\bno\b|not? (be )?f(ou|i)nd|n't find/i.test(text),
    );
    if (complaints.length)
      throw new Failure(
        'state_error',
        `The app shows no rows, and says: ${quoteAll(complaints.map(({ text }) => text))}.`,
      );
  }
  const cut = rows.length > offset + limit ? { truncated: true, nextOffset: offset + limit } : {};
  return { success: true, rows: rows.slice(offset, offset + limit), ...cut };
}
