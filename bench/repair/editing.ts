// What the changes to a page are made with. Runs in the page.
import { nameOf } from '../../runtime/page/dom/names.ts';
import { isVisible } from '../../runtime/page/dom/state.ts';

/** Numbers the controls. It is not an attribute that the product reads. */
export const MARK = 'bench-id';
export const TARGETS =
  'a[href], button, input:not([type=hidden]), select, textarea, summary, [role=button], [role=tab], [role^=menuitem], [role=option]';
const REFERENCES = ['for', 'form', 'list', 'aria-labelledby', 'aria-describedby', 'aria-controls', 'aria-owns'];

export class Dice {
  constructor(private state: number) {}

  next(): number {
    this.state = (Math.imul(this.state, 1_664_525) + 1_013_904_223) >>> 0;
    return this.state / 2 ** 32;
  }

  pick<T>(options: T[]): T {
    return options[Math.floor(this.next() * options.length)] as T;
  }

  some<T>(all: T[], share: number): T[] {
    return all.filter(() => this.next() < share);
  }

  shuffled<T>(all: T[]): T[] {
    const keyed = all.map((each) => ({ each, key: this.next() }));
    return keyed.sort((a, b) => a.key - b.key).map(({ each }) => each);
  }

  word(): string {
    return Array.from({ length: 7 }, () => this.pick('abcdefghijklmnopqrstuvwxyz'.split(''))).join('');
  }
}

export const all = (selector: string): Element[] => [...document.body.querySelectorAll(selector)];

/** Gives each name a new one, the same wherever it occurs. */
export function renamer(dice: Dice, share: number): (name: string) => string {
  const names = new Map<string, string>();
  return (name) => {
    if (!names.has(name)) names.set(name, dice.next() < share ? dice.word() : name);
    return names.get(name) as string;
  };
}

/** Labels and other references follow their ids. */
export function renameIds(rename: (id: string) => string): void {
  for (const attribute of ['id', ...REFERENCES]) {
    for (const element of all(`[${attribute}]`)) {
      const value = element.getAttribute(attribute) ?? '';
      const renamed = value.split(' ').map(rename).join(' ');
      if (renamed !== value) element.setAttribute(attribute, renamed);
    }
  }
}

export function tradePlaces(a: Element, b: Element): void {
  const spot = document.createComment('');
  a.replaceWith(spot);
  b.replaceWith(a);
  spot.replaceWith(b);
}

const labelsOf = (element: Element): Element[] => [...((element as HTMLInputElement).labels ?? [])];

/** The control with its label, or with what else stands alone with it. */
export function unitOf(control: Element): Element {
  let unit = control;
  const isAlone = (at: Element): boolean => [...at.querySelectorAll(TARGETS)].filter(isVisible).length === 1;
  while (unit.parentElement && isAlone(unit.parentElement) && !unit.parentElement.matches('td, th, tr, body'))
    unit = unit.parentElement;
  return unit;
}

/** The control with another name that is most easily taken for this one. */
export function lookAlikeOf(target: Element): Element | undefined {
  const apart = (other: Element): number => {
    let levels = 0;
    for (let at: Element | null = target; at && !at.contains(other); at = at.parentElement) levels++;
    return levels + Number(other.className !== target.className) / 2;
  };
  return all(`${target.localName}[${MARK}]`)
    .filter((other) => other.getAttribute('type') === target.getAttribute('type') && apart(other) <= 4)
    .sort((a, b) => apart(a) - apart(b))
    .find((other) => !other.contains(target) && !target.contains(other) && nameOf(other) !== nameOf(target));
}

/** Rewrites whatever gives the control its name, and says whether the name changed. */
export function relabel(control: Element, rewrite: (label: string) => string): boolean {
  const before = nameOf(control);
  const attributes = ['aria-label', 'title', 'placeholder', ...(control.matches('[type=submit]') ? ['value'] : [])];
  for (const name of attributes.filter((each) => control.getAttribute(each)))
    control.setAttribute(name, rewrite(control.getAttribute(name) ?? ''));
  for (const holder of [...labelsOf(control), ...(control.matches('select, textarea') ? [] : [control])]) {
    const walker = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
    while (walker.nextNode() && !/\p{L}/u.test(walker.currentNode.nodeValue ?? ''));
    const text = walker.currentNode;
    if (text instanceof Text && /\p{L}/u.test(text.data)) text.data = ` ${rewrite(text.data.trim())} `;
  }
  return nameOf(control) !== before;
}

export function remove(control: Element): void {
  for (const element of [...labelsOf(control), control]) element.remove();
}

/** The page as markup that needs no script or style sheet, so that renaming a class cannot hide anything. */
export function frozen(): string {
  const originals = [document.body, ...all('*')];
  const copy = document.body.cloneNode(true) as HTMLElement;
  const ownsScript = (element: Element): boolean => element.matches('script, style, link, noscript, iframe, template');
  for (const [index, element] of [copy, ...copy.querySelectorAll('*')].entries()) {
    const original = originals[index] as Element;
    const { display } = getComputedStyle(original);
    const isShown = isVisible(original);
    const box = display === 'inline' && !original.textContent?.trim() ? 'inline-block' : display;
    const staysHidden =
      !isShown && !original.matches('option, br') && (!original.parentElement || isVisible(original.parentElement));
    element.setAttribute(
      'style',
      staysHidden ? 'display:none' : isShown ? `display:${box};min-width:2px;min-height:2px` : '',
    );
    for (const name of element.getAttributeNames())
      if (/^(src|srcset|hidden)$/.test(name)) element.removeAttribute(name);
    if (original instanceof HTMLInputElement && original.type === 'text') element.setAttribute('value', original.value);
    if (ownsScript(element)) element.remove();
  }
  return `<!doctype html><meta charset="utf-8">${copy.outerHTML}`;
}

/** Runs `work`, then takes back what it did to the page, which is far quicker than laying out a fresh copy. */
export function undoing<T>(work: () => T): T {
  const observer = new MutationObserver(() => {});
  observer.observe(document.body, {
    subtree: true,
    childList: true,
    attributeOldValue: true,
    characterDataOldValue: true,
  });
  const result = work();
  const records = observer.takeRecords();
  observer.disconnect();
  for (const { type, target, attributeName, oldValue, addedNodes, removedNodes, nextSibling } of records.reverse()) {
    if (type === 'characterData') target.nodeValue = oldValue;
    else if (attributeName && oldValue !== null) (target as Element).setAttribute(attributeName, oldValue);
    else if (attributeName) (target as Element).removeAttribute(attributeName);
    for (const node of addedNodes) target.removeChild(node);
    for (const node of removedNodes) target.insertBefore(node, nextSibling);
  }
  return result;
}
