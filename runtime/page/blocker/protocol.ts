/** The function through which a page or worker reports what it was kept from sending. */
export const HELD_BINDING = 'webmcpHeld';
/** A global that is true while writes are blocked. */
export const HOLDING = 'webmcpHolding';

/** A request, or (with the method `WS`) a message on an open connection. */
export interface Sent {
  method: string;
  url: string;
  body: string;
}

/** Keep-alive messages of the common socket libraries. */
const HEARTBEAT = /^\W*(\d{0,2}|ping|pong|\W*type\W+(ping|pong|heartbeat|ka))\W*$/i;

export const isHeartbeat = (message: string): boolean => message.length < 40 && HEARTBEAT.test(message);
