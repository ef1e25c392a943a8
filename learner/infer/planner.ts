// Turns normalised steps into an operation's steps, with parameters in place of the demonstration's values.
import { refusal } from '../../runtime/base/failure.ts';
import { essence, quote, tidy } from '../../runtime/base/text.ts';
import type { Action, Step, StepTarget, Text } from '../../runtime/operations/manifest.ts';
import type { Seen } from '../../runtime/page/record/events.ts';
import { type Fingerprint, valueIn } from '../../runtime/page/targets/fingerprint.ts';
import { standsIn } from '../../runtime/page/targets/pattern.ts';
import type { TraceRequest, TraceStep } from '../record/trace.ts';
import { pathTemplate } from './addresses.ts';
import { Binder, type Bound } from './bindings.ts';
import { fingerprintOf, nameOf, privacyOf } from './fingerprints.ts';
import { type Draft, examplesOf, type Parameters } from './parameters.ts';
import type { Key } from './picks.ts';
import { isCommandText } from './vocabulary.ts';

/** A typed value that the caller did not name is kept as a default only if it is one short word, such as `yes`. */
const KEPT_WORD = /^[^\s@]{1,24}$/;

/** A step with the evidence that it came from. */
export interface Planned {
  step: Step;
  source?: TraceStep;
  bound?: Bound;
}

export class Planner {
  readonly fingerprints: Record<string, Fingerprint> = {};
  private readonly binder: Binder;
  private readonly notFresh = new Set<StepTarget>();
  /** Fingerprints are made last, when every private text is known. */
  private readonly pending: Array<{ target: StepTarget; seen: Seen; bound: Bound; optionTexts: string[] }> = [];

  constructor(
    private readonly parameters: Parameters,
    private readonly steps: TraceStep[],
    private readonly requests: TraceRequest[],
    private readonly origin: string,
  ) {
    this.binder = new Binder(parameters, steps);
  }

  plan(): Planned[] {
    return this.steps.flatMap((source, index): Planned[] => {
      const hasMoved = index > 0 && source.tab !== this.steps[index - 1]?.tab;
      const { action, bound } = this.actionOf(source, index);
      const dialog = source.dialog && {
        text: source.dialog.text === undefined ? undefined : this.typed(source.dialog.text, 'text', undefined).value,
      };
      const { when, ...rest } = action;
      const step = { ...rest, when, dialog } as Step;
      return [
        ...(hasMoved ? [{ step: { action: 'followTab' as const } }] : []),
        { step, source, bound },
        ...this.echoOf(source, bound, index),
      ];
    });
  }

  /** A target that belongs to no record, such as a field that was left alone. */
  plainTarget(seen: Seen): StepTarget {
    return this.register(seen, { drafts: new Map() });
  }

  /** Makes the fingerprints and names. Call it once all steps are planned. */
  finish(): void {
    const initials = this.steps.flatMap(({ action, target }) => (action === 'fill' && target?.field?.initial) || []);
    const recordTexts = this.pending.flatMap(({ bound }) =>
      [...bound.drafts.keys()].flatMap(({ scope, piece }) => [
        piece.text,
        ...scope.pieces
          .filter(({ text, others }) => others.length && !others.includes(text) && !isCommandText(text))
          .map(({ text }) => text),
      ]),
    );
    const texts = [...this.parameters.all.flatMap(examplesOf), ...initials, ...recordTexts];
    const isPrivate = privacyOf(texts);
    for (const { target, seen, bound, optionTexts } of this.pending) {
      // A dropdown shows its current value, which is another for every record.
      const showsValue = optionTexts.some((text) => essence(text) === essence(seen.name)) && !seen.field;
      const name = showsValue ? undefined : nameOf(seen, bound, texts);
      const isPicked = bound.text ?? bound.item ?? bound.added;
      const inName =
        name || isPicked || seen.field
          ? undefined
          : this.parameters.having((example, { type }) => type !== 'array' && standsIn(seen.name, example));
      const [before = '', after = ''] = inName ? seen.name.split(inName.example) : [];
      target.name = inName
        ? [before, this.parameters.use(inName.draft, 'picked', 'Names the record'), after].filter(Boolean)
        : name;
      this.fingerprints[target.ref] = fingerprintOf(seen, bound, name !== undefined, isPrivate);
      if (this.notFresh.has(target)) (this.fingerprints[target.ref] as Fingerprint).fresh = undefined;
    }
  }

  private actionOf(source: TraceStep, index: number): { action: Action & { when?: string }; bound?: Bound } {
    const { action, target: seen, to, value, key = '' } = source;
    if (action === 'goto')
      return { action: { action: 'open', path: pathTemplate(String(value), this.origin, this.parameters, false) } };
    if (!seen) return { action: { action: 'press', key } };
    const before = this.steps[index - 1];
    const typedIn = this.pending.at(-1);
    const isSameField = action === 'press' && before?.document === source.document && typedIn?.seen.id === seen.id;
    const { target, bound } = isSameField ? typedIn : this.targetOf(seen, index);
    // The first target follows no action. Typing makes many an app draw its form again, which brings no new control.
    if (!before || (before.action === 'fill' && !isSameField && !bound.text && !bound.item)) this.notFresh.add(target);
    switch (action) {
      case 'press':
        return { action: { action, key, target }, bound };
      case 'drag':
        return { action: { action, target, to: this.targetOf(to ?? seen, index).target }, bound };
      case 'fill':
        return { action: { action, target, ...this.filled(source, index) }, bound };
      case 'select':
        // A list that hands its choice on to another, as a tag input does its text, is not expected to keep it.
        if (this.isHandedOn(source, index))
          return { action: { action: 'fill', target, value: this.chosen(source), keys: true }, bound };
        return { action: { action: 'choose', target, value: this.chosen(source) }, bound };
      case 'upload':
        return { action: { action, target, value: this.uploaded(source) }, bound };
      case 'check':
        return {
          action: {
            action: 'fill',
            target,
            value: bound.text || seen.field?.isChoice ? value === true : this.switched(source, bound),
          },
          bound,
        };
      default:
        return { action: { action, target }, bound };
    }
  }

  private targetOf(seen: Seen, index: number): { target: StepTarget; bound: Bound } {
    const { at } = this.steps[index] as TraceStep;
    const before = this.steps[index - 1];
    const followsOpener =
      before !== undefined &&
      seen.floats &&
      (before.action === 'fill' || (before.action === 'click' && !before.target?.floats));
    const isSent = (text: string): boolean =>
      this.requests.some((request) => request.at >= at && !request.isRead && request.carries.includes(text));
    const openerLabel =
      followsOpener && !isCommandText(this.parameters.labelOf(before.target))
        ? this.parameters.labelOf(before.target)
        : '';
    const bound = this.binder.bind(seen, { isSent, followsOpener }, openerLabel);
    const opener = this.pending.at(-1);
    if (followsOpener && bound.text && opener)
      opener.optionTexts = [
        bound.text.value,
        ...seen.scopes.flatMap(({ pieces }) => pieces.flatMap(({ others }) => others)),
      ];
    return {
      target: this.register(
        seen,
        bound,
        followsOpener ? `${openerLabel || 'The option'}, as its list shows it` : undefined,
      ),
      bound,
    };
  }

  private register(seen: Seen, bound: Bound, description = 'The text that names the record, in full'): StepTarget {
    const textOf = (key: Key): Text => {
      const draft = bound.drafts.get(key);
      return draft ? [this.parameters.use(draft, 'picked', description)] : key.value;
    };
    const role = seen.role === 'generic' ? undefined : seen.role;
    const target = {
      role,
      name: undefined,
      text: bound.text && textOf(bound.text),
      item: bound.item?.map(textOf),
      ref: String(this.pending.length + 1),
    };
    this.pending.push({ target, seen, bound, optionTexts: [] });
    return target;
  }

  /** After a record is picked in a single-page app, the next step waits until that record is the one shown. */
  private echoOf({ echo, document, target }: TraceStep, bound: Bound | undefined, index: number): Planned[] {
    const draft = bound?.text && bound.drafts.get(bound.text);
    const next = this.steps[index + 1];
    if (
      !echo ||
      !draft ||
      echo.text !== bound?.text?.value ||
      next?.document !== document ||
      (target?.floats && !target.href)
    )
      return [];
    // A next step inside that record waits for it anyway.
    if (
      next.target?.scopes.some(
        ({ isRepeated, isLayout, pieces }) => isRepeated && !isLayout && pieces.some(({ text }) => text === echo.text),
      )
    )
      return [];
    const piece = {
      text: echo.text,
      holder: -1,
      features: [],
      varying: [],
      label: '',
      up: 0,
      inTarget: true,
      others: [],
    };
    const scope = {
      depth: 0,
      features: [],
      isRepeated: false,
      twins: 0,
      varying: [],
      isLayout: false,
      ids: [],
      pieces: [piece],
    };
    const key = { scope, piece, value: echo.text };
    return [
      { step: { action: 'see', target: this.register(echo.target, { text: key, drafts: new Map([[key, draft]]) }) } },
    ];
  }

  /** The field was emptied by a button of its own, such as Add, and not by the one that sends the form. */
  private isHandedOn({ consumed, emptied }: TraceStep, index: number): boolean {
    const presses = this.steps.slice(index).filter(({ action }) => /click|press/i.test(action));
    return (consumed === true || emptied === true) && presses.length > 1;
  }

  private filled(source: TraceStep, index: number): { value: Text; append?: boolean; keys?: boolean; when?: string } {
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

  private typed(value: string, label: string, seen: Seen | undefined, next?: Seen): { value: Text; when?: string } {
    const { parameters } = this;
    if (!value.trim()) return { value };
    const isSearch = seen?.role === 'searchbox' || /^search\b/i.test(label);
    const description = isSearch
      ? 'What to search for'
      : seen?.field?.type === 'date'
        ? `${label} (YYYY-MM-DD)`
        : label;
    const use = (draft: Draft): { param: string } => parameters.use(draft, 'typed', description);
    // A few letters that bring up an option stand for the whole option.
    const option =
      next &&
      parameters.having(
        (example, { isHinted }) =>
          isHinted === true &&
          example.toLowerCase().includes(value.toLowerCase().trim()) &&
          next.scopes.some(({ pieces }) => pieces.some(({ text }) => text === example)),
      );
    const known = parameters.entered(value, label) ?? option?.draft;
    if (known) return { value: [use(known)] };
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
      (example, { isHinted, uses }) =>
        isHinted === true && (!uses.size || example.length > 3) && standsIn(value, example),
    );
    if (!inside) return undefined;
    const at = value.indexOf(inside.example);
    const side = (text: string): Exclude<Text, string> => (text ? (this.withHintsInside(text, use) ?? [text]) : []);
    const own = use(inside.draft);
    return [...side(value.slice(0, at)), own, ...side(value.slice(at + inside.example.length))];
  }

  private chosen({ target: seen, value }: TraceStep): Text {
    const { parameters } = this;
    const label = this.parameters.labelOf(seen);
    const texts = [value].flat().map(String);
    const [first = ''] = texts;
    const isMultiple = seen?.field?.multiple === true;
    const known =
      parameters.entered(first, label) ??
      parameters.having(
        (example, { isHinted, uses }) =>
          isHinted === true &&
          !uses.size &&
          (standsIn(first, example) || (seen?.field?.kind !== 'select' && /\d{4}/.test(example))),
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

  private uploaded({ target: seen, value }: TraceStep): Text {
    const names = [value ?? []].flat().map(String);
    const isFile = (example: string, { isHinted, uses }: Draft): boolean =>
      isHinted === true &&
      !uses.size &&
      (names.length ? names.includes(example.split(/[/\\]/).at(-1) ?? '') : /[/\\].*\.\w+$/.test(example));
    const draft =
      this.parameters.having(isFile)?.draft ??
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
  private switched({ target: seen, value }: TraceStep, bound: Bound): Text | boolean {
    const { parameters } = this;
    const label = this.parameters.labelOf(seen);
    const isUnusedFlag = ({ example, uses, isHinted }: Draft): boolean =>
      isHinted === true && !uses.size && tidy(String(example)) === String(value);
    const flags = parameters.all.filter(isUnusedFlag);
    const known = flags.find(({ name }) => essence(label).includes(essence(name))) ?? flags[0];
    if (!known && (bound.item || bound.added || !label)) return value === true;
    const draft =
      known ?? parameters.add(label, { example: value === true, default: value === true, required: false }, 'checked');
    Object.assign(draft, { type: 'boolean', example: value === true });
    return [parameters.use(draft, 'chosen', label)];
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
