// Calendar dates as people and apps write them.
export interface Day {
  year: number;
  /** From 1. */
  month: number;
  day: number;
}

const LONGEST_DATE = 80;
const WEEKDAY = /^(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?$/i;
const TIME = /(?:T|\b)(\d{1,2}):(\d\d)(?::(\d\d))?\s*(?:([ap])\.?m\b\.?)?/i;

let monthsByName: Map<string, number> | undefined;

/** The month that a word names, in English or in the page's language. */
export function monthNamed(word: string): number | undefined {
  if (!monthsByName) {
    monthsByName = new Map([['sept', 9]]);
    const language = /^[a-z]{2,3}\b/i.exec(globalThis.document?.documentElement.lang ?? '')?.[0];
    for (const locale of [language ?? 'en', 'en']) {
      for (const style of ['long', 'short'] as const) {
        const format = new Intl.DateTimeFormat(locale, { month: style });
        for (let month = 1; month <= 12; month++) {
          const name = format.format(new Date(2001, month - 1, 15));
          monthsByName.set(name.toLowerCase().replace('.', ''), month);
        }
      }
    }
  }
  return monthsByName.get(word.toLowerCase());
}

const exists = ({ year, month, day }: Day): boolean =>
  month >= 1 && month <= 12 && day >= 1 && day <= new Date(year, month, 0).getDate();

export const pad = (number: number, length = 2): string => String(number).padStart(length, '0');

export const isoOf = ({ year, month, day }: Day): string => `${pad(year, 4)}-${pad(month)}-${pad(day)}`;

/** The days that a text can stand for: `03/05/2024` has two, month first. */
export function daysIn(text: string): Day[] {
  if (text.length > LONGEST_DATE) return [];
  const date = text.replace(TIME, ' ');
  const digits = date.match(/\d+/g) ?? [];
  const [a = 0, b = 0, c = 0] = digits.map(Number);
  const month = (date.match(/\p{L}{3,}/gu) ?? []).map(monthNamed).findLast(Boolean);
  const [startsWithYear, endsWithYear] = [digits[0]?.length === 4, digits.at(-1)?.length === 4];
  if (startsWithYear === endsWithYear || digits.length !== (month ? 2 : 3)) return [];
  if (month) return [startsWithYear ? { year: a, month, day: b } : { year: b, month, day: a }].filter(exists);
  if (startsWithYear) return [{ year: a, month: b, day: c }].filter(exists);
  const readings = [{ year: c, month: a, day: b }];
  if (a !== b) readings.push({ year: c, month: b, day: a });
  return readings.filter(exists);
}

/** The time of day in a text, as `HH:MM`, with seconds only if there are some. */
export function timeIn(text: string): string | undefined {
  const [, hours, minutes, seconds, half] = TIME.exec(text) ?? [];
  if (!hours) return undefined;
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  return `${pad(hour)}:${minutes}${Number(seconds) ? `:${seconds}` : ''}`;
}

/** The day that a text names beyond doubt, if it names nothing else. */
export function dayIn(text: string): Day | undefined {
  const [day, other] = daysIn(text);
  return other || timeIn(text) ? undefined : day;
}

/** Whether `shown` is the date, and the time if one was asked for, that `wanted` names. */
export function isSameDate(wanted: string, shown: string): boolean {
  const time = timeIn(wanted);
  if (time && time !== timeIn(shown)) return false;
  if (time && !`${wanted}${shown.replace(TIME, '')}`.replace(TIME, '').trim()) return true;
  const [day, other] = daysIn(wanted);
  const candidates = daysIn(shown);
  const isProse = wanted.match(/\p{L}{3,}/gu)?.some((word) => !monthNamed(word) && !WEEKDAY.test(word));
  if (!day || isProse) return false;
  // An ambiguous date must keep the order in which it was written.
  return (other ? candidates.slice(0, 1) : candidates).some((candidate) => isoOf(candidate) === isoOf(day));
}
