// Changes that repair was never tuned on. Once its failures have been looked at, a change moves to changes.ts.
import { type Change, removed, reorder, wrap } from './changes.ts';
import { all, type Dice, lookAlikeOf, MARK, remove } from './editing.ts';

function retag(element: Element, tag: string): Element {
  const other = document.createElement(tag);
  for (const { name, value } of element.attributes) if (/^[a-z][\w-]*$/.test(name)) other.setAttribute(name, value);
  element.replaceWith(other);
  other.append(...element.childNodes);
  return other;
}

function addUtilityClasses(dice: Dice): void {
  const utilities = ['flex', 'gap-2', 'px-4', 'py-1', 'rounded', 'text-sm', 'w-full', 'shadow', 'items-center'];
  for (const element of all('*'))
    element.setAttribute('class', [...dice.some(utilities, 0.35), ...element.classList].join(' '));
}

function addColumn(): void {
  for (const row of all('tr')) {
    const cell = document.createElement(row.querySelector('td') ? 'td' : 'th');
    cell.textContent = cell.localName === 'th' ? 'Reference' : `R-${(row as HTMLTableRowElement).rowIndex}`;
    row.prepend(cell);
  }
}

function replaceIcons(dice: Dice): void {
  for (const icon of all(':is(a, button, [role=button]) :is(svg, i)')) {
    icon.setAttribute('class', `glyph glyph-${dice.word()}`);
    icon.replaceChildren();
  }
}

function addHiddenCopy(): void {
  const copy = document.createElement('div');
  copy.append(...[...document.body.children].map((child) => child.cloneNode(true)));
  for (const element of copy.querySelectorAll('*'))
    for (const name of [MARK, 'id', 'for']) element.removeAttribute(name);
  copy.style.display = 'none';
  document.body.prepend(copy);
}

export const HELD_OUT: Change[] = [
  {
    name: 'A third of the boxes get another tag',
    page(dice) {
      for (const box of dice.some(all(`div:not([${MARK}], [role])`), 0.33))
        retag(box, dice.pick(['section', 'ui-box']));
    },
  },
  { name: 'Every element gains utility classes', page: addUtilityClasses },
  {
    name: 'Headings are rewritten',
    page(dice) {
      for (const heading of all('h1, h2, h3, h4, legend, caption'))
        if (!heading.childElementCount && !heading.closest(`[${MARK}]`))
          heading.append(dice.pick([' overview', ' and more']));
    },
  },
  { name: 'Tables gain a first column', page: addColumn },
  { name: 'The icon set is replaced', page: replaceIcons },
  { name: 'A hidden copy for small screens is added', page: addHiddenCopy },
  {
    name: 'A button becomes a link, or a scripted link a button',
    target(target) {
      if (target.matches('button')) retag(target, 'a').setAttribute('href', '#');
      else if (target.matches('a[href="#"]')) retag(target, 'button').removeAttribute('href');
      return !target.isConnected;
    },
  },
  {
    name: 'It is removed, and a look-alike takes its id',
    ends: true,
    target(target) {
      const twin = target.id ? lookAlikeOf(target) : undefined;
      remove(target);
      twin?.setAttribute('id', target.id);
      return twin !== undefined;
    },
  },
  {
    name: 'It is removed, with new wrappers and order',
    ends: true,
    target: removed,
    page(dice) {
      reorder(dice);
      wrap(dice);
    },
  },
  { name: 'It is removed, and the icon set is replaced', ends: true, target: removed, page: replaceIcons },
];
