// Numbers that stand for elements outside the page. A number is never given to a second element.
const ids = new WeakMap<Element, number>();
const elements = new Map<number, WeakRef<Element>>();
const forget = new FinalizationRegistry<number>((id) => elements.delete(id));
let lastId = 0;

export const ELEMENT_GONE = 'The element is no longer on the page.';

export function idOf(element: Element): number {
  let id = ids.get(element);
  if (id === undefined) {
    id = ++lastId;
    ids.set(element, id);
    elements.set(id, new WeakRef(element));
    forget.register(element, id);
  }
  return id;
}

export function elementIfThere(id: number): Element | undefined {
  const element = elements.get(id)?.deref();
  return element?.isConnected ? element : undefined;
}

export function elementOf(id: number): Element {
  const element = elementIfThere(id);
  if (!element) throw new Error(ELEMENT_GONE);
  return element;
}
