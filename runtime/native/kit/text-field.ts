import { graphemes } from '../layout/text.ts';
import { type InputOptions, input } from './input.ts';
import type { Element, KeyEvent } from './types.ts';

/** The state and editing keys of a one-line text box, for apps that do not want to write their own. */
export class TextField {
  private text = '';
  /** The selection runs from `anchor` to `caret`, in either direction. */
  private anchor = 0;
  private caret = 0;
  /** What an input method is still composing. It is shown in place of the selection, and is no part of `value`. */
  private composing = '';
  private focused = false;

  get value(): string {
    return this.text;
  }

  set(value: string): void {
    this.text = value;
    this.composing = '';
    this.moveTo(value.length);
  }

  /** The element to put in the view. `onKeyDown` gets the keys that do not edit, such as Enter and Escape. */
  view(placeholder = '', options: InputOptions = {}): Element {
    const { start, end, composing } = this;
    return input(composing ? this.spliced(composing) : this.text, placeholder, {
      focused: this.focused,
      autoFocus: false,
      ...options,
      caretOffset: composing ? start + composing.length : this.caret,
      selectionStart: start,
      selectionEnd: composing ? start + composing.length : end,
      onFocus: () => {
        this.focused = true;
        return options.onFocus?.();
      },
      onBlur: () => {
        this.focused = false;
        this.composing = '';
        return options.onBlur?.();
      },
      onCaretOffsetChange: (offset) => this.moveTo(Math.min(offset, this.text.length)),
      onSelectAll: () => {
        this.anchor = 0;
        this.caret = this.text.length;
      },
      onKeyDown: (event) => this.edit(event) || options.onKeyDown?.(event),
      onCompositionUpdate: ({ data }) => {
        this.composing = data;
      },
      onCompositionEnd: ({ data }) => {
        this.composing = '';
        if (data) this.insert(data.replace(/[\r\n\t]+/g, ' '));
      },
    });
  }

  private get start(): number {
    return Math.min(this.anchor, this.caret);
  }

  private get end(): number {
    return Math.max(this.anchor, this.caret);
  }

  private spliced(replacement: string): string {
    return this.text.slice(0, this.start) + replacement + this.text.slice(this.end);
  }

  private moveTo(offset: number, extending = false): void {
    this.caret = offset;
    if (!extending) this.anchor = offset;
  }

  private insert(addition: string): void {
    this.text = this.spliced(addition);
    this.moveTo(this.start + addition.length);
  }

  /** The offset one visible character before or after the caret. */
  private step(backwards: boolean): number {
    return backwards
      ? this.caret - (graphemes(this.text.slice(0, this.caret)).at(-1)?.length ?? 0)
      : this.caret + (graphemes(this.text.slice(this.caret))[0]?.length ?? 0);
  }

  /** Applies a key, and says whether it was one that edits. */
  private edit({ key, shiftKey, ctrlKey, metaKey, altKey }: KeyEvent): boolean {
    const hasSelection = this.anchor !== this.caret;
    if (key === 'Backspace' || key === 'Delete') {
      if (!hasSelection) this.moveTo(this.step(key === 'Backspace'), true);
      this.insert('');
    } else if (key === 'ArrowLeft' || key === 'ArrowRight') {
      const backwards = key === 'ArrowLeft';
      const edge = backwards ? this.start : this.end;
      this.moveTo(hasSelection && !shiftKey ? edge : this.step(backwards), shiftKey);
    } else if (key === 'Home' || key === 'End') this.moveTo(key === 'Home' ? 0 : this.text.length, shiftKey);
    // Windows reports AltGr, which types characters, as Ctrl with Alt.
    else if (graphemes(key).length === 1 && !metaKey && (!ctrlKey || altKey)) this.insert(key);
    else return false;
    return true;
  }
}

export function textField(initial = ''): TextField {
  const field = new TextField();
  field.set(initial);
  return field;
}
