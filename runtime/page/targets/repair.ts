// Finds a target on a page that has changed, and abstains unless one candidate is clearly it.
import { words } from '../../base/text.ts';
import { CONTROLS } from '../dom/state.ts';
import { type Fingerprint, isName, share, valueIn } from './fingerprint.ts';
import type { Candidate, Query } from './locate.ts';

const LEAST_SCORE = 0.45;
const CLEAR_LEAD = 0.12;

export const repairCandidates = ({ features }: Fingerprint): string =>
  `${CONTROLS}, ${CSS.escape(valueIn(features, 'tag=') ?? 'a')}`;

/** How alike two names are, from 0 to 1, by their words. */
export function nameLikeness(a: string, b: string): number {
  const [first, second] = [new Set(words(a)), new Set(words(b))];
  const shared = [...first].filter((word) => second.has(word)).length;
  return shared ? (2 * shared) / (first.size + second.size) : 0;
}

export function repairedWinner(candidates: Candidate[], print: Fingerprint, { name, role }: Query): Candidate[] {
  const ranked = candidates
    .flatMap((candidate) => {
      const likeness = name ? nameLikeness(name, valueIn([...candidate.features], 'name=') ?? '') : 1;
      if (likeness < 0.6 || (role && !candidate.features.has(`role=${role}`))) return [];
      const features = new Set([...candidate.features, ...(name ? print.features.filter(isName) : [])]);
      // A name that is only similar proves nothing against the look-alikes, whose names may be similar too.
      const proven = likeness === 1 ? features : candidate.features;
      if (print.rivals.some((lacked) => share(lacked, proven) < 0.3)) return [];
      return [{ candidate, score: name ? (likeness + candidate.fit.score) / 2 : candidate.fit.score }];
    })
    .sort((a, b) => b.score - a.score);
  const [best, second] = ranked;
  if (!best || best.score < (name ? LEAST_SCORE : 0.7) || print.item?.isNew) return [];
  const isRecordTwice = second && (best.candidate.item !== second.candidate.item || print.text);
  return second && (isRecordTwice || best.score - second.score < CLEAR_LEAD) ? [] : [best.candidate];
}
