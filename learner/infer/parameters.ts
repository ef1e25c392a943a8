// An operation's parameters, with the values that they had in the demonstration.
import { refusal } from '../../runtime/base/failure.ts';
import { clip, essence, quote, remembering, snakeCase, tidy, words } from '../../runtime/base/text.ts';
import type { Parameter } from '../../runtime/operations/manifest.ts';
import type { Seen } from '../../runtime/page/record/events.ts';
import { standsIn } from '../../runtime/page/targets/pattern.ts';
import type { Hints, HintValue } from '../record/trace.ts';

const LONGEST_NAME_WORDS = 4;
const TAKEN_NAMES = ['limit', 'offset', 'constructor', '__proto__'];
/** Two fields that hold the same short value, such as 1, hold it by chance. */
const SHORTEST_SHARED_VALUE = 4;

export interface Draft extends Parameter {
  example?: HintValue;
  /** Named by the caller. */
  isHinted?: boolean;
  /** How the demonstration used it. Unused is a hint that has not been met yet. */
  uses: Set<'typed' | 'chosen' | 'picked' | 'address'>;
  /** The number that stands for a secret's value. */
  secret?: number;
}

/** Text from a page as it may appear in a tool's description: short, on one line, and without markup. */
export const plainLabel = (label: string): string =>
  clip(tidy(label.replace(/[\p{C}<>{}`\\]/gu, ' ')).replace(/[\s:*]+$/, ''), 60);

export const examplesOf = ({ example }: Draft): string[] =>
  example === undefined || typeof example === 'boolean'
    ? []
    : Array.isArray(example)
      ? example.map(String)
      : [String(example)];

/** Whether an app may show `shown` for the value `given`: in another case or format, such as 12.50 for 12.5. */
export function isSameValue(shown: string, given: string): boolean {
  if (tidy(shown) === tidy(given)) return true;
  if (shown.trim() && given.trim() && Number.isFinite(Number(shown)) && Number.isFinite(Number(given)))
    return Number(shown) === Number(given);
  return essence(given) !== '' && essence(shown) === essence(given);
}

export class Parameters {
  readonly all: Draft[] = [];
  /** The caller has said which values are parameters. */
  readonly areGiven: boolean;
  private readonly tidied = remembering(tidy);

  constructor({ values, further, secrets = {} }: Hints) {
    this.areGiven = values !== undefined;
    const hinted = (given: string, rest: Partial<Draft>): void => {
      const name = /^[A-Za-z]\w{0,59}$/.test(given) ? given : snakeCase(given);
      if (!/^[A-Za-z]\w{0,59}$/.test(name) || this.all.some((draft) => draft.name === name))
        throw refusal(`${quote(given)} cannot name a parameter. Use letters, digits and underscores.`);
      this.all.push({
        name,
        type: 'string',
        description: '',
        required: true,
        isHinted: true,
        uses: new Set(),
        ...rest,
      });
    };
    for (const [name, example] of Object.entries({ ...values, ...further }))
      hinted(name, { example, type: Array.isArray(example) ? 'array' : (typeof example as 'string') });
    for (const [name, secret] of Object.entries(secrets)) hinted(name, { secret, kind: 'secret' });
  }

  /** The parameter whose example passes `test`. One not yet used comes first, then one named like `label`. */
  having(test: (example: string, draft: Draft) => boolean, label = ''): { draft: Draft; example: string } | undefined {
    const labelWords = words(label);
    const merit = ({ uses, name }: Draft): number =>
      Number(!uses.size) + 2 * Number(words(name).some((word) => labelWords.includes(word)));
    const found: Array<{ draft: Draft; example: string }> = [];
    for (const draft of this.all)
      for (const example of examplesOf(draft))
        if (example !== '' && test(example, draft)) found.push({ draft, example });
    return found.sort((a, b) => merit(b.draft) - merit(a.draft))[0];
  }

  /** The parameter that a field's value is, if it is one that is already known. */
  entered(value: string, label: string): Draft | undefined {
    const mayShare = (draft: Draft): boolean =>
      draft.isHinted === true || !draft.uses.size || value.length >= SHORTEST_SHARED_VALUE;
    const wanted = tidy(value);
    const exact = this.having((example, draft) => mayShare(draft) && this.tidied(example) === wanted, label);
    return (exact ?? this.having((example, draft) => draft.isHinted === true && isSameValue(value, example), label))
      ?.draft;
  }

  add(label: string, rest: Partial<Draft>, fallback = 'value'): Draft {
    const base = (snakeCase(label).split('_').slice(0, LONGEST_NAME_WORDS).join('_').slice(0, 40) || fallback).replace(
      /^\d/,
      `${fallback}_$&`,
    );
    const taken = new Set([...TAKEN_NAMES, ...this.all.map(({ name }) => name)]);
    const isFree = (name: string): boolean => !taken.has(name);
    const namesRecord = this.all.some(({ name, uses }) => name === base && uses.has('picked'));
    let name = namesRecord && fallback !== 'name' && isFree(`new_${base}`) ? `new_${base}` : base;
    for (let copy = 2; !isFree(name); copy++) name = `${base}_${copy}`;
    const draft: Draft = { name, type: 'string', description: '', required: !this.areGiven, uses: new Set(), ...rest };
    this.all.push(draft);
    return draft;
  }

  /** Notes a use, and returns the parameter as a step refers to it. */
  use(draft: Draft, how: 'typed' | 'chosen' | 'picked' | 'address', description: string): { param: string } {
    draft.uses.add(how);
    draft.description ||= description;
    return { param: draft.name };
  }

  /** What to call a field or a control. Text beside it that belongs to a record will not do, and its markup is asked instead. */
  labelOf(seen?: Seen): string {
    const { field, name = '', caption = name, features = [], scopes = [] } = seen ?? {};
    const label = field?.label || caption;
    const isGuess = field?.isNamedByNeighbour ?? true;
    const holdsValue =
      this.having((example, { uses }) => uses.size > 0 && example.length > 2 && standsIn(label, example)) !== undefined;
    const isInRecord =
      field &&
      isGuess &&
      scopes.some((scope) => scope.isRepeated && !scope.twins && scope.pieces.some(({ others }) => others.length > 1));
    const holdsContent = isGuess && (field?.initial?.length ?? 0) > 2 && label.includes(field?.initial ?? '');
    const styled = features
      .map((feature) => /^[.#].*?(title|subject|description|comment|search)/i.exec(feature)?.[1])
      .find(Boolean);
    const authored = features
      .map((feature) => /^\^?@(?:name|data-testid)=([a-z][a-z_-]*)$/i.exec(feature)?.[1])
      .find(Boolean);
    const isCellsNeighbour =
      field && isGuess && seen?.isOld === false && features.some((feature) => feature.startsWith('^@data-testid='));
    const isToolbar = isGuess && field?.kind === 'editor' && /\d/.test(label);
    return plainLabel(
      label &&
        !isInRecord &&
        !isCellsNeighbour &&
        !isToolbar &&
        !holdsContent &&
        !(holdsValue && (isGuess || label.length > 20))
        ? label
        : (authored ?? styled ?? ''),
    );
  }

  named(name: string): Draft | undefined {
    return this.all.find((draft) => draft.name === name);
  }
}

export function refuseUnusedHints(parameters: Parameters): void {
  const unused = parameters.all.find(({ isHinted, uses }) => isHinted && !uses.size);
  if (!unused) return;
  const value = unused.secret === undefined ? ` ${quote(String(unused.example))}` : '';
  throw refusal(
    `The value${value} of "${unused.name}" was not typed, chosen or clicked in the demonstration, and is not in its address.`,
  );
}
