// The benchmark's side in the page: it sees targets as the recorder does, and searches as an operation does.
import { nameOf } from '../../runtime/page/dom/names.ts';
import { isVisible } from '../../runtime/page/dom/state.ts';
import type { Seen } from '../../runtime/page/record/events.ts';
import { see } from '../../runtime/page/record/seen.ts';
import { type Query, search } from '../../runtime/page/targets/locate.ts';
import { CHANGES } from './changes.ts';
import { all, Dice, frozen, MARK, TARGETS, undoing } from './editing.ts';

import { HELD_OUT } from './held-out.ts';

export interface Case {
  mark: number;
  query: Query;
}

export interface Trial {
  change: string;
  ends: boolean;
  heldOut: boolean;
  mark: number;
  verdict: 'found' | 'none' | 'wrong';
  repaired: boolean;
  /** The start of the markup of what was picked wrongly. */
  picked?: string;
}

let pristine: HTMLElement;

const marked = (mark: number, root: ParentNode = document): Element | null => root.querySelector(`[${MARK}="${mark}"]`);

/** Picking another link to the same address, or a part of the target, comes to the same. */
function isSame(picked: Element, mark: number): boolean {
  const href = marked(mark, pristine)?.getAttribute('href') ?? '';
  const isAddress = /^(\/|https?:|\?|#..|\w[\w-]*\/)/.test(href);
  return picked.closest(`[${MARK}="${mark}"]`) !== null || (isAddress && picked.getAttribute('href') === href);
}

function judge({ mark, query }: Case, ends: boolean): Pick<Trial, 'verdict' | 'repaired' | 'picked'> {
  const { matches, repaired = false } = search({ ...query, repair: true });
  const picked = matches.length === 1 ? matches[0]?.element : undefined;
  if (!picked) return { verdict: 'none', repaired };
  const isRight = isSame(picked, mark) && !(ends && picked.closest(`[${MARK}="${mark}"]`));
  return isRight
    ? { verdict: 'found', repaired }
    : { verdict: 'wrong', repaired, picked: `${nameOf(picked)} ${picked.outerHTML.slice(0, 200)}` };
}

const bench = {
  frozen,

  /** Numbers the page's controls, and sees up to `most` of them that are not among those `taken` from other pages. */
  sample(seed: number, most: number, taken: string[]): Array<{ mark: number; key: string; seen: Seen }> {
    const controls = all(TARGETS).filter(isVisible);
    for (const [mark, control] of controls.entries()) control.setAttribute(MARK, String(mark));
    pristine = document.body.cloneNode(true) as HTMLElement;
    const keyOf = (control: Element): string =>
      `${control.localName} ${control.id} ${control.className} ${nameOf(control)}`;
    const keyed = new Dice(seed)
      .shuffled([...controls.entries()])
      .map(([mark, control]) => ({ mark, control, key: keyOf(control) }));
    return keyed
      .filter(({ key }) => !taken.includes(key))
      .slice(0, most)
      .map(({ mark, key, control }) => ({ mark, key, seen: see(control) }));
  },

  trials(seed: number, cases: Case[], withHeldOut: boolean, share: number): Trial[] {
    let isChanged = false;
    return [...CHANGES, ...(withHeldOut ? HELD_OUT : [])].flatMap((change, index) => {
      const { name, ends = false } = change;
      const heldOut = HELD_OUT.includes(change);
      const dice = new Dice(seed + index * 7919);
      if (change.page || isChanged) document.body.replaceWith(pristine.cloneNode(true));
      change.page?.(dice);
      isChanged = change.page !== undefined;
      return dice.some(cases, index ? share : 1).flatMap((each) =>
        undoing(() => {
          const applies = change.target?.(marked(each.mark) as Element, dice, each.query) ?? true;
          return applies ? [{ change: name, ends, heldOut, mark: each.mark, ...judge(each, ends) }] : [];
        }),
      );
    });
  },
};

export type RepairBench = typeof bench;
Object.assign(globalThis, { bench });
