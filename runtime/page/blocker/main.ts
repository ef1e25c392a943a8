// Runs in the app's own world, in pages and workers, while writes are blocked. It holds back what the browser cannot
// intercept: messages on open connections, and requests that outlive their page.
import { HELD_BINDING, HOLD_SWITCH, isHeartbeat, type Sent } from './protocol.ts';

const scope = globalThis as unknown as Record<string | symbol, unknown>;
// Taken now, since a script in the page can replace them later.
const { apply: callOriginal } = Reflect;
const { stringify } = JSON;
const keys: Record<string, boolean> = Object.create(null);
let holds = 0;

function textOf(data: unknown): string {
  if (data instanceof ArrayBuffer || ArrayBuffer.isView(data)) return new TextDecoder().decode(data as ArrayBuffer);
  if (data instanceof FormData) return new URLSearchParams(data as never).toString();
  return typeof data === 'string' || data instanceof URLSearchParams
    ? data.toString()
    : data
      ? '(a file or stream)'
      : '';
}

/** Replaces a method. Where `describe` gives a write, it is reported and `instead` answers for it. */
function hold<Owner>(
  owner: object | undefined,
  method: string,
  describe: (self: Owner, args: unknown[]) => Sent | undefined,
  instead: () => unknown,
): void {
  const original: unknown = owner && Reflect.get(owner, method);
  if (!owner || typeof original !== 'function') return;
  const apply = (_: unknown, self: Owner, args: unknown[]): unknown => {
    const sent = holds ? describe(self, args) : undefined;
    if (!sent || sent.method === 'GET') return callOriginal(original, self, args);
    (scope[HELD_BINDING] as ((text: string) => void) | undefined)?.(stringify(sent));
    return instead();
  };
  Reflect.set(owner, method, new Proxy(original, Object.assign(Object.create(null), { apply })));
}

const absolute = (url: unknown): string => new URL(url as string, location.href).href;

function lateRequest([input, init]: unknown[], isLate: boolean): Sent | undefined {
  const request = input instanceof Request ? input : undefined;
  const { method = request?.method ?? 'GET', keepalive = request?.keepalive, body } = (init ?? {}) as RequestInit;
  if (!isLate && !keepalive) return undefined;
  return { method: method.toUpperCase(), url: request?.url ?? absolute(input), body: textOf(body) };
}

function install(): void {
  const message = ({ url = location.href }: { url?: string }, args: unknown[]): Sent | undefined =>
    isHeartbeat(args[0]) ? undefined : { method: 'WS', url, body: textOf(args[0]) };
  hold(globalThis.WebSocket?.prototype, 'send', message, () => {});
  hold(globalThis.RTCDataChannel?.prototype, 'send', message, () => {});
  const beacon = (_: unknown, [url, data]: unknown[]): Sent => ({
    method: 'POST',
    url: absolute(url),
    body: textOf(data),
  });
  hold(globalThis.Navigator?.prototype, 'sendBeacon', beacon, () => true);
  const failed = (): Promise<never> => Promise.reject(new TypeError('Failed to fetch'));
  hold(globalThis, 'fetch', (_, args) => lateRequest(args, false), failed);
  hold(
    globalThis,
    'fetchLater',
    (_, args) => lateRequest(args, true),
    () => ({ activated: false }),
  );
  // These write through streams. Apps fall back to WebSocket without them.
  for (const name of ['WebSocketStream', 'WebTransport']) Reflect.deleteProperty(globalThis, name);
}

function setHold(key: string, isOn: boolean): void {
  if (typeof key !== 'string' || !keys[key] === !isOn) return;
  keys[key] = isOn;
  holds += isOn ? 1 : -1;
}

if (!(HOLD_SWITCH in scope)) {
  install();
  Object.defineProperty(globalThis, HOLD_SWITCH, { value: setHold });
}
