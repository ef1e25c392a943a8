// What the toolbar and Node say to each other.

/** The function that Node puts in the toolbar's isolated world. Pages cannot see it. */
export const TOOLBAR_BINDING = 'webmcpToolbar';
/** The function that the toolbar puts there for Node. */
export const SHOW_STATE = 'showToolbar';

/** `away`: a learned operation is using the tab. */
export type Phase = 'ready' | 'recording' | 'stopping' | 'reviewing' | 'away';

/** Pixels from the window's bottom right corner. */
export interface Place {
  right: number;
  bottom: number;
}

export interface StepLine {
  verb: string;
  rest: string;
}

/** Node holds all of it, so that it outlives the document. */
export interface ToolbarState {
  app: string;
  phase: Phase;
  place: Place;
  isFolded: boolean;
  isPointing: boolean;
  /** The latest steps, out of `stepCount`. */
  steps: StepLine[];
  stepCount: number;
  /** Texts that were pointed at. */
  results: string[];
  /** The operations that have been kept. */
  learned: string[];
  /** Why the last recording was not learned. */
  problem?: string;
}

export type Command = 'record' | 'stop' | 'cancel' | 'point' | 'fold' | 'finish';

export type Said = { said: 'hello' | Command } | { said: 'moved'; place: Place } | { said: 'result'; text: string };
