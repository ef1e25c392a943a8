// Chooses the list that a read was about, and names its columns.
import { refusal } from '../../runtime/base/failure.ts';
import { quoteAll, words } from '../../runtime/base/text.ts';
import { isNumeral, isTruthValue, textOf } from '../../runtime/operations/lines.ts';
import type { Ending } from '../../runtime/operations/manifest.ts';
import type { List } from '../../runtime/page/record/events.ts';
import { type Column, showsQuery } from '../../runtime/page/targets/fingerprint.ts';
import type { TraceRequest } from '../record/trace.ts';
import { privacyOf } from './fingerprints.ts';
import { examplesOf } from './parameters.ts';
import type { Demonstrated } from './proof.ts';
import { shapeOf, wentWell } from './saves.ts';
import { isCommandText } from './vocabulary.ts';

/** How much the rows share one set of parts. */
function evenness({ rows }: List): number {
  const slots = rows.map((row) => new Set(row.map(({ slot }) => slot)));
  const all = new Set(slots.flatMap((each) => [...each]));
  return slots.reduce((sum, each) => sum + each.size / all.size, 0) / slots.length;
}

function merit(list: List, queries: string[], returns: string[], isSameDocument: boolean): number {
  const texts = list.rows.map((row) => textOf(row).toLowerCase());
  const rowsOfReturns = new Set(
    returns
      .map((wanted) => texts.findIndex((text) => text.includes(wanted.toLowerCase())))
      .filter((index) => index >= 0),
  );
  const matching = texts.filter((text) => showsQuery(text, queries)).length;
  const commands = list.rows.filter((row) =>
    row.every(({ slot, text }) => slot === 'url' || !text || isCommandText(text)),
  ).length;
  const columns = Math.max(...list.rows.map((row) => row.filter(({ text }) => text).length));
  return (
    (returns.length ? (8 * rowsOfReturns.size) / returns.length : 0) +
    (5 * matching) / texts.length +
    (isSameDocument ? 2 * list.newShare : 0) +
    2.5 * evenness(list) +
    Number(list.isMarked) +
    Math.min(Math.log(list.count), 2) * 0.6 +
    Math.min(columns, 4) * 0.4 +
    Math.min(list.area, 0.3) * 4 -
    Number(list.isChrome) * 3 -
    Number(list.isLayout) * 4 -
    (4 * commands) / texts.length -
    Number(columns > 25) * 4
  );
}

/** A page about one record, against the lists on it. The operation's name says much: `get_order`, `list_orders`. */
function meritOfDetail({ rows: [cells = []] }: List, name: string, picks: boolean, returns: string[]): number {
  const text = textOf(cells).toLowerCase();
  const returned = returns.filter((wanted) => text.includes(wanted.toLowerCase())).length;
  const [verb = '', ...object] = words(name);
  const noun = object.find((word, index) => /^(by|of|for)$/.test(object[index + 1] ?? 'of') && word) ?? '';
  const isAboutMany = /^(list|search|filter|browse|query)$/.test(verb) || /(?<!s|u|detail|setting)s$/.test(noun);
  return (
    (returns.length ? (8 * returned) / returns.length : 0) +
    Math.min(cells.length, 8) * 0.4 +
    (isAboutMany ? 0 : 6 + Number(picks) * 2)
  );
}

function columnsOf({ rows }: List): { columns: Column[]; ignored: string[] } {
  const cells = rows.flat();
  const columns: Column[] = [];
  const ignored: string[] = [];
  for (const slot of new Set(cells.map((cell) => cell.slot))) {
    const own = cells.filter((cell) => cell.slot === slot);
    const texts = own.map(({ text }) => text).filter(Boolean);
    const isCommand = isCommandText(texts[0] ?? '');
    const areButtons = own.every((cell) => cell.isButtons === true);
    const isRepeated = new Set(texts).size === 1 && texts.length === rows.length;
    // Under a heading, "Open" is a status and "admin" an author.
    const isHeaded = /^column (?!\d|action|operation)/.test(slot);
    const isButton = isRepeated && (rows.length > 1 ? (isCommand && !isHeaded) || areButtons : isCommand && areButtons);
    if (isButton) ignored.push(slot);
    if (isButton || (!texts.length && /^column (\d+|select( all)?)$/.test(slot))) continue;
    const base = (own[0]?.name ?? 'text').slice(0, 40).replace(/^\d/, 'column_$&');
    let name = base;
    for (let copy = 2; columns.some((column) => column.name === name); copy++) name = `${base}_${copy}`;
    // An id or a price keeps its spelling: 007 and 4.50 are not 7 and 4.5.
    const isNumber = texts.length > 0 && texts.every((text) => isNumeral(text) && String(Number(text)) === text);
    const isFlag = texts.length > 0 && texts.every(isTruthValue);
    columns.push({ name, type: isNumber ? 'number' : isFlag ? 'boolean' : 'string', slot });
  }
  return { columns, ignored };
}

/** Apps store a search among the user's settings or recent searches, after the request that brings its rows. */
const remembersSearch = ({ isRead, method, url }: TraceRequest): boolean =>
  !isRead &&
  (/PUT|PATCH/.test(method) || /preset|pref|setting|histor|recent|track|analytic/i.test(new URL(url).pathname));

export function rowsEnding({ trace, parameters, planned, variable }: Demonstrated): Ending {
  const { lists, document } = trace.ending;
  const returns = trace.hints.returns ?? [];
  const queries = parameters.all.filter(({ uses }) => uses.has('typed')).flatMap(examplesOf);
  const last = planned.findLast(({ source }) => source)?.source;
  const isSameDocument = last?.document === document;
  const picks = parameters.all.some(({ uses, kind }) => uses.has('picked') || kind === 'document');
  const ranked = lists
    .filter(({ rows }) => rows.some((row) => row.length))
    .map((list) => ({
      list,
      merit: list.isDetail
        ? meritOfDetail(list, trace.name, picks, returns)
        : merit(list, queries, returns, isSameDocument),
    }));
  const { list } = ranked.sort((a, b) => b.merit - a.merit)[0] ?? {};
  const missing = returns.filter((text) => !trace.ending.texts.join(' ').toLowerCase().includes(text.toLowerCase()));
  if (missing.length) throw refusal(`The page did not show ${quoteAll(missing)} when the recording stopped.`);
  if (!list)
    throw refusal(
      'The demonstration stored nothing and ends on a page with no rows. For a read, show a case that has results.',
    );
  const isPrivate = privacyOf([
    ...parameters.all.flatMap(examplesOf),
    ...list.rows
      .flat()
      .map(({ text }) => text)
      .filter((text) => text.length > 7),
  ]);
  const isSection = (feature: string): boolean => feature.startsWith('section=');
  const isResult = (sample: string): boolean => showsQuery(sample, [...queries, ...returns]);
  const steady = list.features.filter(
    (feature) => !isPrivate(feature) && !/^\^*:/.test(feature) && !(isSection(feature) && /\d/.test(feature)),
  );
  const edges = list.rivals.map(({ lacks, sample }) => ({
    lacks: lacks.filter((feature) => steady.includes(feature)),
    sample,
  }));
  const others = edges.filter(({ lacks, sample }) => lacks.length && !(lacks.every(isSection) && isResult(sample)));
  const needsSection = others.some(({ lacks }) => lacks.every(isSection));
  const keep = (features: string[]): string[] => features.filter((feature) => needsSection || !isSection(feature));
  const asked = trace.requests.findLast((request) => {
    const isFetch = request.method !== 'STORE' && request.method !== 'WS' && !(request.navigates && request.isRead);
    return (
      isFetch &&
      wentWell(request) &&
      !remembersSearch(request) &&
      request.at >= (last?.at ?? 0) &&
      queries.some((query) => request.carries.includes(query))
    );
  });
  return {
    kind: 'rows',
    request: asked && shapeOf(asked, variable),
    rows: {
      features: keep(steady),
      rivals: [...new Map(others.map(({ lacks }) => [keep(lacks).join(), keep(lacks)])).values()].slice(0, 10),
      ...columnsOf(list),
      isDetail: list.isDetail,
      beside: list.beside,
      isUnfiltered: (trace.ending.isUnfiltered && !list.isDetail) || undefined,
      inFrame: list.inFrame || undefined,
      appearsMs: (list.newShare > 0 ? list.appearsMs : 0) || (isSameDocument ? 1 : undefined),
    },
  };
}
