// Pickers of a first and a last day, which keep neither until they have both.
import { elementIfThere } from '../dom/handles.ts';
import { lineage, queryAll } from '../dom/tree.ts';
import { type Day, dayIn } from './dates.ts';
import { drawsEdge } from './dropdowns.ts';
import type { Request } from './fill.ts';
import { classesOf } from './parts.ts';
import { asText, type Value } from './values.ts';

const BOX_REACH = 4;

const setAlong = new WeakMap<Element, string>();

export interface RangeEnd {
  id: number;
  text: string;
  day?: Day;
}

/** Both ends, the first one first, if `input` is one of them and `requests` give each a value. */
export function rangeOf(input: Element, requests: Request[]): RangeEnd[] | undefined {
  // Two pickers side by side have an outline each, and are set one by one.
  const box = lineage(input).slice(0, BOX_REACH).find(drawsEdge);
  const inputs = box && /range/i.test(classesOf(box)) ? queryAll('input', box) : [];
  const ends = inputs.flatMap((end) => {
    const request = requests.find(({ id }) => elementIfThere(id) === end);
    return request ? { id: request.id, text: asText(request.value), day: dayIn(asText(request.value)) } : [];
  });
  if (ends.length !== 2) return undefined;
  for (const { id, text } of ends) if (elementIfThere(id) !== input) setAlong.set(elementIfThere(id) as Element, text);
  return ends;
}

/** True once for the other end of a range that has just been planned. */
export const wasSetAlong = (input: Element, value: Value): boolean =>
  setAlong.get(input) === asText(value) && setAlong.delete(input);
