// The keys that are the toolbar's wherever the focus is. The recorder leaves them out.
import { TOOLBAR_TAG } from '../record/events.ts';

export const TOOLBAR_SHORTCUT = 'Alt+Shift+L';
/** The toolbar has this attribute while the person points at results. */
export const TOOLBAR_POINTING = 'pointing';

export const isToolbarShortcut = ({ altKey, shiftKey, code }: KeyboardEvent): boolean =>
  altKey && shiftKey && code === 'KeyL';

export const isToolbarKey = (event: Event): boolean =>
  event instanceof KeyboardEvent &&
  (isToolbarShortcut(event) || document.querySelector(`${TOOLBAR_TAG}[${TOOLBAR_POINTING}]`) !== null);
