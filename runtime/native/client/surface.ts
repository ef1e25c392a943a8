// A native app as a surface for the generic tools.
import type { Deadline } from '../../base/deadline.ts';
import { messageOf, refusal } from '../../base/failure.ts';
import { clip, tidy } from '../../base/text.ts';
import type { Outcome, Surface, View } from '../../geometra/surface.ts';
import { read } from '../../page/model/readers.ts';
import type { Texts } from '../wire/mirror.ts';
import { stringOr } from '../wire/semantics.ts';
import { Connection, type ConnectOptions } from './connection.ts';
import { Keyboard } from './keyboard.ts';
import { Pointer } from './pointer.ts';
import { NativeTree, textsIn } from './tree.ts';

const MOST_TEXTS = 6;
const LONGEST_TEXT = 120;

/** All that lasts as long as one connection. */
interface Link {
  connection: Connection;
  tree: NativeTree;
  pointer: Pointer;
  keyboard: Keyboard;
}

function linkTo(connection: Connection): Link {
  const tree = new NativeTree(connection);
  return { connection, tree, pointer: new Pointer(connection, tree), keyboard: new Keyboard(connection, tree) };
}

/** Flattens both, leaving out the parts that they share, which in a long list is nearly all. */
function unshared(one: Texts[], other: Texts[]): [string[], string[]] {
  if (!one.some(Array.isArray) && !other.some(Array.isArray)) return [one as string[], other as string[]];
  const without = (parts: Texts[], known: Set<Texts>): Texts[] => parts.filter((part) => !known.has(part)).flat();
  return unshared(without(one, new Set(other)), without(other, new Set(one)));
}

/** The first few texts that `after` has and `before` lacks. */
function newIn(after: string[], before: string[]): string[] | undefined {
  const known = new Set(before);
  const added = [...new Set(after.filter((text) => !known.has(text) && /[\p{L}\p{N}]/u.test(text)))];
  return added.length ? added.slice(0, MOST_TEXTS).map((text) => clip(tidy(text), LONGEST_TEXT)) : undefined;
}

export class NativeSurface implements Surface {
  readonly transport = 'ws';
  alive = true;
  private marked?: { connection: Connection; revision: number; texts: Texts[]; notices?: object };
  private reconnected?: string;
  private turn: Promise<unknown> = Promise.resolve();

  private constructor(
    readonly wsUrl: string,
    private readonly options: ConnectOptions,
    private link: Link,
  ) {}

  static async open(url: string, options: ConnectOptions, deadline: Deadline): Promise<NativeSurface> {
    return new NativeSurface(url, options, linkTo(await Connection.open(url, options, deadline)));
  }

  get url(): string {
    return stringOr(this.link.tree.root.semantic?.pageUrl) || this.wsUrl;
  }

  use<T>(deadline: Deadline, work: (view: View) => Promise<T>): Promise<T> {
    const result = deadline.race(this.turn).then(async () => {
      await this.reconnectIfLost(deadline);
      return work(this.view(deadline));
    });
    this.turn = Promise.allSettled([this.turn, result]).then(() => {});
    return result;
  }

  async close(): Promise<void> {
    this.alive = false;
    this.link.connection.close();
  }

  private async reconnectIfLost(deadline: Deadline): Promise<void> {
    if (!this.alive) throw refusal('The session was disconnected.');
    const { lost } = this.link.connection;
    if (!lost) return;
    const connection = await Connection.open(this.wsUrl, this.options, deadline).catch((error: unknown) => {
      throw refusal(`The connection to the app was lost: ${lost}. ${messageOf(error)}`, { effect: 'none' });
    });
    this.link = linkTo(connection);
    this.reconnected = `The connection was lost (${lost}) and opened again. No input was repeated.`;
    if (!this.alive) connection.close();
  }

  private hasChanged(): boolean {
    const { connection } = this.link;
    return !!this.marked && (this.marked.connection !== connection || this.marked.revision !== connection.revision);
  }

  /** The server acknowledges an input after the frame that it caused, so there is nothing more to wait for. */
  private outcome(): Outcome {
    const { connection, tree } = this.link;
    const { reconnected } = this;
    const appError = connection.strayError;
    this.reconnected = connection.strayError = undefined;
    // Each notice goes to one action, which may ask for its outcome several times.
    const facts = { ...this.marked?.notices, ...(reconnected && { reconnected }), ...(appError && { appError }) };
    if (this.marked) this.marked.notices = facts;
    if (!this.marked || !this.hasChanged()) return { wait: 'acknowledged', ...facts };
    const [before, after] = unshared(this.marked.texts, textsIn(connection.root));
    // Of many new texts, a status message is the one that must not be cut off.
    const messages =
      after.length > MOST_TEXTS ? tree.search(tree.root, { roles: ['status', 'alert'] }).map(tree.text) : [];
    const first = messages.filter((message) => after.includes(message));
    return { wait: 'updated', appeared: newIn([...first, ...after], before), removed: newIn(before, after), ...facts };
  }

  private view(deadline: Deadline): View {
    return {
      deadline,
      read: async (name, ...args) => {
        await this.reconnectIfLost(deadline);
        return [read(this.link.tree, name, args)];
      },
      nextChange: (atMostMs) => deadline.race(this.link.connection.changes.next(atMostMs)),
      isBusy: async () => this.link.tree.first(({ semantic }) => semantic?.ariaBusy === true) !== undefined,
      mark: async () => {
        const { connection } = this.link;
        this.marked = { connection, revision: connection.revision, texts: textsIn(connection.root) };
      },
      outcome: async () => this.outcome(),
      hasMoved: async () => this.hasChanged(),
      click: async (spot, { button = 'left', count = 1 } = {}) => {
        if (button !== 'left') throw refusal(`A native app has no ${button} click.`, { effect: 'none' });
        const { pointer, keyboard } = this.link;
        const { at, hit } = await pointer.point(spot, Array<string>(count).fill('onClick'), deadline);
        keyboard.noteClick(hit);
        return at;
      },
      hover: async (spot) => (await this.link.pointer.point(spot, ['onPointerMove'], deadline)).at,
      drag: async (from, to) => {
        await this.link.pointer.point(from, ['onPointerDown'], deadline);
        await this.link.pointer.point(to, ['onPointerMove', 'onPointerUp'], deadline);
      },
      type: (text) => this.link.keyboard.type(text, deadline),
      press: (keys) => this.link.keyboard.press(keys, deadline),
      reveal: (id) => this.link.pointer.reveal(id, deadline),
      scroll: (spot, deltaY) => this.link.pointer.scroll(spot, deltaY, deadline),
    };
  }
}
