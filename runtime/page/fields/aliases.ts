// Other names for the same option: countries, states, languages, months, and yes or no.
import { essence } from '../../base/text.ts';

const STATES =
  'AL Alabama,AK Alaska,AZ Arizona,AR Arkansas,CA California,CO Colorado,CT Connecticut,DE Delaware,DC District of Columbia,FL Florida,GA Georgia,HI Hawaii,ID Idaho,IL Illinois,IN Indiana,IA Iowa,KS Kansas,KY Kentucky,LA Louisiana,ME Maine,MD Maryland,MA Massachusetts,MI Michigan,MN Minnesota,MS Mississippi,MO Missouri,MT Montana,NE Nebraska,NV Nevada,NH New Hampshire,NJ New Jersey,NM New Mexico,NY New York,NC North Carolina,ND North Dakota,OH Ohio,OK Oklahoma,OR Oregon,PA Pennsylvania,RI Rhode Island,SC South Carolina,SD South Dakota,TN Tennessee,TX Texas,UT Utah,VT Vermont,VA Virginia,WA Washington,WV West Virginia,WI Wisconsin,WY Wyoming,AB Alberta,BC British Columbia,MB Manitoba,NB New Brunswick,NL Newfoundland and Labrador,NS Nova Scotia,ON Ontario,PE Prince Edward Island,QC Quebec,SK Saskatchewan';
const YES = ['Yes', 'true', 'Y', 'on', 'checked'];
const NO = ['No', 'false', 'N', 'off', 'unchecked'];
const SYNONYMS = [
  YES,
  NO,
  ['United States', 'US', 'USA', 'United States of America'],
  ['United Kingdom', 'UK', 'GB', 'Great Britain'],
  ['United Arab Emirates', 'UAE'],
  ['South Korea', 'Republic of Korea', 'Korea, Republic of'],
  ['Czechia', 'Czech Republic'],
  ['Türkiye', 'Turkey'],
  ['New York', 'NYC', 'New York City'],
  [
    'Prefer not to say',
    'Prefer not to answer',
    'Decline to answer',
    'Decline to self-identify',
    'I do not wish to answer',
  ],
  ...STATES.split(',').map((state) => [state.slice(3), state.slice(0, 2)]),
];

export const isCode = (name: string): boolean => /^[A-Z]{2}$/.test(name);

let families: string[][] | undefined;

function allFamilies(): string[][] {
  const language = /^[a-z]{2,3}\b/i.exec(globalThis.document?.documentElement.lang ?? '')?.[0] ?? 'en';
  const letters = Array.from({ length: 26 }, (_, index) => String.fromCharCode(65 + index));
  const codes = letters.flatMap((first) => letters.map((second) => first + second));
  const locales = [...new Set([language, 'en'])];
  const named = (['region', 'language'] as const).flatMap((type) => {
    const namers = locales.map((locale) => new Intl.DisplayNames(locale, { type, fallback: 'none' }));
    return codes.map((code) => [...namers.flatMap((namer) => namer.of(code) ?? []), code]);
  });
  const months = Array.from({ length: 12 }, (_, month) => [
    ...(['long', 'short'] as const).map((style) => new Date(2001, month, 15).toLocaleString('en', { month: style })),
    String(month + 1).padStart(2, '0'),
    String(month + 1),
  ]);
  return [...SYNONYMS, ...named.filter((names) => names.length > 1), ...months];
}

/** The other names of `text`, the usual one first. */
export function aliasesOf(text: string): string[] {
  const key = essence(text);
  families ??= allFamilies();
  // `No` is a word, and `NO` is Norway.
  const isWord = /^\p{Lu}\p{Ll}$/u.test(text) || (truthOf(text) !== undefined && /^[a-z]+$/.test(text));
  const related = families.filter((names) => names.some((name) => essence(name) === key && !(isWord && isCode(name))));
  return [...new Set(related.flat())].filter((name) => essence(name) !== key);
}

/** What a word means for a checkbox, if anything. */
export function truthOf(text: string): boolean | undefined {
  const word = essence(text);
  const isAmong = (names: string[]): boolean => names.some((name) => name.toLowerCase() === word);
  return isAmong([...YES, '1']) ? true : isAmong([...NO, '0', '']) ? false : undefined;
}
