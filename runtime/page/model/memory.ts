// What a search of a large page has read, kept until a mutation touches it.
import { rootsIn } from '../dom/tree.ts';
import { onMutations, revision } from '../watch.ts';

/** After a larger change, reading again costs less than working out what it touched. */
const MOST_RECORDS = 200;
const LONG_LIST = 200;

type Parent = Document | Element | ShadowRoot;

export interface Texts {
  /** Of the text nodes directly inside. */
  own: string;
  /** Of each child element. There is none for a child that holds a long list. */
  parts: Map<Element, string | undefined>;
}

const matches = new Map<string, Element[]>();
let lists = new WeakMap<Node, Texts>();
const aroundLists = new WeakSet<Node>();
let stopFollowing: (() => void) | undefined;

function forgetMatches({ type, target, addedNodes }: MutationRecord): void {
  for (const [selector, found] of matches) {
    const brings = (node: Node): boolean =>
      node instanceof Element && (node.matches(selector) || node.querySelector(selector) !== null);
    const isTouched =
      type === 'attributes'
        ? (target as Element).matches(selector) !== found.includes(target as Element)
        : [...addedNodes].some(brings);
    if (isTouched) matches.delete(selector);
  }
}

function forgetTexts({ type, target, removedNodes }: MutationRecord): void {
  if (type === 'attributes') return;
  // Off the page, a list changes unobserved.
  if ([...removedNodes].some((node) => aroundLists.has(node))) lists = new WeakMap();
  const changed = type === 'characterData' ? target.parentNode : target;
  if (changed) lists.delete(changed);
  for (let at = changed; at?.parentNode; at = at.parentNode)
    lists.get(at.parentNode)?.parts.set(at as Element, undefined);
}

function forget(records: MutationRecord[]): void {
  if (records.length > MOST_RECORDS) {
    matches.clear();
    lists = new WeakMap();
    stopFollowing?.();
    stopFollowing = undefined;
    return;
  }
  for (const record of records) {
    forgetMatches(record);
    forgetTexts(record);
  }
}

/** Says whether what is read now can be kept: the parser's changes are not observed. */
function catchUp(): boolean {
  revision();
  stopFollowing ??= onMutations(forget);
  return document.readyState !== 'loading';
}

/** `queryAll` of the whole page, for a selector that asks only about an element's own name and attributes. */
export function queryPage(selector: string): Element[] {
  const mayKeep = catchUp();
  const found = matches.get(selector)?.filter((element) => element.getRootNode() === document) ?? [
    ...document.querySelectorAll(selector),
  ];
  if (mayKeep) matches.set(selector, found);
  return rootsIn().flatMap((root) => (root === document ? found : [...root.querySelectorAll(selector)]));
}

const partOf = (child: Element): string | undefined => (aroundLists.has(child) ? undefined : (child.textContent ?? ''));

function refreshed(texts: Texts): Texts {
  texts.parts.forEach((text, child) => text ?? texts.parts.set(child, partOf(child)));
  return texts;
}

function readTexts(parent: Parent): Texts {
  const texts: Texts = { own: '', parts: new Map() };
  for (let child = parent.firstChild; child; child = child.nextSibling) {
    if (child instanceof Text) texts.own += child.data;
    if (child instanceof Element) texts.parts.set(child, partOf(child));
  }
  return texts;
}

/** Gives a reader that is good until the page next runs. */
export function textReader(): (parent: Parent) => Texts {
  const mayKeep = catchUp();
  return (parent) => {
    const known = lists.get(parent);
    if (known) return refreshed(known);
    const texts = readTexts(parent);
    if (!mayKeep || texts.parts.size < LONG_LIST || !parent.isConnected) return texts;
    lists.set(parent, texts);
    for (let at: Node | null = parent; at; at = at.parentNode) aroundLists.add(at);
    return texts;
  };
}
