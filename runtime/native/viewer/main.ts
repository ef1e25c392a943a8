// The page on which a person watches and uses a native app: a canvas, and a hidden field that takes the keyboard.
import { Mirror } from '../wire/mirror.ts';
import { CLOSE, type ClientMessage, EDITS, type Modifiers, VERSIONS } from '../wire/protocol.ts';
import { hitTest, type Point, placeRoot } from '../wire/scene.ts';
import { nameOf, stringOr } from '../wire/semantics.ts';
import { paint } from './paint.ts';

const RETRY_MS = 1000;
const WHEEL_LINE = 16;

const main = document.querySelector('main') as HTMLElement;
const canvas = document.querySelector('canvas') as HTMLCanvasElement;
const keyboard = document.querySelector('textarea') as HTMLTextAreaElement;
const footer = document.querySelector('footer') as HTMLElement;
const mirror = new Mirror();
let socket: WebSocket;
let isDrawDue = false;

function send(message: ClientMessage): void {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ ...message, ...VERSIONS }));
}

function report(message: string, isLive = false): void {
  footer.textContent = message;
  footer.classList.toggle('live', isLive);
}

function draw(): void {
  isDrawDue = false;
  const { root } = mirror;
  if (!root) return;
  document.title = nameOf(root) || 'Native app';
  canvas.style.width = `${root.width}px`;
  canvas.style.height = `${root.height}px`;
  canvas.width = root.width * devicePixelRatio;
  canvas.height = root.height * devicePixelRatio;
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  context.scale(devicePixelRatio, devicePixelRatio);
  paint(context, placeRoot(root), root.height);
}

const fitWindow = (): void => send({ type: 'resize', width: main.offsetWidth, height: main.offsetHeight });

function connect(): void {
  // The query goes along, for an app that takes credentials there.
  const address = location.origin.replace(/^http/, 'ws');
  socket = new WebSocket(`${address}/${location.search}`, EDITS);
  socket.onopen = fitWindow;
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    if (message.type === 'error') report(`The app reported an error: ${message.message}`);
    if (!mirror.apply(message)) return;
    if (!footer.classList.contains('live')) report(`Live. Agents share this view at ${address}`, true);
    if (!isDrawDue) requestAnimationFrame(draw);
    isDrawDue = true;
  };
  socket.onclose = ({ code, reason }) => {
    if (code === CLOSE.unauthenticated) return report(reason);
    report('Disconnected. Trying again…');
    setTimeout(connect, RETRY_MS);
  };
}

const pointOf = ({ offsetX, offsetY }: MouseEvent): Point => ({ x: offsetX, y: offsetY });

function sendKey(eventType: string, event: Modifiers & { key: string; code: string }): void {
  const { key, code, shiftKey, ctrlKey, metaKey, altKey } = event;
  send({ type: 'key', eventType, key, code, shiftKey, ctrlKey, metaKey, altKey });
}

const POINTER_EVENTS = {
  click: 'onClick',
  pointerdown: 'onPointerDown',
  pointerup: 'onPointerUp',
  pointermove: 'onPointerMove',
};
for (const [name, eventType] of Object.entries(POINTER_EVENTS)) {
  canvas.addEventListener(name, (event) => send({ type: 'event', eventType, ...pointOf(event as MouseEvent) }));
}
canvas.addEventListener('mousedown', (event) => {
  event.preventDefault();
  // An input method opens its window beside the field.
  keyboard.style.translate = `${event.clientX}px ${event.clientY}px`;
  keyboard.focus();
});
canvas.addEventListener('mousemove', (event) => {
  const under = mirror.root && hitTest(placeRoot(mirror.root), pointOf(event), ({ props }) => 'cursor' in props);
  canvas.style.cursor = stringOr(under?.node.props.cursor) ?? '';
});
canvas.addEventListener(
  'wheel',
  (event) => {
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE;
    send({
      type: 'event',
      eventType: 'onWheel',
      ...pointOf(event),
      deltaX: event.deltaX * unit,
      deltaY: event.deltaY * unit,
    });
  },
  { passive: true },
);

keyboard.addEventListener('keydown', (event) => {
  if (event.isComposing || ['Process', 'Dead', 'Unidentified'].includes(event.key)) return;
  sendKey('onKeyDown', event);
  // Shortcuts such as paste and reload stay the browser's.
  const isShortcut = (event.metaKey || (event.ctrlKey && !event.altKey)) && event.key !== 'a';
  if (!isShortcut && !/^F\d/.test(event.key)) event.preventDefault();
});
keyboard.addEventListener('keyup', (event) => sendKey('onKeyUp', event));
const COMPOSITION_EVENTS = {
  compositionstart: 'onCompositionStart',
  compositionupdate: 'onCompositionUpdate',
  compositionend: 'onCompositionEnd',
};
for (const [name, eventType] of Object.entries(COMPOSITION_EVENTS)) {
  keyboard.addEventListener(name, (event) => {
    send({ type: 'composition', eventType, data: (event as CompositionEvent).data });
    if (name === 'compositionend') keyboard.value = '';
  });
}
// Text that came with no keys: pasted, dictated or picked from a palette.
keyboard.addEventListener('input', (event) => {
  if ((event as InputEvent).isComposing) return;
  for (const key of keyboard.value.replace(/[\r\n\t]+/g, ' ')) {
    sendKey('onKeyDown', { key, code: '', shiftKey: false, ctrlKey: false, metaKey: false, altKey: false });
  }
  keyboard.value = '';
});
addEventListener('resize', fitWindow);
connect();
