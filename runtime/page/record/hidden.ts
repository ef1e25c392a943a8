// Remembers which controls were hidden at the last click, to tell what it brought out.
import { CONTROLS } from '../dom/state.ts';
import { queryAll } from '../dom/tree.ts';

const MOST_NOTED = 2000;

let hiddenAtClick = new Set<Element>();

/** Call it once the target of a click has been seen. */
export function noteHidden(): void {
  hiddenAtClick = new Set(
    queryAll(CONTROLS)
      .slice(0, MOST_NOTED)
      .filter((control) => !control.checkVisibility()),
  );
}

export const wasHidden = (element: Element): boolean => hiddenAtClick.has(element);
