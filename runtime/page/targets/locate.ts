// The one way to find a target: by the record it belongs to, its role and name, and its fingerprint.
import { tidy, words } from '../../base/text.ts';
import { isLeaving } from '../dom/motion.ts';
import { couldBeNamed, nameOf, roleOf } from '../dom/names.ts';
import { CONTROLS, isVisible } from '../dom/state.ts';
import { closest, labelsOf, lineage, queryAll } from '../dom/tree.ts';
import { ageOf } from '../watch.ts';
import { FeatureReader } from './features.ts';
import {
  type Fingerprint,
  type Fit,
  fitOf,
  isContext,
  isName,
  isSure,
  nameFeatures,
  share,
  valueIn,
  withoutNumbers,
} from './fingerprint.ts';
import { belongsTo, fillsSlot, holdersOf, itemOf, leadToSamePlace, names, nearestItem } from './records.ts';
import { couldHaveBeen, repairCandidates, repairedWinner } from './repair.ts';

/** Closer scores than this do not make a winner. */
const CLEAR_LEAD = 0.04;
/** Two records of one name differ in where they stand, and that must not choose between them. */
const CLEAR_LEAD_OF_RECORD = 0.2;
const TEXT_REACH = 7;
const MOST_CHECKED_FOR_LEAVING = 10;

export interface Query {
  role?: string;
  name?: string;
  text?: string;
  item?: string[];
  print?: Fingerprint;
  /** The page has settled without a sure match, so a clear winner among the near ones will do. */
  repair?: boolean;
}

export interface Candidate {
  element: Element;
  features: ReadonlySet<string>;
  fit: Fit;
  /** The record's row or card. */
  item?: Element;
  /** Whether the element still stands for the record that was asked for. */
  isStillIt(): boolean;
}

export interface Search {
  /** One is the target. More are equally good. */
  matches: Candidate[];
  repaired?: boolean;
  /** The rows or cards of the record, where one was asked for. */
  items: Element[];
  /** A match that is on the page but not shown. */
  hidden?: Element;
  hiddenFit?: Fit;
}

interface Place {
  element: Element;
  item?: Element;
  isStillIt(): boolean;
}

/** A styled checkbox or upload hides its input, and is worked through its label or not at all. */
export const isShown = (element: Element): boolean =>
  isVisible(element) ||
  element.matches('input[type=file]') ||
  labelsOf(element).some((label) => element.matches('[type=checkbox], [type=radio]') && isVisible(label));

/** The name in the code is the one that counts, so that a hand edit takes effect. */
function likenessOf({ print, role, name }: Query): Fingerprint {
  if (!print) return { features: [...(role ? [`role=${role}`] : []), ...nameFeatures(name ?? '')], rivals: [] };
  if (!name || print.features.includes(`name=${name}`)) return print;
  return {
    ...print,
    features: [...print.features.filter((feature) => !isName(feature)), ...nameFeatures(name)],
    rivals: [],
  };
}

class Finder {
  private readonly print: Fingerprint;
  private readonly tag?: string;
  private readonly cheap: string[];
  private readonly isNamed: boolean;
  private readonly couldHaveBeen: (element: Element) => boolean;

  constructor(
    private readonly query: Query,
    private readonly isLoose: boolean,
    private readonly reader: FeatureReader,
  ) {
    this.print = likenessOf(query);
    this.tag = isLoose ? undefined : valueIn(this.print.features, 'tag=');
    this.cheap = this.print.features.filter(
      (feature) => !isContext(feature) && !isName(feature) && !feature.startsWith('role='),
    );
    this.couldHaveBeen = couldHaveBeen(query);
    this.isNamed = this.print.features.some(isName);
  }

  search(): Search {
    const records = this.query.item
      ? this.records(this.query.item)
      : [{ isStillIt: (): boolean => true, item: undefined }];
    const items = records.flatMap(({ item }) => item ?? []);
    const places = records.flatMap(({ item, isStillIt }) =>
      this.placesIn(item).map((place) => ({ ...place, item, isStillIt: () => isStillIt() && place.isStillIt() })),
    );
    const shown = places.filter(({ element }) => isShown(element)).map((place) => this.scored(place));
    if (this.isLoose) return { items, matches: repairedWinner(shown, this.print, this.query), repaired: true };
    const matches = this.best(this.staying(shown.filter((candidate) => this.accepts(candidate))));
    if (matches.length) return { items, matches };
    const hidden = places
      .filter(({ element }) => !isShown(element))
      .slice(0, 50)
      .map((place) => this.scored(place))
      .find((candidate) => this.accepts(candidate));
    return { items, matches, hidden: hidden?.element, hiddenFit: hidden?.fit };
  }

  /** The items that show all of `values`, each in its place. */
  private records([value = '', ...more]: string[]): Array<{ item: Element; isStillIt: () => boolean }> {
    const shape = this.print.item;
    const slots = shape?.slots ?? [];
    const found = new Map<Element, Element>();
    const isInPlace = (holder: Element, item: Element, index: number): boolean => {
      const slot = slots[index];
      return !slot || fillsSlot(holder, item, slot, this.reader, this.isLoose);
    };
    const hasWanted = (item: Element): boolean => this.placesIn(item).length > 0;
    for (const holder of holdersOf(value, slots[0])) {
      const recorded = shape && slots[0] && itemOf(holder, shape.features, slots[0].up, this.reader);
      const mayGuess = !shape || this.isLoose;
      const item = mayGuess
        ? recorded && hasWanted(recorded)
          ? recorded
          : (nearestItem(holder, hasWanted) ?? recorded)
        : recorded;
      if (!item || !isInPlace(holder, item, 0)) continue;
      const hasRest = more.every((other, index) =>
        holdersOf(other, slots[index + 1], item).some((at) => isInPlace(at, item, index + 1)),
      );
      if (hasRest) found.set(item, holder);
    }
    // A cell that turns into an input replaces the element that held the name.
    const stillNames = (item: Element, holder: Element): boolean =>
      names(holder, value, slots[0]) || holdersOf(value, slots[0], item).length > 0;
    return [...found].map(([item, holder]) => ({ item, isStillIt: () => stillNames(item, holder) }));
  }

  private placesIn(item?: Element): Place[] {
    const { text } = this.query;
    if (text !== undefined)
      return holdersOf(text, this.print.text, item, () => true).flatMap((holder) => this.placeOfText(holder, text));
    const selector = this.tag ? CSS.escape(this.tag) : this.isLoose ? repairCandidates(this.print) : '*';
    const all = [...(item?.matches(selector) ? [item] : []), ...queryAll(selector, item)];
    return all
      .filter((element) => this.couldBe(element) && (!item || belongsTo(element, item)))
      .map((element) => ({ element, isStillIt: () => true }));
  }

  private placeOfText(holder: Element, text: string): Place[] {
    const slot = this.print.text;
    const { role } = this.query;
    const recorded = slot && itemOf(holder, this.print.features, slot.up, this.reader);
    const guessed = (): Element | undefined =>
      role
        ? lineage(holder)
            .slice(0, TEXT_REACH)
            .find((at) => roleOf(at) === role)
        : (closest(holder, CONTROLS) ?? holder);
    const element = recorded ?? (!slot || this.isLoose ? guessed() : undefined);
    if (!element || (slot && !fillsSlot(holder, element, slot, this.reader, this.isLoose))) return [];
    return [{ element, isStillIt: () => names(holder, text, slot) }];
  }

  private couldBe(element: Element): boolean {
    if (this.isLoose) return this.couldHaveBeen(element);
    const { name, role, print } = this.query;
    const word = words(withoutNumbers(name ?? ''))[0];
    if (word && !couldBeNamed(element, word)) return false;
    return print ? share(this.cheap, new Set(this.reader.own(element))) >= 0.3 : !role || roleOf(element) === role;
  }

  private scored(place: Place): Candidate {
    const features = new Set(this.reader.all(place.element, this.isNamed ? nameOf(place.element) : ''));
    return { ...place, features, fit: fitOf(this.print, features) };
  }

  private accepts({ element, features, fit }: Candidate): boolean {
    const { name, print } = this.query;
    const wanted = nameFeatures(tidy(name ?? ''));
    if (wanted.length && !(print ? wanted : wanted.slice(0, 1)).some((feature) => features.has(feature))) return false;
    return print ? isSure(fit) && (!print.item?.isNew || ageOf(element) < Infinity) : true;
  }

  /** Without a record that is fading out, or a control that fades out as a newer one takes its place. */
  private staying(accepted: Candidate[]): Candidate[] {
    if (accepted.length > MOST_CHECKED_FOR_LEAVING) return accepted;
    const youngest = Math.min(...accepted.map(({ element }) => ageOf(element)));
    return accepted.filter(({ element, item }) =>
      item || this.query.text !== undefined || ageOf(element) > youngest ? !isLeaving(item ?? element) : true,
    );
  }

  private best(accepted: Candidate[]): Candidate[] {
    if (this.print.item?.isNew) {
      const youngest = Math.min(...accepted.map(({ element }) => ageOf(element)));
      return accepted.filter(({ element }) => ageOf(element) === youngest);
    }
    const top = Math.max(...accepted.map(({ fit }) => fit.score));
    const leader = accepted.find(({ fit }) => fit.score === top);
    const lead = ({ item }: Candidate): number =>
      this.query.text !== undefined || item !== leader?.item ? CLEAR_LEAD_OF_RECORD : CLEAR_LEAD;
    const tied = accepted.filter((candidate) => candidate.fit.score > top - lead(candidate));
    const outer = tied.filter(
      ({ element }) => !tied.some((other) => other.element !== element && other.element.contains(element)),
    );
    const distinct = outer.filter(
      ({ element }, index) =>
        !outer.slice(0, index).some((other) => other.element === element || leadToSamePlace(element, other.element)),
    );
    const identified = distinct.filter(({ features }) => this.print.item?.ownIds?.every((id) => features.has(id)));
    if (identified.length === 1) return identified;
    const [index, count] = this.print.nth ?? [];
    const isOneRecord = this.query.text === undefined && distinct.every(({ item }) => item === leader?.item);
    // With one of them gone, nothing says which.
    if (isOneRecord && distinct.length === 1 && count) return [];
    return isOneRecord && distinct.length === count ? distinct.slice(index, (index ?? 0) + 1) : distinct;
  }
}

/** Searches with no change to the page between them may share a `reader`. */
export function search(query: Query, reader = new FeatureReader()): Search {
  const sure = new Finder(query, false, reader).search();
  if (sure.matches.length || !query.repair || !query.print) return sure;
  const loose = new Finder(query, true, reader).search();
  // A hidden match is the target, unless it stands elsewhere, as a copy for small screens does.
  return loose.matches.some(({ fit }) => fit.context > (sure.hiddenFit?.context ?? -1)) ? loose : sure;
}
