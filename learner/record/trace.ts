// A trace is the evidence of one demonstration. It holds no password, cookie or request body.
import type { ReadBack } from '../../runtime/operations/manifest.ts';
import type { Message } from '../../runtime/page/dom/messages.ts';
import type { Acted, FinalView, Gesture, Seen } from '../../runtime/page/record/events.ts';

export const TRACE_FORMAT = 1;
export const MOST_STEPS = 5000;

export type HintValue = string | number | boolean | string[];

export interface Hints {
  /** Parameter names, and the values just used. */
  values?: Record<string, HintValue>;
  /** Like `values`, but inference still looks for other parameters. */
  further?: Record<string, HintValue>;
  /** Those of the names whose value was a secret, and its number in the steps. */
  secrets?: Record<string, number>;
  /** Texts that were among the results. */
  returns?: string[];
}

export interface TraceStep extends Omit<Acted, 'action'> {
  action: Gesture | 'goto';
  /** Milliseconds since the recording began, and for typing also when it ended. */
  at: number;
  endAt?: number;
  /** A while after this edit, the app set another field. */
  derives?: boolean;
  /** The tab's address before the step. For `goto`, `value` is the new one. */
  url: string;
  /** Tabs and documents are numbered as they are first seen. */
  tab: number;
  document: number;
  /** Stands for a secret that was typed. The same secret has the same number. */
  secret?: number;
  /** The app emptied the field afterwards. */
  consumed?: boolean;
  /** The app emptied it together with fields that were filled in later. */
  emptied?: boolean;
  /** The clicked text then appeared here. */
  echo?: { text: string; target: Seen };
  dialog?: { type: string; accepted: boolean; text?: string };
  downloads?: boolean;
  /** The texts of the page, if the step submitted a form. */
  formPage?: string[];
}

export interface TraceRequest {
  at: number;
  method: string;
  url: string;
  navigates: boolean;
  /** It plainly changes nothing. */
  isRead: boolean;
  polls: boolean;
  status?: number;
  mimeType?: string;
  redirectedTo?: string;
  /** No answer had come when the recording stopped. */
  isOpen: boolean;
  /** Which of the demonstration's texts are in it. */
  carries: string[];
  /** Hashes of its words. */
  words: string[];
  switches: Record<string, string>;
  /** What its answer said of how things went. */
  verdicts: Record<string, string>;
}

/** What the explorer knows about its own demonstration, in which a blocked request stands in for the save. */
export interface Explored {
  /** Parameters that were given only so that there was something to record. */
  optional?: string[];
  /** It is generated only when learn_generate names it. */
  needsApproval?: boolean;
  readBack?: Omit<ReadBack, 'entered'>;
}

export interface Trace {
  formatVersion: typeof TRACE_FORMAT;
  app: string;
  name: string;
  description?: string;
  recordedAt: string;
  startUrl: string;
  hints: Hints;
  explored?: Explored;
  steps: TraceStep[];
  requests: TraceRequest[];
  messages: Array<Message & { at: number }>;
  ending: FinalView & { at: number; url: string; document: number };
}
