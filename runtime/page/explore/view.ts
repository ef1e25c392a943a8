// What a page offers, as the explorer is told it.
import type { FieldInfo } from '../fields/describe.ts';

/** A list is known by its first few records. */
export const MOST_NAMES = 12;

export interface Control {
  id: number;
  /** Finds it again after the page has been loaded afresh. */
  key: string;
  label: string;
  /** Its tooltip, which often says what an icon acts on. */
  hint: string;
  /** Where it leads, if it is a plain link to another page. */
  href?: string;
  isShown: boolean;
  /** It is in the app's header or navigation. */
  isChrome: boolean;
  isInDialog: boolean;
  isTab: boolean;
  isSubmit: boolean;
  isDisabled: boolean;
  opensMenu: boolean;
  /** It is styled as dangerous. */
  isRed: boolean;
  /** The name of the record that it is in. */
  record?: string;
  /** It is the record's name, and opens it. */
  opensRecord?: boolean;
}

export interface Form {
  heading: string;
  fields: FieldInfo[];
  /** Those of its fields that hold several lines. */
  longIds: number[];
  buttonIds: number[];
  frameIds: number[];
  /** It is a form or a dialog, so the recorder finds the fields that are left alone. */
  isMarked: boolean;
  /** It wants a name or a phrase to be typed as a confirmation. */
  asksToRetype: boolean;
}

export interface RecordList {
  /** The element that holds its records. */
  id: number;
  heading: string;
  names: string[];
  /** It is a table with headings, or is laid out as one. */
  isTable: boolean;
  /** Nothing but its layout makes it a table. */
  isGrid: boolean;
}

export interface View {
  heading: string;
  /** The same for pages that one template made. */
  structure: string;
  controls: Control[];
  forms: Form[];
  searchBoxes: Array<{ id: number; label: string; isChrome: boolean; isInForm: boolean }>;
  /** The largest first. */
  lists: RecordList[];
}
