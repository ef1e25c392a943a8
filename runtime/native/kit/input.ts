import { graphemes, measurer } from '../layout/text.ts';
import { availability } from './components.ts';
import { box, text } from './elements.ts';
import { theme } from './theme.ts';
import type { BoxProps, Element, Handler, KeyEvent, PointerEvent } from './types.ts';

const INSET = 12;
const LINE_HEIGHT = 20;
const widthOf = measurer(theme.font);

export interface InputOptions extends BoxProps {
  /** The name that agents find it by. The default is the placeholder. */
  label?: string;
  /** Shows the caret, and takes focus on turning true. */
  focused?: boolean;
  disabled?: boolean;
  readOnly?: boolean;
  /** Offsets are in UTF-16 code units, as `String.slice` takes them. */
  caretOffset?: number;
  selectionStart?: number;
  selectionEnd?: number;
  /** A click asks for the caret to move here. */
  onCaretOffsetChange?: Handler<number>;
  /** Ctrl+A or Meta+A. */
  onSelectAll?: () => unknown;
}

const isSelectAll = ({ key, ctrlKey, metaKey }: KeyEvent): boolean => (ctrlKey || metaKey) && key.toLowerCase() === 'a';

function offsetAt(value: string, x: number): number {
  let offset = 0;
  let left = 0;
  for (const character of graphemes(value)) {
    const width = widthOf(character);
    if (x < left + width / 2) break;
    left += width;
    offset += character.length;
  }
  return offset;
}

/** A one-line text box. It shows `value`; the app changes it, in `onKeyDown` or through `textField`. */
export function input(value: string, placeholder = '', options: InputOptions = {}): Element {
  const {
    label,
    focused,
    disabled,
    readOnly,
    caretOffset = value.length,
    selectionStart = 0,
    selectionEnd = 0,
    ...rest
  } = options;
  const { onCaretOffsetChange, onSelectAll, onClick, onKeyDown, onKeyUp, semantic, ...others } = rest;
  const { onCompositionStart, onCompositionUpdate, onCompositionEnd, ...props } = others;
  const xAt = (offset: number): number => INSET + widthOf(value.slice(0, offset));
  const band = (from: number, width: number, style: BoxProps): Element =>
    box({ position: 'absolute', left: xAt(from), width, height: LINE_HEIGHT, ...style });
  const selected = widthOf(value.slice(selectionStart, selectionEnd));
  const pointing = {
    onClick(event: PointerEvent): unknown {
      onCaretOffsetChange?.(offsetAt(value, event.localX - INSET));
      return onClick?.(event);
    },
  };
  const editing = {
    onKeyDown: (event: KeyEvent) => (onSelectAll && isSelectAll(event) ? onSelectAll() : onKeyDown?.(event)),
    onKeyUp,
    onCompositionStart,
    onCompositionUpdate,
    onCompositionEnd,
  };
  return box(
    {
      minWidth: 160,
      height: 38,
      paddingHorizontal: INSET,
      alignItems: 'center',
      overflow: 'hidden',
      borderRadius: 8,
      borderWidth: 1,
      borderColor: theme.border,
      backgroundColor: theme.background,
      autoFocus: focused,
      ...availability(disabled, 'text'),
      ...props,
      ...(!disabled && pointing),
      ...(!disabled && !readOnly && editing),
      semantic: {
        tag: 'input',
        role: 'textbox',
        ariaLabel: label ?? placeholder,
        valueText: value,
        placeholder,
        ariaDisabled: disabled,
        ariaReadOnly: readOnly,
        ...semantic,
      },
    },
    [
      selected > 0 && band(selectionStart, selected, { key: 'selection', backgroundColor: theme.selection }),
      text({
        text: value || placeholder,
        font: theme.font,
        lineHeight: LINE_HEIGHT,
        color: value ? theme.text : theme.muted,
        whiteSpace: 'nowrap',
        // Out of the flow, so that a long value scrolls instead of stretching the box.
        position: 'absolute',
        left: INSET,
        width: Math.ceil(widthOf(value || placeholder)),
      }),
      focused && band(caretOffset, 2, { key: 'caret', backgroundColor: theme.text, keepInView: true }),
    ],
  );
}
