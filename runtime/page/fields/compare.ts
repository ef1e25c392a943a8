// Tells an app's harmless reformatting of a text from the loss of it.
import { essence, tidy } from '../../base/text.ts';
import { isSameDate } from './dates.ts';

export type Likeness = 'same' | 'reformatted' | 'truncated' | 'changed';

const AMOUNT = /^([-−]?)\s*(?:\p{Sc}|[A-Z]{1,2}\$|[A-Z]{3} )?\s*([-−]?)([\d.,'\s]*\d)\.?\s*(\p{Sc}|%|\p{L}{1,3})?$/u;
/** What masks put between the digits of phone, card and account numbers. */
const SEPARATORS = /[\s().\-/+:]/g;
const SHORTEST_PHONE_NUMBER = 7;

/** The numbers that a text can stand for: `1,234` has two. */
function amountsIn(text: string): number[] {
  const [, minus, lateMinus, digits] = AMOUNT.exec(text) ?? [];
  if (!digits) return [];
  const readings = [
    /^(\d*|\d{1,3}([,' ]\d{2,3})*[,' ]\d{3})(\.\d+)?$/.test(digits) && digits.replace(/[,' ]/g, ''),
    /^(\d*|\d{1,3}([. ]\d{3})+)(,\d+)?$/.test(digits) && digits.replace(/[. ]/g, '').replace(',', '.'),
  ];
  const isExact = (reading: string | false): boolean => reading !== false && reading.length <= 15;
  return readings.filter(isExact).map((reading) => Number(reading) * (minus || lateMinus ? -1 : 1));
}

function isSubsequence(part: string, whole: string): boolean {
  let at = 0;
  for (const character of whole) if (part.startsWith(character, at)) at += character.length;
  return at === part.length;
}

/** Whether `international` is the phone number `national` with a calling code before it. */
function isSameNumberAbroad(national: string, international: string): boolean {
  const [short, long] = [national.replace(SEPARATORS, '').replace(/^0/, ''), international.replace(SEPARATORS, '')];
  const isPair = international.startsWith('+') && !national.startsWith('+') && /^\d+$/.test(long);
  return (
    isPair &&
    short.length >= SHORTEST_PHONE_NUMBER &&
    long.endsWith(short) &&
    long.length - short.length <= 3 &&
    new RegExp(`^\\+${long.slice(0, -short.length)}(\\D|${short}$)`).test(international)
  );
}

function isReformatted(wanted: string, actual: string): boolean {
  if (
    [actual, actual.replace(/^https?:\/\//, '')].some((text) => text.toLowerCase() === wanted.toLowerCase()) ||
    isSameDate(wanted, actual)
  )
    return true;
  const [[amount], shown] = [amountsIn(wanted), amountsIn(actual)];
  if (amount !== undefined && shown.length) {
    const unit = essence(wanted).replace(/\d/g, '');
    const losesZeros = /^0\d/.test(wanted) && !essence(actual).includes(essence(wanted));
    return shown.includes(amount) && essence(actual).includes(unit) && !losesZeros;
  }
  // The blanks of a mask that is still incomplete.
  if (actual.includes('_') && !wanted.includes('_')) return false;
  if (isSameNumberAbroad(wanted, actual) || isSameNumberAbroad(actual, wanted)) return true;
  const [core, held] = [essence(wanted), essence(actual)];
  const isNumbering = /\d/.test(wanted) && !/\p{L}{5}|@/u.test(wanted) && !/^-?\d*[.,]\d+$/.test(wanted);
  const kept = wanted.toLowerCase().replace(isNumbering ? SEPARATORS : /\s/g, '');
  return core !== '' && core === held && isSubsequence(kept, actual.toLowerCase());
}

export function compareText(wanted: string, actual: string): Likeness {
  if (wanted.replace(/\r\n?/g, '\n') === actual) return 'same';
  if (isReformatted(tidy(wanted), tidy(actual))) return 'reformatted';
  const held = essence(actual);
  return held && held !== essence(wanted) && essence(wanted).startsWith(held) ? 'truncated' : 'changed';
}

export const isKept = (likeness: Likeness): boolean => likeness === 'same' || likeness === 'reformatted';
