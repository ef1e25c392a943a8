// Decides where to go next, and what to demonstrate there.
import { originOf } from '../../runtime/base/urls.ts';
import { SIGN_OUT } from '../../runtime/browser/throwaway.ts';
import type { Control, Form, RecordList } from '../../runtime/page/explore/view.ts';
import type { List } from '../../runtime/page/record/events.ts';
import { isCommandText } from '../infer/vocabulary.ts';
import type { Findings } from './findings.ts';
import { isHardToUndo, isPlural, mayAct, nounIn, verbIn } from './naming.ts';
import { borrowedTable, demonstrateFilter, demonstrateSearch, filtersOf, keepList, nounOf } from './reads.ts';
import { idsIn, type Route, segmentsOf, shapeOf } from './route.ts';
import type { Scout, Sight } from './scout.ts';
import { demonstrateForm, keepAction, type Outing, submitOf } from './writes.ts';

const MOST_MOVES = 5;
/** Once this many pages in one folder have the same structure, the rest wait until the end. */
const MOST_ALIKE = 3;
/** A press that brings more controls than this has opened something, whatever the app saved on the way. */
const MOST_AFTER_COMMAND = 4;
const LEAVES = /abmelden|d[ée]connex|cerrar sesi|uitloggen|(^|[^a-z])(sign|log)[ _-]?(in|on)($|[^a-z])/i;
const FILE = /\.(?!html?$|php$|aspx?$|jsp$|cgi$|do$)[a-z\d]{2,7}$/i;
const DISMISSES =
  /^(cancel|no|back|search|go|skip|choose|select|dismiss|hide|copy|toggle|collapse|expand|bold|italic|undo|redo|preview|download|export|print)\b/i;
const AFFIRMS = /^(yes|ok|confirm|delete|remove|continue|i understand)\b/i;
const OPENS_MENU = /^(more|actions?|options|menu|…|\.\.\.)(\s|$)/i;
/** What each kind of step adds to the cost of a route. */
const COST = {
  form: 0.3,
  record: 0.6,
  link: 1,
  action: 1,
  menu: 1.2,
  tab: 1.5,
  chrome: 1.6,
  hidden: 2,
  away: 1,
  unknown: 6,
  late: 2,
  lone: 2.5,
  load: 1.7,
};

export interface Task {
  route: Route;
  /** What to do there. Without it, the place is surveyed. */
  work?: (outing: Outing) => Promise<unknown>;
}

/** A record whose name is plain, and is no part of another's. */
function sampleOf(names: string[]): string | undefined {
  const isOwn = (name: string): boolean => names.filter((other) => other.includes(name)).length === 1;
  const plain = names.filter((name) => name.length > 2 && !isCommandText(name) && isOwn(name));
  return plain.find((name) => /^[\w ./@-]+$/.test(name)) ?? plain[0] ?? names[0];
}

/** One record outside a table may be a selection, such as what is open. A fuller list is a better way to its commands. */
const isLone = (list?: RecordList): boolean =>
  list?.names.length === 1 && !list.isTable && !isPlural(nounIn(list.heading));

/** Whether the last move brought the element with this id. */
const isFresh = ({ before, frame }: Sight, ids: (sight: Sight) => number[], id: number): boolean =>
  before?.frame !== frame || !ids(before).includes(id);

const shownIds = ({ controls }: Sight): number[] => controls.filter(({ isShown }) => isShown).map(({ id }) => id);
const fieldIds = ({ forms, searchBoxes }: Sight): number[] =>
  [...forms.flatMap(({ fields }) => fields), ...searchBoxes].map(({ id }) => id);

export class Explorer {
  pageCount = 0;
  private readonly queue: Task[] = [];
  private readonly met = new Set<string>();
  private readonly structures = new Map<string, string[]>();
  /** The table of each kind of list page, by that page's structure. */
  private readonly tables = new Map<string, List[]>();
  private readonly recordNames: string[] = [];

  constructor(
    private readonly app: string,
    private readonly startUrl: string,
    private readonly findings: Findings,
  ) {
    this.follow({ url: startUrl, moves: [], label: '', noun: '', values: {}, cost: 0 });
  }

  get remaining(): number {
    return this.queue.length;
  }

  /** Loading a page takes most of the time, so a task that the scout is on the way to may jump the queue. */
  next(scout: Scout): Task | undefined {
    const costOf = ({ route }: Task): number => route.cost - (scout.isOnWayTo(route) ? COST.load : 0);
    return this.queue.sort((a, b) => costOf(a) - costOf(b)).shift();
  }

  async run({ route, work }: Task, scout: Scout): Promise<void> {
    const folder = new URL('..', route.url.replace(/\/?([?#].*)?$/, '/')).href;
    const alike = this.structures.get(folder) ?? [];
    const isPage = !work && !route.moves.length;
    const isMoreOfTheSame = isPage && !verbIn(route.label) && alike.length >= MOST_ALIKE && new Set(alike).size === 1;
    if (isMoreOfTheSame && route.cost < COST.unknown)
      return void this.queue.push({ route: { ...route, cost: route.cost + COST.unknown } });
    const sight = await scout.arrive(route);
    const outing = { app: this.app, scout, route, sight, findings: this.findings };

    if (isPage) this.structures.set(folder, [...(this.structures.get(folder) ?? []), sight.structure]);
    await (work ? work(outing) : this.visit(outing));
  }

  private async visit(outing: Outing): Promise<void> {
    const { scout, route, sight } = outing;
    const move = route.moves.at(-1);
    const forms = sight.forms.filter(
      (form) => form.fields.some(({ id }) => isFresh(sight, fieldIds, id)) && submitOf(form, sight.controls),
    );
    const controls = sight.controls.filter(
      ({ id, isShown }) => (isShown || sight.before?.frame !== sight.frame) && isFresh(sight, shownIds, id),
    );
    const isSamePage = sight.before?.frame === sight.frame;
    if (
      move &&
      (!forms.length || !isSamePage) &&
      (move.guarded || verbIn(move.label)) &&
      (await this.acted(outing, controls))
    )
      return;
    if (originOf(sight.url) !== originOf(this.startUrl) || (await scout.driver.ask('asksToSignIn'))) return;
    const hasMoved = shapeOf(sight.url, route.values) !== shapeOf(sight.before?.url ?? route.url, route.values);
    if (hasMoved && (!this.isNew(shapeOf(sight.url, route.values)) || (!move && idsIn(sight.url).length))) return;
    this.pageCount += Number(hasMoved || !move);

    const known = JSON.stringify(isSamePage && sight.before?.lists.map(({ names }) => names));
    const [list] = sight.lists.filter(({ names }) => !known.includes(JSON.stringify(names)));
    const noun = route.record && !list ? route.noun : nounOf(route, sight) || route.noun;
    const here = { ...route, noun, listUrl: route.listUrl ?? route.url };
    const inForms = new Set(forms.flatMap(({ buttonIds }) => buttonIds));
    const record = route.record ? undefined : sampleOf(list?.names ?? []);
    const isEditor =
      isSamePage && forms.length > 0 && !route.moves.at(-1)?.key.includes(route.values[route.record ?? ''] ?? '\0');
    for (const control of controls) {
      // A form's other buttons are variants of its Save, unless they do something else to the record.
      const isCommand =
        route.record &&
        !/^(create|update|comment|submit|)$/.test(verbIn(control.label) ?? '') &&
        ['', noun].includes(nounIn(control.label));
      if (!isCommand && (inForms.has(control.id) || isEditor)) continue;
      if (control.record === undefined) this.consider(control, here, sight);
      else if (control.record === record)
        this.considerInRecord(control, { ...here, cost: here.cost + (isLone(list) ? COST.lone : 0) }, sight);
    }
    if (!route.record) await this.read(outing, isLone(list) ? undefined : list?.names, controls);
    // The first form is filled at once, which saves loading the page again.
    const [first, ...others] = forms.filter((form) => this.isNew(`form ${this.formKey(form, sight, route)}`));
    for (const form of others) {
      const index = sight.forms.indexOf(form);
      this.later(
        here,
        0,
        async (again) => again.sight.forms[index] && demonstrateForm(again, again.sight.forms[index]),
      );
    }
    if (first) await demonstrateForm({ ...outing, route: { ...here, noun: route.noun || noun } }, first);
  }

  /** A form that is on every page, or is reached in two ways, is demonstrated once. */
  private formKey({ fields, heading }: Form, { url }: Sight, { values, label, record }: Route): string {
    return JSON.stringify([
      fields.map((field) => [field.label, field.aliases]),
      heading && shapeOf(url, values),
      record,
      verbIn(label),
    ]);
  }

  /** Whether the last move was a command in itself. It is then kept, after its confirmation if it asks for one. */
  private async acted(outing: Outing, fresh: Control[]): Promise<boolean> {
    const { scout, route, sight } = outing;
    const isCommand = verbIn(route.label) !== undefined || isHardToUndo(route.label);
    const yes = fresh.find(
      ({ label, isInDialog, href }) => isInDialog && !href && (AFFIRMS.test(label) || label === route.label),
    );
    if (yes && !scout.held.length) await scout.press(sight, yes, true);
    const mayBeLate = isCommand && (yes !== undefined || isHardToUndo(route.label) || !fresh.length);
    if (mayBeLate) await scout.awaitWrite();
    if (!scout.held.length) return yes !== undefined;
    const opensPage = sight.before?.frame !== sight.frame && !route.moves.at(-1)?.guarded;
    const opensView = !yes && !isHardToUndo(route.label) && fresh.length > MOST_AFTER_COMMAND;
    if (opensPage || opensView) return false;
    if (isCommand || (route.record && scout.held.some(({ method }) => method !== 'GET')))
      await keepAction(outing, route.label);
    return true;
  }

  private async read(outing: Outing, names: string[] | undefined, controls: Control[]): Promise<void> {
    const { route, sight } = outing;
    const record = sampleOf(names ?? []);
    const template = sight.searchBoxes.find(({ isChrome, isInForm }) => isInForm && !isChrome)?.label;
    if (names && record) {
      this.recordNames.push(record);
      const trace = await keepList(outing, names);
      if (trace && template && sight.lists[0]?.isTable) this.tables.set(template, borrowedTable(trace));
      for (const [key, links] of filtersOf(sight))
        this.filter(
          route,
          key,
          links.filter(({ label, href }) => !mayAct(label, href)),
        );
    }
    const canAdd = controls.some(({ label, isChrome }) => !isChrome && verbIn(label) === 'create');
    const tableOf = (): List[] | undefined =>
      !names && canAdd && !sight.forms.length ? this.tables.get(template ?? '') : undefined;
    if (!names && canAdd && template)
      this.later(route, COST.late, async (again) => tableOf()?.length && keepList(again, tableOf() ?? []));
    for (const box of sight.searchBoxes) {
      const isOwn =
        isFresh(sight, fieldIds, box.id) && (!box.isChrome || (box.isInForm && this.isNew(`search ${box.label}`)));
      if (!isOwn) continue;
      this.later(route, record ? 0 : COST.late, async (again) => {
        const sought = record ?? tableOf() ?? (box.isChrome || !route.cost ? this.recordNames[0] : undefined);
        const same = again.sight.searchBoxes.find(({ label }) => label === box.label);
        if (same && sought?.length) await demonstrateSearch(again, same, sought);
      });
    }
  }

  /** Tries the options in turn until one has results. */
  private filter(route: Route, key: string, [link, ...rest]: Control[]): void {
    if (!link) return;
    this.later(route, COST.link, async (again) => {
      const same = again.sight.controls.find((control) => control.key === link.key);
      if (same && !(await demonstrateFilter(again, key, same))) this.filter(route, key, rest.slice(0, 2));
    });
  }

  private considerInRecord(control: Control, route: Route, sight: Sight): void {
    const { record = '', href, opensRecord } = control;
    const isNamed = route.noun !== '' && (route.noun !== nounIn(route.label) || !route.moves.length);
    const name = isNamed && !Object.hasOwn(route.values, route.noun) ? route.noun : 'name';
    const inAddress = opensRecord && href && !idsIn(href).length ? segmentsOf(href).at(-1) : undefined;
    if (href && inAddress && record.split('/').at(-1) === inAddress && originOf(href) === originOf(route.url)) {
      if (Object.keys(route.values).length || mayAct('', href)) return;
      return this.follow({
        ...route,
        url: href,
        moves: [],
        label: '',
        values: { [name]: inAddress },
        listUrl: undefined,
        cost: route.cost + COST.record,
      });
    }
    const picked = { ...route, values: { ...route.values, [name]: record }, record: name, listUrl: route.url };
    if (opensRecord && !(href && (mayAct('', href) || originOf(href) !== originOf(route.url))))
      this.press(control, { ...picked }, COST.record, false, '');
    else if (verbIn(control.label) || !href) this.consider(control, picked, sight);
  }

  private consider(control: Control, route: Route, sight: Sight): void {
    const { label, hint, href, isChrome, isShown, isTab, isRed, isSubmit, opensMenu } = control;
    if (SIGN_OUT.test(`${label} ${href}`) || LEAVES.test(`${label} ${href}`)) return;
    if (href && (originOf(href) !== originOf(this.startUrl) || FILE.test(new URL(href).pathname))) return;
    const verb = verbIn(label);
    const acts = isRed || mayAct(label, href);
    const isOfRecord =
      href !== undefined &&
      route.record !== undefined &&
      (control.record !== undefined || idsIn(href).some((id) => idsIn(sight.url).includes(id)));
    if (href && !acts && !isOfRecord) return this.followLink(control, route);
    if (
      !isShown ||
      control.isDisabled ||
      DISMISSES.test(label) ||
      (verb === 'close' && (!route.record || !route.noun || nounIn(label) !== route.noun))
    )
      return;
    // With no record picked, such a command would act on whichever one the page happens to show.
    const isAboutOne = /\bthis\b/i.test(`${label} ${hint}`) || (verb !== 'create' && !nounIn(label));
    const isMenu = opensMenu || OPENS_MENU.test(label);
    if (verb && isAboutOne && !route.record) return;
    if (route.record && verb === 'create' && !isOfRecord && isChrome) return;
    const place =
      isChrome || !(verb || isMenu || isTab || href || control.record) ? '' : shapeOf(sight.url, route.values);
    if (
      !this.isNew(
        `press ${place} ${route.record} ${control.record === undefined ? label.replace(/\d+/g, '') : control.key}`,
      )
    )
      return;
    const said = verb && !nounIn(label) && verbIn(hint) ? hint : label;
    if (acts || (isSubmit && verb)) this.press(control, route, COST.action + Number(isChrome), true, said);
    else if (verb || href) this.press(control, route, verb ? COST.form : COST.link, false, said);
    else if (isTab && !route.record) this.press(control, route, COST.tab, false, said);
    else if (isMenu && !isChrome) this.press(control, route, route.record ? COST.menu : COST.hidden * 2, false, said);
    else if (label) this.press(control, route, COST.unknown, true, said);
  }

  private followLink({ href = '', label, isChrome, isShown }: Control, route: Route): void {
    const segments = segmentsOf(href);
    if (idsIn(href).length) return;
    const values = Object.fromEntries(
      Object.entries(route.values).filter(([name, value]) => name !== route.record && segments.includes(value)),
    );
    const adds = verbIn(label) === 'create';
    const home = segmentsOf(this.startUrl).slice(0, -1);
    const isAway =
      home.some((segment, index) => segments[index] !== segment) ||
      Object.keys(values).length < Object.keys(route.values).length;
    const cost =
      (!isShown ? COST.hidden : isChrome ? COST.chrome : adds ? COST.form : COST.link) + (isAway ? COST.away : 0);
    // A link that adds belongs to the list that its address is under, or else to the page that it is on.
    const parent = new URL('.', href.replace(/\/?([?#].*)?$/, '')).href;
    const isUnderList =
      /\/(add|new|create)\/?$/.test(new URL(href).pathname) &&
      !new URL(route.url).pathname.replace(/\/?$/, '/').startsWith(new URL(parent).pathname);
    const listUrl = !adds ? undefined : isUnderList ? (href.endsWith('/') ? parent : parent.slice(0, -1)) : route.url;
    this.follow({
      url: href,
      moves: [],
      label,
      noun: adds && !isChrome ? route.noun : '',
      values,
      listUrl,
      cost: route.cost + cost,
    });
  }

  private follow(route: Route): void {
    if (this.isNew(shapeOf(route.url, route.values))) this.queue.push({ route });
  }

  private press({ key }: Control, route: Route, cost: number, guarded: boolean, label: string): void {
    const moves = [...route.moves, { key, label, guarded }];
    if (moves.length <= MOST_MOVES) this.queue.push({ route: { ...route, moves, label, cost: route.cost + cost } });
  }

  private later(route: Route, cost: number, work: Task['work']): void {
    this.queue.push({ route: { ...route, cost: route.cost + cost }, work });
  }

  private isNew(key: string): boolean {
    return !this.met.has(key) && Boolean(this.met.add(key));
  }
}
