import type { Deadline } from '../base/deadline.ts';
import { Failure, messageOf, refusal } from '../base/failure.ts';
import type { Browser } from './browser.ts';
import type { Lease, Wish } from './launch/lease.ts';
import type { Tab } from './tab.ts';

const CLOSE_PATIENCE_MS = 2000;
/** How long a call whose time is up may take to find out what it has done. */
const LAST_WORD_MS = 10_000;

const after = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms).unref());

interface Connection {
  browser: Browser;
  lease: Lease;
}

/** One client's place in the browser: its connection, its tab, and the queue in which its calls take turns. */
export class Workspace {
  /** Whether a demonstration is being recorded in the client's tab. */
  isRecording = (): boolean => false;
  private connection?: Promise<Connection>;
  private current?: Tab;
  private readonly owned = new Set<Tab>();
  /** Our tabs that a lost connection left open. */
  private readonly stranded: string[] = [];
  private turn: Promise<unknown> = Promise.resolve();

  /** `wish` holds whenever this client connects: `{ visible: true }` is for a person to work in. */
  constructor(private readonly wish: Wish = {}) {}

  /** The client's tab, if it has one. Never starts a browser. */
  get openTab(): Tab | undefined {
    return this.current?.alive ? this.current : undefined;
  }

  /** Connects on first use, and again after the browser has gone. */
  async browser(): Promise<Browser> {
    const known = this.connection;
    const connected = await known?.catch(() => undefined);
    if (connected?.browser.alive) return connected.browser;
    connected?.lease.release();
    if (this.connection === known) this.connection = this.connect(this.wish);
    return (await (this.connection ?? this.connect(this.wish))).browser;
  }

  /** The connection, if there is one. Never starts a browser. */
  async connected(): Promise<Connection | undefined> {
    const connected = await this.connection?.catch(() => undefined);
    return connected?.browser.alive ? connected : undefined;
  }

  /** Closes the client's tabs and connects again. Call it in turn. */
  async reconnect(wish: Wish): Promise<Browser> {
    await this.close();
    this.connection = this.connect({ ...this.wish, ...wish });
    return (await this.connection).browser;
  }

  /** The client's tab. A new one is opened if there is none, or it has gone. */
  async tab(): Promise<Tab> {
    return this.openTab ?? this.moveTo(await (await this.browser()).newTab());
  }

  /** Makes a tab that we opened, or that our action opened, the client's. It is closed when the client leaves. */
  moveTo(tab: Tab): Tab {
    this.own(tab);
    this.current = tab;
    return tab;
  }

  /** Has the tab closed when the client leaves. */
  own(tab: Tab): void {
    if (this.owned.has(tab)) return;
    this.owned.add(tab);
    tab.session.onEnd(() => {
      this.owned.delete(tab);
      if (!tab.browser.alive) this.stranded.push(tab.targetId);
      if (this.current === tab) this.current = [...this.owned].findLast((other) => other.contextId === tab.contextId);
    });
  }

  /** Runs `work` once the calls before it have ended, so that two calls never mix their input. */
  inTurn<T>(deadline: Deadline, work: () => Promise<T>): Promise<T> {
    const before = this.turn;
    deadline.waitingFor = 'an earlier call to end';
    let ranOutOfTime = false;
    const run = async (): Promise<T> => {
      deadline.waitingFor = 'the browser';
      const working = work();
      try {
        return await deadline.race(working);
      } catch (error) {
        if (!deadline.expired) throw error;
        ranOutOfTime = true;
        const cutOff = after(LAST_WORD_MS).then(() => Promise.reject(Failure.from(error).with({ effect: 'unknown' })));
        return await Promise.race([working, cutOff]);
      }
    };
    const result = deadline.race(before).then(run, (error: unknown) => {
      throw Failure.from(error).with({ step: 'start', effect: 'none' });
    });
    this.turn = Promise.allSettled([before, result]).then(() => (ranOutOfTime ? this.recover() : undefined));
    return result;
  }

  async close(): Promise<void> {
    const { connection } = this;
    if (!connection) return;
    this.connection = undefined;
    // A browser that is frozen, or has not yet taken the connection, must not hold up the client.
    const patience = after(CLOSE_PATIENCE_MS);
    const tabs = [...this.owned];
    const letGo = async ({ browser, lease }: Connection): Promise<void> => {
      // A tab that a script opened would run on unguarded.
      for (const { blocker } of browser.gates)
        for (const targetId of blocker.pages.keys()) browser.session.tell('Target.closeTarget', { targetId });
      await Promise.race([Promise.all(tabs.map((tab) => tab.close())), patience]);
      await Promise.race([browser.session.disconnect(), patience]).finally(() => lease.release());
    };
    await Promise.race([connection.then(letGo).catch(() => {}), patience]);
  }

  private async recover(): Promise<void> {
    const tabs = [...this.owned];
    if (tabs[0]) await (await import('./recovery.ts')).recover(tabs[0].browser.session, tabs);
  }

  private connect(wish: Wish): Promise<Connection> {
    const connection = connect(wish).then((connected) => {
      for (const targetId of this.stranded.splice(0))
        connected.browser.session.tell('Target.closeTarget', { targetId });
      return connected;
    });
    // When another client has the browser launched again, the call in hand ends first.
    const letGo = (): void => {
      this.turn = this.turn.then(() => (this.connection === connection ? this.close() : undefined)).catch(() => {});
    };
    connection.then(({ lease }) => lease.kept?.recalled.then(letGo)).catch(() => {});
    return connection;
  }
}

// Loaded on first use, so that a server lists its tools without paying for any of it.
async function connect(wish: Wish, mayRetry = true): Promise<Connection> {
  const [{ Browser }, { leaseBrowser }] = await Promise.all([import('./browser.ts'), import('./launch/lease.ts')]);
  const lease = await leaseBrowser(wish);
  try {
    return { browser: await Browser.connect(lease.socketUrl), lease };
  } catch (error) {
    lease.release();
    // A keeper may hand out its browser just before it learns that the browser has died.
    if (lease.kept && mayRetry) return connect(wish, false);
    const { host } = new URL(lease.socketUrl);
    throw refusal(`The browser at ${host} cannot be reached: ${messageOf(error).replaceAll(lease.socketUrl, host)}`);
  }
}
