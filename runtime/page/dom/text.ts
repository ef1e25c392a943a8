import { tidy } from '../../base/text.ts';
import { isSecretField } from '../fields/kinds.ts';
import { isVisible } from './state.ts';
import { childrenOf, parentOf, rootsIn, shadowRootOf } from './tree.ts';

const NOT_PROSE = /^(script|style|noscript|template|textarea|title|desc)$/;
/** What apps wrap around the part of a text that matched a search. */
const EMPHASIS = 'mark, b, strong, em, u, tspan, span[class*=highlight i], span[class*=match i]';

/** The text that a person reads in the element. What is typed into fields is no part of it. */
export function textOf(element: Element): string {
  const isPlain = element instanceof HTMLElement && rootsIn(element).length === 1 && element.getRootNode() === document;
  return tidy(isPlain ? element.innerText : renderedText(element));
}

function renderedText(node: Node): string {
  if (!(node instanceof Element)) return node instanceof Text ? node.data : '';
  const { display, visibility } = getComputedStyle(node);
  if (display === 'none' || visibility === 'hidden' || NOT_PROSE.test(node.localName)) return '';
  const text = [...childrenOf(node)].map(renderedText).join('');
  return display === 'inline' || display === 'contents' ? text : ` ${text} `;
}

/** The element that holds one piece of text, such as a cell's or a title's. Emphasis does not split a piece. */
export function holderOf(text: Text): Element | null {
  // The fallback text of a web component is not drawn.
  if (text.parentElement?.shadowRoot && !text.assignedSlot) return null;
  let holder = text.parentElement ?? (text.parentNode as ShadowRoot | null)?.host ?? null;
  while (holder?.matches(EMPHASIS) && holder.parentElement && !holder.parentElement.querySelector(':scope > br')) {
    holder = parentOf(holder);
  }
  return holder && !NOT_PROSE.test(holder.localName) ? holder : null;
}

/** The piece of text that `holder` itself shows, leaving out what its other children hold. */
export function pieceOf(holder: Element): string {
  if (holder instanceof HTMLInputElement) return isSecretField(holder) ? '' : tidy(holder.value);
  if (holder instanceof HTMLImageElement) return tidy(holder.alt);
  const splits = holder.querySelector(':scope > br') !== null;
  const own = (node: Node): string => {
    if (node instanceof Text) return node.data;
    if (!(node instanceof Element)) return '';
    return !splits && node.matches(EMPHASIS) ? [...node.childNodes].map(own).join('') : ' ';
  };
  const shadow = shadowRootOf(holder);
  // A host's own text is only a fallback, unless a slot shows it.
  const light = !shadow || shadow.querySelector('slot') ? holder.childNodes : [];
  return tidy([...light, ...(shadow?.childNodes ?? [])].map(own).join(''));
}

const TEXT_INPUTS = 'input:not([type]), input[type=text]';

/** The visible holders of text in `scope`, in document order. `wanted` is a quick test of raw text. */
export function holdersIn(
  scope?: Element,
  wanted: (raw: string) => boolean = Boolean,
  most = Infinity,
  counts = isVisible,
): Element[] {
  const holders = new Set<Element>();
  const add = (holder: Element | null): void => {
    if (holder && !holders.has(holder) && counts(holder)) holders.add(holder);
  };
  for (const root of rootsIn(scope)) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (holders.size < most && walker.nextNode()) {
      const raw = (walker.currentNode as Text).data.trim();
      if (raw && wanted(raw)) add(holderOf(walker.currentNode as Text));
    }
    for (const input of root.querySelectorAll<HTMLInputElement>(TEXT_INPUTS)) {
      if (holders.size < most && input.value && wanted(input.value) && !isSecretField(input)) add(input);
    }
  }
  return [...holders];
}
