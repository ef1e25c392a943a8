// An operation's parameters, with the values that they had in the demonstration.
import { refusal } from '../../runtime/base/failure.ts';
import { clip, essence, quote, snakeCase, tidy, words } from '../../runtime/base/text.ts';
import type { Parameter } from '../../runtime/operations/manifest.ts';
import type { Seen } from '../../runtime/page/record/events.ts';
import { standsIn } from '../../runtime/page/targets/pattern.ts';
import type { Hints, HintValue } from '../record/trace.ts';
import { TextIndex } from '../text-index.ts';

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
  /** It has no example to show where it goes, so the save has to carry it. */
  mustBeSent?: boolean;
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
function isSameValue(shown: string, given: string): boolean {
  if (tidy(shown) === tidy(given)) return true;
  if (shown.trim() && given.trim() && Number.isFinite(Number(shown)) && Number.isFinite(Number(given)))
    return Number(shown) === Number(given);
  return essence(given) !== '' && essence(shown) === essence(given);
}

/** A parameter, and one of the values that it had. */
export interface Instance {
  draft: Draft;
  example: string;
}

type Test = (example: string, draft: Draft) => boolean;

/** Of those that pass `test`, one not yet used comes first, then one named like `label`. */
function best(instances: Instance[], test: Test, label: string): Instance | undefined {
  const labelWords = words(label);
  const merit = ({ uses, name }: Draft): number =>
    Number(!uses.size) + 2 * Number(words(name).some((word) => labelWords.includes(word)));
  return instances
    .filter(({ example, draft }) => example !== '' && test(example, draft))
    .sort((a, b) => merit(b.draft) - merit(a.draft))[0];
}

export class Parameters {
  /** The caller has said which values are parameters. */
  readonly areGiven: boolean;
  /** Those that the caller named. */
  readonly hints: Draft[] = [];
  private readonly byName = new Map<string, Draft>();
  /** `from` is the example that an entry was made for, which its parameter may have lost since. */
  private readonly index = new TextIndex<Instance & { from?: HintValue }>();
  /** For each name, the number that its last copy got. */
  private readonly copies = new Map<string, number>();

  constructor({ values, further, secrets = {} }: Hints) {
    this.areGiven = values !== undefined;
    const hinted = (given: string, rest: Partial<Draft>): void => {
      const name = /^[A-Za-z]\w{0,59}$/.test(given) ? given : snakeCase(given);
      if (!/^[A-Za-z]\w{0,59}$/.test(name) || this.byName.has(name))
        throw refusal(`${quote(given)} cannot name a parameter. Use letters, digits and underscores.`);
      this.hints.push(this.declare(name, { required: true, isHinted: true, ...rest }));
    };
    for (const [name, example] of Object.entries({ ...values, ...further }))
      hinted(name, { example, type: Array.isArray(example) ? 'array' : (typeof example as 'string') });
    for (const [name, secret] of Object.entries(secrets)) hinted(name, { secret, kind: 'secret' });
  }

  get all(): Draft[] {
    return [...this.byName.values()];
  }

  /** The examples whose letters and digits are in any of `texts`. */
  within(...texts: string[]): Instance[] {
    return this.index.within(...texts).filter(({ draft, from }) => draft.example === from);
  }

  /** The parameter that has an example in `text` that passes `test`. */
  having(text: string, test: Test, label = ''): Instance | undefined {
    return best(this.within(text), test, label);
  }

  /** The parameter named by the caller whose example passes `test`. */
  hinted(test: Test, label = ''): Instance | undefined {
    const instances = this.hints.flatMap((draft) => examplesOf(draft).map((example) => ({ draft, example })));
    return best(instances, test, label);
  }

  /** The parameter that a field's value is, if it is one that is already known. */
  entered(value: string, label: string): Draft | undefined {
    const mayShare = (draft: Draft): boolean =>
      draft.isHinted === true || !draft.uses.size || value.length >= SHORTEST_SHARED_VALUE;
    const wanted = tidy(value);
    const exact = this.having(wanted, (example, draft) => mayShare(draft) && tidy(example) === wanted, label);
    return (exact ?? this.hinted((example) => isSameValue(value, example), label))?.draft;
  }

  add(label: string, rest: Partial<Draft>, fallback = 'value'): Draft {
    const base = (
      snakeCase(label.replace(/(?<=\p{L} )\(.*\)/u, ''))
        .split('_')
        .slice(0, LONGEST_NAME_WORDS)
        .join('_')
        .slice(0, 40) || fallback
    ).replace(/^\d/, `${fallback}_$&`);
    const isFree = (name: string): boolean => !TAKEN_NAMES.includes(name) && !this.byName.has(name);
    const namesRecord = this.named(base)?.uses.has('picked');
    let name = namesRecord && fallback !== 'name' && isFree(`new_${base}`) ? `new_${base}` : base;
    while (!isFree(name)) {
      const copy = (this.copies.get(base) ?? 1) + 1;
      this.copies.set(base, copy);
      name = `${base}_${copy}`;
    }
    return this.declare(name, { required: !this.areGiven, ...rest });
  }

  setExample(draft: Draft, from: HintValue | undefined): Draft {
    draft.example = from;
    for (const example of examplesOf(draft)) this.index.add(example, { draft, example, from });
    return draft;
  }

  /** Makes `list` take the values of `others` too, which cease to be. */
  joinInto(list: Draft, others: Draft[]): void {
    list.type = 'array';
    this.setExample(list, [list, ...others].flatMap(examplesOf));
    for (const other of others) this.byName.delete(this.setExample(other, undefined).name);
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
      this.having(label, (example, { uses }) => uses.size > 0 && example.length > 2 && standsIn(label, example)) !==
      undefined;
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
    return this.byName.get(name);
  }

  private declare(name: string, rest: Partial<Draft> & Pick<Draft, 'required'>): Draft {
    const draft: Draft = { name, type: 'string', description: '', uses: new Set(), ...rest };
    this.byName.set(name, draft);
    return this.setExample(draft, draft.example);
  }
}

export function refuseUnusedHints(parameters: Parameters): void {
  const unused = parameters.hints.find(({ uses }) => !uses.size);
  if (!unused) return;
  const value = unused.secret === undefined ? ` ${quote(String(unused.example))}` : '';
  throw refusal(
    `The value${value} of "${unused.name}" was not typed, chosen or clicked in the demonstration, and is not in its address.`,
  );
}
