// Turns an element as it was seen into a target and a fingerprint that hold nothing of the demonstration's records.
import { isMasked } from '../../runtime/base/secrets.ts';
import { essence, remembering } from '../../runtime/base/text.ts';
import { decoded } from '../../runtime/operations/address.ts';
import type { Scope, Seen } from '../../runtime/page/record/events.ts';
import {
  bare,
  credit,
  type Fingerprint,
  isContext,
  isName,
  type Slot,
  weightOf,
} from '../../runtime/page/targets/fingerprint.ts';
import { patternOf, standsIn } from '../../runtime/page/targets/pattern.ts';
import { TextIndex } from '../text-index.ts';
import type { Key } from './picks.ts';
import { isCommandText } from './vocabulary.ts';

/** A look-alike that lacks less than this cannot be told from the target by it. */
const TELLING_WEIGHT = 0.4;
/** Records in other groups of a list lack a little of the target's surroundings. A different list lacks more. */
const OTHER_LIST_WEIGHT = 2;
const MOST_RIVALS = 8;
const LONGEST_NAME = 80;
/** Roles whose text is what the page says, not what a control is called. */
const CONTENT_ROLE =
  /^(heading|cell|gridcell|row|rowheader|paragraph|listitem|article|img|group|region|main|list|table|code|time)$/;

export interface Binding {
  /** The keys that are parameters. Any other is one of the app's own labels. */
  drafts?: ReadonlyMap<Key, unknown>;
  /** The target's own text names the record. */
  text?: Key;
  /** These texts name the item that the target is in. They share one scope. */
  item?: Key[];
  /** The target is in the item that was just added. */
  added?: Scope;
}

const total = (features: string[]): number => features.reduce((sum, feature) => sum + weightOf(feature), 0);

/** Tests whether a feature holds any of the texts. */
export function privacyOf(texts: string[]): (feature: string) => boolean {
  const needles = TextIndex.of(texts.map(essence).filter((needle) => needle.length >= 3));
  return remembering((feature) => {
    const own = bare(feature);
    if (isMasked(own)) return true;
    if (/^(tag|role|@type)=/.test(own)) return false;
    const value = decoded(own.replace(/^[@\w-]*[=~]/, ''));
    // A short value is inside many an innocent class name, so it has to stand alone.
    return needles
      .within(value)
      .some((needle) => needle.length >= 8 || standsIn(value.toLowerCase(), needle) || essence(value) === needle);
  });
}

/** Drops look-alikes that a closer one makes redundant. */
function fewest(edges: string[][]): string[][] {
  const sorted = edges.filter((lacks) => lacks.length).sort((a, b) => total(a) - total(b));
  return sorted
    .filter(
      (lacks, index) =>
        !sorted
          .slice(0, index)
          .some((closer) => closer.every((feature) => lacks.includes(feature)) && total(closer) * 2 > total(lacks)),
    )
    .slice(0, MOST_RIVALS);
}

function slotOf({ scope, piece, value }: Key, seen: Seen, isPrivate: (feature: string) => boolean): Slot {
  const everywhere = seen.scopes.flatMap(({ pieces }) => pieces.filter(({ holder }) => holder === piece.holder));
  const compared = everywhere.find(({ others }) => others.length);
  const varying = new Set(compared?.varying.map(bare));
  const isSteady = (feature: string): boolean =>
    !varying.has(bare(feature)) && !isPrivate(feature) && !/^(:|@href=|icon=)/.test(bare(feature));
  const features = piece.features.filter(isSteady);
  const edges = scope.pieces
    .filter((other) => other !== piece)
    .map((other) => features.filter((feature) => credit(feature, new Set(other.features)) === 0));
  return {
    features,
    rivals: fewest(edges),
    pattern: patternOf(piece.text, value, compared?.others ?? []),
    up: piece.up,
  };
}

/** The scope whose siblings are the other records. */
function recordScope(seen: Seen, { text, item, added }: Binding): Scope | undefined {
  const holder = text?.piece.holder;
  const own =
    text &&
    seen.scopes.find(
      ({ isRepeated, isLayout, twins, pieces }) =>
        isRepeated && !isLayout && twins > 0 && pieces.some((piece) => piece.holder === holder),
    );
  return item?.[0]?.scope ?? added ?? own ?? text?.scope;
}

/** The name by which the target is asked for, unless that is a record's text. */
export function nameOf(seen: Seen, binding: Binding, privateTexts: string[]): string | undefined {
  const { name, role, field } = seen;
  const isToldOnlyByName = (weight: number): boolean =>
    seen.rivals.some(({ lacks }) => lacks.some(isName) && total(lacks.filter((feature) => !isName(feature))) < weight);
  // The headings of sections that fold are their buttons.
  const isContent = CONTENT_ROLE.test(role) && !(role === 'heading' && isToldOnlyByName(TELLING_WEIGHT));
  // A choice may be a card, with a description in its label.
  const isTooLong = name.length > LONGEST_NAME && !field?.isChoice;
  // What is written in a code editor is its content, and its line numbers.
  const isEditorsText = field?.kind === 'editor' && role === 'generic';
  if (!name || binding.text || isContent || isTooLong || isEditorsText || isMasked(name)) return undefined;
  // The text beside an input that a click has just put in a cell is the next cell's.
  if (field?.isNamedByNeighbour && !seen.isOld && !isToldOnlyByName(OTHER_LIST_WEIGHT)) return undefined;
  // A field called Title is still called that after Title has been typed into it.
  const isOwnLabel = (text: string): boolean =>
    field !== undefined && text === name && text !== field.initial && !binding.item && !field.isNamedByNeighbour;
  if (privateTexts.some((text) => text.length > 2 && standsIn(name, text) && !isOwnLabel(text))) return undefined;
  const scope = recordScope(seen, binding);
  const varies = scope !== undefined && (scope.varying.some(isName) || (!scope.twins && role === 'generic'));
  return varies && (binding.added || !isCommandText(name)) ? undefined : name;
}

export function fingerprintOf(
  seen: Seen,
  binding: Binding,
  isNamed: boolean,
  isPrivate: (feature: string) => boolean,
): Fingerprint {
  const scope = recordScope(seen, binding);
  // Groups of one list differ as records do: a card may be in any column.
  const outer = scope
    ? seen.scopes
        .filter(({ depth, isLayout }) => depth > scope.depth && !isLayout)
        .flatMap(({ varying }) => varying.filter(isContext))
    : [];
  const varying = new Set([...(scope?.varying ?? []), ...outer]);
  const isSteady = (feature: string): boolean =>
    isName(feature) ? isNamed : !isPrivate(feature) && (!varying.has(feature) || feature.startsWith('tag='));
  const steady = new Set(seen.features.filter((feature) => isSteady(feature) && !(scope && /^\^*:/.test(feature))));
  const isSection = (feature: string): boolean => feature.startsWith('section=');
  const rivals = seen.rivals.map((rival) => ({
    ...rival,
    lacks: rival.lacks.filter((feature) => steady.has(feature)),
  }));
  const inside = rivals.filter(({ depth }) => !scope || (!binding.text && depth <= scope.depth));
  // A heading may be a record's title, so it is kept only where nothing else will do.
  const needsSection = inside.some(
    ({ lacks }) => lacks.some(isSection) && total(lacks.filter((feature) => !isSection(feature))) < TELLING_WEIGHT,
  );
  const keep = (features: string[]): string[] => features.filter((feature) => needsSection || !isSection(feature));
  const otherLists = rivals.filter(
    ({ depth, lacks }) => scope && depth > scope.depth + 1 && total(keep(lacks)) >= OTHER_LIST_WEIGHT,
  );
  const edges = [...inside, ...otherLists].map(({ lacks }) => keep(lacks));
  const namesakes = inside.flatMap(({ lacks, isNamesake }) =>
    isNamed && isNamesake ? [keep(lacks).filter((feature) => !isName(feature))] : [],
  );
  const twins = inside.filter(({ lacks }) => !lacks.length);
  const sum = (key: 'count' | 'before'): number => twins.reduce((all, rival) => all + rival[key], 0);
  const isLabelled = binding.item?.every((key) => binding.drafts?.has(key) === false);
  const ownIds = seen.features.filter(
    (feature) => isLabelled && /^(#|@name=)[^~]/.test(feature) && !isPrivate(feature),
  );
  const itemScope = binding.item?.[0]?.scope ?? binding.added;
  return {
    features: keep([...steady]),
    rivals: [
      ...fewest(edges.filter((lacks) => !lacks.some(isName))),
      ...fewest(edges.filter((lacks) => lacks.some(isName))),
    ],
    namesakes: namesakes.length ? namesakes.slice(0, MOST_RIVALS) : undefined,
    nth: twins.length ? [sum('before'), sum('count') + 1] : undefined,
    inFrame: seen.inFrame || undefined,
    fresh: !seen.isOld || undefined,
    isUnfiltered: (seen.isUnfiltered && !seen.floats && Boolean(binding.text ?? binding.item)) || undefined,
    appearsMs: seen.isOld ? undefined : seen.appearsMs || undefined,
    text: binding.text && slotOf(binding.text, seen, isPrivate),
    item: itemScope && {
      features: itemScope.features.filter(
        (feature) => !isPrivate(feature) && !isSection(feature) && !/^\^*:/.test(feature),
      ),
      slots: binding.item?.map((key) => slotOf(key, seen, isPrivate)) ?? [],
      isNew: binding.added ? true : undefined,
      ownIds: ownIds.length ? ownIds : undefined,
    },
  };
}
