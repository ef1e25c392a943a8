// Decides which option a text means, or that it means none or several.
import { quote, quoteAll, tidy } from '../../base/text.ts';
import { aliasesOf, isCode } from './aliases.ts';

export type MatchMethod = 'exact' | 'alias' | 'fuzzy';

export interface Choice {
  label: string;
  /** What the form would send, if that is known. */
  value?: string;
  /** The main line of an option that also has a description or a badge. */
  title?: string;
  disabled?: boolean;
}

export interface Match {
  index: number;
  matchMethod: MatchMethod;
}

export interface Refusal {
  refused: string;
  visibleOptions?: string[];
  /** No option fits, as opposed to several or a disabled one. More may yet appear. */
  missing?: boolean;
}

export interface MatchOptions {
  /** Only the option's own text will do. */
  exact?: boolean;
  /** Which option of the list is meant, from 0, where several have the same text. */
  optionIndex?: number;
}

const MOST_LISTED = 30;
/** What sets a remark off from a name: `Paris, France`, `Canada (+1)`, `Pro – $20`. */
const REMARK = /\s*[,(|·•[<]\s*|:\s|\s[-–—/]\s|\s(?=\+\d)/;

const lower = (text: string): string => tidy(text).toLowerCase();

/** Without accents, flags and the punctuation that people vary. `C++` and `C#` stay apart. */
const plain = (text: string): string =>
  lower(text)
    .normalize('NFD')
    .replaceAll('&', ' and ')
    .replace(/(?<=\p{Script=Latin})\p{M}+|['’]|\.(?!\d)/gu, '')
    .replace(/(?<=\p{L})-(?=\p{L})|[,()[\]_"“”]|\p{Extended_Pictographic}|\p{Regional_Indicator}|\ufe0f/gu, ' ')
    .replace(/[–—]/g, '-')
    .replace(/\s+/g, ' ')
    .trim();

const partsOf = (text: string): string[] =>
  text
    .replace(/(?<=\d),(?=\d)/g, '')
    .split(REMARK)
    .map((part) => part.replace(/[)\]>]\s*$/, '').trim())
    .filter(plain);

/** Makes a test for `text` under any of its names. */
function isNameOf(text: string): (label: string) => boolean {
  const aliases = aliasesOf(text);
  const names = new Set([text, ...aliases.filter((alias) => !isCode(alias))].map(plain));
  return (label) => names.has(plain(label)) || aliases.includes(label);
}

/** From the surest way to the loosest. The first that fits any option decides. */
function* waysToMatch(wanted: string, exact: boolean): Generator<[MatchMethod, (choice: Choice) => boolean]> {
  const text = tidy(wanted);
  yield ['exact', ({ label }) => label === text];
  yield ['exact', ({ label }) => lower(label) === lower(text)];
  yield ['exact', ({ title }) => title !== undefined && lower(title) === lower(text)];
  if (exact) return;
  yield ['alias', ({ value }) => value === wanted];
  if (!plain(text)) return;
  yield ['fuzzy', ({ label }) => plain(label) === plain(text)];
  yield ['alias', ({ value }) => value !== undefined && lower(value) === lower(text)];
  const isName = isNameOf(text);
  yield ['alias', ({ label, title }) => isName(title ?? label)];
  const parts = partsOf(text).map(isNameOf);
  yield [
    'fuzzy',
    ({ label }) => {
      const [first = '', ...remarks] = partsOf(label);
      return parts.every((part, at) => (at ? remarks : [first]).some(part));
    },
  ];
}

export const listed = (choices: Choice[]): string[] =>
  choices
    .map(({ label }) => label)
    .filter(Boolean)
    .slice(0, MOST_LISTED);

export function matchChoice(choices: Choice[], wanted: string, options: MatchOptions = {}): Match | Refusal {
  const visibleOptions = listed(choices);
  for (const [matchMethod, fits] of waysToMatch(wanted, options.exact ?? false)) {
    const fitting = choices.flatMap((choice, index) => (fits(choice) ? [{ ...choice, index }] : []));
    if (!fitting.length) continue;
    const picked = fitting.filter(({ index }) => index === options.optionIndex);
    const [best, ...rest] = (picked.length ? picked : fitting).filter(({ disabled }) => !disabled);
    if (!best) return { refused: `has the option ${quote(wanted)} disabled`, visibleOptions };
    // Lists often repeat their most used options at the top.
    const rivals = rest.filter(({ value, label }) => !value || value !== best.value || label !== best.label);
    if (!rivals.length) return { index: best.index, matchMethod };
    const tied = [best, ...rivals];
    const labels = tied.map(({ label, index }) =>
      label === rivals[0]?.label && label === best.label ? `${label} (optionIndex ${index})` : label,
    );
    return { refused: `has ${tied.length} options that fit ${quote(wanted)}: ${quoteAll(labels, 8)}`, visibleOptions };
  }
  return { refused: `has no option ${quote(wanted)}`, visibleOptions, missing: true };
}

export const loosest = (methods: MatchMethod[]): MatchMethod =>
  (['fuzzy', 'alias'] as const).find((method) => methods.includes(method)) ?? 'exact';
