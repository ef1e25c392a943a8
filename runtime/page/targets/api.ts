import { elementIfThere, elementOf, idOf } from '../dom/handles.ts';
import { isLeaving } from '../dom/motion.ts';
import { isVisible } from '../dom/state.ts';
import { contains, controlOf, focusedElement, lineage } from '../dom/tree.ts';
import { fieldOf, fieldsIn, kindOf, valueOf } from '../fields/kinds.ts';
import { type Aim, keepIdentity, pointerApi } from '../pointer.ts';
import { beginAction, inputsSoFar, isOld, isParsed, isReacting, waitUntil, workersReplied } from '../watch.ts';
import { describe, distinguish, existingNames, nearestCandidates } from './explain.ts';
import { FeatureReader } from './features.ts';
import { hasOpened } from './folds.ts';
import { type Candidate, type Query, type Search, search } from './locate.ts';

const MOST_MATCHES = 10;

export interface Sighting {
  /** One is the target. More are equally good. */
  matches: Array<{
    id: number;
    fieldId: number;
    isEditor: boolean;
    score: number;
    isOld: boolean;
    hasOpened?: boolean;
    aim?: Aim;
  }>;
  /** What the target is now, if it was found only by repair. */
  repairedTo?: string;
  /** Pointing at this element may bring the target out. */
  hover?: number;
  /** The page is still at work. */
  busy: boolean;
  origin: string;
}

export interface Explanation {
  /** For equally good matches, the text around each. */
  tied: string[];
  isItemMissing: boolean;
  isHidden: boolean;
  existing: string[];
  nearest: string[];
}

/** The field that a target stands for: itself, its label's control, or the only one inside it. */
function fieldFor(element: Element): Element {
  const direct = controlOf(element) ?? fieldOf(element);
  const [only, another] = direct ? [direct] : fieldsIn(element);
  return only && !another ? only : element;
}

function sighting({ matches, repaired, items, hidden }: Search): Sighting {
  for (const match of matches) keepIdentity(match.element, () => match.isStillIt());
  const revealer = hidden ? lineage(hidden).find(isVisible) : items.length === 1 ? items[0] : undefined;
  const isSmall = revealer && (!hidden || revealer.getBoundingClientRect().height < innerHeight / 2);
  return {
    matches: matches.slice(0, MOST_MATCHES).map(({ element, fit }) => {
      const field = fieldFor(element);
      const isEditor = fieldOf(field) !== undefined && kindOf(field) === 'editor';
      return { id: idOf(element), fieldId: idOf(field), isEditor, score: fit.score, isOld: isOld(element) };
    }),
    repairedTo: repaired && matches[0] ? describe(matches[0].element) : undefined,
    hover: !matches.length && isSmall ? idOf(revealer) : undefined,
    busy: !matches.length && isReacting(),
    origin: self.origin,
  };
}

export const targetsApi = {
  /** Looks for the target, for up to `waitMs` if it is not there yet. `toPress` also aims at it, which saves a round trip. */
  async locate(query: Query, waitMs: number, toPress = false): Promise<Sighting> {
    let last: Search = { matches: [], items: [] };
    const isDoubtful = (): boolean => query.print?.fresh === true && last.matches.some(({ element }) => isOld(element));
    const isFound = (): boolean => (last = search(query)).matches.length === 1 && !(isDoubtful() && isReacting());
    await workersReplied();
    await waitUntil(() => (window !== top || isParsed()) && isFound(), waitMs);
    const seen = sighting(last);
    const [only, another] = seen.matches;
    if (!toPress || !only || another) return seen;
    only.hasOpened = query.print && hasOpened(query.print, (last.matches[0] as Candidate).features);
    if (!isDoubtful()) only.aim = pointerApi.aimToPress(only.id);
    return seen;
  },

  /** The targets that are certainly there now, up to the first that is not. */
  locateRun(queries: Query[]): Sighting['matches'] {
    const run: Sighting['matches'] = [];
    const reader = new FeatureReader();
    for (const query of queries) {
      const [only, another] = sighting(search(query, reader)).matches;
      if (!only || another || (only.isOld && query.print?.fresh) || query.print?.awaitsFields) break;
      run.push(only);
    }
    return run;
  },

  explainMiss(query: Query): Explanation {
    const { matches, items, hidden } = search({ ...query, repair: false });
    const isItemMissing = query.item !== undefined && !items.length;
    const isRecordMissing = isItemMissing || query.text !== undefined;
    return {
      tied: matches.map(({ element }) => distinguish(element)),
      isItemMissing,
      isHidden: hidden !== undefined,
      existing: isRecordMissing && !matches.length ? existingNames(query, isItemMissing) : [],
      nearest: isRecordMissing || matches.length ? [] : nearestCandidates(query, items[0]),
    };
  },

  isLeaving: (id: number): boolean => isLeaving(elementOf(id)),

  /** Gives the element the focus, unless the focus is in it already. */
  takeFocus(id: number): void {
    const element = elementOf(id);
    const focused = focusedElement();
    if (!focused || !contains(element, focused)) (element as HTMLElement).focus();
    beginAction();
  },

  /** What decides whether the next operation may carry on in this document, given the elements the last one used. */
  leftovers(
    fields: number[],
    clicked: number[],
  ): { inputs: number; filled: number[]; isMarked: boolean; bytes: number } {
    const shown = (id: number): Element | undefined =>
      [elementIfThere(id)].find((element) => element && isVisible(element) && !isLeaving(element));
    const holdsValue = (field?: Element): boolean =>
      field !== undefined && !['', 'false'].includes(String(valueOf(field)));
    const loaded = [
      ...performance.getEntriesByType('navigation'),
      ...performance.getEntriesByType('resource'),
    ] as PerformanceResourceTiming[];
    return {
      inputs: inputsSoFar(),
      filled: fields.filter((id) => holdsValue(shown(id))),
      isMarked: clicked.some((id) => shown(id)?.matches('a[href], [role=tab], [role=link]') === false),
      bytes: loaded.reduce((sum, entry) => sum + entry.decodedBodySize, 0),
    };
  },
};
