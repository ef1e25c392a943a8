// What the code of a generated server can use. This file is copied into each server as dist/runtime.d.ts.

/** Names one element. With `ref`, the fingerprint of that name in manifest.json finds it when the page has changed. */
export interface Target {
  role?: string;
  /** The accessible name or the label, in full. */
  name?: string;
  /** Text of the element itself that names a record or an option. It must match in full. */
  text?: string;
  /** The row, card or panel that shows this text, or all of these texts. */
  within?: { item: string | string[] };
  ref?: string;
}

/** A request that shows the app was told. In `request`, `*` is any path segment and `{name}` is taken from `values`. */
export interface Write {
  request: string;
  values?: Record<string, Value | undefined>;
  /** Values that must be in the request. */
  carries?: Array<string | number | string[] | undefined>;
}

/** What must happen before a write counts as stored. */
export interface Proof extends Partial<Write> {
  /** Earlier or later requests that store the rest of the values. */
  also?: Write[];
  /** The app answers a good request with a redirect, so a page that comes back is a refusal. */
  redirects?: boolean;
  /** A value that the page shows once it is stored. */
  shows?: string;
  /** A record that is no longer on the page once it is stored. */
  removes?: Target;
  /** The operation whose further evidence in manifest.json applies. */
  ref?: string;
}

export type Row = Record<string, string | number | boolean | null>;

export interface Outcome {
  success: true;
  /** The values as the page held them when they were saved. */
  readback?: string | Record<string, string>;
  rows?: Row[];
  /** Where the created or changed record is. */
  url?: string;
  [more: string]: unknown;
}

export type Value = string | number | boolean | string[];

export interface FillOptions {
  /** Add to the text that is there instead of replacing it. */
  append?: boolean;
  /** End on a real keystroke, for a field that reacts to keys. The app may then replace the text. */
  keys?: boolean;
}

/** How a custom dropdown was worked in the demonstration. */
export interface ChooseOptions {
  /** The box to type the value into once the dropdown is open. */
  search?: Target;
  /** The ref of an option's fingerprint. */
  option?: string;
}

export interface ReadOptions {
  /** The operation whose rows are meant. */
  ref?: string;
  limit?: number;
  /** Rows to skip, to continue a result that was cut. */
  offset?: number;
}

export interface App {
  /** Shows this path of the app. Each `{name}` in it is replaced by that value, escaped. */
  open(path: string, values?: Record<string, Value | undefined>): Promise<void>;
  click(target: Target): Promise<void>;
  doubleClick(target: Target): Promise<void>;
  rightClick(target: Target): Promise<void>;
  hover(target: Target): Promise<void>;
  /** Types into a field or an editor, or switches a checkbox on or off. */
  fill(target: Target, value: Value, options?: FillOptions): Promise<void>;
  /** Fills several fields in order, in one visit to the page as far as they are all there. */
  fillAll(fields: Array<[target: Target, value: Value]>): Promise<void>;
  /** Picks one or more options by their text, in any kind of dropdown or group, or a date in a calendar. */
  choose(target: Target, value: string | string[], options?: ChooseOptions): Promise<void>;
  upload(target: Target, paths: string | string[]): Promise<void>;
  /** Presses a key or a combination such as `Control+s`, in the target or wherever the focus is. */
  press(key: string, target?: Target): Promise<void>;
  drag(source: Target, destination: Target): Promise<void>;
  /** Waits until the page shows the target, or has finished reacting without it. */
  see(target: Target): Promise<void>;
  /** Accepts the dialog that the next action opens; `text` answers a prompt. Other dialogs are dismissed. */
  acceptDialog(text?: string): void;
  /** Continues in the tab that the last action opened. */
  followTab(): Promise<void>;
  /** Clicks the target, or runs the action, and returns once the proof shows that the app stored the change. */
  commit(action: Target | (() => Promise<void>), proof: Proof): Promise<Outcome>;
  /** Clicks the target, or runs the action, and returns the path of the file that it downloads. */
  download(action: Target | (() => Promise<void>)): Promise<Outcome>;
  /** Returns the rows that the page shows. */
  read(options?: ReadOptions): Promise<Outcome>;
}

/** An operation's input has been checked against its parameters before it runs. */
export type Command = (app: App, input: never) => Promise<Outcome>;

export interface Parameter {
  name: string;
  type: 'string' | 'number' | 'boolean' | 'array';
  description: string;
  required: boolean;
  default?: Value;
  /** `secret` may come from the environment, `file` is a path, `document` defaults to the open tab's. */
  kind?: 'secret' | 'file' | 'document';
  /** A constant: callers cannot give it, and it always has its default. */
  fixed?: boolean;
}

/** A hand-written operation. To replace only the steps of a learned one, give just a function. */
export interface Override {
  description: string;
  parameters: Parameter[];
  kind: 'read' | 'write';
  run: Command;
}

export type Overrides = Record<string, Command | Override>;

/** Serves the operations of the server in `folder` over MCP on stdio. */
export function serve(folder: URL, commands: Record<string, Command>, overrides: Overrides): Promise<void>;
