// Describes the rows and cards around a target, and what tells each from its siblings.
import { isMasked, isSecretPair, withoutSecrets } from '../../base/secrets.ts';
import { clip, looksGenerated, words } from '../../base/text.ts';
import { idOf } from '../dom/handles.ts';
import { isItem, isMarkedAsItem, siblingsLike } from '../dom/items.ts';
import { nameOf } from '../dom/names.ts';
import { holdersIn, pieceOf } from '../dom/text.ts';
import { contains, lineage, queryAll } from '../dom/tree.ts';
import { isSecretField } from '../fields/kinds.ts';
import { type FeatureReader, FRAMEWORK_ID } from '../targets/features.ts';
import { isContext, isName, share, varyingIn } from '../targets/fingerprint.ts';
import { slotOf } from '../targets/rows.ts';
import { ageOf } from '../watch.ts';
import type { Piece, Scope } from './events.ts';

const MOST_SCOPES = 8;
const MOST_PIECES = 40;
const MOST_TWINS = 4;
const LONGEST_PIECE = 300;

function idsIn(item: Element): Set<string> {
  const ids = new Set<string>();
  for (const element of [item, ...queryAll('*', item).slice(0, 60)]) {
    for (const { name, value } of element.attributes) {
      if (!/^(id|href|action|value|data-.*)$/.test(name) || value.length > 200 || FRAMEWORK_ID.test(value)) continue;
      const key = name === 'value' ? (element.getAttribute('name') ?? '') : name;
      if (isSecretPair(key, value) || (name === 'value' && isSecretField(element))) continue;
      const text = withoutSecrets(value).replace(
        /(%[\da-f]{2})+/gi,
        (run) => new URLSearchParams(`v=${run}`).get('v') ?? run,
      );
      for (const part of [text.replace(/^#/, ''), ...text.split(/[/?&=#]/)]) if (part && !isMasked(part)) ids.add(part);
    }
  }
  return ids;
}

/** Whether the element has a name of the author's that its counterparts lack, and that is not made from its text. */
export function isNamedApart(features: string[], others: Array<ReadonlySet<string>>, texts: string[]): boolean {
  const isFromText = (feature: string): boolean =>
    texts.some(
      (text) =>
        feature.includes(text) || (words(text).length > 1 && words(feature).join(' ').includes(words(text).join(' '))),
    );
  const names = features.filter(
    (feature) => /^(#|@(name|data-(test|qa|cy)[\w-]*)=)(?!~)\D+$/.test(feature) && !isFromText(feature),
  );
  return others.length > 0 && names.some((name) => others.every((has) => !has.has(name)));
}

/** Where each text stands in its item. A cell may hold a name and then the row's actions, which are other places. */
function placesOf(holders: Element[], item: Element): string[] {
  const kinds = holders.map((holder) => `${slotOf(holder, item).slot} ${holder.localName}`);
  return kinds.map((kind, index) => `${kind} ${kinds.slice(0, index).filter((other) => other === kind).length}`);
}

class ScopeReader {
  private readonly ownMarks: string[];

  constructor(
    private readonly target: Element,
    private readonly features: string[],
    private readonly reader: FeatureReader,
  ) {
    this.ownMarks = features.filter(
      (feature) => !isContext(feature) && !isName(feature) && !feature.startsWith('role='),
    );
  }

  read(item: Element, depth: number, holders: Element[]): Scope {
    const { reader } = this;
    const siblings = isItem(item) ? siblingsLike(item).filter((sibling) => holdersIn(sibling, Boolean, 1).length) : [];
    const twins = siblings
      .slice(0, MOST_TWINS)
      .flatMap((sibling) => (depth ? (this.twinIn(sibling, item) ?? []) : sibling));
    const twinFeatures = twins.map((twin) => new Set(reader.all(twin, nameOf(twin))));
    const own = reader.own(item);
    const siblingFeatures = siblings.map((sibling) => new Set(reader.own(sibling)));
    const pieces = this.pieces(item, holders, siblings);
    const texts = pieces.map(({ text }) => text);
    const sharedIds = siblings.slice(0, 2).map(idsIn);
    const age = ageOf(item);
    const varying = new Set(varyingIn(own, siblingFeatures));
    return {
      depth,
      features: [...own.filter((feature) => !varying.has(feature)), ...reader.context(item).slice(0, 12)],
      isRepeated: siblings.length > 0 || isMarkedAsItem(item),
      twins: twins.length,
      varying: varyingIn(this.features, twinFeatures),
      isLayout:
        isNamedApart(own, siblingFeatures, texts) ||
        (twins.length > 0 && !item.matches('tr') && isNamedApart(this.ownMarks, twinFeatures, texts)),
      added:
        siblings.length && siblings.every((sibling) => ageOf(sibling) > age) ? (age ? 'earlier' : 'last') : undefined,
      ids: [...idsIn(item)]
        .filter((id) =>
          siblings.length
            ? sharedIds.every((ids) => !ids.has(id))
            : looksGenerated(id) || texts.some((text) => text.includes(id)),
        )
        .slice(0, 30),
      pieces,
    };
  }

  private twinIn(sibling: Element, item: Element): Element | undefined {
    const inside = (element: Element, within: Element): string[] => [
      ...this.reader.own(element),
      ...this.reader.context(element, within),
    ];
    const wanted = inside(this.target, item);
    const position = queryAll(CSS.escape(this.target.localName), item).indexOf(this.target);
    const ranked = queryAll(CSS.escape(this.target.localName), sibling)
      .slice(0, 200)
      .map((element, index) => ({
        element,
        fit: share(wanted, new Set(inside(element, sibling))) - Math.min(0.05, Math.abs(index - position) * 0.005),
      }))
      .sort((a, b) => b.fit - a.fit);
    return ranked[0] && ranked[0].fit >= 0.6 ? ranked[0].element : undefined;
  }

  private pieces(item: Element, holders: Element[], siblings: Element[]): Piece[] {
    const featuresOf = (holder: Element, within: Element): string[] => [
      ...this.reader.own(holder),
      ...this.reader.context(holder, within),
    ];
    const places = placesOf(holders, item);
    const elsewhere = siblings.flatMap((sibling) => {
      const theirs = holdersIn(sibling, Boolean, MOST_PIECES);
      const theirPlaces = placesOf(theirs, sibling);
      return theirs.map((holder, index) => ({
        place: theirPlaces[index],
        text: pieceOf(holder),
        has: new Set(featuresOf(holder, sibling)),
      }));
    });
    return holders.flatMap((holder, index) => {
      const text = pieceOf(holder);
      const features = featuresOf(holder, item);
      const others = elsewhere.filter(({ place }) => place === places[index]);
      if (!text || text.length > LONGEST_PIECE) return [];
      return {
        text,
        holder: idOf(holder),
        features,
        varying: varyingIn(
          features,
          others.map(({ has }) => has),
        ),
        label: slotOf(holder, item).name,
        up: lineage(holder).indexOf(item),
        inTarget: contains(this.target, holder),
        isUnseen: (holder instanceof HTMLElement && holder.offsetWidth === 1) || undefined,
        others: others.slice(0, 12).map((other) => clip(other.text, 80)),
      };
    });
  }
}

/** The target itself, then each ancestor that is repeated or that brings a little more text. */
export function scopesOf(target: Element, features: string[], reader: FeatureReader): Scope[] {
  const scopeReader = new ScopeReader(target, features, reader);
  const scopes: Scope[] = [];
  let known = -1;
  for (const [depth, item] of lineage(target).entries()) {
    if (item === document.body || scopes.length >= MOST_SCOPES) break;
    const holders = holdersIn(item, Boolean, MOST_PIECES);
    if (item.matches('option') || item instanceof HTMLInputElement)
      holders.length = Math.min(holders.length, Number(item.matches('option')));
    const isSmall = holders.length < MOST_PIECES;
    if (!depth || (holders.length && isItem(item)) || (isSmall && holders.length > known))
      scopes.push(scopeReader.read(item, depth, holders));
    known = holders.length;
  }
  return scopes;
}
