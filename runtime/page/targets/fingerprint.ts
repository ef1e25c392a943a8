// How an element is recognised again. Pure, so that inference in Node scores as the page does.
//
// A fingerprint is a flat list of features:
//   tag=button  role=button  name=Save  name~Page #  #id  #~row-#  @type=submit  .class  :state  icon=…  column=…
//   ^feature (of a near ancestor)  ^^feature (of a far one)  section=Heading  frame=…

/** Features, and what set the element apart from its look-alikes when it was recorded. */
export interface Likeness {
  features: string[];
  /** For each look-alike, the features that it lacked. A candidate that lacks them too may be that look-alike. */
  rivals: string[][];
}

/** Where the text that names a record stands. */
export interface Slot extends Likeness {
  /** The whole text around `{value}`, with `{number}` and `{any}` for parts that change. */
  pattern?: string;
  /** How many levels the item is above this text. */
  up: number;
}

export interface Fingerprint extends Likeness {
  /** For each control with a similar name, the other features that it lacked. */
  namesakes?: string[][];
  /** The element is the nth of so many that nothing else tells apart. */
  nth?: [index: number, count: number];
  inFrame?: boolean;
  /** It appeared in answer to the action before, so one that was already there may be its predecessor. */
  fresh?: boolean;
  /** The app fills other fields a while after the edit before, which this step has to wait for. */
  awaitsFields?: boolean;
  /** It was in a shut section, which the click before opened. */
  wasFolded?: boolean;
  /** The record was picked from a list that no search had narrowed. */
  isUnfiltered?: boolean;
  /** How long it took to appear. */
  appearsMs?: number;
  /** The element's own text names a record or an option. */
  text?: Slot;
  /** The element is in an item, which the texts in `slots` name or which (with `isNew`) was just added. */
  item?: {
    features: string[];
    slots: Slot[];
    isNew?: boolean;
    /** Where the text is a label and no record's name: the element's ids, which choose among copies of its form. */
    ownIds?: string[];
  };
}

export interface Column {
  name: string;
  type: 'string' | 'number' | 'boolean';
  /** Which part of a row it is. */
  slot: string;
}

export interface RowsShape extends Likeness {
  columns: Column[];
  /** Parts that every row repeats, such as its buttons. */
  ignored: string[];
  /** The one row is a page of labels and values. */
  isDetail?: boolean;
  /** Digests of what the page says apart from the rows, by which an empty list is told from a changed one. */
  beside?: string;
  /** No search had narrowed the list. */
  isUnfiltered?: boolean;
  inFrame?: boolean;
  /** How long the rows took to appear. */
  appearsMs?: number;
}

// The first match gives a feature its weight.
const WEIGHTS: Array<[RegExp, number]> = [
  [/^:/, 0.05],
  [/^(name=|#|@name=).*\d/, 0.5],
  [/^(name[=~]|#|@(name|data-(test|qa|cy)[\w-]*)=|column=)/, 3],
  [/^(@|icon=|section=)/, 1.5],
  [/^\./, 0.7],
];
const FAR = 0.6;
const OWN_SHARE = 0.7;

export const isContext = (feature: string): boolean => /^(\^|section=|frame=)/.test(feature);
export const isName = (feature: string): boolean => /^name[=~]/.test(feature);
export const bare = (feature: string): string => feature.replace(/^\^+/, '');
export const withoutNumbers = (text: string): string => text.replace(/\d+([.,]\d+)*/g, '#');

export function nameFeatures(name: string): string[] {
  if (!name) return [];
  return /\d/.test(name) ? [`name=${name}`, `name~${withoutNumbers(name)}`] : [`name=${name}`];
}

export const valueIn = (features: string[], prefix: string): string | undefined =>
  features.find((feature) => feature.startsWith(prefix))?.slice(prefix.length);

const weights = new Map<string, number>();

export function weightOf(feature: string): number {
  let weight = weights.get(feature);
  if (weight === undefined) {
    const own = bare(feature);
    weight = (WEIGHTS.find(([kind]) => kind.test(own))?.[1] ?? 1) * (feature.startsWith('^^') ? FAR : 1);
    if (weights.size > 5000) weights.clear();
    weights.set(feature, weight);
  }
  return weight;
}

/** A wrapper more or less moves an ancestor between near and far. */
export function credit(feature: string, has: ReadonlySet<string>): number {
  if (has.has(feature)) return 1;
  if (!feature.startsWith('^')) return 0;
  return feature.startsWith('^^') ? Number(has.has(feature.slice(1))) : has.has(`^${feature}`) ? 0.8 : 0;
}

/** The share of `features`, by weight, that a candidate has. */
export function share(features: string[], has: ReadonlySet<string>): number {
  let total = 0;
  let held = 0;
  for (const feature of features) {
    total += weightOf(feature);
    held += weightOf(feature) * credit(feature, has);
  }
  return total ? held / total : 1;
}

/** Those of `features` that at least half of the others lack. */
export const varyingIn = (features: string[], others: Array<ReadonlySet<string>>): string[] =>
  others.length
    ? features.filter((feature) => others.filter((has) => !has.has(feature)).length * 2 >= others.length)
    : [];

/** Whether a row's text has a word of any of the queries. */
export const showsQuery = (text: string, queries: string[]): boolean =>
  queries.some((query) =>
    query
      .toLowerCase()
      .split(/\s+/)
      .some((word) => word && text.toLowerCase().includes(word)),
  );

export interface Fit {
  own: number;
  context: number;
  score: number;
  /** The smallest share held of what set the element apart from any one look-alike. */
  edge: number;
}

export function fitOf({ features, rivals }: Likeness, has: ReadonlySet<string>): Fit {
  const own = share(
    features.filter((feature) => !isContext(feature)),
    has,
  );
  const context = share(features.filter(isContext), has);
  const edge = Math.min(1, ...rivals.map((lacked) => share(lacked, has)));
  return { own, context, edge, score: own * OWN_SHARE + context * (1 - OWN_SHARE) };
}

/** Sure enough to act on at once, without waiting to see what else the page brings. */
export const isSure = ({ own, context, edge }: Fit): boolean => own >= 0.6 && context >= 0.55 && edge > 0.5;
