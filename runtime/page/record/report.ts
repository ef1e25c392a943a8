// Sends events to the recorder in Node, together with what the previous action turned out to have done.
import { tidy } from '../../base/text.ts';
import { idOf } from '../dom/handles.ts';
import { pageMessages } from '../dom/messages.ts';
import { holdersIn, pieceOf } from '../dom/text.ts';
import { closest, contains } from '../dom/tree.ts';
import { beginAction } from '../watch.ts';
import { hasDerived } from './derived.ts';
import { type Acted, type Heard, RECORD_BINDING, TOOLBAR_TAG } from './events.ts';
import { see } from './seen.ts';

const binding = (): ((payload: string) => void) | undefined => Reflect.get(globalThis, RECORD_BINDING);

export const isRecording = (): boolean => binding() !== undefined;

export const isOurs = (element: Element): boolean => closest(element, TOOLBAR_TAG) !== undefined;

export const send = (heard: Heard): void => binding()?.(JSON.stringify(heard));

let lastClick: { element: Element; texts: Set<string>; shownBefore: Set<string> } | undefined;
let lastMessages = '[]';

const showing = (texts: Set<string>): Element[] =>
  holdersIn(undefined, (raw) => texts.has(tidy(raw)), 50).filter((holder) => texts.has(pieceOf(holder)));
const sighting = (holder: Element): string => `${idOf(holder)} ${pieceOf(holder)}`;

function reportEcho(): void {
  const { element, texts, shownBefore } = lastClick ?? {};
  lastClick = undefined;
  if (!element || !texts) return;
  const echo = showing(texts).find(
    (holder) => !shownBefore?.has(sighting(holder)) && !contains(element, holder) && !holder.matches('input'),
  );
  if (echo) send({ event: 'echo', text: pieceOf(echo), target: see(echo, true) });
}

export function reportMessages(): void {
  const messages = pageMessages();
  if (JSON.stringify(messages) !== lastMessages) send({ event: 'messages', messages });
  lastMessages = JSON.stringify(messages);
}

export function reportDerived(): void {
  if (hasDerived()) send({ event: 'derived' });
}

/** `element` is the one that `acted.target` describes. */
export function reportAction(acted: Acted & { isSecret?: boolean }, element?: Element): void {
  reportEcho();
  reportDerived();
  send({ event: 'action', ...acted });
  const own = acted.target?.scopes[0]?.pieces.slice(0, 5) ?? [];
  if (element && acted.action === 'click' && own.length) {
    const texts = new Set(own.map(({ text }) => text));
    lastClick = { element, texts, shownBefore: new Set(showing(texts).map(sighting)) };
  }
  if (acted.action !== 'hover') beginAction();
}
