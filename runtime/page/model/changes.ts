// What an action changed, taken from the mutations that followed it rather than from two snapshots.
import { clip, tidy } from '../../base/text.ts';
import { isMarkedAsItem } from '../dom/items.ts';
import { DIALOGS, isVisible } from '../dom/state.ts';
import { textOf } from '../dom/text.ts';
import { focusedElement, lineage } from '../dom/tree.ts';
import { keepIdentity } from '../pointer.ts';
import { listen, onMutations, revision } from '../watch.ts';
import { type Brief, brief } from './describe.ts';
import { isMarkedInvalid } from './dom-facts.ts';
import { queryPage } from './memory.ts';
import { FIELD_ROLES, type UiTree } from './ui-tree.ts';

const MOST_FOLLOWED = 200;
const MOST_TEXTS = 5;
const LONGEST_TEXT = 200;
const MOST_SIGNS = 12;
const POPUPS = `${DIALOGS}, [role=menu], [role=listbox]`;
const NOTICES = '[role=alert], [role=status]';
const NOT_TEXT = 'script, style, head *, textarea, option';
const HIDING_STYLE = /display:\s*none|visibility:\s*hidden/;

interface Mark {
  revision: number;
  shown: Set<Element>;
  hiddenByStyle: Set<Element>;
  headings: string[];
  fields: string[];
  added: Set<Element>;
  removed: Set<Node>;
  rejected: Set<Element>;
  stop(): void;
}

export interface PageChanges {
  changed: boolean;
  appeared: string[];
  removed: string[];
  opened: Brief[];
  invalidFields: Array<{ id: string; name?: string; error?: string }>;
  focus?: Brief;
}

let current: Mark | undefined;
let hearsRejections = false;
let identityRound = 0;

/** Until the action is over, a press gets through only while the element's row shows the record it was chosen by. */
export function holdIdentity(element: Element): void {
  const row = lineage(element).find(isMarkedAsItem);
  const [round, text] = [++identityRound, row?.textContent];
  keepIdentity(element, () => round !== identityRound || row?.textContent === text);
}

/** The browser finds one plain selector at a time much faster than a list of them. */
const queryEach = (selectors: string): Element[] => selectors.split(' ').flatMap((selector) => queryPage(selector));

const popupsAndNotices = (): Element[] =>
  queryEach('[role] dialog')
    .filter((element) => element.matches(`${POPUPS}, ${NOTICES}`))
    .slice(-MOST_FOLLOWED);

function firstShown(selectors: string, sign: (element: Element) => string): string[] {
  const signs: string[] = [];
  for (const element of queryEach(selectors).slice(0, MOST_FOLLOWED)) {
    if (signs.length < MOST_SIGNS && isVisible(element)) signs.push(sign(element));
  }
  return signs;
}

/** A step of a wizard is known by its headings and its fields, as the URL often stays the same. */
const signs = (): Pick<Mark, 'headings' | 'fields'> => ({
  headings: firstShown('h1 h2 legend', (heading) => tidy(heading.textContent ?? '')),
  fields: firstShown('input select textarea', (field) => field.getAttribute('name') || field.id || field.localName),
});

function follow(mark: Mark, { type, target, attributeName, addedNodes, removedNodes }: MutationRecord): void {
  const add = (node: Node): void => {
    const element = node instanceof Element ? node : node.parentElement;
    if (element && mark.added.size < MOST_FOLLOWED) mark.added.add(element);
  };
  for (const node of addedNodes) add(node);
  for (const node of removedNodes) if (mark.removed.size < MOST_FOLLOWED) mark.removed.add(node);
  if (type === 'characterData' || attributeName === 'hidden' || attributeName === 'open') add(target);
  if (attributeName === 'aria-invalid' && isMarkedInvalid(target as Element)) mark.rejected.add(target as Element);
  if (attributeName === 'style' && mark.hiddenByStyle.has(target as Element)) add(target);
}

export function mark(): void {
  current?.stop();
  if (!hearsRejections) listen('invalid', (event) => current?.rejected.add(event.composedPath()[0] as Element));
  hearsRejections = true;
  const hiddenByStyle = new Set(
    queryPage('[style]').filter((element) => HIDING_STYLE.test(element.getAttribute('style') ?? '')),
  );
  const next: Mark = {
    revision: revision(),
    shown: new Set(popupsAndNotices().filter(isVisible)),
    hiddenByStyle,
    ...signs(),
    added: new Set(),
    removed: new Set(),
    rejected: new Set(),
    stop: onMutations((records) => {
      for (const record of records) follow(next, record);
    }),
  };
  current = next;
}

export function hasMoved(): boolean {
  if (!current) return false;
  const now = signs();
  const kept = current.fields.filter((field) => now.fields.includes(field)).length;
  return current.headings.some((heading) => !now.headings.includes(heading)) || kept * 2 < current.fields.length;
}

const bare = (node: Node): string => (node.textContent ?? '').replace(/\s+/g, '');

export function changesSinceMark(tree: UiTree<Element>): PageChanges | undefined {
  identityRound++;
  const since = current;
  if (!since) return undefined;
  const changed = revision() !== since.revision;
  const isNew = (element: Element): boolean => !since.shown.has(element) && isVisible(element);
  const surfaced = changed ? popupsAndNotices().filter(isNew) : [];
  const fresh = new Set(
    [...surfaced, ...since.added].filter((element) => element.isConnected && !element.matches(NOT_TEXT)),
  );
  const outermost = [...fresh].filter((element) => !lineage(element).some((at) => at !== element && fresh.has(at)));
  const gone = [...since.removed].filter(
    (node) => node instanceof Element && !node.isConnected && !node.matches(NOT_TEXT),
  );
  // What a render put back as it was is no news.
  const [before, after] = [new Set(gone.map(bare)), new Set(outermost.map(bare))];
  const isNews = (element: Element): boolean => element.matches(NOTICES) || !before.has(bare(element));
  const few = <T extends Node>(nodes: T[], text: (node: T) => string): string[] =>
    [...new Set(nodes.slice(0, MOST_TEXTS * 4).map((node) => clip(text(node), LONGEST_TEXT)))]
      .filter(Boolean)
      .slice(0, MOST_TEXTS);
  const focused = focusedElement();
  const rejected = new Set(since.rejected.size ? tree.invalid?.(tree.root, true) : []);
  return {
    changed,
    appeared: few(
      outermost.filter((element) => isNews(element) && isVisible(element)),
      textOf,
    ),
    removed: few(
      gone.filter((node) => !after.has(bare(node))),
      (node) => clip(spaced(node), LONGEST_TEXT / 2),
    ),
    opened: surfaced
      .filter((element) => element.matches(POPUPS))
      .slice(0, MOST_TEXTS)
      .map((element) => brief(tree, element)),
    invalidFields: [...since.rejected]
      .filter((field) => rejected.has(field))
      .slice(0, MOST_SIGNS)
      .map((field) => {
        const { id, name, validation } = brief(tree, field);
        return { id, name, error: validation?.error };
      }),
    focus: focused && FIELD_ROLES.includes(tree.role(focused)) ? brief(tree, focused) : undefined,
  };
}

/** The start of the text of a node that is no longer drawn. */
function spaced(node: Node): string {
  const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
  let text = '';
  while (text.length < LONGEST_TEXT && walker.nextNode()) {
    if (!walker.currentNode.parentElement?.matches(NOT_TEXT)) text = tidy(`${text} ${walker.currentNode.textContent}`);
  }
  return text;
}
