// Says why a page shows none of a read's rows: there are none, it has failed, or its list has been redesigned.
import { readsAsProblem } from '../../base/problems.ts';
import { isItem, isMarkedAsItem } from '../dom/items.ts';
import { holdersIn, pieceOf, textOf } from '../dom/text.ts';
import { closest, contains, queryAll } from '../dom/tree.ts';
import { FeatureReader } from './features.ts';
import { bare, isContext, type Likeness, type RowsShape, share, showsQuery } from './fingerprint.ts';
import { groupsOf, isChrome, likenessOfRows } from './groups.ts';
import { cellsOf, wordingOf } from './rows.ts';

const MOST_TEXTS = 2000;
const LONGEST_STATEMENT = 200;
const NOT_CONTENT = 'input, button, select, label, thead, [role=button], [role=columnheader]';
const NOTHING_FOUND =
  /\b(no|0|zero) (\w+ ){0,2}(results?|match(es|ing)?|hits?|records?|entries|items?|rows?|data)\b|\b(no|nothing)\b.*\b(found|yet|here|available|match\w*|to (show|display|see))\b|(n['’]t|not) (find|match|have any)|\bis empty\b|\b(keine|aucune?|ningún|nessun|nenhum|geen)\b|sin resultados|没有|暂无|ありません|не найдено/i;
const FAULT = /went wrong|unavailable|try again|timed out|maintenance/i;

export type Absence =
  /** `isStated` if the page says so itself. */
  { is: 'empty'; isStated: boolean } | { is: 'moved'; to: Likeness } | { is: 'failed' | 'unclear'; texts: string[] };

/** The innermost of the list's ancestors that is still on the page. */
function homeOf({ features }: Likeness, reader: FeatureReader): Element {
  const ancestors = features.filter((feature) => feature.startsWith('^'));
  for (const [index, feature] of ancestors.entries()) {
    const [, kind, value = ''] = /^(#(?!~)|\.|@data-testid=)(.+)/.exec(bare(feature)) ?? [];
    if (!kind) continue;
    const name = CSS.escape(value);
    const outer = ancestors.slice(index).map((each) => `^^${bare(each)}`);
    const [only, another] = queryAll(kind.startsWith('@') ? `[data-testid="${name}"]` : kind + name).filter(
      (element) => {
        const has = [...reader.own(element), ...reader.context(element)].map((each) => `^^${bare(each)}`);
        return share(outer, new Set(has)) >= 0.8;
      },
    );
    if (only && !another) return only;
  }
  return document.body;
}

/** The share of the learned columns that the rows have, going by those whose names mean something. */
function columnsKept(rows: Element[], { columns }: RowsShape): number {
  const named = columns.filter(({ name }) => !/^(url|text|column)(_\d+)?$/.test(name));
  const cells = rows.slice(0, 5).flatMap(cellsOf);
  const kept = named.filter(({ slot, name }) => cells.some((cell) => cell.slot === slot || cell.name === name));
  return named.length > 1 ? kept.length / named.length : 0;
}

/** A list that was there in the demonstration too, and was not the one. */
function isRival([first]: Element[], { features, rivals }: RowsShape, reader: FeatureReader): boolean {
  const has = new Set([...reader.own(first as Element), ...reader.context(first as Element)]);
  const rest = (lacked: string[]): string[] =>
    features.filter((feature) => isContext(feature) && !lacked.includes(feature));
  return rivals.some((lacked) => share(lacked, has) < 0.3 && share(rest(lacked), has) >= 0.75);
}

/** `queries` are the texts that were searched for. */
export function explainAbsence(shape: RowsShape, queries: string[]): Absence {
  const reader = new FeatureReader();
  const known = new Set(shape.beside?.split(' '));
  const home = homeOf(shape, reader);
  const isStatement = (holder: Element): boolean =>
    pieceOf(holder).length < LONGEST_STATEMENT && NOTHING_FOUND.test(pieceOf(holder));
  const novel = holdersIn(undefined, Boolean, MOST_TEXTS).filter(
    (holder) =>
      /\p{L}/u.test(pieceOf(holder)) &&
      !known.has(wordingOf(holder, queries)) &&
      !closest(holder, NOT_CONTENT) &&
      !isChrome(holder),
  );
  const content = novel.filter((holder) => !isStatement(holder));
  const groups = groupsOf(
    content,
    queries.map((query) => query.toLowerCase()),
  ).filter(
    (rows) =>
      (rows.length > 1 || rows.every((row) => isMarkedAsItem(row) || cellsOf(row).length > 1)) && isUniform(rows),
  );
  // "No data" in a row is about that row.
  const isStated = novel.some(
    (holder) => isStatement(holder) && !groups.some((rows) => rows.some((row) => contains(row, holder))),
  );
  const answers = (rows: Element[]): boolean =>
    queries.length > 0 && rows.every((row) => showsQuery(textOf(row), queries));
  const isAtHome = ([first]: Element[]): boolean => contains(home, first as Element);
  const fitting = groups.filter(
    (rows) =>
      !isRival(rows, shape, reader) &&
      ((answers(rows) && !(isStated && rows.length === 1)) ||
        (!isStated && isAtHome(rows) && columnsKept(rows, shape) >= 0.6)),
  );
  const [best, another] = outermost(fitting);
  if (best && !another) {
    const { features, rivals } = likenessOfRows(best, reader);
    return { is: 'moved', to: { features, rivals: rivals.map(({ lacks }) => lacks).filter((lacks) => lacks.length) } };
  }
  const near = content.filter((holder) => contains(home, holder));
  const texts = (best ?? near).map(best ? textOf : pieceOf);
  if (best) return { is: 'unclear', texts };
  if (texts.length < 10 && texts.some((text) => (!isStated && FAULT.test(text)) || readsAsProblem(text, queries)))
    return { is: 'failed', texts };
  if (isStated || !near.length) return { is: 'empty', isStated };
  // One line where the rows would be, in any language, and perhaps a sentence of advice.
  const isRemark =
    near.length <= 2 &&
    texts.slice(1).every((text) => /[.!。]$/.test(text)) &&
    !showsQuery(texts.join(' '), queries) &&
    !near.some((holder) => closest(holder, 'a[href]') ?? (shape.columns.length < 2 && isItem(holder)));
  const isOwnPage =
    home !== document.body ||
    holdersIn(undefined, Boolean, MOST_TEXTS).some((holder) => known.has(wordingOf(holder, queries)));
  return isRemark && (isOwnPage || !known.size) ? { is: 'empty', isStated } : { is: 'unclear', texts };
}

/** Rows have parts in common, as the panels of a layout do not. */
function isUniform(rows: Element[]): boolean {
  const [first = [], ...rest] = rows.slice(0, 5).map((row) => cellsOf(row).map(({ slot }) => slot));
  return rest.every(
    (slots) => slots.filter((slot) => first.includes(slot)).length * 2 >= Math.max(slots.length, first.length),
  );
}

/** The parts of one row may be alike too, and a lone wrapper may hold all the rows. */
function outermost(groups: Element[][]): Element[][] {
  const holds = (outer: Element[], [inner]: Element[]): boolean =>
    outer.some((row) => row !== inner && contains(row, inner as Element));
  const lists = groups.filter(
    (rows) => rows.length > 1 || !groups.some((other) => other.length > 1 && holds(rows, other)),
  );
  return lists.filter((rows) => !lists.some((other) => holds(other, rows)));
}
