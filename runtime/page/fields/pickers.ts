// The values that the browser's own date, time, colour and range inputs take.
import { quote } from '../../base/text.ts';
import { daysIn, isoOf, timeIn } from './dates.ts';
import type { Refusal } from './matching.ts';

const EXAMPLES: Record<string, string> = {
  date: '2030-01-31',
  'datetime-local': '2030-01-31T14:30',
  time: '14:30',
  month: '2030-01',
  week: '2030-W05',
  color: '#336699',
};

function spell(type: string, text: string): string {
  const [day] = daysIn(text);
  if (type === 'time') return timeIn(text) ?? text;
  if (type === 'color') return text.toLowerCase().replace(/^#(.)(.)(.)$/, '#$1$1$2$2$3$3');
  if (type === 'month') return daysIn(`1 ${text}`).map(isoOf)[0]?.slice(0, 7) ?? text;
  if (!day) return text;
  return type === 'date' ? isoOf(day) : `${isoOf(day)}T${timeIn(text) ?? '00:00'}`;
}

export const ambiguityOf = (text: string): Refusal | undefined =>
  daysIn(text).length > 1
    ? { refused: `cannot tell whether ${quote(text)} is ${daysIn(text).map(isoOf).join(' or ')}` }
    : undefined;

/** `text` as the input spells it, tried on a copy so that a bad value changes nothing. */
export function pickerValue(input: HTMLInputElement, text: string): string | Refusal {
  const copy = input.cloneNode() as HTMLInputElement;
  const value = input.type === 'range' ? String(Number(text)) : spell(input.type, text.trim());
  copy.value = value;
  if (copy.value === value && !copy.validity.rangeOverflow && !copy.validity.rangeUnderflow)
    return ambiguityOf(text) ?? value;
  const range = `from ${input.min || 0} to ${input.max || 100} in steps of ${input.step || 1}`;
  const rule = input.type === 'range' ? `It goes ${range}` : `Write it like ${EXAMPLES[input.type]}`;
  return {
    refused: `does not take ${quote(text)}. ${copy.value === value ? copy.validationMessage.replace(/\.$/, '') : rule}`,
  };
}
