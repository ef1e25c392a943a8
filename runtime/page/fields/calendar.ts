// Date fields that are text inputs: the format they want, and the calendars they open.
import { elementOf, idOf } from '../dom/handles.ts';
import { skipAnimations } from '../dom/motion.ts';
import { isDisabled, isVisible } from '../dom/state.ts';
import { holdersIn, pieceOf, textOf } from '../dom/text.ts';
import { closest, contains, lineage, queryAll } from '../dom/tree.ts';
import { nextFrame, waitUntil } from '../watch.ts';
import { type Day, daysIn, isoOf, monthNamed, pad } from './dates.ts';
import { REMOVERS } from './dropdowns.ts';
import type { Refusal } from './matching.ts';
import { classesOf, labelsOf, OPENERS, referredBy, wrappersOf } from './parts.ts';
import { announce } from './typing.ts';

const FORMAT =
  /\b(?:(?:y{4}|a{4}|j{4})([-/. ])mm?\1(?:dd?|jj|tt)|(?:mm?([-/. ])dd?\2|(?:dd?|jj|tt)([-/. ])mm?\3)(?:y{4}|a{4}|j{4}))\b/i;
const DATE_CLASS = /date-?(time-?)?(picker|editor|input)|calendar|pickr|(^|[\s_-])picker/i;
const BUTTON_REACH = 3;
const TURN_MS = 1000;

/** Some pickers hide the input that they were made from behind one that shows the date nicely. */
const twinOf = ({ previousElementSibling: twin }: Element): Element[] => (twin?.matches('[type=hidden]') ? [twin] : []);

/** A button that shows the chosen date, rather than the icon beside an input. */
function isDateButton(button: Element): boolean {
  const text = textOf(button);
  const isNamedSo =
    /^(pick|choose|select) (a )?date/i.test(text) ||
    daysIn(text).length > 0 ||
    (DATE_CLASS.test(classesOf(button)) && labelsOf(button).length > 0);
  return isNamedSo && !button.parentElement?.querySelector('input:not([type=hidden])');
}

export const opensCalendar = (input: Element): boolean =>
  input.matches(OPENERS)
    ? isDateButton(input)
    : input.matches('input') &&
      (input.matches('[aria-haspopup=grid], [data-provide=datepicker]') ||
        [...lineage(input).slice(0, 4), ...twinOf(input)].some(
          (at) => DATE_CLASS.test(`${at.localName} ${classesOf(at)}`) && !at.matches('form, body'),
        ));

/** `day` in the format that the input's placeholder, label or hint spells out, if one does. */
export function inFormatOf(input: Element, day: Day): string | undefined {
  const notes = [...labelsOf(input), ...referredBy(input, 'aria-describedby')].map(textOf);
  const hints = ['placeholder', 'data-date-format', 'title', 'aria-label'].map((name) => input.getAttribute(name));
  const format = FORMAT.exec([...hints, ...notes].join(' '))?.[0];
  return format?.replace(/[a-z]+/gi, (part) =>
    pad(part.length === 4 ? day.year : /m/i.test(part) ? day.month : day.day, part.length),
  );
}

interface Sheet {
  /** From the first of the month to its last. */
  days: Element[];
  /** The days with their heading and buttons. */
  frame: Element;
  /** In months since the year 0. */
  month: number;
}

const monthsTo = ({ year, month }: Pick<Day, 'year' | 'month'>): number => year * 12 + month - 1;

function headingIn(frame: Element, days: Element[]): number | undefined {
  const chosen = queryAll<HTMLInputElement>('select, input', frame)
    .filter(isVisible)
    .map((control) => (control instanceof HTMLSelectElement ? control.selectedOptions[0]?.label : control.value));
  const written = holdersIn(frame).filter((holder) => !holder.matches('option') && !days.includes(holder));
  const text = [...chosen, ...written.map(pieceOf)].join(' ');
  const year = /\b\d{4}\b/.exec(text)?.[0];
  const month =
    (text.match(/\p{L}{3,}/gu) ?? []).map(monthNamed).find(Boolean) ?? Number(/(\d+)\s*[月월]/.exec(text)?.[1]);
  return year && month ? monthsTo({ year: Number(year), month }) : undefined;
}

/** A calendar is any run of the numbers from 1 to at least 28 under the name of a month. */
function sheets(): Sheet[] {
  const runs: Element[][] = [];
  for (const cell of holdersIn(undefined, (text) => /^\d\d?$/.test(text))) {
    const number = Number(pieceOf(cell));
    if (number === 1 && !cell.matches('option')) runs.push([cell]);
    else if (number === (runs.at(-1)?.length ?? 0) + 1) runs.at(-1)?.push(cell);
  }
  return runs
    .filter((days) => days.length >= 28 && days.length <= 31)
    .flatMap((days) => {
      const around = lineage(days[0] as Element).filter((at) => contains(at, days.at(-1) as Element));
      for (const frame of around.slice(0, 7)) {
        const month = headingIn(frame, days);
        if (month !== undefined) return [{ days, frame, month }];
      }
      return [];
    });
}

function turnerIn({ frame }: Sheet, isBack: boolean, byYear: boolean): Element | undefined {
  const says = (button: Element): string =>
    `${[...button.attributes].map(({ name, value }) => (name === 'class' ? value.replace(/\S*[[:]\S*/g, '') : value)).join(' ')} ${button.matches('button, a, th') ? button.textContent : ''}`;
  const fits = (button: Element): boolean =>
    (isBack ? /prev|arrow-left|[‹«←<]/i : /next|arrow-right|[›»→>]/i).test(says(button)) &&
    /year|super|d-arrow/i.test(says(button)) === byYear &&
    !/^\d+$/.test(button.textContent?.trim() ?? '') &&
    !/disabled/.test(classesOf(button)) &&
    isVisible(button) &&
    !isDisabled(button);
  for (const scope of lineage(frame)
    .slice(0, 3)
    .filter((at) => !at.matches('body, form'))) {
    const turner = ['button, a, [role=button]', 'th, span, div'].flatMap((tags) => queryAll(tags, scope)).find(fits);
    if (turner) return turner;
  }
  return undefined;
}

let standing: Element[] = [];

const openSheets = (): Sheet[] => (skipAnimations(), sheets().filter(({ frame }) => !standing.includes(frame)));

/** Where the heading lets the year be chosen, that saves turning hundreds of pages. */
async function jumpToYear(year: number): Promise<void> {
  const [sheet] = openSheets();
  const controls = sheet ? queryAll<HTMLInputElement | HTMLSelectElement>('select, input', sheet.frame) : [];
  const control = controls.find((at) => /^\d{4}$/.test(at.value) && isVisible(at));
  if (!control || control.value === String(year)) return;
  if (control instanceof HTMLSelectElement && ![...control.options].some(({ value }) => value === String(year))) return;
  control.value = String(year);
  announce(control, 'input', 'change', 'keyup');
  await nextFrame();
}

export const calendarApi = {
  /** Notes the calendars that are not this field's. */
  noteCalendars(): void {
    standing = sheets().map(({ frame }) => frame);
  },

  /** The button beside an input that does not open its calendar itself. */
  calendarButtonOf(id: number): number | undefined {
    const opens = (button: Element): boolean =>
      isVisible(button) &&
      /calendar|(^|[^a-z])date/i.test(`${classesOf(button)} ${button.ariaLabel}`) &&
      !button.matches(REMOVERS);
    const buttons = wrappersOf(elementOf(id), BUTTON_REACH).flatMap((at) => queryAll('button, [role=button]', at));
    const button = buttons.find(opens);
    return button && idOf(button);
  },

  calendarIs: async (open: boolean, ms: number): Promise<boolean> =>
    (await waitUntil(() => openSheets().length > 0 === open, ms)) ?? false,

  /** Turns the open calendar to the day's month, and gives the day's cell. */
  async turnTo(day: Day): Promise<number | Refusal> {
    const wanted = monthsTo(day);
    const outOfReach = { refused: `does not offer ${isoOf(day)} in its calendar` };
    await jumpToYear(day.year);
    for (let last = Infinity; ; ) {
      const open = openSheets();
      const cell = open.find(({ month }) => month === wanted)?.days[day.day - 1];
      if (cell)
        return isDisabled(cell) || closest(cell, ':is(td, span, div)[class*=disabled i]') ? outOfReach : idOf(cell);
      const [sheet] = open;
      const distance = Math.abs(wanted - (sheet?.month ?? 0));
      if (!sheet || distance >= last) return outOfReach;
      last = distance;
      const isBack = wanted < sheet.month;
      const turner = (distance > 6 && turnerIn(sheet, isBack, true)) || turnerIn(sheet, isBack, false);
      if (!turner) return outOfReach;
      // Hundreds of real clicks would be slow, and they change no value.
      for (const type of ['mousedown', 'mouseup', 'click'])
        turner.dispatchEvent(new MouseEvent(type, { bubbles: true, composed: true, cancelable: true }));
      await Promise.resolve();
      await waitUntil(() => openSheets().some(({ month }, at) => at === 0 && month !== sheet.month), TURN_MS);
    }
  },
};
