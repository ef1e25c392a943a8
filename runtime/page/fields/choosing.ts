// The page's half of choosing from a dropdown or a list box. One is in hand at a time.
import { essence, quote, tidy, words } from '../../base/text.ts';
import { idOf } from '../dom/handles.ts';
import { skipAnimations } from '../dom/motion.ts';
import { DIALOGS, isVisible } from '../dom/state.ts';
import { pieceOf } from '../dom/text.ts';
import { closest, contains, elementAt, focusedElement, queryAll } from '../dom/tree.ts';
import { aimAt, keepIdentity } from '../pointer.ts';
import { waitUntil } from '../watch.ts';
import { aliasesOf } from './aliases.ts';
import {
  boxOf,
  hiddenInputOf,
  inputOf,
  isMultiple,
  REMOVERS,
  regionOf,
  removerOf,
  selectBehind,
  TEXT_BOXES,
  valueHolders,
} from './dropdowns.ts';
import type { Job } from './fill.ts';
import { isPartlyDrawn, scrollerOf, scrollThrough, scrollTo } from './long-lists.ts';
import { type Match, type MatchMethod, matchChoice, type Refusal } from './matching.ts';
import { isFloating, isSeen, layerOf } from './parts.ts';
import { isChosen, type Option, optionAt, Popup } from './popup.ts';
import { noteProof } from './proof.ts';
import { surfaceOf } from './reach.ts';
import { widgetFor } from './steps.ts';
import { asList, heldBy } from './values.ts';

/** The row that makes a new option of the typed text. */
const CREATES = /^(create|add|use|new)\b/i;

/** What stands for chosen values that there is no room for. */
const TALLY = /^\+\s*\d+\b|^\d+ \D*(selected|chosen|items?|more)\b|^none( selected)?$/i;

export interface Pick {
  id: number;
  label: string;
  /** The texts that the control may show for it. */
  names: string[];
  matchMethod: MatchMethod;
  /** Pressing it would take it away. */
  isChosen: boolean;
}

export interface Look {
  found: Pick | Refusal;
  isOpen: boolean;
  /** More options may come, by waiting or by scrolling. */
  isLoading: boolean;
  canScroll: boolean;
  isPartlyDrawn: boolean;
  canSearch: boolean;
}

let popup: Popup;
let multiple = false;
/** The hidden input that sends the value, if it was empty at the start. */
let emptyCarrier: HTMLInputElement | undefined;
let shownAround: string[] = [];
/** The box that we have typed a search into. */
let searchBox: HTMLInputElement | undefined;

const triggerFor = (job: Job): Element => widgetFor(job).element;

const piecesAround = (trigger: Element): string[] => valueHolders(trigger, regionOf(trigger)).map(pieceOf);

function searchBoxOf(trigger: Element): HTMLInputElement | undefined {
  const [focused, [first]] = [focusedElement(), popup.options()];
  const layer = first && layerOf(first.element, trigger);
  const isOwn = focused?.matches(TEXT_BOXES) && (contains(boxOf(trigger), focused) || isFloating(focused, trigger));
  const boxes = [
    isOwn ? focused : undefined,
    inputOf(trigger),
    ...(layer ? queryAll(TEXT_BOXES, layer).filter(isSeen) : []),
  ];
  return (boxes as Array<HTMLInputElement | undefined>).find(
    (box) => box && !box.readOnly && box.ariaReadOnly !== 'true',
  );
}

/** Some lists mark the option that the keyboard is on as selected. A control that shows all its values tells which it is. */
function isTaken({ element, label, title }: Option, job: Job): boolean {
  if (!multiple || !isChosen(element)) return false;
  const trigger = triggerFor(job);
  const isActive = inputOf(trigger)?.getAttribute('aria-activedescendant') === element.id;
  if (!isActive && !selectBehind(trigger)) return true;
  return valuesIn(job).some((value) => value === label || value === title || TALLY.test(value));
}

function pickOf(option: Option, { matchMethod }: Match, job: Job, label = option.label): Pick {
  const { element, title, value } = option;
  keepIdentity(element, () => optionAt(element).label === option.label);
  multiple ||= closest(element, '[aria-multiselectable=true]') !== undefined;
  const names = [label, title ?? [], value ?? []].flat();
  return { id: idOf(element), label, names, matchMethod, isChosen: isTaken(option, job) };
}

function findIn(options: Option[], wanted: string, job: Job): Pick | Refusal {
  const match = matchChoice(options, wanted, job.options);
  if ('index' in match) return pickOf(options[match.index] as Option, match, job);
  const creator = options.find(
    ({ label }) => CREATES.test(label) && label.replace(/["”'…]|\.\.\.$/g, '').endsWith(` ${wanted}`),
  );
  return creator && match.missing && !job.options.exact
    ? pickOf(creator, { index: 0, matchMethod: 'fuzzy' }, job, wanted)
    : match;
}

const holdsWords = (whole: string, part: string): boolean =>
  essence(part) !== '' && ` ${words(whole).join(' ')} `.includes(` ${words(part).join(' ')} `);

/** A control may show less of an option than its row does, or more. */
const isShowing = (piece: string, { label, names }: Pick, isNew: boolean): boolean =>
  names.some((name) => name.toLowerCase() === piece.toLowerCase()) ||
  (isNew && (holdsWords(label, piece) || holdsWords(piece, label) || aliasesOf(label).includes(piece)));

/** Several values may be shown as one text, with commas. */
function valuesIn(job: Job): string[] {
  const trigger = triggerFor(job);
  const held = asList(heldBy(widgetFor(job))).filter(Boolean);
  const showsOurSearch = searchBox && popup.isOpen && !selectBehind(trigger) && !valueHolders(trigger).length;
  if (multiple && showsOurSearch && held[0] === tidy(searchBox?.value ?? '')) return [];
  const isJoined =
    multiple &&
    held.length === 1 &&
    !selectBehind(trigger) &&
    !valueHolders(trigger).some((holder) => removerOf(holder, trigger));
  return isJoined ? (held[0] as string).split(/,\s*/) : held;
}

function chosenNow(job: Job): { values: string[]; multiple: boolean } {
  multiple ||= job.kind === 'dropdown' && isMultiple(triggerFor(job));
  const marked =
    multiple && !selectBehind(triggerFor(job)) ? popup.options().filter((option) => isTaken(option, job)) : [];
  const labels = marked.map(({ label }) => label);
  // A list that is filtered or partly drawn does not show every chosen option.
  const others = valuesIn(job).filter(
    (value) =>
      !(multiple && TALLY.test(value)) && !marked.some(({ label, title }) => value === label || value === title),
  );
  return { values: [...labels, ...others], multiple };
}

export const choosingApi = {
  takeUpList(job: Job): { inDialog: boolean } {
    const trigger = triggerFor(job);
    popup = new Popup(trigger);
    searchBox = undefined;
    multiple = job.multiple || asList(job.value).length > 1;
    shownAround = piecesAround(trigger);
    const carrier = hiddenInputOf(trigger);
    emptyCarrier = carrier?.value ? undefined : carrier;
    return { inDialog: closest(trigger, DIALOGS) !== undefined };
  },

  /** Where a press opens or closes the list, and touches neither an option nor a chosen value's button. */
  openerFor(job: Job): number | undefined {
    const trigger = triggerFor(job);
    const surfaces = [inputOf(trigger) ?? [], trigger].flat().map(surfaceOf);
    const opener = surfaces.find((surface): surface is Element => {
      const aim = surface instanceof Element && aimAt(surface);
      const hit = aim && 'x' in aim && elementAt(aim.x, aim.y);
      const button = hit && closest(hit, `${REMOVERS}, a[href]`);
      if (!hit || (button && !contains(button, trigger) && button !== trigger)) return false;
      return !popup.options().some(({ element }) => contains(element, hit));
    });
    return opener && idOf(opener);
  },

  /** Waits up to `ms` for the very option, and says what there is. */
  async lookFor(job: Job, wanted: string, ms: number): Promise<Look> {
    let options: Option[] = [];
    let found: Pick | Refusal = { refused: '' };
    await waitUntil(() => {
      skipAnimations();
      options = popup.options();
      multiple ||= options.some(({ element }) => closest(element, '[aria-multiselectable=true]'));
      found = findIn(options, wanted, job);
      return 'id' in found && found.matchMethod === 'exact';
    }, ms);
    return {
      found,
      isOpen: popup.isOpen,
      isLoading: popup.isLoading,
      canScroll: scrollerOf(options) !== undefined,
      isPartlyDrawn: isPartlyDrawn(options),
      canSearch: job.kind === 'dropdown' && searchBoxOf(triggerFor(job)) !== undefined,
    };
  },

  async scrollFor(job: Job, wanted: string): Promise<Pick | Refusal> {
    const scroller = scrollerOf(popup.options());
    if (!scroller) return findIn(popup.options(), wanted, job);
    const rows = await scrollThrough(popup, scroller, wanted);
    const match = matchChoice(rows, wanted, job.options);
    const row = 'index' in match ? rows[match.index] : undefined;
    if (!row || 'refused' in match) return match as Refusal;
    const drawn = await scrollTo(popup, scroller, row.scrollTop - scroller.clientHeight / 3);
    const option = drawn.find(({ label }) => label === row.label);
    return option
      ? pickOf(option, match, job)
      : { refused: `lost the option ${quote(row.label)} while it was scrolled` };
  },

  /** Selects the text of the search box, and says whether it has any. */
  takeUpSearch(job: Job): boolean {
    searchBox = searchBoxOf(triggerFor(job));
    searchBox?.focus();
    searchBox?.select();
    return Boolean(searchBox?.value);
  },

  /** Waits up to `ms` for the popup to go, and says whether it has. */
  async closed(ms: number): Promise<boolean> {
    return (await waitUntil(() => (skipAnimations(), !popup.isOpen), ms)) ?? false;
  },

  /** What a popup that closes on neither Escape nor blur is waiting for. */
  pressBeside(job: Job): void {
    const beside = closest(triggerFor(job), `${DIALOGS}, form`) ?? document.body;
    for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click'])
      beside.dispatchEvent(new PointerEvent(type, { bubbles: true, composed: true }));
  },

  chosenNow,

  /** Waits up to `ms` for the chosen values to be other than `values`. */
  async chosenAfter(job: Job, values: string[], ms: number): Promise<string[]> {
    await waitUntil(() => chosenNow(job).values.join() !== values.join(), ms);
    return chosenNow(job).values;
  },

  /** The button that takes `value` away or, without one, empties the control. */
  removerFor(job: Job, value?: string): number | undefined {
    const trigger = triggerFor(job);
    const holder = valueHolders(trigger).find((at) => pieceOf(at) === value);
    const remover =
      value === undefined
        ? queryAll(REMOVERS, regionOf(trigger)).findLast((at) => isVisible(at) && !contains(at, trigger))
        : holder && removerOf(holder, trigger);
    return remover && idOf(remover);
  },

  /** Whether the text in the input is itself what the form sends, so that it needs no option. */
  takesFreeText(job: Job): boolean {
    const trigger = triggerFor(job);
    const input = inputOf(trigger);
    if (
      !input ||
      input.readOnly ||
      multiple ||
      selectBehind(trigger) ||
      regionOf(trigger).querySelector('input[type=hidden]')
    )
      return false;
    return Boolean(input.name && input.form);
  },

  /** Gives what the control shows, if it shows every pick. `ticked` are those that the open list showed as chosen. */
  proveChoices(job: Job, picks: Pick[], ticked: string[]): { readback: string } | Refusal {
    const widget = widgetFor(job);
    if (!widget.element.isConnected || (!isVisible(widget.element) && !isVisible(boxOf(widget.element))))
      return { readback: picks.map(({ label }) => label).join(', ') };
    const shown = [...asList(heldBy(widget)), ...valuesIn(job)];
    const before = asList(job.before);
    const added =
      job.kind === 'dropdown' && !selectBehind(widget.element)
        ? piecesAround(widget.element).filter((piece) => !shownAround.includes(piece))
        : [];
    // The chip of "Guinea-Bissau" says nothing of "Guinea".
    const mayBeLoose = (piece: string): boolean =>
      !before.includes(piece) && !picks.some((pick) => isShowing(piece, pick, false));
    const lost = picks.find(
      (pick) =>
        !ticked.includes(pick.label) &&
        !shown.some((piece) => isShowing(piece, pick, mayBeLoose(piece))) &&
        !added.some((piece) => isShowing(piece, pick, false)),
    );
    const readback = asList(heldBy(widget)).join(', ') || picks.map(({ label }) => label).join(', ');
    if (lost)
      return {
        refused: `did not keep the option ${quote(lost.label)}${shown[0] ? `, and shows ${quote(readback)}` : ''}`,
      };
    const isLeftOver = (piece: string): boolean =>
      before.includes(piece) && !TALLY.test(piece) && !picks.some((pick) => isShowing(piece, pick, true));
    const leftOver = multiple && !job.options.append && valuesIn(job).find(isLeftOver);
    if (leftOver) return { refused: `still holds ${quote(leftOver)}` };
    if (picks.length && emptyCarrier?.isConnected && !emptyCarrier.value)
      return { refused: `shows ${quote(readback)}, but never committed it to the form` };
    noteProof(job.id, widget, job.value, { likeness: 'same', actual: readback });
    return { readback };
  },
};
