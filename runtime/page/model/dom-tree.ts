// The document as a UiTree. One lives for one reading, so it can remember what it has worked out.
import { words } from '../../base/text.ts';
import { elementIfThere, idOf } from '../dom/handles.ts';
import { isItem } from '../dom/items.ts';
import { couldBeNamed } from '../dom/names.ts';
import { isVisible } from '../dom/state.ts';
import { textOf } from '../dom/text.ts';
import { childrenOf, closest, contains, labelsOf, parentOf, queryAll } from '../dom/tree.ts';
import { describeField } from '../fields/describe.ts';
import type { Point } from '../pointer.ts';
import { holdIdentity } from './changes.ts';
import { isMarkedInvalid, isShown, shownName, shownRole, shownValue, stateOf, takesInput } from './dom-facts.ts';
import { bearersOf, labelHolders, textHolders, withRoles } from './dom-search.ts';
import { formsOnPage } from './forms.ts';
import { reveal, scrollerOf } from './scrolling.ts';
import { type Bounds, intersect, isMeaningful, type NodeState, type Search, type UiTree, walk } from './ui-tree.ts';

/** Which document this is, and where it lies in the tab's viewport. */
export interface Placement extends Point {
  serial: number;
}

function remembered<T>(work: (element: Element) => T): (element: Element) => T {
  const known = new Map<Element, T>();
  return (element) => (known.has(element) ? known : known.set(element, work(element))).get(element) as T;
}

export class DomTree implements UiTree<Element> {
  readonly root = document.documentElement;
  readonly viewport: { width: number; height: number };
  readonly role = remembered(shownRole);
  readonly name = remembered((element) => shownName(element, this.role(element)));
  readonly text = remembered(textOf);
  readonly isFocusable = remembered((element) => takesInput(element, this.role(element)));
  readonly isRepeated = remembered(isItem);
  readonly children = remembered((element): Element[] =>
    element.matches('select, svg:not(:has(text, a))')
      ? []
      : [...childrenOf(element)].filter((child) => child instanceof Element).filter(this.includes),
  );
  private readonly rejected = new Set<Element>();
  /** The part of the viewport in which the element's children can be seen. */
  private opening = this.openings();

  constructor(
    private readonly placement: Placement,
    private readonly includes: (element: Element) => boolean = isShown,
  ) {
    this.viewport = { width: innerWidth, height: innerHeight };
  }

  parent(element: Element): Element | undefined {
    return parentOf(element) ?? undefined;
  }

  key(element: Element): string {
    return `${this.placement.serial.toString(36)}.${idOf(element).toString(36)}`;
  }

  byKey(key: string): Element | undefined {
    const [serial, id = ''] = key.split('.');
    const element = serial === this.placement.serial.toString(36) ? elementIfThere(Number.parseInt(id, 36)) : undefined;
    return element && this.includes(element) ? element : undefined;
  }

  value(element: Element): string | undefined {
    return shownValue(element, this.role(element));
  }

  state(element: Element): NodeState {
    return stateOf(element, this.role(element));
  }

  error(element: Element): string | undefined {
    return isMarkedInvalid(element) || this.rejected.has(element)
      ? describeField(element)?.validationMessage
      : undefined;
  }

  bounds(element: Element): Bounds {
    const own = element.getBoundingClientRect();
    const { x, y, width, height } = own.width > 1 ? own : (labelsOf(element)[0]?.getBoundingClientRect() ?? own);
    return { x: x + this.placement.x, y: y + this.placement.y, width, height };
  }

  visibleBounds(element: Element): Bounds {
    return intersect(this.bounds(element), this.room(element));
  }

  search(scope: Element, { roles, phrase }: Search): Element[] {
    if (!roles && !phrase) return [...walk(this, scope)].filter((element) => isMeaningful(this, element));
    const parts = words(phrase ?? '').reverse();
    const fits = (element: Element): boolean => (roles ? roles.includes(this.role(element)) : contains(scope, element));
    return (roles ? withRoles(scope, roles) : bearersOf(scope, phrase ?? '')).filter(
      (element) =>
        parts.every((word) => couldBeNamed(element, word)) &&
        (roles?.length === 1 || !(element instanceof HTMLOptionElement)) &&
        fits(element) &&
        this.includes(element),
    );
  }

  holders(phrase: string): Element[] {
    return [...new Set([...textHolders(this.root, phrase), ...labelHolders(phrase)])].filter(isShown);
  }

  isModal(dialog: Element): boolean {
    return dialog.matches(':modal, [aria-modal=true], [role=alertdialog]');
  }

  isSetAside(element: Element): boolean {
    return closest(element, '[aria-hidden=true], [inert]') !== undefined;
  }

  reveal(element: Element): void {
    reveal(idOf(element));
    this.opening = this.openings();
  }

  forms(): Element[] {
    return formsOnPage();
  }

  invalid(scope: Element, untouched: boolean): Element[] {
    const suspects = queryAll(
      `:is(input, select, textarea):${untouched ? '' : 'user-'}invalid, [aria-invalid=true]`,
      scope,
    );
    const groups = new Set<string>();
    for (const field of suspects) {
      const group = field.matches('[type=radio]') ? (field as HTMLInputElement).name : '';
      if (!isShown(field) || groups.has(group)) continue;
      if (group) groups.add(group);
      this.rejected.add(field);
    }
    return [...this.rejected];
  }

  busy(): Element[] {
    return queryAll('[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:indeterminate').filter(
      isVisible,
    );
  }

  contentTop(element: Element): number {
    const scroller = scrollerOf(parentOf(element));
    const top = scroller === document.scrollingElement ? 0 : scroller.getBoundingClientRect().top;
    return this.placement.y + top - scroller.scrollTop;
  }

  chosen(element: Element): void {
    holdIdentity(element);
  }

  private openings(): (element: Element) => Bounds {
    return remembered((element) => {
      const clips =
        element !== this.root && element !== document.body && getComputedStyle(element).overflow !== 'visible';
      return clips ? this.visibleBounds(element) : this.room(element);
    });
  }

  private room(element: Element): Bounds {
    const { position } = getComputedStyle(element);
    const holder = position === 'absolute' ? (element as HTMLElement).offsetParent : parentOf(element);
    return holder && position !== 'fixed'
      ? this.opening(holder)
      : { x: this.placement.x, y: this.placement.y, ...this.viewport };
  }
}
