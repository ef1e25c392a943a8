// CSS animations: ending them early, and telling what is on its way out.
import { lineage } from './tree.ts';

/** Longer animations are progress bars and timers, whose end means something. */
const LONGEST_SKIPPED_ANIMATION_MS = 1000;

const fadedOut = new WeakSet<Element>();

/** Those that are running, or that hold their element as they left it. */
const shortAnimations = (): Animation[] =>
  document.getAnimations().filter((animation) => {
    const end = Number(animation.effect?.getComputedTiming().endTime ?? Infinity);
    return animation.playState !== 'paused' && animation.playbackRate !== 0 && end <= LONGEST_SKIPPED_ANIMATION_MS;
  });

const fadingBy = (animations: Animation[]): Element[] =>
  animations.flatMap(({ effect }) =>
    effect instanceof KeyframeEffect && !effect.pseudoElement && effect.getKeyframes().at(-1)?.opacity === '0'
      ? (effect.target ?? [])
      : [],
  );

export function skipAnimations(): boolean {
  const short = shortAnimations().filter(({ playState }) => playState === 'running');
  for (const element of fadingBy(short)) fadedOut.add(element);
  for (const animation of short) animation.finish();
  return short.length > 0;
}

/** Whether the element is fading out, or has. Apps leave a removed record or a closed editor on the page meanwhile. */
export function isLeaving(element: Element): boolean {
  const fading = fadingBy(shortAnimations());
  return lineage(element).some(
    (at) => fading.includes(at) || (fadedOut.has(at) && getComputedStyle(at).opacity === '0'),
  );
}
