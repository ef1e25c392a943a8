// Made-up values for a form's fields. None of them ever reaches the app.
import { snakeCase } from '../../runtime/base/text.ts';
import type { FieldInfo } from '../../runtime/page/fields/describe.ts';
import type { Value } from '../../runtime/page/fields/values.ts';

const BY_TYPE: Record<string, string> = {
  date: '2031-03-14',
  time: '09:26',
  'datetime-local': '2031-03-14T09:26',
  month: '2031-03',
  week: '2031-W11',
  color: '#31a4c5',
};
const BY_LABEL: Array<[RegExp, (word: string, index: number) => string]> = [
  [/e_?mail/, (word) => `${word}@example.com`],
  [/(^|_)(url|website|uris?|link)(_|$)/, (word) => `https://example.com/${word}`],
  [/colou?r/, () => '#31a4c5'],
  [/(^|_)(tel|phone|mobile)/, (_, index) => `555010${index}`],
  [/number|amount|price|quantity|(^|_)(port|age|count)$/, (_, index) => String(31 + index)],
  [/(^|_)date/, () => '2031-03-14'],
];

/** A text of the kind that the label asks for. */
export function sampleText(label: string, index: number): string {
  const word = `sample${String.fromCharCode(97 + (index % 26))}qz`;
  return BY_LABEL.find(([pattern]) => pattern.test(snakeCase(label)))?.[1](word, index) ?? word;
}

/** A value that the field will take, different for each `index`, or nothing if none can be made up. */
export function sampleFor(field: FieldInfo, index: number): Value | undefined {
  const { kind, inputType = '', label, options = [], value, multiple, secret, aliases } = field;
  if (secret) return /old|current/i.test(`${label} ${aliases.join(' ')}`) ? 'Sample-old-9qz!' : 'Sample-new-7xk!';
  if (kind === 'toggle') return value !== true;
  if (kind === 'text' || kind === 'editor' || kind === 'picker')
    return BY_TYPE[inputType] ?? sampleText(`${inputType} ${label}`, index);
  const option = options.findLast((each) => /[\p{L}\p{N}]/u.test(each) && ![value].flat().includes(each));
  return option !== undefined && multiple ? [option] : option;
}
