// Finds a target on a page that has changed, and abstains unless one candidate is clearly it.
import { words } from '../../base/text.ts';
import { couldBeNamed, roleOf } from '../dom/names.ts';
import { CONTROLS } from '../dom/state.ts';
import { queryAll } from '../dom/tree.ts';
import { bare, credit, type Fingerprint, isContext, isName, share, valueIn, weightOf } from './fingerprint.ts';
import { type Kinship, kinshipOf, stemsOf } from './labels.ts';
import type { Candidate, Query } from './locate.ts';
import { leadToSamePlace } from './records.ts';

const CLEAR_LEAD = 0.12;
/** The least fit, by how much the name says for a candidate. */
const LEAST_FIT = { exact: 0.4, same: 0.6, near: 0.8, unnamed: 0.75 };
/** A redesign may turn one of these into another. */
const ROLE_FAMILIES = [
  /^(button|link|menuitem|tab)$/,
  /^(textbox|searchbox|combobox|spinbutton)$/,
  /^(checkbox|switch)$/,
];
const TAKES_TEXT = /^(textbox|searchbox|combobox|spinbutton|listbox)$/;
/** What the app itself calls a control, and what its server or its router goes by. */
const IDENTITY = /^(#(?!~)|@(name|href|formaction|data-(test|qa|cy)[\w-]*)=(?!~|#?$))/;
const WIRING = /^@(name|href|formaction)=/;
/** What any wrapper or any state may give an element. */
const SAYS_LITTLE = /^(:|tag=(div|span)$)/;
const OVERLAY = /^\^+(tag=dialog|role=(alert)?dialog)$/;

export const repairCandidates = ({ features }: Fingerprint): string =>
  `${CONTROLS}, ${CSS.escape(valueIn(features, 'tag=') ?? 'a')}`;

/** How alike two names are, from 0 to 1, by their words. */
export function nameLikeness(a: string, b: string): number {
  const [first, second] = [new Set(words(a)), new Set(words(b))];
  const shared = [...first].filter((word) => second.has(word)).length;
  return shared ? (2 * shared) / (first.size + second.size) : 0;
}

/** A quick test of whether the element can have become of a control with this role and name. */
export function couldHaveBeen({ role = 'generic', name }: Query): (element: Element) => boolean {
  const family = ROLE_FAMILIES.find((roles) => roles.test(role));
  const stems = stemsOf(name ?? '');
  return (element) =>
    (!stems.length || stems.some((stem) => couldBeNamed(element, stem))) &&
    (roleOf(element) === role || (name !== undefined && family?.test(roleOf(element)) === true));
}

/** What finds the elements that have a feature, for the kinds of feature that a redesign renames or drops. */
function selectorOf(feature: string): string | undefined {
  const [, data] = /^@(data-[\w-]+)=/.exec(feature) ?? [];
  if (data) return `[${data}]`;
  const [, icon] = /^icon=([a-z-]+ .+|[a-z]+-\S+)$/.exec(feature) ?? [];
  const marks = icon?.split(' ').map((mark) => CSS.escape(mark));
  if (marks) return `.${marks.join('.')}, [data-icon=${marks[0]}], [data-testid=${marks[0]}]`;
  const [, kind, name = ''] = /^(#(?!~)|@for=(?!~)|\.)(\S+)/.exec(feature) ?? [];
  return kind && (kind === '.' ? '.' : '#') + CSS.escape(name);
}

/** Marks that are nowhere on the page have been renamed or dropped, so lacking them says nothing against a candidate. */
function survivors(features: string[]): string[] {
  const isOnPage = (feature: string): boolean => {
    const selector = selectorOf(feature);
    return selector ? queryAll(selector).length > 0 : !/^(#|@for=)/.test(feature);
  };
  return features.filter((feature) => !isName(feature) && isOnPage(bare(feature)));
}

/** Whether the candidate has something that a look-alike lacked, so that it is not that look-alike. */
function differsFrom(lacked: string[], has: ReadonlySet<string>, surviving: Set<string>): boolean {
  const telling = lacked.filter((feature) => surviving.has(feature) && !SAYS_LITTLE.test(bare(feature)));
  const held = telling.reduce((sum, feature) => sum + (credit(feature, has) > 0 ? weightOf(feature) : 0), 0);
  return held >= 0.5 && share(telling, has) > 0.5;
}

class Judge {
  private readonly surviving: string[];

  constructor(
    private readonly print: Fingerprint,
    private readonly query: Query,
  ) {
    this.surviving = survivors(print.features);
  }

  /** How well the candidate fits, or nothing if it is not to be used. */
  score({ features: has }: Candidate): number | undefined {
    const { print, query, surviving } = this;
    const standing = this.standingOf(has);
    if (!standing) return undefined;
    const isNamed = standing !== 'unnamed';
    const kept = new Set(surviving);
    // A look-alike that had another name is not this one, unless that name was much the same.
    const namesakes = standing === 'exact' ? [] : (print.namesakes ?? []);
    const rivals = [...print.rivals.filter((lacked) => !(isNamed && lacked.some(isName))), ...namesakes];
    if (!rivals.every((lacked) => differsFrom(lacked, has, kept))) return undefined;
    if ([...has].some((feature) => OVERLAY.test(feature)) && !print.features.some((feature) => OVERLAY.test(feature)))
      if (!this.keepsIdentity(has)) return undefined;
    const own = share(
      surviving.filter((feature) => !isContext(feature)),
      has,
    );
    const context = share(surviving.filter(isContext), has);
    const fit = (own + context) / 2;
    const least = query.text === undefined ? LEAST_FIT[standing] : LEAST_FIT.same;
    const isInPlace = context >= 0.4 || this.keepsIdentity(has);
    return fit >= least && isInPlace ? fit + (standing === 'exact' ? CLEAR_LEAD : 0) : undefined;
  }

  private keepsIdentity(has: ReadonlySet<string>): boolean {
    return this.print.features.some((feature) => IDENTITY.test(feature) && has.has(feature));
  }

  /** It is sent under another name or leads elsewhere. */
  private isRewired(has: ReadonlySet<string>): boolean {
    return this.print.features.some((feature) => WIRING.test(feature) && !has.has(feature));
  }

  private standingOf(has: ReadonlySet<string>): keyof typeof LEAST_FIT | undefined {
    const { name, text, role = '' } = this.query;
    if (!name) return text !== undefined || !this.isRewired(has) ? 'unnamed' : undefined;
    const now = valueIn([...has], 'name=') ?? '';
    if (now === name) return 'exact';
    const kinship: Kinship = kinshipOf(name, now);
    if (kinship === 'opposed' || this.isRewired(has)) return undefined;
    if (kinship === 'same') return 'same';
    // A field that is sent under the same name holds the same thing, whatever it is now called.
    const isSameField = TAKES_TEXT.test(role) && valueIn(this.print.features, '@name=') !== undefined;
    return this.keepsIdentity(has) && (kinship === 'near' || isSameField) ? 'near' : undefined;
  }
}

export function repairedWinner(candidates: Candidate[], print: Fingerprint, query: Query): Candidate[] {
  if (!candidates.length || print.item?.isNew) return [];
  const judge = new Judge(print, query);
  const ranked = candidates
    .flatMap((candidate) => {
      const score = judge.score(candidate);
      return score === undefined ? [] : { candidate, score };
    })
    .sort((a, b) => b.score - a.score);
  const [best, ...rest] = ranked;
  if (!best) return [];
  const others = rest.filter(({ candidate }) => !leadToSamePlace(best.candidate.element, candidate.element));
  const isRecordTwice = others.some(({ candidate }) => candidate.item !== best.candidate.item || print.text);
  const tied = ranked.filter(
    (each) => each === best || (others.includes(each) && best.score - each.score < CLEAR_LEAD),
  );
  const [index = 0, count = 1] = print.text ? [] : (print.nth ?? []);
  if (isRecordTwice || tied.length !== count) return [];
  return candidates.filter((candidate) => tied.some((each) => each.candidate === candidate)).slice(index, index + 1);
}
