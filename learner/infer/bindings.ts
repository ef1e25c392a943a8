// Decides which of a target's texts are parameters.
import { snakeCase, tidy } from '../../runtime/base/text.ts';
import type { Piece, Scope, Seen } from '../../runtime/page/record/events.ts';
import { standsIn } from '../../runtime/page/targets/pattern.ts';
import type { TraceStep } from '../record/trace.ts';
import type { Binding } from './fingerprints.ts';
import { type Draft, type Parameters, plainLabel } from './parameters.ts';
import { guessKey, type Key, type PickContext, tellingKey } from './picks.ts';

/** How firmly a value is tied to a target, from a text of its own down to part of a text somewhere near it. */
const FIRMNESS = { entered: 6, own: 5, inRecord: 4, partOfOwn: 3, near: 2, partOfRecord: 1 };

export interface Bound extends Binding {
  /** The parameter behind each key. A key with none is a constant. */
  drafts: Map<Key, Draft>;
}

const isRecord = ({ isRepeated, isLayout }: Scope): boolean => isRepeated && !isLayout;

const textsAround = ({ scopes }: Seen): string[] => scopes.flatMap(({ pieces }) => pieces.map(({ text }) => text));

function firmness(scope: Scope, piece: Piece, value: string): number {
  const isWhole = piece.text === value;
  if (!isWhole && !standsIn(piece.text, value)) return 0;
  if (piece.inTarget && scope.depth === 0) return isWhole ? FIRMNESS.own : FIRMNESS.partOfOwn;
  // A list shows the same options whichever record it is in.
  if (piece.inTarget || piece.features.includes('tag=option')) return 0;
  if (isWhole) return isRecord(scope) ? FIRMNESS.inRecord : FIRMNESS.near;
  return isRecord(scope) ? FIRMNESS.partOfRecord : 0;
}

function bestKey(seen: Seen, example: string): (Key & { firmness: number }) | undefined {
  const value = tidy(example);
  // What a field holds, or lists as its options, is not what the field is called.
  const scopes = seen.field && !seen.field.isChoice ? seen.scopes.slice(1) : seen.scopes;
  const keys = scopes.flatMap((scope) =>
    scope.pieces.map((piece) => ({ scope, piece, value, firmness: firmness(scope, piece, value) })),
  );
  const isInTarget = seen.field?.initial === example && !keys.some((key) => key.firmness === FIRMNESS.inRecord);
  const [best] = keys.filter((key) => key.firmness > 0 && !isInTarget).sort((a, b) => b.firmness - a.firmness);
  if (!best || best.firmness < FIRMNESS.partOfOwn || !best.piece.inTarget) return best;
  // A cell that is clicked to edit it is the same cell whatever it says.
  const outer = keys.find(({ scope, piece }) => isRecord(scope) && !piece.inTarget && piece.text === value);
  return best.firmness === FIRMNESS.partOfOwn && outer ? outer : best;
}

export class Binder {
  /** For each hinted value, the firmest tie that it has anywhere in the demonstration. */
  private readonly firmest = new Map<string, number>();
  /** Where each parameter's text stood in the record that it first picked. */
  private readonly firstPieces = new Map<Draft, Piece>();
  private hasJustAdded = false;

  constructor(
    private readonly parameters: Parameters,
    private readonly steps: TraceStep[],
  ) {
    const tie = (example: string, strength = 0): unknown =>
      this.firmest.set(example, Math.max(strength, this.firmest.get(example) ?? 0));
    for (const { target, to, value } of steps) {
      for (const each of [value].flat().filter((text) => typeof text === 'string'))
        for (const { example } of parameters.within(each))
          if (tidy(each) === tidy(example)) tie(example, FIRMNESS.entered);
      for (const seen of [target, to].filter((each) => each !== undefined))
        for (const { example } of parameters.within(...textsAround(seen)))
          tie(example, bestKey(seen, example)?.firmness);
    }
  }

  /** `label` names a new parameter if the page gives it no better name. */
  bind(seen: Seen, context: PickContext, label: string): Bound {
    const bound = this.bindingOf(seen, context, label);
    for (const [{ piece }, draft] of bound.drafts) {
      const record = seen.scopes.findLast(({ twins }) => twins > 0);
      const placed = piece.inTarget ? record?.pieces.find(({ holder }) => holder === piece.holder) : piece;
      if (placed && !this.firstPieces.has(draft)) this.firstPieces.set(draft, placed);
    }
    return bound;
  }

  private bindingOf(seen: Seen, context: PickContext, label: string): Bound {
    const bound = this.known(seen);
    const isPicked = bound.text !== undefined || bound.item !== undefined;
    const added = isPicked
      ? undefined
      : seen.scopes.find(
          (scope) =>
            scope.twins > 0 && !scope.isLayout && (scope.added === 'last' || (scope.added && this.hasJustAdded)),
        );
    this.hasJustAdded ||= added !== undefined;
    const guess = this.parameters.areGiven || bound.text || added ? undefined : guessKey(seen, context);
    // An option inside a known record is a choice of its own.
    if (added || (isPicked && !(guess?.piece.inTarget && seen.floats))) return { ...bound, added };
    const key = guess ?? this.constantKey(seen);
    if (!key) return bound;
    const own = seen.scopes[0]?.pieces.find(({ holder }) => holder === key.piece.holder);
    const placed = own && seen.scopes[0] ? { ...key, scope: seen.scopes[0], piece: own } : key;
    if (guess) bound.drafts.set(placed, this.draftFor(guess, seen, label));
    return own ? { ...bound, text: placed } : { ...bound, item: [placed] };
  }

  /** The keys whose texts are the values of known parameters. */
  private known(seen: Seen): Bound {
    const drafts = new Map<Key, Draft>();
    const found = this.parameters.within(...textsAround(seen)).flatMap(({ draft, example }) => {
      const key = example.trim() ? bestKey(seen, example) : undefined;
      return key && this.isMeant(key, draft, example) ? [{ key, draft }] : [];
    });
    const ranked = found.sort(
      (a, b) => b.key.firmness - a.key.firmness || Number(a.draft.uses.size > 0) - Number(b.draft.uses.size > 0),
    );
    const text = ranked.find(({ key }) => key.piece.inTarget);
    const near = ranked.filter(({ key, draft }) => !key.piece.inTarget && draft !== text?.draft);
    // A record that has been picked stays the one meant, whatever else it shows that a later step will pick.
    const isNamed = (scope: Scope): boolean =>
      near.some(({ key, draft }) => key.scope === scope && draft.uses.has('picked'));
    const around = near.filter(
      ({ key, draft }) => draft.uses.size || !isNamed(key.scope) || !this.comesLater(key, seen),
    );
    // Values that are met here first all have to match. One met before only confirms the place, so one is enough.
    const unmet = around.filter(({ draft }) => !draft.uses.size);
    const chosen = unmet.length ? unmet : text ? [] : around.slice(0, 1);
    const scope = chosen.map(({ key }) => key.scope).sort((a, b) => b.depth - a.depth)[0];
    const item = chosen.flatMap(({ key, draft }) => {
      const piece = scope?.pieces.find(({ holder }) => holder === key.piece.holder);
      if (!scope || !piece || [...drafts.keys()].some((other) => other.piece === piece)) return [];
      const placed = { scope, piece, value: key.value };
      drafts.set(placed, draft);
      return [placed];
    });
    if (text) drafts.set(text.key, text.draft);
    return { text: text?.key, item: item.length ? item : undefined, drafts };
  }

  private comesLater({ value }: Key, seen: Seen): boolean {
    const later = this.steps.slice(this.steps.findIndex(({ target }) => target === seen) + 1);
    return later.some(({ target }) => target && (bestKey(target, value)?.firmness ?? 0) >= FIRMNESS.near);
  }

  private isMeant(key: Key & { firmness: number }, draft: Draft, example: string): boolean {
    if (key.firmness === FIRMNESS.own) return draft.uses.size === 0 || example.length > 2 || draft.uses.has('picked');
    if (key.firmness === FIRMNESS.partOfOwn)
      return draft.uses.size
        ? example.length > 2 && !this.isQuery(key, example)
        : key.firmness >= (this.firmest.get(example) ?? 0);
    if (!draft.uses.size)
      return (
        key.firmness >= Math.min(FIRMNESS.inRecord, this.firmest.get(example) ?? 0) &&
        (key.scope.twins > 0 || key.firmness >= (this.firmest.get(example) ?? 0))
      );
    // Neither a text that other records show too, nor what a dropdown beside the target now shows, names one.
    if (key.piece.others.includes(key.piece.text) && !this.firstPieces.get(draft)?.others.includes(key.piece.text))
      return false;
    if (key.piece.features.some((feature) => /^\^*role=combobox$/.test(feature))) return false;
    // Around the whole list, a record's row is near every control.
    const first = this.firstPieces.get(draft);
    const isAroundList = first?.holder === key.piece.holder && first.up < key.piece.up && !key.scope.twins;
    return key.firmness === FIRMNESS.inRecord && !isAroundList && (key.scope.twins > 0 || draft.uses.has('picked'));
  }

  /** With no hints, a few typed letters stand for the option that they led to, and not the other way round. */
  private isQuery({ piece }: Key, example: string): boolean {
    const rest = piece.text.replace(example, '');
    return !this.parameters.areGiven && /\p{L}/u.test(rest) && !/["“'(]/.test(rest);
  }

  /** One of several identical controls, told apart only by a text that is no parameter. */
  private constantKey(seen: Seen): Key | undefined {
    const isPlain = (feature: string): boolean => /^\^*(:|section=)|\d/.test(feature);
    const scope = seen.scopes.find(
      ({ depth, twins }) =>
        twins > 0 && seen.rivals.some((rival) => rival.depth === depth + 1 && rival.lacks.every(isPlain)),
    );
    const key = scope && tellingKey(scope, seen);
    return key?.piece.inTarget ? undefined : key;
  }

  private draftFor({ piece, value }: Key, seen: Seen, label: string): Draft {
    const query = this.parameters.having(
      value,
      (example, { uses }) =>
        uses.size === 1 && uses.has('typed') && value.toLowerCase().includes(example.toLowerCase()) && !seen.isOld,
    );
    if (query) return this.parameters.setExample(query.draft, value);
    const isStyle =
      !piece.features.some((feature) => /^\^*(column=|@data-)/.test(feature)) &&
      !/title|name|subject/.test(piece.label);
    const column =
      isStyle ||
      /^(.{1,2}|text|column_\d+|span|label)$/.test(piece.label) ||
      piece.label.includes(snakeCase(value) || '\0')
        ? ''
        : piece.label.replace(/_\d.*/, '');
    const isChoice = seen.field?.isChoice && piece.inTarget && seen.field.label !== value;
    // A card's label is its own title and description.
    const question = seen.field?.label.includes(value) ? 'option' : seen.field?.label;
    const isSecondOption = seen.role === 'option' && this.parameters.named('name') !== undefined;
    const name =
      (isChoice && question) || label || column || (isSecondOption || seen.role === 'tab' ? seen.role : 'name');
    return this.parameters.add(plainLabel(name), { example: value }, 'name');
  }
}
