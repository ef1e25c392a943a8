// Decides whether a click picked a record by its text, and by which text.
import { looksGenerated, words } from '../../runtime/base/text.ts';
import { decoded } from '../../runtime/operations/address.ts';
import type { Piece, Scope, Seen } from '../../runtime/page/record/events.ts';
import { standsIn } from '../../runtime/page/targets/pattern.ts';
import { isCommandText } from './vocabulary.ts';

/** A text that names the record which a target is, or is in. */
export interface Key {
  scope: Scope;
  piece: Piece;
  /** All of the piece's text, or the part of it that names the record. */
  value: string;
}

const DATE_OR_AMOUNT = /^[^\p{L}]*(\p{L}{1,3}[^\p{L}]+)?$|\bago$|^\d.{0,3} \p{L}+$/u;
const COMMAND_PLACE = /^\^*(role=(menu|menubar|menuitem\w*|toolbar)|tag=(header|footer))$/;
const NAVIGATION_PLACE = /^\^+(tag=nav|role=navigation)$/;
const OPTION = /^\^?(role=(option|treeitem)|tag=option)$|^\^role=listbox$/;
const ROW = /^(tag=(tr|li)|role=(row|listitem))$/;

const has = (features: string[], kind: RegExp): boolean => features.some((feature) => kind.test(feature));

const isName = ({ text }: Piece): boolean => !DATE_OR_AMOUNT.test(text) || (!/\d/.test(text) && /\p{L}/u.test(text));

/** How well a piece tells its item from the others. */
function distinction(piece: Piece, { pieces }: Scope, seen: Seen): number {
  const { text, others, features, inTarget } = piece;
  const variety = others.length ? new Set([text, ...others]).size / (others.length + 1) : 0.5;
  const isTitle = has(features, /^\^?(tag=(a|h\d|th)$|\..*(title|name)|column=(title|name|subject|summary)$)/);
  const isOwnButton = inTarget && seen.role === 'button' && isCommandText(text);
  return (
    variety * 4 +
    Number(inTarget) * 2 +
    Number(isTitle) * 1.5 +
    // With no other row to compare with, the first text is the likeliest name.
    Number(!others.length && piece === pieces[0]) * 1.25 -
    Number(isOwnButton) * 6 -
    Number(text.length > 80) * 2 -
    Number(/^[\da-f-]{8,}$/.test(text)) * 2 -
    Number(piece.isUnseen === true) * 4 -
    Number(isCommandText(text))
  );
}

/** The part of a piece that stays when its count or balance changes, or that the app itself uses as the key. */
function namingPart({ text, others }: Piece, { ids }: Scope): string {
  const inBrackets = ids.find((id) => text.includes(`(${id})`) && /\p{L}/u.test(id));
  const trailing = /\s+([([]?[-+−]?\p{Sc}?\d[\d.,]*%?[)\]]?|\(\d[\d.,]* \p{L}+\))$/u;
  const isFigure = /[([.,\p{Sc}]/u.test(trailing.exec(text)?.[0] ?? '') && others.some((other) => trailing.test(other));
  return inBrackets ?? (isFigure ? text.replace(trailing, '') : text);
}

function isInAddress(text: string, href: string): boolean {
  const address = decoded(href.replace(/^\w+:\/\/[^/]+/, ''));
  return (
    standsIn(address, text) ||
    (words(text).length > 1 && ` ${words(address).join(' ')} `.includes(` ${words(text).join(' ')} `))
  );
}

export interface PickContext {
  /** A request that the app sent afterwards holds this text. */
  isSent: (text: string) => boolean;
  /** The step before opened or typed into something. */
  followsOpener: boolean;
}

function isAmongCommands({ others }: Piece): boolean {
  const commands = others.filter(isCommandText).length;
  return commands > 0 && commands * 3 >= others.length;
}

/** Above zero, the item is the user's data. Otherwise it is one of the app's own commands. */
function dataScore({ scope, piece, value }: Key, seen: Seen, { isSent, followsOpener }: PickContext): number {
  const address = seen.href?.replace(/^\w+:\/\/[^/]+/, '');
  const hasId = scope.ids.some((id) => looksGenerated(id) || /^[a-z_-]*\d+$/i.test(id));
  const isNamedInAddress = address !== undefined && isInAddress(value, address);
  const areCommands = isAmongCommands(piece);
  const evidence: Array<[boolean, number]> = [
    [hasId, 3],
    // A row's menu names each of its commands in an address.
    [isNamedInAddress && !(areCommands && seen.floats), 3],
    [isSent(value), 2],
    [has(seen.features, OPTION) || seen.field?.isChoice === true, 3],
    [has(scope.features, /^(tag=(tr|g|article)|role=row)$/), 2],
    [!piece.inTarget && scope.twins > 0, 2],
    [followsOpener && seen.floats, 1],
    [seen.role === 'generic', 1],
    [address !== undefined && !isNamedInAddress && !/\d/.test(address), -5],
    [isCommandText(value), -3],
    [areCommands, -3],
    [has(seen.features, COMMAND_PLACE), -2],
    [has(seen.features, NAVIGATION_PLACE) && !hasId, -2],
    [seen.role === 'button' && piece.inTarget, -1],
  ];
  return evidence.reduce((sum, [holds, points]) => sum + (holds ? points : 0), 0);
}

/** The text that best tells the target's item from its siblings. */
export function tellingKey(scope: Scope, seen: Seen): Key | undefined {
  const isOwnLabel = ({ text }: Piece): boolean =>
    seen.field !== undefined &&
    !seen.field.isChoice &&
    text.replace(/[\s:*]+$/, '') === seen.field.label &&
    seen.field.kind !== 'toggle';
  const unique = scope.pieces.filter(
    (piece) =>
      !piece.others.includes(piece.text) &&
      !piece.features.includes('tag=input') &&
      (piece.inTarget || !piece.features.includes('@type=submit')),
  );
  if (unique.some(isOwnLabel)) return undefined;
  // A lone letter beside a command is its shortcut.
  const named = unique.filter((piece) => isName(piece) && !(/^[A-Z]$/.test(piece.text) && unique.length > 1));
  const [piece] = (
    named.length ? named : unique.filter(({ inTarget }) => inTarget && /^(link|option)$/.test(seen.role))
  ).sort((a, b) => distinction(b, scope, seen) - distinction(a, scope, seen));
  return piece && { scope, piece, value: namingPart(piece, scope) };
}

/** Whether each item of the scope has such a control, so that the key says which one is meant. */
function isOneOfEach({ scope, piece }: Key, seen: Seen): boolean {
  const isAlone = scope.pieces.every(({ others }) => !others.length);
  const isRow = has(scope.features, ROW);
  // What a dropdown shows is its label or its value.
  if (piece.inTarget)
    return (
      seen.role !== 'combobox' &&
      !seen.isDropdown &&
      !seen.scopes[0]?.isLayout &&
      (!scope.depth || scope.twins > 0 || isAlone)
    );
  // The groups of a toolbar look alike, but their buttons say different things.
  const isNamedApart = scope.pieces.some(
    ({ inTarget, text, others }) => inTarget && others.length && !others.includes(text),
  );
  return scope.twins > 0 ? isRow || scope.ids.length > 0 || !isNamedApart : isRow && isAlone && !seen.field;
}

/** With no hint to go by: the record that the click picked, if it picked one. */
export function guessKey(seen: Seen, context: PickContext): Key | undefined {
  const isOwnBox =
    seen.field?.kind === 'toggle' &&
    !seen.field.isChoice &&
    !seen.scopes.some(({ features, twins }) => twins > 0 && has(features, ROW));
  if (isOwnBox) return undefined;
  const isInMenu = seen.floats && seen.scopes[0]?.pieces.some(isAmongCommands) === true;
  for (const scope of seen.scopes) {
    const isChoice = scope.depth === 0 && (seen.field?.isChoice === true || has(seen.features, OPTION));
    if ((!scope.isRepeated && !isChoice) || scope.isLayout || scope.added) continue;
    const key = tellingKey(scope, seen);
    // A row's menu is open in that row alone, which makes its entries look like the row's own texts.
    if (isInMenu && scope.depth > 0 && (key?.piece.inTarget || !scope.twins)) continue;
    const isButton =
      key?.piece.inTarget &&
      seen.role === 'button' &&
      (isCommandText(seen.name) || seen.features.includes('@type=submit'));
    if (key && isOneOfEach(key, seen) && !isButton && dataScore(key, seen, context) > 0) return key;
  }
  return undefined;
}
