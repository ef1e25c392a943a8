// The part of a label that may enter a tool's name or description: an agent will read it, and no person has checked it.
import { essence, tidy, words } from '../../base/text.ts';
import { lineage } from '../dom/tree.ts';
import { labelsOf, referredBy } from '../fields/parts.ts';

/** A name for screen readers only is a few words. More is a message. */
const MOST_SPOKEN_WORDS = 4;
const LONGEST_SPOKEN = 40;
const SMALLEST_PX = 4;
const MOST_TEXTS = 200;
const NEAR_LEVELS = 3;
const LABEL_REACH = 7;

function isLegible(node: Text): boolean {
  const holder = node.parentElement;
  if (!holder) return true;
  const range = new Range();
  range.selectNode(node);
  const { height, right, bottom } = range.getBoundingClientRect();
  const { color, visibility } = getComputedStyle(holder);
  const hides = (at: Element): boolean => {
    const { opacity, overflow, clip } = getComputedStyle(at);
    const box = at.getBoundingClientRect();
    const isClipped = overflow !== 'visible' && Math.min(box.width, box.height) < SMALLEST_PX;
    return Number(opacity) < 0.1 || isClipped || clip !== 'auto';
  };
  const isOffPage = Math.min(right + scrollX, bottom + scrollY) < -innerHeight;
  const isClear = /^rgba\(.*, 0\)$/.test(color) || visibility !== 'visible';
  return height >= SMALLEST_PX && !isOffPage && !isClear && !lineage(holder).slice(0, NEAR_LEVELS).some(hides);
}

/** The texts that a label, given as its essence, may have been made of. */
function sourcesOf(element: Element, label: string): Text[] {
  const around = lineage(element).slice(0, LABEL_REACH);
  const texts = new Set<Text>();
  for (const scope of [...labelsOf(element), ...referredBy(element, 'aria-labelledby'), ...around]) {
    const walker = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT);
    for (let count = 0; count < MOST_TEXTS && walker.nextNode(); count++) {
      const node = walker.currentNode as Text;
      const text = essence(node.data.slice(0, 100));
      if (text && label.includes(text) && !node.parentElement?.closest('select, textarea')) texts.add(node);
    }
  }
  return [...texts];
}

const isBrief = (text: string): boolean => words(text).length <= MOST_SPOKEN_WORDS && text.length <= LONGEST_SPOKEN;

/** `label` without what a sighted person cannot read. If that is all of it, a brief one is kept. */
export function captionOf(element: Element, label: string): string {
  if (words(label).length < 2 && isBrief(label)) return label;
  const sources = sourcesOf(element, essence(label));
  const shown = sources.filter(isLegible).map(({ data }) => tidy(data));
  const isShown = (word: string): boolean => shown.some((text) => text.toLowerCase().includes(word));
  const hint = element.getAttribute('placeholder') ?? '';
  if (words(label).every(isShown) || tidy(hint) === label) return label;
  const hidden = sources.filter((node) => !isLegible(node));
  if (isBrief(label) && !(hidden.length && (shown.length || words(label).length > 2))) return label;
  return tidy(shown.join(' ')) || tidy(hint) || tidy(element.getAttribute('name') ?? '').slice(0, LONGEST_SPOKEN);
}
