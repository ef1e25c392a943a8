// Records the pointer and the keys that are not typing.
import { CONTROLS, isVisible } from '../dom/state.ts';
import { closest, contains, controlOf, labelsOf, lineage, parentOf, queryAll } from '../dom/tree.ts';
import { fieldOf, kindOf, valueOf } from '../fields/kinds.ts';
import { isToolbarKey } from '../toolbar/keys.ts';
import { isReacting, listen, listenDeep, onMutations } from '../watch.ts';
import { leaveCalendar, notePress } from './calendar.ts';
import { endEdit, takesText } from './editing.ts';
import { noteHidden } from './hidden.ts';
import { isOurs, isRecording, reportAction, send } from './report.ts';
import { isChoice, see } from './seen.ts';
import { touch, untouchedFields } from './untouched.ts';

const DRAG_DISTANCE = 10;
/** A menu opens within this time of the pointer's arrival, and this near to it. */
const REVEAL_MS = 800;
const REVEAL_DISTANCE = 60;
const CONTROL_REACH = 6;
const EDITING_SHORTCUT = /^(a|c|v|x|z|y|Backspace|Delete|Home|End|Arrow\w+)$/i;

let press: { element: Element; x: number; y: number; isInField: boolean } | undefined;
let hovered: { element: Element; at: number } | undefined;
let pointerAt: { x: number; y: number } | undefined;
let hasUsedArrows = false;
const revealedBy = new WeakMap<Node, Element>();

/** The element that a person means when the pointer is on `hit`. */
function meantBy(hit: Element): Element {
  const field = fieldOf(hit);
  if (field && (takesText(field) || field instanceof HTMLSelectElement)) return field;
  const line = lineage(hit);
  const control = line.slice(0, CONTROL_REACH).find((at) => at.matches(CONTROLS));
  if (control) return control;
  const points = (at: Element): boolean => getComputedStyle(at).cursor === 'pointer';
  const outermost = line.slice(0, CONTROL_REACH).find((at) => points(at) && !points(parentOf(at) ?? document.body));
  const icon = hit instanceof SVGElement ? hit.ownerSVGElement : null;
  const isIcon = icon !== null && icon.getBoundingClientRect().width < 64;
  return outermost ?? (isIcon ? (parentOf(icon) ?? icon) : hit);
}

function areNear(a: Element, b: Element): boolean {
  const [first, second] = [a.getBoundingClientRect(), b.getBoundingClientRect()];
  const gap = Math.max(
    first.left - second.right,
    second.left - first.right,
    first.top - second.bottom,
    second.top - first.bottom,
  );
  return gap < REVEAL_DISTANCE;
}

/** Reports the hovers that brought the element onto the page, outermost first. */
function reportHovers(element: Element, reach = 3): void {
  for (const at of lineage(element)) {
    const revealer = revealedBy.get(at);
    if (!revealer?.isConnected || contains(at, revealer) || revealer === press?.element || !isVisible(revealer))
      continue;
    if (!areNear(revealer, at) && !areNear(revealer, element)) continue;
    revealedBy.delete(at);
    if (reach) reportHovers(revealer, reach - 1);
    return reportAction({ action: 'hover', target: see(revealer) });
  }
}

function reportPress(element: Element, isRight: boolean): void {
  notePress(element);
  endEdit();
  reportHovers(element);
  const field = controlOf(element) ?? fieldOf(element);
  const kind = field && kindOf(field);
  if (field && !isRight && (kind === 'toggle' || kind === 'radio')) {
    const label = isChoice(field)
      ? labelsOf(field).find((each) => each.offsetWidth > 4 && /\S/.test(each.textContent ?? ''))
      : undefined;
    touch(field);
    return reportAction({ action: 'check', target: see(label ?? field), value: kind === 'radio' || !valueOf(field) });
  }
  if (field && !takesText(field)) touch(field);
  const untouched = field ? undefined : untouchedFields();
  reportAction({ action: isRight ? 'rightClick' : 'click', target: see(element), untouched }, element);
  if (!field) noteHidden();
}

/** The place under the pointer, looking through whatever is being dragged. */
function dropPlace(x: number, y: number, dragged: Element): Element | undefined {
  const isGhost = (at: Element): boolean =>
    lineage(at).some(
      (up) =>
        up === dragged ||
        (up.textContent === dragged.textContent && /absolute|fixed/.test(getComputedStyle(up).position)),
    );
  return document.elementsFromPoint(x, y).find((at) => !isGhost(at));
}

function endPress({ clientX, clientY, type }: MouseEvent): void {
  if (!press || press.isInField || Math.hypot(clientX - press.x, clientY - press.y) < DRAG_DISTANCE) return;
  const place = dropPlace(clientX, clientY, press.element);
  const isSelecting =
    type !== 'drop' &&
    getSelection()?.isCollapsed === false &&
    !closest(press.element, '[draggable=true]') &&
    getSelection()?.containsNode(press.element, true);
  const box = press.element.getBoundingClientRect();
  const hasSlipped =
    closest(press.element, CONTROLS) &&
    press.x > box.left &&
    press.x < box.right &&
    press.y > box.top &&
    press.y < box.bottom &&
    press.element.matches(':hover');
  if (!hasSlipped) send({ event: 'dragged', to: place && !isSelecting ? see(place) : undefined });
  press = undefined;
}

/** The option that Enter or Tab is about to choose. */
function activeOption(field: Element): Element | undefined {
  const id = field.getAttribute('aria-activedescendant');
  const named = id ? (field.getRootNode() as Document).getElementById(id) : null;
  const marked = '[role=option]:is([data-highlighted], [class*=focus i], [class*=highlight i], [class*=active i])';
  const option =
    named ??
    (field.matches('[role=option]') ? field : hasUsedArrows ? queryAll(marked).findLast(isVisible) : undefined);
  return option?.matches('[role=option], [role^=menuitem], li') && isVisible(option) ? option : undefined;
}

function keysOf({ key, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  const isShifted = shiftKey && (key.length > 1 || ctrlKey || metaKey || altKey);
  return [ctrlKey && 'Control', metaKey && 'Meta', altKey && 'Alt', isShifted && 'Shift', key]
    .filter(Boolean)
    .join('+');
}

function onKey(event: KeyboardEvent, focused: Element): void {
  const { key, ctrlKey, metaKey, altKey } = event;
  if (/^(Shift|Control|Alt|AltGraph|Meta|CapsLock|Dead|Process|Unidentified)$/.test(key) || event.isComposing) return;
  const field = fieldOf(focused);
  const isShortcut = (ctrlKey || metaKey) && !altKey;
  const option = key === 'Enter' ? activeOption(focused) : undefined;
  if (option) return reportPress(option, false);
  if (field instanceof HTMLSelectElement) return;
  hasUsedArrows = /^Arrow(Up|Down)$/.test(key);
  if (field && takesText(field)) {
    const isOneLine = field instanceof HTMLInputElement && kindOf(field) !== 'picker';
    // Where Enter sends a message, a new line takes Shift. Inference tells the two apart by what follows.
    const isCommand = isShortcut
      ? !EDITING_SHORTCUT.test(key)
      : /^(Escape|Tab|F\d+)$/.test(key) || (key === 'Enter' && !event.shiftKey) || (isOneLine && hasUsedArrows);
    if (!isCommand) return;
  } else if (!isShortcut && (key === ' ' || (key === 'Enter' && !field)) && focused.matches(CONTROLS)) {
    return reportPress(focused, false);
  }
  leaveCalendar();
  endEdit();
  const target = field ?? (focused === document.body || key === 'Tab' ? undefined : focused);
  reportAction({
    action: 'press',
    key: keysOf(event),
    target: target && see(target),
    untouched: key === 'Enter' ? untouchedFields() : undefined,
  });
}

function real<Heard extends Event>(
  listener: (event: Heard, target: Element) => void,
): (event: Heard, target: Element) => void {
  return (event, target) => {
    if (event.isTrusted && isRecording() && !isOurs(target) && !isToolbarKey(event)) listener(event, target);
  };
}

export function listenToGestures(): void {
  listenDeep(
    'pointerdown',
    real(({ button, clientX, clientY, offsetX, offsetY }, hit) => {
      const isScrollbar =
        hit instanceof HTMLElement &&
        hit.clientWidth > 0 &&
        hit.scrollHeight > hit.clientHeight &&
        (offsetX > hit.clientWidth || offsetY > hit.clientHeight);
      if (isScrollbar || button > 2) return;
      const element = meantBy(hit);
      reportPress(element, button === 2);
      press = { element, x: clientX, y: clientY, isInField: fieldOf(element) !== undefined };
      hovered = undefined;
    }),
  );
  listenDeep(
    'mousedown',
    real(({ detail }) => detail === 2 && send({ event: 'second' })),
  );
  listenDeep(
    'dblclick',
    real(() => send({ event: 'second' })),
  );
  listenDeep('pointerup', real(endPress));
  listenDeep(
    'drop',
    real((event, hit) => {
      const names = [...(event.dataTransfer?.files ?? [])].map(({ name }) => name);
      if (names.length && !press) reportAction({ action: 'upload', target: see(meantBy(hit)), value: names });
      else endPress(event);
    }),
  );
  listen('click', () => setTimeout(() => press && (press = { ...press, isInField: true })));
  listenDeep(
    'keydown',
    real((event, focused) => {
      hovered = undefined;
      onKey(event, focused);
    }),
  );
  listen('pointermove', ({ clientX, clientY }) => (pointerAt = { x: clientX, y: clientY }));
  // What typing brings about is not the doing of a pointer that happens to rest nearby.
  listen('input', () => (hovered = undefined));
  listenDeep(
    'pointerover',
    real(({ clientX, clientY }, hit) => {
      // A dialog that slides in under a resting pointer was not pointed at.
      if (clientX === pointerAt?.x && clientY === pointerAt.y) return;
      const element = meantBy(hit);
      if (element !== hovered?.element && (hovered || !isReacting())) hovered = { element, at: performance.now() };
    }),
  );
  onMutations((records) => {
    if (!hovered || performance.now() - hovered.at > REVEAL_MS) return;
    for (const { type, target, addedNodes, attributeName } of records) {
      const shown =
        type === 'childList'
          ? [...addedNodes]
          : /^(style|hidden|class|open)$/.test(attributeName ?? '')
            ? [target]
            : [];
      for (const node of shown) if (!revealedBy.has(node)) revealedBy.set(node, hovered.element);
    }
  });
}
