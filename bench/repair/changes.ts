// The ways in which a page is changed, and on which repair was tuned. Runs in the page.
import { nameOf } from '../../runtime/page/dom/names.ts';
import type { Query } from '../../runtime/page/targets/locate.ts';
import {
  all,
  type Dice,
  lookAlikeOf,
  MARK,
  relabel,
  remove,
  renameIds,
  renamer,
  tradePlaces,
  unitOf,
} from './editing.ts';

export interface Change {
  name: string;
  /** The target is no longer there, or no longer does what it did, so the right answer is none. */
  ends?: boolean;
  page?: (dice: Dice) => void;
  /** Says whether it applies to this target. */
  target?: (target: Element, dice: Dice, query: Query) => boolean;
}

const TABLE_PARTS = 'thead, tbody, tfoot, tr, td, th, caption, colgroup, col, option, optgroup, legend, summary, svg *';
const PRESSED = 'a, button, [type=submit], [type=checkbox], [role=button], [role^=menuitem]';
const pairs = (text: string): Map<string, string> =>
  new Map(text.split(/,\s*/).map((pair) => pair.split('>') as [string, string]));
const SYNONYMS = pairs(
  'delete>Remove, add>Create, new>Create, edit>Modify, search>Find, email>E-mail, settings>Preferences',
);
const OPPOSITES = pairs(`close>Reopen, open>Close, add>Remove, new>Delete, create>Delete, save>Discard, delete>Restore,
  show>Hide, hide>Show, enable>Disable, star>Unstar, watch>Unwatch, next>Previous, import>Export, export>Import,
  select>Deselect, active>Inactive, yes>No, confirm>Cancel, cancel>Confirm, lock>Unlock, pin>Unpin`);

const swapWord = (label: string, table: Map<string, string>): string | undefined => {
  const word = label.match(/\p{L}+/gu)?.find((each) => table.has(each.toLowerCase()));
  return word && label.replace(word, table.get(word.toLowerCase()) as string);
};
const stem = (label: string): string => label.replace(/[\s:…]+$/, '');

const newIds = (dice: Dice): void => renameIds(renamer(dice, 1));

function newClasses(dice: Dice, share = 1): void {
  const rename = renamer(dice, share);
  for (const element of all('[class]')) element.setAttribute('class', [...element.classList].map(rename).join(' '));
}

export function wrap(dice: Dice): void {
  for (const element of dice.some(all(`:not(${TABLE_PARTS}, li, dt, dd)`), 0.25)) {
    const wrapper = document.createElement(element.matches('[style*=inline]') ? 'span' : 'div');
    wrapper.className = dice.pick(['', 'wrapper', 'stack', 'box']);
    element.replaceWith(wrapper);
    wrapper.append(element);
  }
}

/** Siblings of one kind change order: rows, fields, menu items, panels. */
export function reorder(dice: Dice): void {
  for (const parent of dice.some(all(':not(tr, select, svg, svg *)'), 0.5)) {
    const children = [...parent.children];
    const isOneKind = children.every((child) => child.localName === children[0]?.localName && child.querySelector('*'));
    if (isOneKind || children.every((child) => child.matches(PRESSED))) parent.append(...dice.shuffled(children));
  }
}

function addBanner(): void {
  const buttons = ['Accept all', 'Reject all', 'Save', 'Close', 'Settings'].map(
    (name) => `<button class="button btn">${name}</button>`,
  );
  const banner = `<div role="dialog" id="consent"><h2>Cookies</h2><p>We use cookies. <a href="/privacy">More</a></p>${buttons.join('')}</div>`;
  document.body.insertAdjacentHTML('afterbegin', banner);
}

function unwrap(dice: Dice): void {
  const wrappers = all(`:is(div, span):not([${MARK}], [role], [style*=none])`).filter(
    (at) => at.childElementCount === 1 && at.childNodes.length <= 3,
  );
  for (const wrapper of dice.some(wrappers, 0.5)) wrapper.replaceWith(...wrapper.childNodes);
}

function dropDataAttributes(): void {
  for (const element of all('*'))
    for (const name of element.getAttributeNames()) if (name.startsWith('data-')) element.removeAttribute(name);
}

const reworded =
  (...ways: Array<(label: string) => string>): Change['target'] =>
  (target, dice, { name }) =>
    name !== undefined && relabel(target, dice.pick(ways));

export const removed: Change['target'] = (target) => {
  remove(target);
  return true;
};

/** A new control from the same template, which does something else. */
function copyOf(target: Element, dice: Dice, rewrite: (label: string) => string): boolean {
  const copy = target.cloneNode(true) as Element;
  for (const element of [copy, ...copy.querySelectorAll('*')]) element.removeAttribute(MARK);
  for (const name of ['id', 'name', 'href', 'data-testid'])
    if (copy.hasAttribute(name)) copy.setAttribute(name, dice.word());
  target.before(copy);
  return relabel(copy, rewrite) && nameOf(copy) !== nameOf(target);
}

function rewriteRecord({ text, item }: Query, rewrite: (name: string) => string): boolean {
  const name = text ?? item?.[0];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  let isChanged = false;
  while (name && walker.nextNode()) {
    const node = walker.currentNode as Text;
    if (node.data.trim() !== name) continue;
    node.data = rewrite(name);
    isChanged = true;
  }
  return isChanged;
}

const other =
  (dice: Dice) =>
  (label: string): string =>
    dice.pick([
      `${stem(label)} as draft`,
      `${stem(label)} all`,
      `${stem(label)} and close`,
      `Undo ${label}`,
      `Do not ${label}`,
    ]);

export const CHANGES: Change[] = [
  { name: 'Nothing', page: () => {} },
  { name: 'All ids are new', page: newIds },
  { name: 'All classes are new', page: newClasses },
  { name: 'A third of the classes are new', page: (dice) => newClasses(dice, 0.33) },
  { name: 'A quarter of the elements get a wrapper', page: wrap },
  { name: 'Siblings change order', page: reorder },
  { name: 'A banner with its own Save and Close', page: addBanner },
  {
    name: 'The label is reworded',
    target: reworded(
      (label) => label.toUpperCase(),
      (label) => `${stem(label)} (Alt+K)`,
      (label) => `${stem(label)}…`,
      (label) => swapWord(label, SYNONYMS) ?? `${stem(label)} *`,
      (label) => (/[^eisu]s$/.test(stem(label)) ? stem(label).slice(0, -1) : `${stem(label)} now`),
    ),
  },
  {
    name: 'It trades places with a look-alike',
    target(target, _, { item }) {
      const twin = lookAlikeOf(target);
      const name = nameOf(target);
      // A control that moved to another record, or away from its label, would be another control.
      if (!twin || (item && twin.closest('tr, li') !== target.closest('tr, li'))) return false;
      tradePlaces(unitOf(target), unitOf(twin));
      return nameOf(target) === name;
    },
  },
  {
    name: 'It trades ids with a look-alike',
    target(target) {
      const [a, b] = [target.id, target.id && lookAlikeOf(target)?.id];
      if (b) renameIds((id) => (id === a ? b : id === b ? a : id));
      return Boolean(b);
    },
  },
  {
    name: 'The label comes to mean something else',
    ends: true,
    target: (target, dice, { name }) =>
      name !== undefined &&
      target.matches(PRESSED) &&
      relabel(target, (label) => swapWord(label, OPPOSITES) ?? other(dice)(label)),
  },
  { name: 'It is removed', ends: true, target: removed },
  { name: 'It is removed, and all ids are new', ends: true, target: removed, page: newIds },
  {
    name: 'Ids, half the classes, wrappers and order at once',
    page(dice) {
      for (const change of [newIds, reorder, wrap]) change(dice);
      newClasses(dice, 0.5);
    },
  },
  { name: 'Wrappers are taken away', page: unwrap },
  { name: 'Data attributes and test ids are dropped', page: dropDataAttributes },
  {
    name: 'The label gains a hint or a symbol',
    target: reworded(
      (label) => `${stem(label)} (3)`,
      (label) => `→ ${label}`,
      (label) => `${stem(label)} (beta)`,
    ),
  },
  {
    name: 'It moves out of its container',
    target(target, _, { item, text }) {
      const unit = unitOf(target);
      const container = unit.parentElement;
      const isFree =
        !item &&
        text === undefined &&
        container?.matches('div, p, span') &&
        container.parentElement?.matches('div, form');
      if (isFree) container?.after(unit);
      return Boolean(isFree);
    },
  },
  {
    name: 'A near namesake is added before it',
    target: (target, dice, { name }) =>
      name !== undefined && target.matches('a, button, [type=submit]') && copyOf(target, dice, other(dice)),
  },
  {
    name: 'Another control takes its place',
    ends: true,
    target(target, dice, { text }) {
      const isCopied =
        text === undefined && copyOf(target, dice, () => dice.pick(['Archive', 'Share with team', 'Reset']));
      remove(target);
      return isCopied;
    },
  },
  { name: 'It is removed, and all classes are new', ends: true, target: removed, page: newClasses },
  {
    name: 'Its record gives way to one with a longer name',
    ends: true,
    target: (_, dice, query) => rewriteRecord(query, (name) => dice.pick([`${name} copy`, `Old ${name}`, `${name}s`])),
  },
];
