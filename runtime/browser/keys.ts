import type { Protocol } from 'devtools-protocol';
import { refusal } from '../base/failure.ts';
import { type KeyCombination, parseKeys } from '../base/keys.ts';

type KeyEvent = Protocol.Input.DispatchKeyEventRequest;

// biome-ignore format: a table
const VIRTUAL_KEYS: Record<string, number> = {
  Backspace: 8, Tab: 9, Enter: 13, Shift: 16, Control: 17, Alt: 18, Escape: 27, ' ': 32, PageUp: 33, PageDown: 34,
  End: 35, Home: 36, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40, Insert: 45, Delete: 46, Meta: 91,
  ContextMenu: 93, ';': 186, '=': 187, ',': 188, '-': 189, '.': 190, '/': 191, '`': 192, '[': 219, '\\': 220, ']': 221, "'": 222,
};
/** On macOS these shortcuts belong to the system's menu, so Chrome has to be told the command. */
const EDITING_COMMANDS: Record<string, string> = { a: 'selectAll', c: 'copy', v: 'paste', x: 'cut', z: 'undo' };

function identify(key: string): { code: string; windowsVirtualKeyCode: number } {
  if (/^[a-z]$/i.test(key))
    return { code: `Key${key.toUpperCase()}`, windowsVirtualKeyCode: key.toUpperCase().charCodeAt(0) };
  if (/^\d$/.test(key)) return { code: `Digit${key}`, windowsVirtualKeyCode: key.charCodeAt(0) };
  if (/^F\d\d?$/.test(key)) return { code: key, windowsVirtualKeyCode: 111 + Number(key.slice(1)) };
  const isCharacter = /^.$/su.test(key);
  if (!isCharacter && !Object.hasOwn(VIRTUAL_KEYS, key)) throw refusal(`There is no key named "${key}".`);
  return { code: key === ' ' ? 'Space' : isCharacter ? '' : key, windowsVirtualKeyCode: VIRTUAL_KEYS[key] ?? 0 };
}

function eventsFor({ key, alt, ctrl, meta, shift }: KeyCombination): KeyEvent[] {
  const modifiers = Number(alt) | (Number(ctrl) << 1) | (Number(meta) << 2) | (Number(shift) << 3);
  const typed = key === 'Enter' ? '\r' : /^.$/su.test(key) ? key : undefined;
  const text = ctrl || meta || alt ? undefined : typed;
  const command = (ctrl || meta) && !shift && !alt ? EDITING_COMMANDS[key.toLowerCase()] : undefined;
  const base = { key, modifiers, ...identify(key) };
  return [
    { ...base, type: text ? 'keyDown' : 'rawKeyDown', text, commands: command ? [command] : undefined },
    { ...base, type: 'keyUp' },
  ];
}

/** The events of one key or combination, such as `Enter` or `Control+a`. */
export const pressEvents = (keys: string): KeyEvent[] => eventsFor(parseKeys(keys));

/** The events of typing one character. */
export const characterEvents = (character: string): KeyEvent[] =>
  eventsFor({
    key: character === '\n' ? 'Enter' : character,
    shift: /^[A-Z]$/.test(character),
    alt: false,
    ctrl: false,
    meta: false,
  });
