// Fields that are typed into piece by piece: one-time codes, and dates with a box for day, month and year.
import { quote, tidy } from '../../base/text.ts';
import { idOf } from '../dom/handles.ts';
import { daysIn, pad, timeIn } from './dates.ts';
import type { Refusal } from './matching.ts';
import { ambiguityOf } from './pickers.ts';
import type { Widget } from './widgets.ts';

export interface Piece {
  id: number;
  text: string;
}

const UNITS = {
  year: /year|yyyy/i,
  month: /month|^mm$/i,
  day: /day(?!period)|^dd$/i,
  hour: /hour/i,
  minute: /minute/i,
  second: /second/i,
  half: /meridiem|am.pm|dayperiod/i,
};
const UNITS_BY_LIMIT: Record<string, Unit> = { 9999: 'year', 12: 'month', 28: 'day', 29: 'day', 30: 'day', 31: 'day' };

type Unit = keyof typeof UNITS;

export function unitOf(segment: Element): Unit | undefined {
  const name = segment.getAttribute('data-type') ?? segment.ariaLabel?.split(',')[0] ?? '';
  return (
    (Object.keys(UNITS) as Unit[]).find((unit) => UNITS[unit].test(name)) ?? UNITS_BY_LIMIT[segment.ariaValueMax ?? '']
  );
}

/** What the segments hold, as `YYYY-MM-DD HH:MM`, or nothing while one is blank. */
export function dateIn(segments: Element[]): string {
  const texts = new Map(segments.map((segment) => [unitOf(segment), tidy(segment.textContent ?? '')]));
  const numbers = new Map(
    segments.map((segment) => [unitOf(segment), segment.ariaValueNow ?? /\d+/.exec(segment.textContent ?? '')?.[0]]),
  );
  if ([...numbers].some(([unit, number]) => unit !== 'half' && !number)) return '';
  const join = (units: Unit[], mark: string): string =>
    units
      .flatMap((unit) => (numbers.has(unit) ? pad(Number(unit === 'hour' ? texts.get(unit) : numbers.get(unit))) : []))
      .join(mark);
  return tidy(
    `${join(['year', 'month', 'day'], '-')} ${timeIn(`${join(['hour', 'minute', 'second'], ':')} ${texts.get('half') ?? ''}`) ?? ''}`,
  );
}

/** What to type into each part. */
export function piecesOf({ kind, parts }: Widget, value: string): Piece[] | Refusal {
  const pieces = (textFor: (part: Element, at: number) => string): Piece[] =>
    parts.map((part, at) => ({ id: idOf(part), text: textFor(part, at) }));
  if (!value) return pieces(() => '');
  if (kind === 'cells') {
    const characters = Array.from(value.replace(/[\s-]/g, ''));
    if (characters.length !== parts.length)
      return { refused: `takes ${parts.length} characters, not ${characters.length}` };
    return pieces((_, at) => characters[at] as string);
  }
  const [day] = daysIn(value);
  const [hour, minute, second = 0] = timeIn(value)?.split(':').map(Number) ?? [];
  const hasHalves = parts.some((part) => unitOf(part) === 'half');
  const numbers = { ...day, minute, second, hour: hasHalves && hour !== undefined ? hour % 12 || 12 : hour };
  const typed = pieces((part) => {
    const unit = unitOf(part);
    if (unit === 'half') return (hour ?? 0) < 12 ? 'A' : 'P';
    const number = unit && numbers[unit];
    return number === undefined ? '' : pad(number);
  });
  if (typed.every(({ text }) => text)) return ambiguityOf(value) ?? typed;
  return { refused: `does not take ${quote(value)}. It needs ${parts.map(unitOf).join(', ')}, as in 2030-01-31 14:30` };
}
