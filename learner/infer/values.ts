// Turns what was typed, chosen, uploaded or switched into parameters.
import { essence, tidy } from '../../runtime/base/text.ts';
import type { Text } from '../../runtime/operations/manifest.ts';
import type { Seen } from '../../runtime/page/record/events.ts';
import { valueIn } from '../../runtime/page/targets/fingerprint.ts';
import { standsIn } from '../../runtime/page/targets/pattern.ts';
import type { TraceStep } from '../record/trace.ts';
import type { Bound } from './bindings.ts';
import type { Draft, Parameters } from './parameters.ts';
import { isCommandText } from './vocabulary.ts';

/** A typed value that the caller did not name is kept as a default only if it is one short word, such as `yes`. */
const KEPT_WORD = /^[^\s@]{1,24}$/;

/** The word that the page itself tells everyone to type, as in: Type DELETE to confirm. */
function isConfirmationWord(value: string, seen?: Seen): boolean {
  const near = seen?.scopes.slice(1, 3).flatMap(({ pieces }) => pieces.map(({ text }) => text)) ?? [];
  const prompt = [seen?.name, ...near].join(' ');
  const isStock = /^\p{Lu}+$/u.test(value) || /^(delete|remove|confirm|yes|permanently|i understand)\b/i.test(value);
  return (
    isStock &&
    standsIn(prompt, value) &&
    /\b(type|enter)\b.*\b(confirm|continue|proceed)|confirm.*\b(typ|enter)/i.test(prompt)
  );
}

export class Values {
  constructor(
    private readonly parameters: Parameters,
    private readonly steps: TraceStep[],
  ) {}

  /** The field was emptied by a button of its own, such as Add, and not by the one that sends the form. */
  isHandedOn({ consumed, emptied }: TraceStep, index: number): boolean {
    if (!consumed && !emptied) return false;
    const isPress = ({ action }: TraceStep): boolean => /click|press/i.test(action);
    const last = this.steps.findLastIndex(isPress);
    return this.steps.findLastIndex((step, at) => at < last && isPress(step)) >= index;
  }

  filled(source: TraceStep, index: number): { value: Text; append?: boolean; keys?: boolean; when?: string } {
    const { target: seen, secret, consumed, typed } = source;
    const label = this.parameters.labelOf(seen);
    if (secret !== undefined) {
      const draft =
        this.parameters.all.find((each) => each.secret === secret) ??
        this.parameters.add(label, { secret, kind: 'secret', required: true }, 'password');
      return { value: [this.parameters.use(draft, 'typed', label || 'Password')] };
    }
    const next = this.steps[index + 1];
    const showsTyped = next?.target?.scopes[0]?.pieces.some(({ text }) =>
      text.toLowerCase().includes(String(source.value).toLowerCase()),
    );
    const isSuggestion = next?.action === 'click' && (showsTyped || next.target?.role === 'option');
    const leadsToSuggestion = isSuggestion || next?.key?.startsWith('Arrow');
    // A form that empties itself when it is sent has only done that.
    const keys =
      (consumed && index < this.steps.length - 2) ||
      this.isHandedOn(source, index) ||
      leadsToSuggestion ||
      (typed && !next) ||
      undefined;
    const whole = String(source.value ?? '');
    const initial = seen?.field?.initial ?? '';
    const rest = initial && whole.startsWith(initial) ? whole.slice(initial.length) : '';
    if (rest.trim() && !this.parameters.entered(whole, label) && this.parameters.entered(rest.trim(), label)) {
      const { value } = this.typed(rest.trim(), label, seen);
      return {
        value: [/^\s*/.exec(rest)?.[0] ?? '', ...(value as Exclude<Text, string>)].filter(Boolean),
        append: true,
        keys,
      };
    }
    return { ...this.typed(whole, label, seen, next?.target), keys };
  }

  typed(value: string, label: string, seen: Seen | undefined, next?: Seen): { value: Text; when?: string } {
    const { parameters } = this;
    if (!value.trim()) return { value };
    // The search box of a dropdown is named after the dropdown.
    const isSearch =
      (seen?.role === 'searchbox' && !(label && next?.role === 'option')) || /^(search\b|q$)/i.test(label);
    const description = isSearch
      ? 'What to search for'
      : seen?.field?.type === 'date'
        ? `${label} (YYYY-MM-DD)`
        : label;
    const use = (draft: Draft): { param: string } => parameters.use(draft, 'typed', description);
    // A few letters that bring up an option stand for the whole option.
    const offered = next?.scopes.flatMap(({ pieces }) => pieces.map(({ text }) => text)) ?? [];
    const option = parameters.having(
      offered.join(' '),
      (example, { isHinted }) =>
        isHinted === true && example.toLowerCase().includes(value.toLowerCase().trim()) && offered.includes(example),
    );
    const known = parameters.entered(value, label) ?? option?.draft;
    if (known) return { value: [use(known)] };
    if (isConfirmationWord(value, seen)) return { value };
    const parts = this.withHintsInside(value, use);
    if (parts) return { value: parts };
    const isKept = parameters.areGiven && KEPT_WORD.test(value);
    const isNumber = seen?.field?.type === 'number' && Number.isFinite(Number(value));
    const example = isNumber ? Number(value) : value;
    const draft = parameters.add(
      isSearch ? 'query' : label || (seen?.field?.kind === 'editor' ? 'text' : ''),
      { example, type: isNumber ? 'number' : 'string', default: isKept ? example : undefined },
      'text',
    );
    return { value: [use(draft)], when: parameters.areGiven && !isKept ? draft.name : undefined };
  }

  /** Text such as `is:open author:ada`, in which only a part was named as a parameter. */
  private withHintsInside(value: string, use: (draft: Draft) => { param: string }): Exclude<Text, string> | undefined {
    const inside = this.parameters.having(
      value,
      (example, { isHinted, uses }) =>
        isHinted === true && (!uses.size || example.length > 3) && standsIn(value, example),
    );
    if (!inside) return undefined;
    const at = value.indexOf(inside.example);
    const side = (text: string): Exclude<Text, string> => (text ? (this.withHintsInside(text, use) ?? [text]) : []);
    const own = use(inside.draft);
    return [...side(value.slice(0, at)), own, ...side(value.slice(at + inside.example.length))];
  }

  chosen({ target: seen, value }: TraceStep): Text {
    const { parameters } = this;
    const label = this.parameters.labelOf(seen);
    const texts = [value].flat().map(String);
    const [first = ''] = texts;
    const isMultiple = seen?.field?.multiple === true;
    const known =
      parameters.entered(first, label) ??
      parameters.hinted(
        (example, { uses }) =>
          !uses.size && (standsIn(first, example) || (seen?.field?.kind !== 'select' && /\d{4}/.test(example))),
      )?.draft;
    const isDate = seen?.field?.kind !== 'select';
    const isCommand =
      isCommandText(first) && /\b(action|operation|bulk)/i.test(`${label} ${valueIn(seen?.features ?? [], '@name=')}`);
    if (!known && isCommand) return first;
    const example = isMultiple ? texts : first;
    const draft =
      known ?? parameters.add(label, { example, default: parameters.areGiven ? example : undefined }, 'option');
    if (isMultiple) draft.type = 'array';
    else if (draft.type === 'number') draft.type = 'string';
    return [
      parameters.use(
        draft,
        'chosen',
        isDate ? `${label || 'Date'} (YYYY-MM-DD)` : `${label || 'The option'}, as its list shows it`,
      ),
    ];
  }

  uploaded({ target: seen, value }: TraceStep): Text {
    const names = [value ?? []].flat().map(String);
    const isFile = (example: string, { uses }: Draft): boolean =>
      !uses.size &&
      (names.length ? names.includes(example.split(/[/\\]/).at(-1) ?? '') : /[/\\].*\.\w+$/.test(example));
    const draft =
      this.parameters.hinted(isFile)?.draft ??
      this.parameters.add(
        this.parameters.labelOf(seen),
        { example: names.length > 1 ? names : names[0], required: true },
        'file',
      );
    Object.assign(draft, { kind: 'file' }, (seen?.field?.multiple || names.length > 1) && { type: 'array' });
    return [
      this.parameters.use(draft, 'chosen', `${this.parameters.labelOf(seen) || 'File'}: a path on this computer`),
    ];
  }

  /** A record's box selects it or marks it. A form's box is a setting, which defaults to what was shown. */
  switched({ target: seen, value }: TraceStep, bound: Bound): Text | boolean {
    const { parameters } = this;
    const label = this.parameters.labelOf(seen);
    const isUnusedFlag = ({ example, uses }: Draft): boolean => !uses.size && tidy(String(example)) === String(value);
    const flags = parameters.hints.filter(isUnusedFlag);
    const known = flags.find(({ name }) => essence(label).includes(essence(name))) ?? flags[0];
    if (!known && (bound.item || bound.added || !label)) return value === true;
    const draft =
      known ?? parameters.add(label, { example: value === true, default: value === true, required: false }, 'checked');
    parameters.setExample(draft, value === true).type = 'boolean';
    return [parameters.use(draft, 'chosen', label)];
  }
}
