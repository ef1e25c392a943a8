// Narrows a document to the few elements worth a close look, using only what the browser does quickly.
import { CONTROLS } from '../dom/state.ts';
import { closest, queryAll, rootsIn, shadowRootOf } from '../dom/tree.ts';
import { roughPattern } from './closeness.ts';
import { queryPage, textReader } from './memory.ts';

const EDITABLE = '[contenteditable=""], [contenteditable=true], [contenteditable=plaintext-only]';
const TYPED_INTO = 'input:not([type=hidden], [type=checkbox], [type=radio], [type=submit], [type=button])';
/** The elements that can have a role without saying so. */
// biome-ignore format: a table
const IMPLICIT: Record<string, string> = {
  article: 'article', banner: 'header', button: 'button, summary, input:is([type=submit], [type=button], [type=reset], [type=image], [type=file])',
  cell: 'td', checkbox: '[type=checkbox]', columnheader: 'th', combobox: 'select, input[list]', complementary: 'aside',
  contentinfo: 'footer', dialog: 'dialog', figure: 'figure', form: 'form', group: 'fieldset, details, optgroup',
  heading: 'h1, h2, h3, h4, h5, h6', img: 'img', link: 'a[href], area[href]', list: 'ul, ol, menu', listbox: 'select', listitem: 'li',
  main: 'main', navigation: 'nav', option: 'option', progressbar: 'progress', radio: '[type=radio]', region: 'section', row: 'tr',
  rowgroup: 'thead, tbody, tfoot', rowheader: 'th', searchbox: '[type=search]', separator: 'hr', slider: '[type=range]',
  spinbutton: '[type=number]', status: 'output', table: 'table', text: '*', generic: '*', textbox: `${TYPED_INTO}, textarea, ${EDITABLE}`,
};
const NAMED_APART = `input, select, textarea, ${EDITABLE}, [aria-labelledby], [aria-label], [title], [alt], [role=combobox]`;
const SPEAKS_FOR_ITS_TEXT = `${CONTROLS}, h1, h2, h3, h4, h5, h6, [role=heading], [role=status], [role=alert]`;
const NOT_READ = /^(script|style|noscript|template|head|textarea|select)$/;

export function withRoles(scope: Element, roles: string[]): Element[] {
  const selector = roles
    .flatMap((role) => [`[role~="${CSS.escape(role)}"]`, ...(Object.hasOwn(IMPLICIT, role) ? [IMPLICIT[role]] : [])])
    .join();
  return matching(scope, selector);
}

const matching = (scope: Element, selector: string): Element[] => [
  ...(scope.matches(selector) ? [scope] : []),
  ...(inner(scope) ? queryAll(selector, scope) : queryPage(selector)),
];

/** The whole document is searched faster with no scope at all. */
const inner = (scope: Element): Element | undefined => (scope === document.documentElement ? undefined : scope);

/** The innermost elements whose text holds the phrase, found by going down only the branches that do. */
export function textHolders(scope: Element, phrase: string): Element[] {
  const pattern = roughPattern(phrase);
  const holders: Element[] = [];
  const textsIn = textReader();
  function holds(at: Document | Element | ShadowRoot): boolean {
    const { own, parts } = textsIn(at);
    const place = holders.length;
    let isInnermost = true;
    for (const [child, text] of parts) {
      if (text !== undefined && !pattern.test(text)) continue;
      if (NOT_READ.test(child.localName) ? pattern.test(child.textContent ?? '') : holds(child)) isInnermost = false;
    }
    const holder = at instanceof ShadowRoot ? at.host : at;
    const isHolder = holder instanceof Element && pattern.test(isInnermost ? (at.textContent ?? '') : own);
    if (isHolder) holders.splice(place, 0, holder);
    return isHolder || !isInnermost;
  }
  rootsIn(inner(scope)).forEach(holds);
  return holders;
}

/** Elements that an attribute or a typed value ties to the phrase. */
export function labelHolders(phrase: string): Element[] {
  const pattern = roughPattern(phrase);
  const says = (element: Element): string =>
    element.getAttribute('aria-label') ?? element.getAttribute('alt') ?? (element as HTMLInputElement).value ?? '';
  return queryPage('[aria-label], img[alt], input:not([type]), input[type=text]').filter((element) =>
    pattern.test(says(element)),
  );
}

/** Every element that may be called, or may hold, the phrase. */
export function bearersOf(scope: Element, phrase: string): Element[] {
  const labelled = matching(scope, NAMED_APART);
  // A web component shows its text inside a control of its own.
  const holders = textHolders(scope, phrase).flatMap((holder) => [
    holder,
    ...(shadowRootOf(holder) ? queryAll(CONTROLS, holder) : []),
  ]);
  const withSpeakers = [...holders, ...labelled].flatMap((element) => [
    closest(element, SPEAKS_FOR_ITS_TEXT) ?? element,
    element,
  ]);
  return [...new Set(withSpeakers)];
}
