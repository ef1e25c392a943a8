// Keeps the toolbar on the page, and above everything on it.
import { contains, elementAt, queryAll } from '../dom/tree.ts';
import type { View } from './view.ts';

let beneath: Element[] = [];

/** Outside a modal dialog everything is inert, and a press outside a popover closes it. So the toolbar moves in. */
function homeAmong(raised: Element[], host: Element): Element {
  const modals = raised.filter((element) => element.matches(':modal'));
  const hit = modals.length > 1 ? elementAt(0, 0) : null;
  const modal = modals.findLast((each) => hit && hit !== host && contains(each, hit)) ?? modals.at(-1);
  const closesOnPress = (element: Element): boolean =>
    element.matches(':popover-open:not([popover=manual]), dialog[closedby=any]') &&
    (!modal || contains(modal, element));
  const home = raised.findLast(closesOnPress) ?? modal;
  // A video that fills the screen shows no children.
  return home && !home.matches('video, iframe, canvas, img') ? home : document.documentElement;
}

export function mount({ host, root, layer }: View): void {
  if (document.readyState === 'loading' || !document.documentElement) return;
  const raised = queryAll(':modal, :popover-open, dialog[open]');
  const home = homeAmong(raised, host);
  const isCovered = raised.some((element) => !beneath.includes(element));
  beneath = raised;
  // Some apps make every sibling of their dialog inert.
  for (const name of ['inert', 'aria-hidden']) host.removeAttribute(name);
  if (host.parentNode === home && layer.matches(':popover-open') && !isCovered) return;
  const focused = root.activeElement as HTMLElement | null;
  if (host.parentNode !== home) home.append(host);
  layer.togglePopover(false);
  layer.showPopover();
  focused?.focus();
}
