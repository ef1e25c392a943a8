// The document as a person sees it: one tree, with shadow roots (open and closed) in place.
import { ROOT_COURIER, ROOT_DELIVERED } from '../probe/signals.ts';

const MANY_ROOTS = 50;

const rootsByHost = new WeakMap<Element, ShadowRoot>();
const knownRoots = new Set<WeakRef<ShadowRoot>>();
const rootListeners: Array<(root: ShadowRoot) => void> = [];
let scanned = false;

export function addShadowRoot(root: ShadowRoot): void {
  if (rootsByHost.has(root.host)) return;
  rootsByHost.set(root.host, root);
  knownRoots.add(new WeakRef(root));
  for (const listener of rootListeners) listener(root);
}

/** Finds the open roots that the probe could not announce: declarative ones, and those older than the probe. */
function scan(root: Document | ShadowRoot): void {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
  while (walker.nextNode()) {
    const shadow = shadowRootOf(walker.currentNode as Element);
    if (!shadow) continue;
    addShadowRoot(shadow);
    scan(shadow);
  }
}

let courier: Node | null = null;
const takeCourier = (event: Event): void => void (courier = (event as FocusEvent).relatedTarget as Node | null);
function takeRoot(): void {
  const root = courier?.getRootNode();
  if (root instanceof ShadowRoot) addShadowRoot(root);
}

export function listenForShadowRoots(): void {
  addEventListener(ROOT_COURIER, takeCourier);
  addEventListener(ROOT_DELIVERED, takeRoot);
}

/** Calls `listener` with every shadow root, present and future. */
export function onShadowRoot(listener: (root: ShadowRoot) => void): void {
  rootListeners.push(listener);
  for (const reference of knownRoots) {
    const root = reference.deref();
    if (root) listener(root);
  }
}

export const shadowRootOf = (element: Element): ShadowRoot | null =>
  element.shadowRoot ?? rootsByHost.get(element) ?? null;

/** The roots inside a small scope, found by walking it. Nothing if asking every known root would be quicker. */
function rootsByWalking(scope: Element): ShadowRoot[] | undefined {
  const roots: ShadowRoot[] = [];
  const pending = [scope];
  for (let at = pending.pop(), steps = knownRoots.size; at; at = pending.pop()) {
    const root = shadowRootOf(at);
    if (root) roots.push(root);
    const children: Element[] = [];
    for (const child of childrenOf(at)) {
      if (--steps < 0) return undefined;
      if (child instanceof Element) children.push(child);
    }
    pending.push(...children.reverse());
  }
  return roots;
}

/** `scope` and the shadow roots inside it. */
export function rootsIn(scope: Document | Element = document): Array<Document | Element | ShadowRoot> {
  if (!scanned) scan(document);
  scanned = document.readyState !== 'loading';
  const nearby = scope instanceof Element && knownRoots.size > MANY_ROOTS ? rootsByWalking(scope) : undefined;
  if (nearby) return [scope, ...nearby];
  const roots: Array<Document | Element | ShadowRoot> = [scope];
  for (const reference of knownRoots) {
    const root = reference.deref();
    if (!root) knownRoots.delete(reference);
    else if (root.isConnected && (scope === document || contains(scope as Element, root.host))) roots.push(root);
  }
  return roots;
}

/** `querySelectorAll` through shadow roots. The light tree comes first. */
export const queryAll = <Found extends Element = Element>(selector: string, scope?: Element): Found[] =>
  rootsIn(scope).flatMap((root) => [...root.querySelectorAll<Found>(selector)]);

function slotOf(element: Element): HTMLSlotElement | undefined {
  // `assignedSlot` is hidden in closed roots.
  const root = element.parentElement && rootsByHost.get(element.parentElement);
  if (!root || root.mode === 'open') return element.assignedSlot ?? undefined;
  return [...root.querySelectorAll('slot')].find((slot) => slot.name === element.slot);
}

export function parentOf(element: Element): Element | null {
  const parent = slotOf(element) ?? element.parentNode;
  return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
}

/** The nodes that are rendered directly inside `element`. */
export function childrenOf(element: Element): Iterable<Node> {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return assigned.length ? assigned : (shadowRootOf(element) ?? element).childNodes;
}

/** `element` and its ancestors, nearest first. */
export function lineage(element: Element): Element[] {
  const line: Element[] = [];
  for (let at: Element | null = element; at; at = parentOf(at)) line.push(at);
  return line;
}

export function closest(element: Element, selector: string): Element | undefined {
  for (let at: Element | null = element; at; at = parentOf(at)) if (at.matches(selector)) return at;
  return undefined;
}

export function contains(ancestor: Element, element: Element): boolean {
  for (let at: Element | null = element; at; at = parentOf(at)) if (at === ancestor) return true;
  return false;
}

export function focusedElement(): Element | null {
  let focused = document.activeElement;
  for (let inner = focused; inner; inner = shadowRootOf(inner)?.activeElement ?? null) focused = inner;
  return focused;
}

export function elementAt(x: number, y: number): Element | null {
  let hit = document.elementFromPoint(x, y);
  for (;;) {
    const inner = hit && shadowRootOf(hit)?.elementFromPoint(x, y);
    if (!inner || inner === hit || !contains(hit as Element, inner)) return hit;
    hit = inner;
  }
}

/** A label whose `for` names nothing is still taken for that of the input that it holds. */
export const controlOf = (label: Element): Element | undefined =>
  label instanceof HTMLLabelElement
    ? (label.control ?? label.querySelector('input:not([type=hidden])') ?? undefined)
    : undefined;

export function labelsOf(element: Element): HTMLLabelElement[] {
  const linked = [...((element as HTMLInputElement).labels ?? [])];
  const around = linked.length || element.localName !== 'input' ? null : element.closest('label');
  return around && controlOf(around) === element ? [around] : linked;
}
