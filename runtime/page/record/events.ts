// What the page tells the recorder. These shapes are stored in traces.
import type { Message } from '../dom/messages.ts';
import type { Cell } from '../targets/rows.ts';

/** The function that Node puts in our isolated world while it records. Pages cannot see it. */
export const RECORD_BINDING = 'webmcpRecord';
/** Our toolbar, which is never part of a demonstration, is the element with this tag. */
export const TOOLBAR_TAG = 'webmcp-toolbar';

/** One text in an item: a title, a cell, a badge. */
export interface Piece {
  text: string;
  /** The same for one element in every scope. */
  holder: number;
  features: string[];
  /** Those of `features` that differ between items. */
  varying: string[];
  /** What its column or field is called. */
  label: string;
  /** How many levels the item is above it. */
  up: number;
  inTarget: boolean;
  /** Only screen readers are meant to get it. */
  isUnseen?: boolean;
  /** The texts in the same place in sibling items. */
  others: string[];
}

/** The target, or an ancestor that may be the record which the target belongs to. */
export interface Scope {
  /** Levels above the target. */
  depth: number;
  features: string[];
  /** It has siblings made from the same template, or is marked up as one of a list. */
  isRepeated: boolean;
  /** How many of those siblings have a counterpart of the target. */
  twins: number;
  /** The target's features that those counterparts lack. */
  varying: string[];
  /** The page's author named it apart from its siblings, so it is no record. */
  isLayout: boolean;
  /** It was added to its older siblings by the last action, or by an earlier one. */
  added?: 'last' | 'earlier';
  /** Parts of its links and attributes that its siblings do not have. */
  ids: string[];
  pieces: Piece[];
}

/** Elements that could be taken for the target. */
export interface Rival {
  lacks: string[];
  /** Its name is not the target's, but could be taken for a rewording of it. */
  isNamesake?: boolean;
  /** Levels from the target to the first ancestor that holds them too. */
  depth: number;
  count: number;
  /** How many of them come before the target. */
  before: number;
}

export interface FieldFacts {
  kind: string;
  label: string;
  /** Nothing but the text beside it names it. */
  isNamedByNeighbour: boolean;
  /** The `type` of an input. */
  type: string;
  multiple: boolean;
  /** What it held before it was touched. */
  initial?: string;
  /** It is one choice in a group of radio buttons or checkboxes. */
  isChoice: boolean;
}

/** An element as it was just before it was acted on. */
export interface Seen {
  /** The same for one element throughout one document. */
  id: number;
  role: string;
  name: string;
  /** Stands for `name` in names and descriptions, where that holds text that cannot be seen. */
  caption?: string;
  features: string[];
  rivals: Rival[];
  scopes: Scope[];
  /** It was there before the previous action. */
  isOld: boolean;
  /** It was on the page, but hidden, at the previous click. */
  wasHidden?: boolean;
  appearsMs: number;
  /** It floats over the page, as a dropdown's options do. */
  floats: boolean;
  /** It is a closed dropdown, whose text is its prompt or its value. */
  isDropdown?: boolean;
  /** No search box of the page held any text. */
  isUnfiltered?: boolean;
  href?: string;
  origin: string;
  inFrame: boolean;
  field?: FieldFacts;
}

export type Gesture =
  'click' | 'doubleClick' | 'rightClick' | 'hover' | 'drag' | 'press' | 'fill' | 'select' | 'check' | 'upload';

export interface Acted {
  action: Gesture;
  target?: Seen;
  /** Where a drag ended. */
  to?: Seen;
  value?: string | string[] | boolean;
  key?: string;
  /** The form's fields that had been left alone. */
  untouched?: Seen[];
  /** The text was typed key by key. */
  typed?: boolean;
  /** No real input was behind it, so it counts only if the caller names its value. */
  unconfirmed?: boolean;
}

export type Heard =
  | ({ event: 'action'; isSecret?: boolean } & Acted)
  /** The field that is being edited now holds this. */
  | { event: 'value'; id: number; value: string; typed: boolean }
  /** The last click was the second of a double click, or the start of a drag or of a text selection. */
  | { event: 'second' }
  | { event: 'dragged'; to?: Seen }
  /** So many of the last clicks were in a calendar, and put this date into the target. */
  | { event: 'date'; clicks: number; target: Seen; value: string }
  /** A form was submitted from a page with these texts. */
  | { event: 'submit'; texts: string[] }
  /** The app has taken the value out of this field, as a tag input does. */
  | { event: 'consumed'; id: number }
  /** The app has set another field, a while after the last edit. */
  | { event: 'derived' }
  /** The last click's text has appeared somewhere else, as a page's title does. */
  | { event: 'echo'; text: string; target: Seen }
  | { event: 'messages'; messages: Message[] };

/** A repeated structure that may be the result of a read. */
export interface List {
  features: string[];
  /** Similar rows elsewhere on the page. */
  rivals: Array<{ lacks: string[]; sample: string }>;
  count: number;
  rows: Cell[][];
  /** The one row is the page's labels and values. */
  isDetail?: boolean;
  /** Digests of what the page says apart from the rows. */
  beside?: string;
  /** The share of its rows that the last action brought. */
  newShare: number;
  appearsMs: number;
  isMarked: boolean;
  isLayout: boolean;
  /** It is in the app's navigation, header or footer. */
  isChrome: boolean;
  /** The share of the window that it covers. */
  area: number;
  inFrame: boolean;
}

/** A document when the recording stopped. */
export interface FinalView {
  title: string;
  texts: string[];
  lists: List[];
  /** No search box held any text. */
  isUnfiltered?: boolean;
}
