import type { Server as HttpServer, IncomingMessage } from 'node:http';
import type { ClientMessage } from '../wire/protocol.ts';

export interface ServerOptions<Context = unknown> {
  /** Default 3100; 0 picks a free one. */
  port?: number;
  /** Default 127.0.0.1. Before choosing another, authenticate in `onConnection`. */
  host?: string;
  /** Share this server instead of listening. Sockets are accepted at `wsPath`, by default `/geometra-ws`. */
  httpServer?: HttpServer;
  wsPath?: string;
  /** The viewport until a client resizes it. Default 800 by 600. */
  width?: number;
  height?: number | 'auto';
  /** Web origins that may connect, besides the server's own page on this machine. */
  allowedOrigins?: string[];
  /** Whether the port also serves a page on which a person can watch and use the app. Default true. */
  viewer?: boolean;
  /** Returns what the other hooks are given for this client. `null`, `false` or throwing refuses it. */
  onConnection?(request: IncomingMessage): Context | null | false | Promise<Context | null | false>;
  /** `false` refuses the message. */
  onMessage?(message: ClientMessage, context: Context): boolean | undefined | Promise<boolean | undefined>;
  onDisconnect?(context: Context): void;
  /** Hears what the view, a handler or a hook threw. The default prints it. */
  onError?(error: unknown): void;
  /** A client with more than this unsent is skipped, and gets the latest frame once it catches up. Default 512 KiB. */
  backpressureBytes?: number;
}

export interface NativeServer {
  /** Where clients connect. */
  readonly url: string;
  readonly port: number;
  /** Renders the view again and sends every client what changed. */
  update(): void;
  broadcastData(channel: string, payload: unknown): void;
  close(): Promise<void>;
}
