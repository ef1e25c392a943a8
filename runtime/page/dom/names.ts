import { computeAccessibleName, getRole } from 'dom-accessibility-api';
import { clip, tidy } from '../../base/text.ts';
import { isVisible } from './state.ts';
import { textOf } from './text.ts';
import { labelsOf, parentOf, queryAll } from './tree.ts';

const LONGEST_NAME = 300;
const LONGEST_NEARBY_LABEL = 200;
const NAMED_OTHERWISE = '[aria-label], [aria-labelledby], [title], [placeholder], button';
const LABEL_REACH = 6;
/** An element with more children is a list of fields, not the wrapper of one. */
const MOST_SIBLINGS = 50;
const INPUTS =
  'input:not([type=hidden], [type=submit], [type=button], [type=reset], [type=image]), select, textarea, [contenteditable=""], [contenteditable=true]';
const BUTTONS = '[type=checkbox], [type=radio], [role=checkbox], [role=radio], [role=switch]';
const NOT_LABELS =
  'button, .help, .form-text, [class*=__help], [class*=help-text], [class*=placeholder i], [class*=toolbar i], [role=toolbar], [class*=menubar i], [role=menubar], [aria-live], [role=log], [role=status]';
const LABELLED = `${INPUTS}, [role=combobox], [role=textbox], [role=listbox], [role=switch], [role=checkbox], [role=slider]`;

/** The ARIA role, or `generic`. Fields that ARIA gives no role, such as passwords and dates, are textboxes. */
export function roleOf(element: Element): string {
  const role = getRole(element);
  if (role && role !== 'presentation' && role !== 'none') return role;
  if (element instanceof HTMLInputElement) return element.type === 'file' ? 'button' : 'textbox';
  return element.matches(INPUTS) ? 'textbox' : 'generic';
}

const accessibleName = (element: Element): string =>
  tidy(computeAccessibleName(element, { computedStyleSupportsPseudoElements: false, hidden: !isVisible(element) }));

/** A block like the field's own, with a value to send, is a field even if its control has no role. */
const isAnotherField = (near: Element, own: Element): boolean =>
  near.matches(LABELLED) ||
  queryAll(LABELLED, near).some(isVisible) ||
  (near.className !== '' && near.className === own.className && near.querySelector('input, select') !== null);

/** The text that a sighted person takes as the label of a field that has none. */
export function nearbyLabel(field: Element, mayFollow = field.matches(BUTTONS)): string {
  let at = field;
  for (let reach = 0; reach < LABEL_REACH; reach++) {
    const step = (node: Node, forward: boolean): Node | null => (forward ? node.nextSibling : node.previousSibling);
    for (const forward of mayFollow && reach === 0 ? [true, false] : [false]) {
      for (let near = step(at, forward); near; near = step(near, forward)) {
        if (near instanceof Element && isAnotherField(near, at)) break;
        if (near instanceof Element && (near.matches(NOT_LABELS) || !isVisible(near))) continue;
        const text = near instanceof Element ? textOf(near) : near instanceof Text ? tidy(near.data) : '';
        if (/\p{L}/u.test(text) && text.length <= LONGEST_NEARBY_LABEL) return text;
      }
    }
    const parent = parentOf(at);
    if (!parent || parent.matches('form, body')) break;
    if (
      parent.childElementCount > MOST_SIBLINGS ||
      queryAll(LABELLED, parent).some((other) => !at.contains(other) && other !== field && isVisible(other))
    )
      break;
    at = parent;
  }
  return '';
}

/** What a person calls the element: its accessible name or, lacking one, what is written in or beside it. */
export function nameOf(element: Element): string {
  const name = accessibleName(element);
  if (name) return clip(name, LONGEST_NAME);
  const placeholder = tidy(element.getAttribute('placeholder') ?? element.getAttribute('aria-placeholder') ?? '');
  if (element.matches(LABELLED)) return placeholder || nearbyLabel(element);
  const isLeafLike = roleOf(element) === 'generic' && (element.textContent?.length ?? 0) <= LONGEST_NAME * 3;
  return isLeafLike ? clip(textOf(element), LONGEST_NAME) : '';
}

/** A quick test that spares `nameOf`, which is slow, for elements that cannot have `word` in their name. */
export function couldBeNamed(element: Element, word: string): boolean {
  const labels = element.matches(NAMED_OTHERWISE) ? [] : labelsOf(element);
  const written = labels
    .map((label) => (label.querySelector('[aria-label], [alt], [title], slot') ? word : label.textContent))
    .join(' ');
  if (/\p{L}/u.test(written)) return written.normalize().toLowerCase().includes(word.toLowerCase());
  if (element.matches(`${LABELLED}, [aria-labelledby], [id]:is(button, meter, output)`) || element.shadowRoot)
    return true;
  const own = ['aria-label', 'title', 'alt', 'value'].map((name) => element.getAttribute(name) ?? '').join(' ');
  if (`${own} ${element.textContent}`.normalize().toLowerCase().includes(word.toLowerCase())) return true;
  return element.matches('input') || element.querySelector('[aria-label], [alt], [title], slot') !== null;
}
