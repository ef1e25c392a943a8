// Finds and reads the options that a dropdown has opened.
import { tidy } from '../../base/text.ts';
import { isDisabled, isVisible } from '../dom/state.ts';
import { holdersIn } from '../dom/text.ts';
import { childrenOf, closest, contains, elementAt, lineage, queryAll } from '../dom/tree.ts';
import { boxOf, isInPopup, regionOf } from './dropdowns.ts';
import type { Choice } from './matching.ts';
import { classesOf, isSeen, layerOf, referredBy } from './parts.ts';

const OPTIONS = '[role=option], [role^=menuitem], [role=treeitem]';
const ROWS = 'li, tr, [role=row], [data-value], [class*=option i], [class*=item i], [class*=suggestion i]';
const NOTES =
  /empty|no-?(results?|options?|data|match|choices)|not-?found|loading|message|notice|group-?(label|title|head)|header/i;
const EMPTY_TEXT = /^\s*(no (options|results|match(es|ing)?|data|items)|nothing found|please enter \d)/i;
const BUSY_TEXT = /^(loading|searching|fetching)\b/i;
/** How far from the control a popup is looked for, in pixels. */
const GAPS = [14, 28, 44];
/** A wider gap sets a remark off from an option's name. */
const WORD_GAP = 7;

export interface Option extends Choice {
  element: Element;
}

const markedOptions = (): Element[] => queryAll(OPTIONS).filter(isSeen);

const textsIn = (node: Node): Text[] =>
  node instanceof Element
    ? node.matches('style, script')
      ? []
      : [...childrenOf(node)].flatMap(textsIn)
    : node instanceof Text && node.data.trim()
      ? [node]
      : [];

/** The text by how it is laid out, since highlighting cuts words apart and flex rows run them together. */
function linesOf(option: Element): string[] {
  const texts = textsIn(option);
  if (texts.length < 2) return [tidy(texts[0]?.data ?? option.ariaLabel ?? '')];
  const lines: string[] = [];
  const range = document.createRange();
  let last: DOMRect | undefined;
  for (const text of texts) {
    range.selectNodeContents(text);
    const boxes = [...range.getClientRects()];
    const [box] = boxes;
    const holder = text.parentElement;
    if (!box || (holder && (holder.matches('i[class], svg *') || (!holder.matches('slot') && !isSeen(holder)))))
      continue;
    const gap = last && box.top < last.bottom - box.height / 2 ? box.left - last.right : Infinity;
    if (gap > WORD_GAP) lines.push(text.data);
    else lines.push(`${lines.pop()}${gap > 2 ? ' ' : ''}${text.data}`);
    last = boxes.at(-1);
  }
  return lines.map(tidy).filter((line) => /[\p{L}\p{N}]/u.test(line));
}

export function optionAt(element: Element): Option {
  const lines = linesOf(element);
  const isOff = lineage(element)
    .slice(0, 2)
    .some((at) => /(^|[\s_-])disabled(\s|$)/.test(classesOf(at)));
  return {
    element,
    label: lines.join(' '),
    title: lines.length > 1 ? lines[0] : undefined,
    value:
      element.getAttribute('data-value') ?? (element.matches('li') ? null : element.getAttribute('value')) ?? undefined,
    disabled: isOff || isDisabled(element),
  };
}

export const isChosen = (option: Element): boolean => option.ariaSelected === 'true' || option.ariaChecked === 'true';

/** Made before a dropdown is opened, so that it can tell what appears. */
export class Popup {
  private readonly known: Set<Element>;

  constructor(private readonly trigger: Element) {
    const isOpen = closest(trigger, '[aria-expanded]')?.ariaExpanded === 'true' && trigger.matches('[aria-expanded]');
    const standing = [...markedOptions(), ...holdersIn(regionOf(trigger))];
    this.known = new Set(
      isOpen
        ? standing.filter((element) => !layerOf(element, trigger))
        : [...standing, ...this.layers().flatMap((layer) => holdersIn(layer))],
    );
  }

  options(): Option[] {
    return this.rows()
      .filter(
        (row) =>
          !NOTES.test(classesOf(row)) &&
          !BUSY_TEXT.test(row.textContent ?? '') &&
          !EMPTY_TEXT.test(row.textContent ?? ''),
      )
      .map(optionAt)
      .filter(({ label }) => label);
  }

  get isOpen(): boolean {
    return this.trigger.ariaExpanded === 'true' || this.rows().length > 0;
  }

  get isLoading(): boolean {
    const places = [regionOf(this.trigger), ...this.layers()];
    return places.some(
      (place) =>
        queryAll('[aria-busy=true], [role=progressbar]', place).some(isSeen) ||
        holdersIn(place, (text) => BUSY_TEXT.test(text)).some(isSeen),
    );
  }

  private rows(): Element[] {
    const { trigger } = this;
    const marked = markedOptions();
    if (trigger.matches('[role=listbox]:not([aria-haspopup])'))
      return marked.filter((option) => contains(trigger, option));
    const box = boxOf(trigger);
    const isChip = (element: Element): boolean => contains(box, element) && !isInPopup(element, trigger);
    const lists = [trigger, ...queryAll('input', trigger)].flatMap((part) => [
      ...referredBy(part, 'aria-controls'),
      ...referredBy(part, 'aria-owns'),
    ]);
    const listed = marked.filter((option) => lists.some((list) => contains(list, option)));
    const fresh = (listed.length ? listed : marked.filter((option) => !this.known.has(option))).filter(
      (option) => !isChip(option),
    );
    if (fresh.length) return fresh;
    const places = [...lists.filter(isVisible), ...this.layers()];
    const holders = places.flatMap((place) => holdersIn(place));
    const isListed = (holder: Element): boolean => closest(holder, ROWS) !== undefined && !isChip(holder);
    const rows = (holders.length ? holders : holdersIn(regionOf(trigger)).filter(isListed))
      .filter((holder) => !this.known.has(holder) && isSeen(holder) && !holder.matches('input') && !isChip(holder))
      .filter((holder) => !closest(holder, '[role=tooltip], [role=alert], [role=status]'))
      .map(
        (holder) =>
          lineage(holder)
            .slice(0, 3)
            .find((at) => at.matches(ROWS) && holdersIn(at, Boolean, 4).length < 4 && !places.includes(at)) ?? holder,
      );
    return [...new Set(rows)];
  }

  /** The layers that lie just below or above the control. */
  private layers(): Element[] {
    const { left, top, bottom, width } = boxOf(this.trigger).getBoundingClientRect();
    const points = GAPS.flatMap((gap) => [bottom + gap, top - gap]).flatMap(
      (y) =>
        [
          [left + 16, y],
          [left + width / 2, y],
        ] as const,
    );
    const layers = points.flatMap(([x, y]) => {
      const hit = elementAt(x, y);
      return (hit && layerOf(hit, this.trigger)) ?? [];
    });
    return [...new Set(layers)];
  }
}
