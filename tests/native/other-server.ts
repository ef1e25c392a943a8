// A server with the habits of Geometra's own: relative coordinates, handlers sent as {}, names only in child text,
// focus by Tab alone and absent from the wire, and inputs that know no select-all.
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import { type WebSocket, WebSocketServer } from 'ws';

interface Part {
  at: [x: number, y: number, width: number, height: number];
  props?: object;
  semantic?: object;
  text?: string;
  children?: Part[];
  onClick?: () => void;
  onKey?: (key: string) => void;
}

const label = (text: string, x = 4, color = '#fff'): Part => ({ at: [x, 4, 60, 16], text, props: { text, color } });
const treeOf = ({ props = {}, semantic, text, children = [], onClick, onKey }: Part): object =>
  text === undefined
    ? { kind: 'box', props, semantic, handlers: (onClick ?? onKey) && {}, children: children.map(treeOf) }
    : { kind: 'text', props };
const layoutOf = ({ at: [x, y, width, height], children = [] }: Part): object => ({
  x,
  y,
  width,
  height,
  children: children.map(layoutOf),
});
const all = (part: Part): Part[] => [part, ...(part.children ?? []).flatMap(all)];

function clicked(part: Part, x: number, y: number): Part | undefined {
  const [left, top, width, height] = part.at;
  if (x < left || y < top || x > left + width || y > top + height) return undefined;
  const scrollY = (part.props as { scrollY?: number } | undefined)?.scrollY ?? 0;
  return (
    part.children?.map((child) => clicked(child, x - left, y - top + scrollY)).findLast(Boolean) ??
    (part.onClick && part)
  );
}

/** A WebSocket server on a free port, for the length of one test. */
export async function listen(onConnection: (socket: WebSocket) => void) {
  const server = new WebSocketServer({ port: 0, host: '127.0.0.1' });
  server.on('connection', (socket) => onConnection(socket.on('error', () => {})));
  await once(server, 'listening');
  onTestFinished(() => {
    for (const socket of server.clients) socket.terminate();
    server.close();
  });
  return { url: `ws://127.0.0.1:${(server.address() as AddressInfo).port}`, clients: server.clients };
}

export async function otherServer() {
  const state = {
    name: '',
    city: '',
    subscribed: false,
    saved: [] as string[],
    opened: [] as string[],
    dropOnSave: false,
  };
  let focus = -1;
  const field = (key: 'name' | 'city', caption: string, y: number): Part => {
    const shown = state[key].replaceAll(' ', '\u00a0');
    const caret: Part = { at: [70, 4, 2, 14] };
    const onKey = (pressed: string) => {
      if (pressed === 'Backspace') state[key] = state[key].slice(0, -1);
      else if (pressed.length === 1) state[key] += pressed;
    };
    const children = shown
      ? [label(shown.slice(0, 2)), caret, label(shown.slice(2), 72)]
      : [caret, label('Type here', 72, '#64748b')];
    return {
      at: [10, y, 300, 50],
      children: [label(caption), { at: [0, 24, 300, 24], semantic: { tag: 'input' }, onKey, children }],
    };
  };
  const toggle = () => {
    state.subscribed = !state.subscribed;
  };
  const row = (title: string, index: number): Part => ({
    at: [0, index * 30, 200, 30],
    semantic: { tag: 'li' },
    children: [
      label(title),
      { at: [120, 2, 70, 24], onClick: () => state.opened.push(title), children: [label('Open')] },
    ],
  });
  const view = (): Part => ({
    at: [0, 0, 700, 500],
    children: [
      {
        at: [30, 90, 320, 230],
        children: [
          {
            at: [10, 5, 120, 24],
            semantic: { role: 'checkbox', ariaLabel: 'Subscribe', ariaSelected: state.subscribed },
            onClick: toggle,
            onKey: (key) => key === ' ' && toggle(),
          },
          field('name', 'Name', 40),
          field('city', 'City', 100),
          {
            at: [200, 180, 70, 24],
            onClick: () => state.saved.push(`${state.name}|${state.city}`),
            children: [label('Save')],
          },
        ],
      },
      {
        at: [400, 90, 200, 60],
        semantic: { tag: 'ul' },
        props: { overflow: 'scroll', scrollY: 30 },
        children: ['Oak', 'Elm', 'Ash', 'Fir'].map(row),
      },
      { at: [30, 400, 200, 24], semantic: { role: 'status' }, children: [label(`${state.saved.length} saved`)] },
    ],
  });
  const frame = () =>
    JSON.stringify({ type: 'frame', layout: layoutOf(view()), tree: treeOf(view()), protocolVersion: 1 });

  const server = await listen((socket) => {
    socket.send(frame());
    socket.on('message', (data: Buffer) => {
      const { type, eventType, x, y, key, metaKey, ctrlKey, requestId } = JSON.parse(data.toString());
      const [before, saves] = [frame(), state.saved.length];
      const stops = all(view()).filter(({ onClick, onKey }) => onClick ?? onKey);
      if (eventType === 'onClick') clicked(view(), x, y)?.onClick?.();
      else if (eventType === 'onKeyDown' && key === 'Tab') focus = (focus + 1) % stops.length;
      else if (eventType === 'onKeyDown' && !metaKey && !ctrlKey) stops[focus]?.onKey?.(key);
      if (state.dropOnSave && state.saved.length > saves) return socket.terminate();
      if (type === 'resize' || frame() !== before) socket.send(frame());
      if (requestId) socket.send(JSON.stringify({ type: 'ack', requestId, protocolVersion: 1 }));
    });
  });
  return { ...server, state };
}
