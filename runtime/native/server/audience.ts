// Keeps every client up to date, at the pace each can take.
import type { WebSocket } from 'ws';
import { VERSIONS } from '../wire/protocol.ts';
import type { SceneNode } from '../wire/scene.ts';
import { encodeEdits } from './edits.ts';
import { encodePlain } from './plain.ts';

const MOST_UNREAD_REPLIES = 20_000;
const STAMP = JSON.stringify({
  ...VERSIONS,
  protocolCapabilities: {
    transport: 'native',
    requestScopedAcks: true,
    proxyActions: false,
    exactFieldIdentity: false,
    binaryFraming: true,
  },
}).slice(1, -1);

/** Messages are put together as text, so that a large tree is serialised once. */
const stamped = (body: string): Buffer => Buffer.from(`{${body},${STAMP}}`);
const bodyOf = (fields: object): string => JSON.stringify(fields).slice(1, -1);

function enveloped(json: Buffer): Buffer {
  const header = Buffer.from('GEOM\x01\0\0\0\0', 'latin1');
  header.writeUInt32LE(json.length, 5);
  return Buffer.concat([header, json]);
}

export interface Peer {
  readonly socket: WebSocket;
  /** Whether it speaks our extension. */
  readonly extended: boolean;
  binary?: boolean;
  /** The scene it was last sent. Without one, it is due a whole frame. */
  seen?: SceneNode;
  /** Acks and errors that wait for the frame they must follow. */
  readonly replies: object[];
  unsentReplies: number;
}

export class Audience {
  private readonly peers = new Set<Peer>();
  private isScheduled = false;

  constructor(
    private readonly currentScene: () => SceneNode,
    private readonly backpressureBytes: number,
  ) {}

  join(socket: WebSocket, extended: boolean): Peer {
    const peer: Peer = { socket, extended, replies: [], unsentReplies: 0 };
    this.peers.add(peer);
    socket.once('close', () => this.peers.delete(peer));
    this.flush();
    return peer;
  }

  /** Sends what changed once the inputs that arrived together have all run. */
  publish(): void {
    if (this.isScheduled) return;
    this.isScheduled = true;
    setImmediate(() => {
      this.isScheduled = false;
      this.flush();
    });
  }

  /** GEOM answers a resize with a frame, even if nothing moved. */
  resized(): void {
    for (const peer of this.peers) if (!peer.extended) peer.seen = undefined;
  }

  reply(peer: Peer, message: object): void {
    if (++peer.unsentReplies > MOST_UNREAD_REPLIES) return peer.socket.terminate();
    peer.replies.push(message);
    this.publish();
  }

  tellOthers(message: object, except?: Peer): void {
    for (const peer of this.peers) if (peer !== except && !this.isBehind(peer)) this.reply(peer, message);
  }

  broadcastData(channel: string, payload: unknown): void {
    const bytes = stamped(bodyOf({ type: 'data', channel, payload }));
    this.flush();
    for (const peer of this.peers) if (!this.isBehind(peer)) this.send(peer, bytes);
  }

  flush(): void {
    const scene = this.currentScene();
    const encoded = [new Map<SceneNode | undefined, Buffer | undefined>(), new Map()] as const;
    for (const peer of this.peers) {
      if (peer.socket.readyState !== peer.socket.OPEN || this.isBehind(peer)) continue;
      if (peer.seen !== scene) {
        const known = encoded[peer.extended ? 0 : 1];
        if (!known.has(peer.seen)) {
          const body = (peer.extended ? encodeEdits : encodePlain)(peer.seen, scene);
          known.set(peer.seen, body === undefined ? undefined : stamped(body));
        }
        const bytes = known.get(peer.seen);
        if (bytes) this.send(peer, bytes);
        peer.seen = scene;
      }
      for (const message of peer.replies.splice(0)) {
        peer.socket.send(stamped(bodyOf(message)), { binary: false }, () => {
          peer.unsentReplies--;
          this.catchUp(peer);
        });
      }
    }
  }

  private isBehind({ socket }: Peer): boolean {
    return socket.bufferedAmount > this.backpressureBytes;
  }

  private send(peer: Peer, json: Buffer): void {
    peer.socket.send(peer.binary ? enveloped(json) : json, { binary: peer.binary === true }, () => this.catchUp(peer));
  }

  private catchUp(peer: Peer): void {
    if (peer.seen !== this.currentScene() || peer.replies.length > 0) this.publish();
  }
}
