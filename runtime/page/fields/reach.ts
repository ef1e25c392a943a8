// Whether a person could use a widget just now, and where they would press it.
import { isDisabled, isVisible } from '../dom/state.ts';
import { focusedElement, lineage } from '../dom/tree.ts';
import { aimAt, type Obstacle } from '../pointer.ts';
import { holdsStranger, TRIGGERS } from './parts.ts';

/** How many ancestors may be a control's own decoration, and by how much each may be taller than it. */
const SKIN_DEPTH = 3;
const SKIN_MARGIN = 72;

/** Styled controls hide the real one, or lay a placeholder or an icon over it. */
function skinsOf(control: Element): Element[] {
  const tallest = control.getBoundingClientRect().height + SKIN_MARGIN;
  return lineage(control)
    .slice(1, 1 + SKIN_DEPTH)
    .filter((skin) => isVisible(skin) && skin.getBoundingClientRect().height <= tallest && !skin.matches('body, form'))
    .filter((skin) => !holdsStranger(skin, control));
}

function findSurface(control: Element): Element | Obstacle {
  const aim = aimAt(control);
  if (!('obstacle' in aim)) return control;
  const mayBeSkinned =
    aim.obstacle === 'covered' ||
    (aim.obstacle === 'hidden' && control.matches(`[type=checkbox], [type=radio], ${TRIGGERS}`));
  return (mayBeSkinned && skinsOf(control).find((skin) => !('obstacle' in aimAt(skin)))) || aim;
}

/** The element that takes a press meant for `control`, or what is in the way. */
export function surfaceOf(control: Element): Element | Obstacle {
  if (isDisabled(control)) return { obstacle: 'disabled', reason: 'disabled' };
  const surface = findSurface(control);
  const focused = focusedElement();
  if (surface instanceof Element || surface.obstacle !== 'covered' || focused === control) return surface;
  // The suggestions of the field before this one go when it is left.
  if (focused instanceof HTMLInputElement) focused.blur();
  return findSurface(control);
}
