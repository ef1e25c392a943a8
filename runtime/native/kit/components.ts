import { box, text } from './elements.ts';
import { theme } from './theme.ts';
import type { BoxProps, Child, Element, Handler, PointerEvent } from './types.ts';

const DISABLED_OPACITY = 0.5;

const line = (content: string, color: string = theme.text): Element => text({ text: content, font: theme.font, color });

/** Props for a control that may be disabled. */
export const availability = (disabled: boolean | undefined, cursor = 'pointer'): BoxProps =>
  disabled ? { opacity: DISABLED_OPACITY, cursor: 'not-allowed' } : { cursor };

export interface ButtonOptions extends BoxProps {
  disabled?: boolean;
  /** Of the label. */
  color?: string;
}

export function button(label: string, onClick?: Handler<PointerEvent>, options: ButtonOptions = {}): Element {
  const { disabled, color = '#ffffff', semantic, ...props } = options;
  return box(
    {
      paddingHorizontal: 14,
      paddingVertical: 8,
      borderRadius: 8,
      alignItems: 'center',
      justifyContent: 'center',
      backgroundColor: theme.accent,
      ...availability(disabled),
      ...props,
      onClick: disabled ? undefined : onClick,
      semantic: { role: 'button', ariaLabel: label, ariaDisabled: disabled, ...semantic },
    },
    [text({ text: label, font: theme.boldFont, color })],
  );
}

export interface CheckboxOptions extends BoxProps {
  checked?: boolean;
  disabled?: boolean;
  onChange?: Handler<boolean>;
  /** Of the label. */
  color?: string;
}

export function checkbox(label: string, options: CheckboxOptions = {}): Element {
  const { checked = false, disabled, onChange, color, semantic, ...props } = options;
  const mark = box(
    {
      width: 18,
      height: 18,
      borderRadius: 5,
      borderWidth: 1,
      borderColor: checked ? theme.accent : theme.muted,
      backgroundColor: checked ? theme.accent : undefined,
      alignItems: 'center',
      justifyContent: 'center',
    },
    [checked && line('✓', '#ffffff')],
  );
  return box(
    {
      gap: 10,
      alignItems: 'center',
      ...availability(disabled),
      ...props,
      onClick: disabled ? undefined : () => onChange?.(!checked),
      // Some clients read a checkbox's state from `ariaSelected`.
      semantic: {
        role: 'checkbox',
        ariaLabel: label,
        ariaChecked: checked,
        ariaSelected: checked,
        ariaDisabled: disabled,
        ...semantic,
      },
    },
    [mark, line(label, color)],
  );
}

const panel: BoxProps = { backgroundColor: theme.surface, borderColor: theme.border, borderWidth: 1, borderRadius: 12 };

/** A titled panel in the flow of its parent. */
export function dialog(title: string, body: string | readonly Child[], actions: readonly Child[] = []): Element {
  return box(
    { ...panel, flexDirection: 'column', gap: 14, padding: 20, semantic: { role: 'dialog', ariaLabel: title } },
    [
      text({ text: title, font: theme.titleFont, color: theme.text, semantic: { tag: 'h2' } }),
      ...(typeof body === 'string' ? [line(body, theme.muted)] : body),
      actions.length > 0 && box({ gap: 8, justifyContent: 'flex-end' }, actions),
    ],
  );
}

/** A list that scrolls when it has too little room. Strings become items; an element should be one (`tag: 'li'`). */
export function list(items: readonly (string | Child)[], options: BoxProps = {}): Element {
  const item = (content: string): Element =>
    box({ paddingVertical: 4, semantic: { tag: 'li', ariaLabel: content } }, [line(content)]);
  return box(
    { flexDirection: 'column', overflow: 'scroll', ...options, semantic: { tag: 'ul', ...options.semantic } },
    items.map((content) => (typeof content === 'string' ? item(content) : content)),
  );
}
