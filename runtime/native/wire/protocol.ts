// GEOM v1: what the server, the client and the viewer agree on.

export const LIMITS = {
  /** One message from a client. */
  inputBytes: 1024 * 1024,
  inputsPerSecond: 10_000,
  /** One message from a server. */
  frameBytes: 64 * 1024 * 1024,
  outputsPerSecond: 25_000,
  nodes: 250_000,
  /** Nesting that we accept in a frame. */
  frameDepth: 200,
  /** Nesting that the kit lays out. Yoga recurses on a small WebAssembly stack. */
  viewDepth: 64,
  viewportSide: 32_768,
} as const;

export const VERSIONS = { protocolVersion: 1, geometryProtocolVersion: 1 } as const;

/**
 * Names our extension, as a request header or (from a browser) a subprotocol. A client that gives it is sent
 * one merged tree, and from then on only what changed.
 */
export const EDITS = 'geom-edits';

export const CLOSE = { malformed: 1002, tooFast: 1008, unauthenticated: 4001 } as const;

export interface Modifiers {
  shiftKey: boolean;
  ctrlKey: boolean;
  metaKey: boolean;
  altKey: boolean;
}

export interface PointerMessage {
  type: 'event';
  eventType: string;
  x: number;
  y: number;
  deltaX?: number;
  deltaY?: number;
  /** What the sender saw at this point. If something else is there by now, the event is refused. */
  target?: { id: number; name: string };
}

export interface KeyMessage extends Modifiers {
  type: 'key';
  eventType: string;
  key: string;
  code: string;
}

export interface CompositionMessage {
  type: 'composition';
  eventType: string;
  data: string;
}

export interface ResizeMessage {
  type: 'resize';
  width: number;
  height: number;
  capabilities?: { binaryFraming?: boolean };
}

export type ClientMessage = PointerMessage | KeyMessage | CompositionMessage | ResizeMessage;

/** The `code` of an error that refuses an event because its target has moved. Nothing was dispatched. */
export const TARGET_MOVED = 4009;

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Says why a message's version is one we cannot read, if it is. */
export function versionProblem(message: Record<string, unknown>): string | undefined {
  const version = message.geometryProtocolVersion ?? message.protocolVersion ?? 1;
  if (typeof version !== 'number') return 'The protocol version must be a number.';
  return version > 1 ? `GEOM protocol version ${version} is newer than the supported version 1.` : undefined;
}

/** Counts events in windows of one second. */
export class RateMeter {
  private windowEnd = 0;
  private count = 0;

  constructor(private readonly perSecond: number) {}

  /** Counts `events` more, and returns for how many milliseconds the rate is exceeded: 0 if it is not. */
  add(events = 1): number {
    const now = performance.now();
    if (now >= this.windowEnd) {
      this.windowEnd = now + 1000;
      this.count = 0;
    }
    this.count += events;
    return this.count > this.perSecond ? this.windowEnd - now : 0;
  }
}
