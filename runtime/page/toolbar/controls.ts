// The toolbar's input. It is taken at the window, before the page hears it, so the page never learns of a press.
import { focusedElement } from '../dom/tree.ts';
import { isToolbarShortcut } from './keys.ts';
import { Pointing } from './pointing.ts';
import type { Place, Said, ToolbarState } from './protocol.ts';
import type { View } from './view.ts';

export const TAKEN_EVENTS = `pointerdown pointermove pointerup pointercancel pointerover pointerout mousedown mousemove
  mouseup mouseover mouseout click auxclick dblclick contextmenu touchstart touchmove touchend keydown keypress keyup
  focus blur focusin focusout`.split(/\s+/);

const KEY_STEP = 24;
const ARROWS: Record<string, [x: number, y: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export class Controls {
  private readonly pointing: Pointing;
  private drag?: { x: number; y: number; from: Place };
  /** What had the keyboard before the toolbar took it. */
  private lender?: Element | null;

  constructor(
    private readonly view: View,
    private readonly state: ToolbarState,
    private readonly say: (said: Said) => void,
  ) {
    this.pointing = new Pointing(view);
  }

  hear(event: Event): void {
    const { host } = this.view;
    const isOurs = event.composedPath()[0] === host || (event.isTrusted && this.isInClosedRoot(event));
    const isKey = event instanceof KeyboardEvent;
    const isForUs = isKey && (this.state.isPointing || isToolbarShortcut(event));
    const leavesForUs = event instanceof FocusEvent && event.relatedTarget === host;
    if (!isOurs && !isForUs && !leavesForUs && !(this.drag && event instanceof PointerEvent)) return;
    event.stopImmediatePropagation();
    if (!event.isTrusted) return;
    if (isKey) this.onKey(event, isOurs);
    else if (event instanceof MouseEvent) this.onPointer(event);
  }

  scroll(event: WheelEvent): void {
    if (event.isTrusted && this.pointing.scroll(event)) event.preventDefault();
  }

  /** Inside a dialog of a closed shadow root, the window sees only that root's host. */
  private isInClosedRoot(event: Event): boolean {
    const around = this.view.host.getRootNode();
    if (!(around instanceof ShadowRoot) || around.mode === 'open') return false;
    const hit = event instanceof MouseEvent && event.clientX + event.clientY > 0;
    return (hit ? around.elementFromPoint(event.clientX, event.clientY) : around.activeElement) === this.view.host;
  }

  private onPointer(event: MouseEvent): void {
    const { view, state, drag } = this;
    const { type, clientX: x, clientY: y } = event;
    const isByKey = type === 'click' && event.detail === 0 && view.root.activeElement !== null;
    const hit = isByKey ? view.root.activeElement : view.root.elementFromPoint(x, y);
    const command = hit && view.commands.get(hit);
    const isOnPage = state.isPointing && !view.card.contains(hit);
    // The focus and the selection stay where they are.
    if (/^(mousedown|click|contextmenu)$/.test(type)) event.preventDefault();
    if (type === 'pointerdown' && !command && view.bar.contains(hit)) {
      this.drag = { x, y, from: view.moveTo(state.place) };
      view.bar.setPointerCapture((event as PointerEvent).pointerId);
    } else if (drag && type === 'pointermove') {
      state.place = view.moveTo({ right: drag.from.right + drag.x - x, bottom: drag.from.bottom + drag.y - y });
    } else if (drag && /^pointer(up|cancel)$/.test(type)) {
      this.drag = undefined;
      this.say({ said: 'moved', place: state.place });
    } else if (isOnPage && /^(pointermove|click)$/.test(type)) {
      this.pointing.hover(x, y);
      if (type === 'click') this.choose();
    } else if (type === 'click' && command && event.detail < 2) {
      this.pointing.outline(undefined);
      this.say({ said: command });
      if (command === 'record') this.giveKeyboardBack();
    }
  }

  private onKey(event: KeyboardEvent, hasFocus: boolean): void {
    const { view, state, pointing } = this;
    const arrow = ARROWS[event.key];
    const isChoosing = state.isPointing && event.key === 'Enter' && pointing.text !== '';
    const isNative = hasFocus && !isChoosing && /^(Enter| )$/.test(event.key);
    const isBrowsers = (event.ctrlKey || event.metaKey || /^F\d/.test(event.key)) && hasFocus;
    if (!isNative && !isBrowsers) event.preventDefault();
    if (event.type !== 'keydown') return;
    if (isToolbarShortcut(event)) return hasFocus ? this.giveKeyboardBack() : this.takeKeyboard();
    if (event.key === 'Escape') return state.isPointing ? this.say({ said: 'point' }) : this.giveKeyboardBack();
    if (event.key === 'Tab') return this.focusNext(event.shiftKey ? -1 : 1);
    if (isChoosing) return this.choose();
    if (!arrow) return;
    const [x, y] = arrow;
    if (state.isPointing) return pointing.step(x + y);
    if (view.root.activeElement !== view.grip) return this.focusNext(x + y);
    const { right, bottom } = view.moveTo(state.place);
    state.place = view.moveTo({ right: right - x * KEY_STEP, bottom: bottom - y * KEY_STEP });
    this.say({ said: 'moved', place: state.place });
  }

  private choose(): void {
    if (this.pointing.text) this.say({ said: 'result', text: this.pointing.text });
  }

  private focusNext(direction: number): void {
    const buttons = [...this.view.bar.querySelectorAll<HTMLElement>('button:not([hidden])')];
    const current = buttons.indexOf(this.view.root.activeElement as HTMLElement);
    this.pointing.outline(undefined);
    if (current < 0) this.takeKeyboard();
    else buttons.at((current + direction) % buttons.length)?.focus();
  }

  private takeKeyboard(): void {
    const { main, grip } = this.view;
    this.lender = focusedElement();
    (main.hidden ? grip : main).focus({ preventScroll: true });
  }

  private giveKeyboardBack(): void {
    const own = this.view.root.activeElement as HTMLElement | null;
    if (!own) return;
    (this.lender as HTMLElement | null)?.focus({ preventScroll: true });
    own.blur();
  }
}
