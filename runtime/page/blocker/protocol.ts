/** The function through which a page or worker reports what it was kept from sending. */
export const HELD_BINDING = 'webmcpHeld';
/** A global function of a key and a flag, which places or lifts a hold. Only its own key lifts a hold. */
export const HOLD_SWITCH = 'webmcpHold';

/** A request, or (with the method `WS`) a message on an open connection. */
export interface Sent {
  method: string;
  url: string;
  body: string;
}

/** Keep-alive messages of the common socket libraries. */
const HEARTBEAT = /^\W*(\d{0,2}|ping|pong|\W*type\W+(ping|pong|heartbeat|ka))\W*$/i;

// Bound now, since a page can replace the methods of RegExp later.
const matchHeartbeat = HEARTBEAT.exec.bind(HEARTBEAT);

export const isHeartbeat = (message: unknown): boolean =>
  typeof message === 'string' && message.length < 40 && matchHeartbeat(message) !== null;
