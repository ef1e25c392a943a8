// Pairs the messages that a page sends over a WebSocket with their answers.
import type { Protocol } from 'devtools-protocol';
import type { Exchange } from './network.ts';
import type { Session } from './session.ts';
import { isPlainRead } from './writes.ts';

const MOST_UNANSWERED = 20;
/** An id in a message may be a record's, which no answer repeats. Any answer counts after this long. */
const MATCHING_ANSWER_MS = 400;

const textOf = ({ opcode, payloadData }: Protocol.Network.WebSocketFrame): string =>
  opcode === 1 ? payloadData : Buffer.from(payloadData, 'base64').toString();

/** What the answer to a call contains: Socket.IO's acknowledgement number, or the id of a JSON message. */
function markOf(message: string): { text: string; isCertain: boolean } | undefined {
  const [, namespace = '', number] = /^42(\/[^,]{0,100},)?(\d+)\[/.exec(message) ?? [];
  if (number) return { text: `43${namespace}${number}[`, isCertain: true };
  const id = /"(?:id|ref|seq|request_?id|cid)":\s*("[^"]{1,60}"|\d+)/i.exec(message.slice(0, 2000))?.[1];
  return id ? { text: id, isCertain: false } : undefined;
}

/** `announce` is told of each message sent, and `onAnswer` when one has been answered. Returns functions that stop. */
export function followSockets(
  session: Session,
  announce: (url: string, body: string) => Exchange,
  onAnswer: () => void,
): Array<() => void> {
  const sockets = new Map<string, { url: string; unanswered: Exchange[] }>();
  const settle = (exchange: Exchange, text: string): void => {
    if (exchange.endedAt === undefined)
      Object.assign(exchange, { status: 200, endedAt: performance.now(), answer: async () => text });
    onAnswer();
  };
  return [
    session.on('Network.webSocketCreated', ({ requestId, url }) => sockets.set(requestId, { url, unanswered: [] })),
    session.on('Network.webSocketClosed', ({ requestId }) => sockets.delete(requestId)),
    session.on('Network.webSocketFrameSent', ({ requestId, response }) => {
      const { url, unanswered } = sockets.get(requestId) ?? { url: 'ws://unknown/', unanswered: [] };
      const open = unanswered.filter(({ endedAt }) => endedAt === undefined).slice(-MOST_UNANSWERED);
      sockets.set(requestId, { url, unanswered: [...open, announce(url, textOf(response))] });
    }),
    session.on('Network.webSocketFrameReceived', ({ requestId, response }) => {
      const text = textOf(response);
      if (isPlainRead({ method: 'WS', body: text })) return;
      for (const exchange of sockets.get(requestId)?.unanswered ?? []) {
        const mark = exchange.endedAt === undefined ? markOf(exchange.body) : undefined;
        if (!mark || text.includes(mark.text)) settle(exchange, text);
        else if (!mark.isCertain) setTimeout(() => settle(exchange, text), MATCHING_ANSWER_MS).unref();
      }
    }),
  ];
}
