// Demonstrates lists, search boxes and filters. These really run, since they change nothing.
import { snakeCase, words } from '../../runtime/base/text.ts';
import { type Control, MOST_NAMES, type RecordList, type View } from '../../runtime/page/explore/view.ts';
import type { List } from '../../runtime/page/record/events.ts';
import type { Trace } from '../record/trace.ts';
import { withNamedColumns } from './columns.ts';
import { isPlural, nounAt, nounIn, plural, singular, spoken } from './naming.ts';
import { folderOf, type Route, segmentsOf } from './route.ts';
import type { Outing, Sight } from './scout.ts';

const SEARCH_SETTLE_MS = 3000;
/** Items with more different parts than this are the panels of a page. */
const MOST_PARTS = 25;
const NOT_FILTERS = /^_|^(p|page|o|sort\w*|order\w*|dir|per_?page|limit|lang\w*|tab|view|q)$/i;

export type SearchBox = View['searchBoxes'][number];

const isTable = ({ features }: List): boolean => features.includes('tag=tr');
const slotCount = ({ rows }: List): number => new Set(rows.flat().map(({ slot }) => slot)).size;

/** What the records on a page are, in the singular if the page names them. */
export function nounOf({ label, values, moves }: Route, { lists: [list], url, heading, before, frame }: Sight): string {
  const own = [...Object.values(values), ...(list?.names ?? [])];
  const said = [label, list?.heading ?? '', heading].map((text) =>
    nounIn(text, own).replace(/^(.+)_(manager|management)$/, (_, noun) => plural(noun)),
  );
  const isInPage = moves.length > 0 && before?.frame === frame && before.url === url;
  const named = [...said, nounAt(url, own)].find(isPlural);
  return named ? singular(named) : ((isInPage ? said[0] : nounAt(url, own)) ?? '');
}

function namesFor(verb: string, { route, sight, app }: Outing, suffix = ''): string[] {
  const noun = nounOf(route, sight);
  const isView = noun === nounIn(route.label) && route.moves.length > 0;
  const things = noun ? (isView ? noun : plural(noun)) : snakeCase(app);

  const wider = [
    ...Object.keys(route.values),
    singular(nounAt(folderOf(sight.url), Object.values(route.values))),
  ].filter((each) => each && each !== noun);
  const names = [things, ...wider.map((each) => `${each}_${things}`)].map((name) => `${verb}_${name}${suffix}`);
  return names;
}

/** The shape of another list's table, for one that is empty. Its columns are then named by its own headings. */
export function borrowedTable({ ending, hints }: Trace): List[] {
  const [name = ''] = hints.returns ?? [];
  const isOwn = (list: List): boolean => isTable(list) && list.rows.flat().some(({ text }) => text === name);
  return ending.lists.filter(isOwn).map((list) => ({
    ...list,
    features: list.features.filter((feature) => !feature.startsWith('section=')),
    rows: list.rows.map((cells) => cells.filter(({ slot }) => slot === 'url')),
  }));
}

/** Those of a page's repeated structures that may be the list of `seen` records which has this one. */
function listsOf(lists: List[], record: string, seen: number): List[] {
  // A feed beside the list may mention the same records.
  const sized = lists.filter(
    (list) => (seen >= MOST_NAMES || list.count <= seen * 1.5 + 1) && (isTable(list) || slotCount(list) <= MOST_PARTS),
  );
  // A table's cell may say more after the name.
  const exact = sized.filter((list) =>
    list.rows.flat().some(({ text }) => (isTable(list) ? text.startsWith(record) : text === record)),
  );
  return (exact.length ? exact : sized).map((list) => withNamedColumns(list, record));
}

/** Under `Accounts`, a table in which several rows have one account lists what is in the accounts. */
function ofEntries(name: string, lists: List[]): string {
  const [, verb, things = '', filter = ''] = /^([a-z]+)_(.+?)(_by_.*)?$/.exec(name) ?? [];
  const repeats = ({ rows }: List): boolean => {
    const texts = rows.flat().flatMap((cell) => (cell.name === singular(things) && cell.text) || []);
    return new Set(texts).size * 2 <= texts.length && texts.length > 2;
  };
  return lists.some(repeats) ? `${verb}_${singular(things)}_entries${filter}` : name;
}

async function keep(
  outing: Outing,
  names: string[],
  say: (things: string) => string,
  values: Record<string, string>,
  shown: string[] | List[],
  seen = shown.length,
): Promise<Trace | undefined> {
  const { app, scout, route, findings } = outing;
  const returns = shown.filter((each) => typeof each === 'string').slice(0, 3);
  const borrowed = shown.filter((each) => typeof each !== 'string');
  const trace = await scout.trace({ app, name: '', hints: { values: { ...route.values, ...values }, returns } });

  const ending = {
    ...trace.ending,
    lists: borrowed.length ? borrowed : listsOf(trace.ending.lists, returns[0] ?? '', seen),
  };
  const fitting = names.map((name) => ofEntries(name, ending.lists));
  const things = spoken((findings.freeName(fitting) ?? '').replace(/^[a-z]+_|_by_.*/g, ''));
  return findings.add(fitting, {
    ...trace,
    steps: trace.steps.map((step) => ({ ...step, untouched: undefined })),
    ending,
    description: say(things),
    explored: {},
  })?.trace;
}

/** `shown` are the names of the records, or a borrowed table if there are none. */
export const keepList = (outing: Outing, shown: string[] | List[]): Promise<Trace | undefined> =>
  keep(outing, namesFor('list', outing), (things) => `List the ${things}.`, {}, shown);

async function isNarrowedTo(record: string, { names }: RecordList, { scout }: Outing): Promise<boolean> {
  const left = await scout.driver.ask('namesShown', names);
  return left.includes(record) && left.length < names.length;
}

export async function demonstrateSearch(outing: Outing, box: SearchBox, record: string | List[]): Promise<void> {
  const { scout, sight, findings } = outing;
  const own = nounIn(box.label.replace(/^\W*(search|filter)( for)?/i, ''));
  const named = isPlural(own) ? [`search_${own}`] : [];
  const names = nounOf(outing.route, sight)
    ? [...namesFor('search', outing), ...named]
    : [...named, ...namesFor('search', outing)];
  if (!findings.freeName(names)) return;
  const query =
    typeof record === 'string'
      ? (words(record)
          .filter((word) => !segmentsOf(sight.url).includes(word))
          .sort((a, b) => b.length - a.length)[0] ?? record)
      : 'sampleqz';
  // One or two rows are too few to be known as a grid, so its shape is taken before the search.
  const grid = sight.lists.find((list) => list.isGrid && typeof record === 'string' && list.names.includes(record));
  const whole =
    grid &&
    listsOf((await scout.driver.ask('finalView', [record as string])).lists, record as string, grid.names.length);
  await scout.fill({ frame: sight.frame, id: box.id }, query, { plain: true });
  const listed = ({ lists }: Sight): string => JSON.stringify(lists.map((list) => list.names));
  const results = async (): Promise<Sight> => {
    await scout.driver.settle({ withinMs: SEARCH_SETTLE_MS, drawn: true });
    return scout.look();
  };
  let after = await results();
  // Where results come as one types, Enter would open the first of them.
  if (listed(after) === listed(sight) && (box.isInForm || sight.lists.every(({ names }) => names.length > 1))) {
    await scout.give(false, () => scout.driver.input.press('Enter'));
    after = await results();
  }
  const found = after.lists.find((list) => typeof record === 'string' && list.names.includes(record));

  const isFound =
    typeof record !== 'string' || found !== undefined || (grid && (await isNarrowedTo(record, grid, outing)));
  if (!isFound || (after.url === sight.url && listed(after) === listed(sight))) {
    const why = scout.held.length
      ? 'It searches with a request that could be a write.'
      : 'It did not find a record by its name.';
    return findings.skip(names[0] as string, why);
  }
  await keep(
    outing,
    names,
    (things) => `Search ${things} for a text.`,
    { query },
    whole ?? (typeof record === 'string' ? [record] : record),
    found?.names.length,
  );
}

/** The links that narrow the page's list, by the query key that they set. */
export function filtersOf({ url, controls }: Sight): Map<string, Control[]> {
  const here = new URL(url);
  const filters = new Map<string, Control[]>();
  for (const control of controls) {
    const there = new URL(control.href ?? url);
    const keys = [...there.searchParams].filter(([key, value]) => value && here.searchParams.get(key) !== value);
    const [key = '_'] = keys[0] ?? [];
    const isFilter = there.pathname === here.pathname && keys.length === 1 && !NOT_FILTERS.test(key);
    if (isFilter && control.isShown && !control.record && /^\D+$/.test(control.label))
      filters.set(key, [...(filters.get(key) ?? []), control]);
  }
  return new Map([...filters].filter(([, links]) => links.length > 1));
}

export async function demonstrateFilter(outing: Outing, key: string, link: Control): Promise<boolean> {
  const by = snakeCase(key).replace(/^(is|has|filter)_|(_id)?_(exact|eq|in)$|_id$/g, '');
  const names = namesFor('list', outing, `_by_${by}`);
  const [list] = (await outing.scout.press(outing.sight, link, false)).lists;
  const say = (things: string): string =>
    `List the ${things} that the filter "${spoken(by)}" selects. Give the option as the page shows it.`;
  return list !== undefined && (await keep(outing, names, say, { [by]: link.label }, list.names)) !== undefined;
}
