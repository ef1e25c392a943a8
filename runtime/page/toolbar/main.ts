// The entry point of the toolbar's own isolated world. It runs before the page's scripts, so its listeners come first.
import { listenForShadowRoots } from '../dom/tree.ts';
import { Controls, TAKEN_EVENTS } from './controls.ts';
import { mount } from './mounting.ts';
import { type Said, SHOW_STATE, TOOLBAR_BINDING, type ToolbarState } from './protocol.ts';
import { View } from './view.ts';

/** No event tells of a dialog in a shadow root, or of a page that has written itself anew. */
const RECHECK_MS = 200;

let shown: { view: View; controls: Controls; state: ToolbarState } | undefined;

const say = (said: Said): void => Reflect.get(globalThis, TOOLBAR_BINDING)?.(JSON.stringify(said));
const greet = (): void => say({ said: 'hello' });
const hear = (event: Event): void => shown?.controls.hear(event);
const scroll = (event: WheelEvent): void => shown?.controls.scroll(event);

function stayInSight(): void {
  // `document.open()` drops every listener, and adding one that is there does nothing.
  listenForShadowRoots();
  for (const type of TAKEN_EVENTS) addEventListener(type, hear, true);
  for (const type of ['toggle', 'close', 'DOMContentLoaded', 'resize']) addEventListener(type, stayInSight, true);
  if (!shown) return;
  mount(shown.view);
  shown.view.moveTo(shown.state.place);
}

function show(state: ToolbarState): void {
  if (!shown) {
    const view = new View();
    shown = { view, state, controls: new Controls(view, state, say) };
    view.layer.addEventListener('wheel', (event) => state.isPointing && scroll(event), { passive: false });
  }
  shown.view.show(Object.assign(shown.state, { problem: undefined }, state));
  stayInSight();
}

if (window === top && document.contentType.includes('html')) {
  Object.assign(globalThis, { [SHOW_STATE]: show });
  stayInSight();
  setInterval(stayInSight, RECHECK_MS);
  // A page that comes back from the browser's cache has missed what happened meanwhile.
  addEventListener('pageshow', greet);
  greet();
}
