import type { Fingerprint, RowsShape } from '../page/targets/fingerprint.ts';
import type { Parameter } from './api.d.ts';

export type { Parameter };

export const MANIFEST_FILE = 'manifest.json';
export const MANIFEST_FORMAT = 1;

/** Fixed text, or fixed pieces and parameters joined. */
export type Text = string | Array<string | { param: string }>;

export interface StepTarget {
  role?: string;
  name?: Text;
  text?: Text;
  item?: Text[];
  ref: string;
}

export interface StepWrite {
  request: string;
  /** Parameter names. */
  carries: string[];
}

export interface StepProof extends Partial<StepWrite> {
  also?: StepWrite[];
  redirects?: boolean;
  /** A parameter name. */
  shows?: string;
  removes?: StepTarget;
}

export type Action =
  | { action: 'open'; path: string }
  | { action: 'click' | 'doubleClick' | 'rightClick' | 'hover' | 'see'; target: StepTarget }
  | { action: 'fill'; target: StepTarget; value: Text | boolean; append?: boolean; keys?: boolean }
  | { action: 'choose'; target: StepTarget; value: Text; search?: StepTarget; option?: string }
  | { action: 'upload'; target: StepTarget; value: Text }
  | { action: 'press'; key: string; target?: StepTarget }
  | { action: 'drag'; target: StepTarget; to: StepTarget }
  | { action: 'followTab' };

export type Step = Action & {
  /** Runs only when this optional parameter is given. */
  when?: string;
  /** Runs once for each value of this array parameter. */
  each?: string;
  /** The action opens a dialog, which is accepted. */
  dialog?: { text?: Text };
};

/** What tells the real write and its good answer from others that go to the same address. */
export interface Evidence {
  /** Fields that only the real write has, such as `status=published` beside saved drafts. */
  fields?: Record<string, string>;
  /** Hashes of words that the real write has and background requests lack. */
  markers?: string[];
  /** Flags of a good JSON answer, such as `ok=true`. */
  answer?: Record<string, string>;
  /** The shape of the path shown after a good write. */
  lands?: string;
  /** A good write is followed by a new page. */
  reloads?: boolean;
  /** The page confirms a good write with a notice. */
  announces?: boolean;
  /** Hashes of warnings that the page shows even when all is well. */
  harmless?: string[];
  /** Hashes of texts that only the page after a good write has, where nothing else tells it from a refusal. */
  appears?: string[];
  /** Further writes that must not fail. With `withinMs`, one follows the main write and is waited for. */
  others?: Array<{ request: string; withinMs?: number }>;
  /** How long after the last step the write left the page. */
  delayMs?: number;
  /** Only an explored write has it. */
  readBack?: ReadBack;
}

/** How to find a change afterwards, when nobody has seen what its success looks like. */
export interface ReadBack {
  /** A `change` is a button's, with no values. A `notice` is all that an app shows of a new secret. */
  expects: 'addition' | 'edit' | 'removal' | 'change' | 'notice';
  /** The path of the page that lists such records. */
  list?: string;
  /** The parameter that names the record, and those whose values are entered. */
  record?: string;
  entered: string[];
}

export type Ending =
  | { kind: 'commit'; proof: StepProof; evidence: Evidence }
  | { kind: 'download' }
  | { kind: 'rows'; rows: RowsShape; request?: string };

export interface Operation {
  name: string;
  description: string;
  kind: 'read' | 'write';
  destructive: boolean;
  source: 'demonstrated' | 'explored';
  confidence: number;
  parameters: Parameter[];
  /** The first opens a page. The last is the one that `ending` commits or downloads with. */
  steps: Step[];
  ending: Ending;
  fingerprints: Record<string, Fingerprint>;
  /** Requests that the app makes by itself, such as polls. They are never waited for and are no effect of ours. */
  background: string[];
}

/** A server's operations as data: the one source of truth, from which its code is generated. */
export interface Manifest {
  formatVersion: typeof MANIFEST_FORMAT;
  app: string;
  displayName: string;
  version: string;
  /** The address of the installation. Absent from a server that is not bound to one. */
  url?: string;
  /** Further origins, such as that of an embedded editor, on which operations give input. */
  origins: string[];
  operations: Operation[];
}
