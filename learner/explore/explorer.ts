// Looks at one place, demonstrates what it offers, and notes where it leads.
import type { Control, Form, RecordList } from '../../runtime/page/explore/view.ts';
import type { List } from '../../runtime/page/record/events.ts';
import { isCommandText } from '../infer/vocabulary.ts';
import type { Findings } from './findings.ts';
import { COST, type Frontier, type Task } from './frontier.ts';
import { isHardToUndo, isOrder, isPlural, mayAct, nounIn, singular, verbIn } from './naming.ts';
import { borrowedTable, demonstrateFilter, demonstrateSearch, filtersOf, keepList, nounOf } from './reads.ts';
import { folderOf, idsIn, type Route, shapeOf } from './route.ts';
import type { Outing, Scout, Sight } from './scout.ts';
import { affirms, demonstrateForm, keepAction, submitOf } from './writes.ts';

/** Once this many pages in one folder have the same structure, the rest wait until the end. */
const MOST_ALIKE = 5;
/** A press that brings more controls than this has opened something, whatever the app saved on the way. */
const MOST_AFTER_COMMAND = 4;
const MOST_LISTS = 3;

/** A record whose name is plain, and is no part of another's. */
function sampleOf({ names }: RecordList): string {
  const isOwn = (name: string): boolean => names.filter((other) => other.includes(name)).length === 1;
  const plain = names.filter((name) => name.length > 2 && !isCommandText(name) && isOwn(name));
  return plain.find((name) => /^[\w ./@-]+$/.test(name)) ?? plain[0] ?? names[0] ?? '';
}

/** A list of open windows or of recent pages grows with each move. */
const isSameList = (old: RecordList, { id, names }: RecordList): boolean =>
  old.names.join() === names.join() || (old.id === id && old.names.every((name) => names.includes(name)));

/** What the last move brought: everything, if it loaded a page. */
function newsIn({
  before,
  frame,
  controls,
  forms,
  searchBoxes,
  lists,
}: Sight): Pick<Sight, 'controls' | 'forms' | 'searchBoxes' | 'lists'> {
  const usable = forms.filter((form) => submitOf(form, controls));
  if (before?.frame !== frame) return { controls, forms: usable, searchBoxes, lists };
  const old = [
    ...before.controls.filter(({ isShown }) => isShown),
    ...before.forms.flatMap(({ fields }) => fields),
    ...before.searchBoxes,
  ];
  const oldIds = new Set(old.map(({ id }) => id));
  const isNew = ({ id }: { id: number }): boolean => !oldIds.has(id);
  return {
    controls: controls.filter((control) => control.isShown && isNew(control)),
    // A part that unfolds in a form does not make it another form.
    forms: usable.filter(
      (form) => form.fields.some(isNew) && (form.fields.every(isNew) || isNew(submitOf(form, controls) as Control)),
    ),
    searchBoxes: searchBoxes.filter(isNew),
    lists: lists.filter((list) => !before.lists.some((old) => isSameList(old, list))),
  };
}

export class Explorer {
  pageCount = 0;
  /** The structures of the pages that were visited, by their folder. */
  private readonly structures = new Map<string, string[]>();
  /** The table of each kind of list page, by the label of that page's search box. */
  private readonly tables = new Map<string, List[]>();
  private firstRecord?: string;

  constructor(
    private readonly app: string,
    private readonly frontier: Frontier,
    private readonly findings: Findings,
  ) {}

  async run({ route, work }: Task, scout: Scout): Promise<void> {
    const isPage = !work && !route.moves.length;
    const alike = this.structures.get(folderOf(route.url)) ?? [];
    const isMoreOfTheSame = isPage && !verbIn(route.label) && alike.length >= MOST_ALIKE && new Set(alike).size === 1;
    if (isMoreOfTheSame && route.cost < COST.unknown) return this.frontier.add(route, COST.unknown);
    const sight = await scout.arrive(route);
    // The first page has nothing in the cache.
    if (route.cost) this.frontier.noteJourney(route, sight.tookMs);
    const outing = { app: this.app, scout, route, sight, findings: this.findings };
    if (isPage) this.structures.set(folderOf(route.url), [...alike, sight.structure]);
    await (work ? work(outing) : this.visit(outing));
  }

  private async visit(outing: Outing): Promise<void> {
    const { frontier } = this;
    const { scout, route, sight } = outing;
    const news = newsIn(sight);
    if (await this.wasCommand(outing, news.controls, news.forms)) return;
    if (!frontier.isWithin(sight.url) || (await scout.driver.ask('asksToSignIn'))) return;
    const shape = shapeOf(sight.url, route.values);
    const hasMoved = shape !== shapeOf(sight.before?.url ?? route.url, route.values);
    const isLoaded = !route.moves.length;
    if (hasMoved && (!frontier.isNew(shape) || (isLoaded && idsIn(sight.url).length))) return;
    this.pageCount += Number(hasMoved || isLoaded);

    // An editor, and the sections of a page of settings, look like records with their own commands.
    const lists =
      route.record || verbIn(route.label) || /^settings?$/i.test(route.label)
        ? []
        : news.lists.filter((list, index) => index === 0 || isPlural(nounIn(list.heading))).slice(0, MOST_LISTS);
    const contents = `${new URL(sight.url).pathname} ${lists[0]?.names.join()}`;
    // One list may have two addresses that differ only in their query.
    if (isLoaded && lists.length && !frontier.isNew(contents) && new URL(sight.url).hash === '') return;
    const noun = route.record ? route.noun : nounOf(route, sight) || route.noun;
    const here = { ...route, noun, listUrl: route.listUrl ?? route.url };
    // One record outside a table, or a list with no name, may be a selection or a feed. Others are better ways in.
    const isSure = (list: RecordList): boolean =>
      list.isTable ||
      isPlural(nounIn(list.heading)) ||
      (list === lists[0] && noun !== '' && (list.names.length > 1 || isPlural(nounIn(route.label))));
    for (const list of lists) {
      const own = list === lists[0] ? noun : singular(nounIn(list.heading));
      const from = { ...here, noun: own, cost: here.cost + (isSure(list) ? 0 : COST.doubtful) };
      for (const control of news.controls.filter(({ record }) => record === sampleOf(list)))
        frontier.considerInRecord(control, from, sight);
    }
    const inForms = new Set(sight.forms.flatMap(({ buttonIds }) => buttonIds));
    const isEditor = sight.before?.frame === sight.frame && news.forms.length > 0 && route.label !== '';
    for (const control of news.controls.filter(
      ({ record }) => record === undefined || (route.record && record === route.values[route.record]),
    )) {
      // A form's other buttons are variants of its Save, unless they do something else to the record.
      const isOtherVerb = !/^(create|update|comment|submit|)$/.test(verbIn(control.label) ?? '');
      const isCommand = route.record !== undefined && isOtherVerb && ['', noun].includes(nounIn(control.label));
      if (isCommand || !(inForms.has(control.id) || isEditor)) frontier.consider(control, here, sight);
    }
    const [list] = lists;
    if (!route.record)
      await this.read(
        outing,
        news,
        list && (isSure(list) || (!route.cost && list.names.length > 1 && !this.hasNavigation(sight)))
          ? list
          : undefined,
      );
    await this.write({ ...outing, route: { ...here, noun: route.noun || noun } }, news.forms);
  }

  private hasNavigation({ controls }: Sight): boolean {
    return controls.some(({ href, isChrome }) => href && isChrome);
  }

  /** Whether the last move was a command in itself. It is then kept, after its confirmation if it asks for one. */
  private async wasCommand(outing: Outing, controls: Control[], forms: Form[]): Promise<boolean> {
    const { scout, route, sight } = outing;
    const { guarded = false, label = '' } = route.moves.at(-1) ?? {};
    const isSamePage = sight.before?.frame === sight.frame;
    const isCommand = isOrder(label);
    if (!(guarded || (isCommand && isSamePage)) || (isSamePage && forms.length)) return false;
    const yes = controls.find((each) => each.isInDialog && affirms(each, label));
    if (yes && !scout.held.length) await scout.press(sight, yes, true);
    if (isCommand && (yes || isHardToUndo(label) || !controls.length)) await scout.awaitWrite();
    if (!scout.held.length) return yes !== undefined;
    if (!guarded && !yes && controls.length > MOST_AFTER_COMMAND) return false;
    if (isCommand || (route.record && scout.held.some(({ method }) => method !== 'GET')))
      await keepAction(outing, label);
    return true;
  }

  private async write(outing: Outing, forms: Form[]): Promise<void> {
    const { route, sight } = outing;
    // A form that is on every page, or is reached in two ways, is demonstrated once.
    const keyOf = ({ fields, heading }: Form): string =>
      JSON.stringify([
        fields.map(({ label, aliases }) => [label, aliases]),
        heading && shapeOf(sight.url, route.values),
        route.record,
        verbIn(route.label),
      ]);
    const [first, ...others] = forms.filter((form) => this.frontier.isNew(keyOf(form)));
    for (const index of others.map((form) => sight.forms.indexOf(form)))
      this.frontier.add(
        route,
        0,
        async (again) => again.sight.forms[index] && demonstrateForm(again, again.sight.forms[index]),
      );
    if (first) await demonstrateForm(outing, first);
  }

  private async read(
    outing: Outing,
    { controls, searchBoxes }: ReturnType<typeof newsIn>,
    list?: RecordList,
  ): Promise<void> {
    const { frontier } = this;
    const { route, sight } = outing;
    const record = list && sampleOf(list);
    const kind = sight.searchBoxes.find(({ isChrome, isInForm }) => isInForm && !isChrome)?.label;
    if (list) {
      this.firstRecord ??= record;
      const trace = await keepList(outing, list.names);
      if (trace && kind && list.isTable) this.tables.set(kind, borrowedTable(trace));
      for (const [key, links] of filtersOf(sight))
        this.filter(
          route,
          key,
          links.filter(({ label, href }) => !mayAct(label, href)),
        );
    }
    const mayBeEmpty =
      !sight.lists.length &&
      !sight.forms.length &&
      controls.some(({ label, isChrome }) => !isChrome && verbIn(label) === 'create');
    const table = (): List[] | undefined => (mayBeEmpty ? this.tables.get(kind ?? '') : undefined);
    if (mayBeEmpty && kind)
      frontier.add(route, COST.late, async (again) => table()?.length && keepList(again, table() ?? []));
    for (const { label, isChrome, isInForm } of searchBoxes) {
      if (isChrome && !(isInForm && frontier.isNew(`search ${label}`))) continue;
      const isOfApp = isChrome || !route.cost;
      if (!record && !mayBeEmpty && !isOfApp) continue;
      frontier.add(route, record ? 0 : COST.late, async (again) => {
        const sought = record ?? table() ?? (isOfApp ? this.firstRecord : undefined);
        const box = again.sight.searchBoxes.find((each) => each.label === label);
        if (box && sought?.length) await demonstrateSearch(again, box, sought);
      });
    }
  }

  /** Tries the options in turn until one has results. */
  private filter(route: Route, key: string, [link, ...rest]: Control[]): void {
    if (!link) return;
    this.frontier.add(route, COST.link, async (again) => {
      const same = again.sight.controls.find((control) => control.key === link.key);
      if (same && !(await demonstrateFilter(again, key, same))) this.filter(route, key, rest.slice(0, 2));
    });
  }
}
