// Turns normalised steps into an operation's steps, with parameters in place of the demonstration's values.
import { essence, tidy } from '../../runtime/base/text.ts';
import type { Action, Step, StepTarget, Text } from '../../runtime/operations/manifest.ts';
import type { Seen } from '../../runtime/page/record/events.ts';
import type { Fingerprint } from '../../runtime/page/targets/fingerprint.ts';
import { standsIn } from '../../runtime/page/targets/pattern.ts';
import type { TraceRequest, TraceStep } from '../record/trace.ts';
import { TextIndex } from '../text-index.ts';
import { pathTemplate } from './addresses.ts';
import { Binder, type Bound } from './bindings.ts';
import { fingerprintOf, nameOf, privacyOf } from './fingerprints.ts';
import { examplesOf, type Parameters } from './parameters.ts';
import type { Key } from './picks.ts';
import { Values } from './values.ts';
import { isCommandText } from './vocabulary.ts';

/** A step with the evidence that it came from. */
export interface Planned {
  step: Step;
  source?: TraceStep;
  bound?: Bound;
}

const isOfRecord = (bound?: Bound): boolean => Boolean(bound?.text ?? bound?.item ?? bound?.added);

const isOpener = (seen?: Seen): boolean => !seen?.floats || seen.role === 'combobox' || seen.isDropdown === true;

/** Some sections draw their content only once they are opened. */
const wasFolded = (seen: Seen, opener?: Seen): boolean =>
  seen.wasHidden === true || (!seen.isOld && opener?.features.includes(':aria-expanded=false') === true);

export class Planner {
  readonly fingerprints: Record<string, Fingerprint> = {};
  private readonly binder: Binder;
  private readonly values: Values;
  private readonly lastSentAt: Map<string, number>;
  /** What a target's place among the steps adds to its fingerprint. */
  private readonly fromSteps = new Map<StepTarget, Partial<Fingerprint>>();
  private isDeriving = false;
  /** Fingerprints are made last, when every private text is known. */
  private readonly pending: Array<{ target: StepTarget; seen: Seen; bound: Bound; optionTexts: string[] }> = [];

  constructor(
    private readonly parameters: Parameters,
    private readonly steps: TraceStep[],
    requests: TraceRequest[],
    private readonly origin: string,
  ) {
    this.binder = new Binder(parameters, steps);
    this.values = new Values(parameters, steps);
    this.lastSentAt = new Map(
      requests.flatMap(({ at, isRead, carries }) => (isRead ? [] : carries.map((text) => [text, at] as const))),
    );
  }

  plan(): Planned[] {
    return this.steps.flatMap((source, index): Planned[] => {
      const hasMoved = index > 0 && source.tab !== this.steps[index - 1]?.tab;
      const { action, bound } = this.actionOf(source, index);
      const dialog = source.dialog && {
        text:
          source.dialog.text === undefined ? undefined : this.values.typed(source.dialog.text, 'text', undefined).value,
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
    const tidyTexts = TextIndex.of(texts.map(tidy));
    for (const { target, seen, bound, optionTexts } of this.pending) {
      // A dropdown shows its current value, which is another for every record.
      const showsValue = optionTexts.some((text) => essence(text) === essence(seen.name)) && !seen.field;
      const name = showsValue ? undefined : nameOf(seen, bound, tidyTexts.within(seen.name));
      const inName =
        name || isOfRecord(bound) || seen.field
          ? undefined
          : this.parameters.having(seen.name, (example, { type }) => type !== 'array' && standsIn(seen.name, example));
      const [before = '', after = ''] = inName ? seen.name.split(inName.example) : [];
      target.name = inName
        ? [before, this.parameters.use(inName.draft, 'picked', 'Names the record'), after].filter(Boolean)
        : name;
      this.fingerprints[target.ref] = {
        ...fingerprintOf(seen, bound, name !== undefined, isPrivate),
        ...this.fromSteps.get(target),
      };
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
    const note = (facts: Partial<Fingerprint>): unknown =>
      this.fromSteps.set(target, { ...this.fromSteps.get(target), ...facts });
    // The first target follows no action. Typing makes many an app draw its form again, which brings no new control.
    if (!before || (before.action === 'fill' && !isSameField && !bound.text && !bound.item)) note({ fresh: undefined });
    // A suggestion, or a key in the same field, still belongs to the edit.
    const isAfterEdit = this.isDeriving && seen.isOld && !isSameField;
    if (isAfterEdit && before?.document === source.document) note({ awaitsFields: true });
    const followsPlainClick =
      before?.action === 'click' && before.document === source.document && !isOfRecord(typedIn?.bound);
    if (followsPlainClick && !isOfRecord(bound) && wasFolded(seen, before.target)) note({ wasFolded: true });
    this.isDeriving = source.derives === true || (this.isDeriving && !isAfterEdit);
    switch (action) {
      case 'press':
        return { action: { action, key, target }, bound };
      case 'drag':
        return { action: { action, target, to: this.targetOf(to ?? seen, index).target }, bound };
      case 'fill':
        return { action: { action, target, ...this.values.filled(source, index) }, bound };
      case 'select':
        // A list that hands its choice on to another, as a tag input does its text, is not expected to keep it.
        if (this.values.isHandedOn(source, index))
          return { action: { action: 'fill', target, value: this.values.chosen(source), keys: true }, bound };
        return { action: { action: 'choose', target, value: this.values.chosen(source) }, bound };
      case 'upload':
        return { action: { action, target, value: this.values.uploaded(source) }, bound };
      case 'check':
        return {
          action: {
            action: 'fill',
            target,
            value: bound.text || seen.field?.isChoice ? value === true : this.values.switched(source, bound),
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
    // A list that takes several values stays open until something beside it is clicked.
    const closesList = before?.target?.floats && this.pending.at(-1)?.bound.text && !before.target.href && seen.isOld;
    if (closesList && /^(heading|paragraph)$/.test(seen.role))
      return { target: this.plainTarget(seen), bound: { drafts: new Map() } };
    const followsOpener =
      before !== undefined &&
      seen.floats &&
      (before.action === 'fill' || (before.action === 'click' && isOpener(before.target)));
    const isSent = (text: string): boolean => (this.lastSentAt.get(text) ?? Number.NEGATIVE_INFINITY) >= at;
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
}
