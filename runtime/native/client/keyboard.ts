// Typing in a native app, and making sure that it arrived.
import type { Deadline } from '../../base/deadline.ts';
import { refusal } from '../../base/failure.ts';
import { parseKeys } from '../../base/keys.ts';
import { clip, essence, quote } from '../../base/text.ts';
import type { MirroredNode as Node } from '../wire/mirror.ts';
import type { CompositionMessage, KeyMessage, Modifiers } from '../wire/protocol.ts';
import { isFocusable, mayHandle, takesText, valueOf } from '../wire/semantics.ts';
import type { Connection } from './connection.ts';
import type { NativeTree } from './tree.ts';

const NO_MODIFIERS: Modifiers = { shiftKey: false, ctrlKey: false, metaKey: false, altKey: false };
/** Typed and taken back to find the focus. Every kind of text field takes it, and no other control acts on it. */
const PROBE = '1';
const LONGEST_VALUE = 500;
/** Longer text goes in one piece where the field allows, since every key costs the app a render. */
const MOST_KEYSTROKES = 200;
const CONTROL_KEYS: Record<string, string> = { '\n': 'Enter', '\t': 'Tab' };

function codeOf(key: string): string {
  if (/^[a-z]$/i.test(key)) return `Key${key.toUpperCase()}`;
  if (/^\d$/.test(key)) return `Digit${key}`;
  return key === ' ' ? 'Space' : key;
}

const stroke = (key: string, modifiers = NO_MODIFIERS): KeyMessage[] =>
  ['onKeyDown', 'onKeyUp'].map((eventType) => ({ type: 'key', eventType, key, code: codeOf(key), ...modifiers }));

const strokes = (keys: string[]): KeyMessage[] => keys.flatMap((key) => stroke(CONTROL_KEYS[key] ?? key));

const composition = (data: string): CompositionMessage[] => [
  { type: 'composition', eventType: 'onCompositionStart', data: '' },
  { type: 'composition', eventType: 'onCompositionEnd', data },
];

const repeated = (key: string, times: number): string[] => Array.from({ length: times }, () => key);

export class Keyboard {
  /** The text field that was clicked last, on a server that does not say where its focus is. */
  private wanted?: number[];
  /** On our server, the id of the text field that we clicked and have not left. */
  private claimed?: number;
  /** Where we left the other kind of server's focus, in its Tab order. */
  private tabStop = -1;
  /** Select-all did nothing that shows, so the next edit has to clear the field by hand. */
  private owesClearing = false;

  constructor(
    private readonly connection: Connection,
    private readonly tree: NativeTree,
  ) {}

  noteClick(hit: Node | undefined): void {
    this.owesClearing = false;
    this.tree.knownFocus = undefined;
    this.claimed = hit && takesText(hit) && hit.semantic?.focused ? hit.id : undefined;
    this.wanted = hit && takesText(hit) && !this.connection.mirror.extended ? this.tree.path(hit) : undefined;
  }

  async type(text: string, deadline: Deadline): Promise<Record<string, unknown>> {
    const field = this.field();
    this.checkClaim();
    this.checkTypable(field);
    const { revision } = this.connection;
    const characters = Array.from(text.replace(/\r\n?/g, '\n'));
    if (characters.length === 0) return {};
    const hasControlKeys = /[\r\n\t]/.test(text);
    const lead = /^[^\s\ud800-\udfff]/.test(text) ? characters[0] : undefined;
    if ((await this.findFocus(deadline, lead)) && lead) characters.shift();
    await this.clearIfOwed(deadline);
    if (characters.length > MOST_KEYSTROKES && field?.handlers?.onCompositionEnd && !hasControlKeys) {
      await this.connection.send(composition(characters.join('')), deadline);
    } else await this.enter(characters, deadline);
    if (text.includes('\t')) this.noteClick(undefined);
    if (this.connection.revision === revision) {
      throw refusal('Typing had no effect. Click the textbox first; if it has focus, the app has to handle onKeyDown.');
    }
    const now = this.field();
    if (now?.id !== this.claimed) this.claimed = undefined;
    const value = now && now.id === field?.id ? this.tree.value(now) : undefined;
    if (value === undefined) return {};
    const canCompare = !hasControlKeys && !/^[•●*]+$/.test(value);
    if (canCompare && !essence(value).includes(essence(text))) {
      throw refusal(`The app did not take all of the text. The field now holds ${quote(value)}.`, {
        effect: 'partial',
      });
    }
    return { value: clip(value, LONGEST_VALUE) };
  }

  async press(keys: string, deadline: Deadline): Promise<void> {
    const { key, shift, ctrl, meta, alt } = parseKeys(keys);
    this.checkClaim();
    await this.findFocus(deadline);
    if (key === 'Backspace' || key === 'Delete' || (key.length === 1 && !ctrl && !meta))
      await this.clearIfOwed(deadline);
    const changed = await this.changes(
      stroke(key, { shiftKey: shift, ctrlKey: ctrl, metaKey: meta, altKey: alt }),
      deadline,
    );
    this.owesClearing = (ctrl || meta) && key.toLowerCase() === 'a' && !changed;
    if (key === 'Tab' || (this.claimed && this.focused()?.id !== this.claimed)) this.noteClick(undefined);
  }

  private focused(): Node | undefined {
    return this.tree.first(({ semantic }) => semantic?.focused === true);
  }

  private field(): Node | undefined {
    const clicked = this.wanted && this.tree.at(this.wanted);
    return clicked && takesText(clicked) ? clicked : this.focused();
  }

  /** All clients share one focus, so keys meant for our field could land in the one that someone else clicked. */
  private checkClaim(): void {
    const field = this.claimed === undefined ? undefined : this.tree.first(({ id }) => id === this.claimed);
    if (!field || field.semantic?.focused) return;
    const why = `The app or another client moved the focus away from ${quote(this.tree.name(field))}`;
    throw refusal(`${why}, so no key was sent. Click it again.`, { effect: 'none' });
  }

  /** Text must not go to a button, which a space in it would press. */
  private checkTypable(field: Node | undefined): void {
    if (!this.connection.mirror.extended) return;
    if (!field) throw refusal('Nothing has focus, so nothing was typed. Click the textbox first.', { effect: 'none' });
    if (mayHandle(field, 'onKeyDown')) return;
    const what = `${this.tree.role(field)} ${quote(this.tree.name(field))}`;
    const why = takesText(field) ? 'is read-only' : 'takes no text. Click the textbox first';
    throw refusal(`Nothing was typed: the focus is on ${what}, which ${why}.`, { effect: 'none' });
  }

  private async changes(messages: KeyMessage[], deadline: Deadline): Promise<boolean> {
    const { revision } = this.connection;
    await this.connection.send(messages, deadline);
    return this.connection.revision !== revision;
  }

  /** A handler that tests `key.length === 1` drops an emoji, but takes its two halves. */
  private async enter(characters: string[], deadline: Deadline): Promise<void> {
    const first = characters.findIndex((character) => character.length > 1);
    await this.connection.send(strokes(first < 0 ? characters : characters.slice(0, first)), deadline);
    if (first < 0) return;
    const takesPairs = await this.changes(stroke(characters[first] as string), deadline);
    const rest = takesPairs ? characters.slice(first + 1) : characters.slice(first).join('').split('');
    await this.connection.send(strokes(rest), deadline);
  }

  private async clearIfOwed(deadline: Deadline): Promise<void> {
    const field = this.owesClearing ? this.field() : undefined;
    this.owesClearing = false;
    const length = (field && valueOf(field)?.length) ?? 0;
    await this.connection.send(
      strokes([...repeated('ArrowRight', length), ...repeated('Backspace', length)]),
      deadline,
    );
  }

  /**
   * Where a click does not focus and focus is not on the wire, the only way to a field is to press Tab until a
   * character lands in it. Says whether that was done; the `lead` character then stays in the field.
   */
  private async findFocus(deadline: Deadline, lead?: string): Promise<boolean> {
    const field = this.field();
    const { wanted, tree } = this;
    if (!wanted || !field || tree.knownFocus || field.semantic?.focused) return false;
    const stops = (): Node[] => tree.search(tree.root, {}).filter(isFocusable);
    const values = (): Array<string | undefined> =>
      stops().map((stop) => (takesText(stop) ? valueOf(stop) : undefined));
    const goal = stops().indexOf(field);
    const count = stops().length;
    for (let attempt = 0; attempt <= count + 1; attempt++) {
      const before = values();
      await this.connection.send(stroke(lead ?? PROBE), deadline);
      const after = values();
      if (after.length !== count) break;
      const landed = after.findIndex((value, stop) => value !== before[stop]);
      if (landed >= 0 && (landed !== goal || !lead)) await this.connection.send(stroke('Backspace'), deadline);
      if (landed >= 0) this.tabStop = landed;
      if (landed >= 0 && landed === goal) {
        tree.knownFocus = wanted;
        return true;
      }
      const tabs =
        attempt === 0 || landed >= 0 ? (goal - Math.min(this.tabStop, count - 1) + count) % count || count : 1;
      await this.connection.send(strokes(repeated('Tab', tabs)), deadline);
    }
    throw refusal('The textbox took no text, either after the click or after tabbing to it.');
  }
}
