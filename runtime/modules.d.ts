/** A page-side module, bundled into the text that is injected into pages. See scripts/bundling.mjs. */
declare module '*?script' {
  const source: string;
  export default source;
}

/** The part of the client that we use. Its published types pin an old protocol. */
declare module 'chrome-remote-interface' {
  export interface CdpEvent {
    method: string;
    params: unknown;
    sessionId?: string;
  }
  export interface Client {
    send(method: string, params: unknown, sessionId?: string): Promise<unknown>;
    on(event: 'event', listener: (message: CdpEvent) => void): void;
    on(event: 'disconnect', listener: () => void): void;
    close(): Promise<void>;
  }
  export default function connect(options: { target: string; protocol: { domains: [] } }): Promise<Client>;
}
