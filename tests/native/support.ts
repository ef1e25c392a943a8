import { once } from 'node:events';
import { onTestFinished, vi } from 'vitest';
import { type ClientOptions, WebSocket } from 'ws';
import { box, createServer, type Element, type ServerOptions } from '../../runtime/native/index.ts';

/** An app on a free port, for the length of one test. */
export async function serve(view: () => Element, options: ServerOptions<any> = {}) {
  const errors: unknown[] = [];
  const server = await createServer(view, { port: 0, onError: (error) => errors.push(error), ...options });
  onTestFinished(() => server.close());
  return Object.assign(server, { errors });
}

export const column = (...children: Array<Element | false>) => box({ flexDirection: 'column' }, children);

export const eventually = <T>(check: () => T | Promise<T>) => vi.waitFor(check, { timeout: 30_000, interval: 5 });

export interface Seen {
  tree: any;
  layout: any;
  /** In root coordinates, by the protocol's rule. */
  x: number;
  y: number;
}

function flatten(tree: any, layout: any, originX = 0, originY = 0): Seen[] {
  const [x, y] = [originX + layout.x, originY + layout.y];
  const inside = (tree.children ?? []).flatMap((child: any, index: number) =>
    flatten(child, layout.children[index], x - (tree.props.scrollX ?? 0), y - (tree.props.scrollY ?? 0)),
  );
  return [{ tree, layout, x, y }, ...inside];
}

/** A client that knows plain GEOM v1 and shares no code with ours. */
export function dial(url: string, options?: ClientOptions) {
  const socket = new WebSocket(url, options);
  onTestFinished(() => socket.terminate());
  const messages: any[] = [];
  const binary: Buffer[] = [];
  let frame: any;
  let requests = 0;
  socket.on('error', () => {});
  socket.on('message', (data: Buffer, isBinary) => {
    if (isBinary) return void binary.push(data);
    const message = JSON.parse(data.toString());
    messages.push(message);
    if (message.type === 'frame') frame = message;
    for (const { path, ...rect } of message.patches ?? []) {
      Object.assign(
        path.reduce((node: any, index: number) => node.children[index], frame.layout),
        rect,
      );
    }
  });
  async function next(test: (message: any) => boolean) {
    while (!messages.some(test)) await once(socket, 'message');
    return messages.find(test);
  }
  function ask(message: object) {
    const requestId = `r${++requests}`;
    socket.send(JSON.stringify({ ...message, requestId }));
    return next((reply) => reply.requestId === requestId);
  }
  const nodes = () => flatten(frame.tree, frame.layout);
  function named(name: string) {
    const found = nodes().find(({ tree }) => tree.semantic?.ariaLabel === name);
    if (!found) throw new Error(`Nothing is named ${name}`);
    return found;
  }
  const pointAt = (name: string, eventType: string, more = {}) => {
    const { x, y, layout } = named(name);
    return ask({ type: 'event', eventType, x: x + layout.width / 2, y: y + layout.height / 2, ...more });
  };
  return {
    socket,
    messages,
    binary,
    next,
    ask,
    nodes,
    named,
    pointAt,
    closed: new Promise<number>((resolve) => socket.once('close', resolve)),
    click: (name: string) => pointAt(name, 'onClick'),
    key: (key: string, more = {}) => ask({ type: 'key', eventType: 'onKeyDown', key, code: key, ...more }),
    texts: () => nodes().flatMap(({ tree }) => tree.props.text ?? []),
    focused: () => nodes().find(({ tree }) => tree.semantic?.focused)?.tree.semantic.ariaLabel,
  };
}

export async function join(url: string, options?: ClientOptions) {
  const client = dial(url, options);
  await client.next(({ type }) => type === 'frame');
  return client;
}

/** Makes everything happen within one second, however loaded the machine is. */
export function stopTheClock() {
  const clock = vi.spyOn(performance, 'now').mockReturnValue(performance.now());
  onTestFinished(() => clock.mockRestore());
  return clock;
}
