// Clicks in a calendar mean the date that they put into a field, not the cells that were hit on the way.
import { closest, queryAll } from '../dom/tree.ts';
import { send } from './report.ts';
import { see } from './seen.ts';

const CALENDARS =
  '[class*=datepicker i], [class*=date-picker i], [class*=calendar i], [class*=picker-panel i], [class*=PickersLayout], [class*=picker-dropdown i]';
const DATE = /\d{1,4}\W\d{1,2}\W\d{1,4}|\d.*\d{4}/;

let visit: { clicks: number; before: Map<HTMLInputElement, string> } | undefined;

/** Reports the date that the clicks so far have picked, if they have. */
export function leaveCalendar(): void {
  const { clicks = 0, before = [] } = visit ?? {};
  visit = undefined;
  const changed = [...before].filter(
    ([input, value]) => input.isConnected && input.value !== value && DATE.test(input.value),
  );
  const [input] = changed.find(([each]) => each.checkVisibility()) ?? [];
  if (input) send({ event: 'date', clicks, target: see(input), value: input.value });
}

/** Called before each press is reported. */
export function notePress(element: Element): void {
  const isInCalendar = closest(element, CALENDARS) !== undefined && !element.matches('input');
  if (!isInCalendar) return leaveCalendar();
  visit ??= { clicks: 0, before: new Map(queryAll<HTMLInputElement>('input').map((input) => [input, input.value])) };
  visit.clicks++;
}
