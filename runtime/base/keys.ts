import { refusal } from './failure.ts';

export interface KeyCombination {
  /** As in `KeyboardEvent.key`. */
  key: string;
  alt: boolean;
  ctrl: boolean;
  meta: boolean;
  shift: boolean;
}

type Modifier = Exclude<keyof KeyCombination, 'key'>;

// biome-ignore format: a table
const MODIFIERS = new Map<string, Modifier>([
  ['alt', 'alt'], ['option', 'alt'], ['ctrl', 'ctrl'], ['control', 'ctrl'], ['meta', 'meta'], ['cmd', 'meta'],
  ['command', 'meta'], ['shift', 'shift'],
]);
const NAMED =
  'Backspace Tab Enter Escape PageUp PageDown End Home ArrowLeft ArrowUp ArrowRight ArrowDown Insert Delete';
// biome-ignore format: a table
const SPELLINGS = new Map<string, string>([
  ...NAMED.split(' ').map((name): [string, string] => [name.toLowerCase(), name]),
  ['esc', 'Escape'], ['return', 'Enter'], ['del', 'Delete'], ['space', ' '], ['up', 'ArrowUp'], ['down', 'ArrowDown'],
  ['left', 'ArrowLeft'], ['right', 'ArrowRight'],
]);

/** Reads `Enter`, `Meta+a` or `Control+Shift++`. */
export function parseKeys(text: string): KeyCombination {
  const parts = text.split(/\+(?!$)/);
  const last = parts.pop() ?? '';
  const combination = {
    key: SPELLINGS.get(last.toLowerCase()) ?? last,
    alt: false,
    ctrl: false,
    meta: false,
    shift: false,
  };
  for (const part of parts) {
    const modifier = MODIFIERS.get(part.toLowerCase());
    if (!modifier) throw refusal(`"${part}" in "${text}" is not a modifier. Use Control, Shift, Alt or Meta.`);
    combination[modifier] = true;
  }
  return combination;
}
