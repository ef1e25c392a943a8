// The places that are still to be visited, and which links and buttons lead to one.
import { originOf } from '../../runtime/base/urls.ts';
import { SIGN_OUT } from '../../runtime/browser/throwaway.ts';
import type { Control } from '../../runtime/page/explore/view.ts';
import { isOrder, mayAct, nounIn, verbIn } from './naming.ts';
import { folderOf, idsIn, pageNamedIn, type Route, segmentsOf, shapeOf } from './route.ts';
import type { Outing, Scout, Sight, Way } from './scout.ts';

const MOST_MOVES = 5;
const LEAVES =
  /abmelden|d[ée]connex|cerrar sesi|uitloggen|forgot|two.?factor|\b(2fa|mfa|totp|webauthn)\b|(^|[^a-z])(sign|log)[ _-]?(in|on)($|[^a-z])/i;
const FILE = /\.(?!html?$|php$|aspx?$|jsp$|cgi$|do$)[a-z\d]{2,7}$/i;
const IDLE =
  /^(cancel|no|back|search|go|skip|choose|select|drop|dismiss|hide|copy|toggle|collapse|expand|bold|italic|undo|redo|preview|download|export|print|insert|discard|move (up|down|left|right))\b/i;
/** These arrange the window, and the copy of a local-first app would stay so for the next task. */
const ARRANGES =
  /\b(side ?bar|side ?panel|tool ?bar|navigation|full ?screen|(dark|light|privacy|compact) (mode|theme))$/i;
const OPENS_MENU = /^(more|actions?|options|menu|…|\.\.\.)(\s|$)/i;

/** What each kind of step adds to the cost of a route. */
export const COST = {
  form: 0.3,
  record: 0.6,
  mainMenu: 0.9,
  link: 1,
  action: 1,
  /** Out of the start page's folder, or of the record that is in the address. */
  away: 1,
  menu: 1.2,
  tab: 1.5,
  chrome: 1.6,
  hidden: 2,
  late: 2,
  doubtful: 3,
  /** Beyond a place that takes several times as long to reach as most do. */
  slow: 3,
  unknown: 6,
};
/** Loading a page takes most of the time, so a task that needs no load may jump the queue by this much. */
const LOAD_COST = 1;
const SLOW_FACTOR = 3;

const placeOf = ({ url, moves }: Way): string => [url, ...moves.map(({ key }) => key), ''].join('\n');

export interface Task {
  route: Route;
  /** What to do there. Without it, the place is surveyed. */
  work?: (outing: Outing) => Promise<unknown>;
  isSecondTry?: boolean;
}

export class Frontier {
  private readonly queue: Task[] = [];
  private readonly met = new Set<string>();
  private readonly nearest = new Map<string, number>();
  /** Records that are named in addresses: the path of each, and its parameter. */
  private readonly inAddresses = new Map<string, Route['values']>();

  /** How long each place took to reach, from the one before it. */
  private readonly journeys = new Map<string, number>();

  constructor(private readonly startUrl: string) {
    this.follow({ url: startUrl, moves: [], label: '', noun: '', values: {}, cost: 0 });
  }

  get size(): number {
    return this.queue.length;
  }

  next(scout: Scout): Task | undefined {
    const times = [...this.journeys.values()].sort((a, b) => a - b);
    const usualMs = times[times.length >> 1] ?? 0;
    const slow = [...this.journeys].flatMap(([place, ms]) => (ms > SLOW_FACTOR * usualMs ? place : []));
    const isSlow = (route: Route): boolean =>
      route.moves.length > 0 && slow.some((place) => placeOf(route).startsWith(place));
    const costs = new Map(
      this.queue.map((task) => [
        task,
        task.route.cost - (scout.isOnWayTo(task.route) ? LOAD_COST : 0) + (isSlow(task.route) ? COST.slow : 0),
      ]),
    );
    const costOf = (task: Task): number => costs.get(task) ?? 0;
    return this.queue.sort((a, b) => costOf(a) - costOf(b)).shift();
  }

  add(route: Route, cost: number, work?: Task['work']): void {
    this.queue.push({ route: { ...route, cost: route.cost + cost }, work });
  }

  noteJourney(way: Way, ms: number): void {
    if (!this.journeys.has(placeOf(way))) this.journeys.set(placeOf(way), ms);
  }

  retry(task: Task): void {
    this.queue.push({ ...task, isSecondTry: true });
  }

  /** True only the first time that it is asked. */
  isNew(key: string): boolean {
    return !this.met.has(key) && Boolean(this.met.add(key));
  }

  isWithin(url: string): boolean {
    return originOf(url) === originOf(this.startUrl);
  }

  /** A control of the record that stands for all in its list. */
  considerInRecord(control: Control, route: Route, sight: Sight): void {
    const { record = '', href, opensRecord, label } = control;
    const isNamed = route.noun !== '' && (route.noun !== nounIn(route.label) || !route.moves.length);
    const name = isNamed && !Object.hasOwn(route.values, route.noun) ? route.noun : 'name';
    const picked = { ...route, values: { ...route.values, [name]: record }, record: name, listUrl: route.url };
    if (!opensRecord) return verbIn(label) || !href ? this.consider(control, picked, sight) : undefined;
    if (href && (!this.isWithin(href) || mayAct('', href))) return;
    const last = href && !idsIn(href).length ? segmentsOf(href).at(-1) : undefined;
    if (!href || !last || record.split('/').at(-1)?.trim() !== last) {
      // Several lists may lead to the same kind of page, and the nearest is the way to it.
      const shape = href ? shapeOf(href, picked.values) : `${shapeOf(route.url, route.values)} ${record}`;
      if ((this.nearest.get(shape) ?? Number.POSITIVE_INFINITY) <= route.cost) return;
      this.nearest.set(shape, route.cost);
      return this.press(control, picked, COST.record, false, '');
    }
    const path = `/${segmentsOf(href).join('/')}/`;
    if (Object.keys(route.values).length || `/${segmentsOf(this.startUrl).join('/')}/`.startsWith(path)) return;
    this.inAddresses.set(path, this.inAddresses.get(path) ?? { [name]: last });
    this.follow({
      url: href,
      moves: [],
      label: '',
      noun: route.noun,
      values: this.valuesIn(href),
      cost: route.cost + COST.record,
    });
  }

  consider(control: Control, route: Route, sight: Sight): void {
    const { label, hint, href, isChrome, isTab, isRed, isSubmit, record } = control;
    if ([SIGN_OUT, LEAVES].some((pattern) => pattern.test(`${label} ${href}`))) return;
    if (href && (!this.isWithin(href) || FILE.test(new URL(href).pathname))) return;
    const acts = isRed || mayAct(label, href);
    const sharesId = idsIn(href ?? sight.url).some((id) => idsIn(sight.url).includes(id));
    if (href && !acts && !(route.record && (record || sharesId))) return this.followLink(control, route);

    const verb = verbIn(label);
    const isMenu = control.opensMenu || OPENS_MENU.test(label);
    const isKnown = verb !== undefined || isMenu || isTab || href !== undefined || record !== undefined;
    const place = isKnown && !isChrome ? shapeOf(sight.url, route.values) : '';
    // A record may have a word such as `delete` in its name.
    const isOnlyNamedSo = acts && !isRed && !isOrder(label) && !mayAct('', href);
    if (!isWorthPressing(control, route) || isOnlyNamedSo) return;
    if (!this.isNew(`${place} ${route.record} ${record === undefined ? label.replace(/\d+/g, '') : control.key}`))
      return;
    const said = verb && !nounIn(label) && verbIn(hint) ? hint : label;
    const isWordless = href !== undefined && !/\p{L}/u.test(label);
    if (acts || isWordless || (isSubmit && verb))
      this.press(control, route, COST.action + Number(isChrome), true, said);
    else if (verb || href) this.press(control, route, verb ? COST.form : COST.link, false, said);
    else if (isTab && !route.record) this.press(control, route, COST.tab, false, said);
    else if (isMenu && !isChrome) this.press(control, route, route.record ? COST.menu : COST.doubtful, false, said);
    else if (label && !isSubmit) this.press(control, route, COST.unknown, true, said);
  }

  private valuesIn(url: string): Route['values'] {
    const path = `/${segmentsOf(url).join('/')}/`;
    return (
      [...this.inAddresses].filter(([own]) => path.startsWith(own)).sort(([a], [b]) => b.length - a.length)[0]?.[1] ??
      {}
    );
  }

  private followLink({ href = '', label, isChrome, isShown }: Control, route: Route): void {
    if (idsIn(href).length) return;
    const isAboutThis = verbIn(label) !== undefined && /\bthis\b/i.test(label);
    if (isAboutThis && !Object.keys(route.values).length) return;
    const page = isAboutThis && route.values.page ? pageNamedIn(href, route.values.page) : pageNamedIn(href, label);
    const values = page && (isAboutThis || !isChrome) ? { page } : this.valuesIn(href);
    const [segments, adds] = [segmentsOf(href), verbIn(label) === 'create'];
    const leavesHome = segmentsOf(folderOf(this.startUrl)).some((segment, index) => segments[index] !== segment);
    const leavesRecord = Object.keys(this.valuesIn(route.url)).some((name) => !Object.hasOwn(values, name));
    // A start page is often a dashboard, whose own links matter less than the app's navigation.
    const chrome = route.cost ? COST.chrome : COST.mainMenu;
    const step = !isShown ? COST.hidden : isChrome ? chrome : adds ? COST.form : COST.link;
    // A link that adds belongs to the list that its address is under, or else to the page that it is on.
    const folder = folderOf(href);
    const isUnderOther =
      /^(add|new|create)$/.test(segments.at(-1) ?? '') && !`${route.url.split('?')[0]}/`.startsWith(folder);
    const listUrl = isUnderOther ? (href.endsWith('/') ? folder : folder.slice(0, -1)) : route.url;
    this.follow({
      url: href,
      moves: [],
      label,
      noun: adds && !isChrome && !isUnderOther ? route.noun : '',
      values,
      listUrl: adds ? listUrl : undefined,
      cost: route.cost + step + (leavesHome || leavesRecord ? COST.away : 0),
    });
  }

  /** A page that is still waiting takes the cheaper of two ways to it. */
  private follow(route: Route): void {
    const shape = shapeOf(route.url, route.values);
    if (this.isNew(shape)) return this.add(route, 0);
    const waiting = this.queue.find(
      ({ route: other, work }) => !work && !other.moves.length && other.url === route.url && other.cost < COST.unknown,
    );
    if (waiting && route.cost < waiting.route.cost) waiting.route = route;
  }

  private press({ key }: Control, route: Route, cost: number, guarded: boolean, label: string): void {
    if (route.moves.length < MOST_MOVES)
      this.add({ ...route, moves: [...route.moves, { key, label, guarded }], label }, cost);
  }
}

function isWorthPressing({ label, hint, isShown, isDisabled, isChrome }: Control, route: Route): boolean {
  const { record, noun } = route;
  const isRecordsPage = record !== undefined || (Object.keys(route.values).length > 0 && route.label === '');
  const verb = verbIn(label);
  if (!isShown || isDisabled || IDLE.test(label) || ARRANGES.test(label) || (record && isChrome)) return false;
  if (verb === 'close') return Boolean(record && noun) && nounIn(label) === noun;
  // With no record picked, such a command would act on whichever one the page happens to show.
  const isAboutOne = /\bthis\b/i.test(`${label} ${hint}`) || (verb !== 'create' && !nounIn(label));
  return !verb || !isAboutOne || isRecordsPage;
}
