import type { Protocol } from 'devtools-protocol';
import { Changes } from '../base/changes.ts';
import type { Gate } from '../control/gate.ts';
import type { Browser } from './browser.ts';
import { Frames } from './frames.ts';
import { type Exchange, NETWORK_BUFFERS, Network } from './network.ts';
import type { Session } from './session.ts';

/** A page can ask for a navigation that never starts, and Chrome says nothing more about it. */
const NAVIGATION_START_MS = 300;
/** A posted form nearly always starts, but a busy browser can take seconds to say so. */
const POST_START_MS = 5000;

export type Dialog = Pick<Protocol.Page.JavascriptDialogOpeningEvent, 'type' | 'message' | 'defaultPrompt'>;

/** Sees each session of a tab before its page or worker runs. `type` is CDP's target type. */
export type SessionHook = (session: Session, type: string) => void;

/** What is known about one tab. It only watches; input goes through a Driver. */
export class Tab {
  /** Notified of anything that happens in the tab, other than changes inside a document. */
  readonly changes = new Changes();
  readonly frames: Frames;
  readonly network: Network;
  url = 'about:blank';
  /** The JavaScript dialog that is open, and blocks the page. */
  dialog?: Dialog;
  /** The ids of tabs that this one opened and that nobody has taken up. */
  readonly opened: string[] = [];
  /** When we last gave input or navigated. */
  actedAt = 0;
  private navigationStartMs = NAVIGATION_START_MS;
  private navigationRequestedAt = Number.NEGATIVE_INFINITY;
  private navigation?: Exchange;
  private readonly sessions = new Map<Session, string>();
  private readonly hooks = new Set<SessionHook>();

  constructor(
    readonly browser: Browser,
    readonly session: Session,
    readonly targetId: string,
    readonly contextId: string | undefined,
  ) {
    this.frames = new Frames(targetId, this.changes);
    this.network = new Network(targetId, this.changes);
    this.followNavigation();
    session.on('Page.javascriptDialogOpening', (dialog) => this.update(() => (this.dialog = dialog)));
    session.on('Page.javascriptDialogClosed', () => this.update(() => (this.dialog = undefined)));
    session.on('Inspector.targetCrashed', () => {
      session.end('The tab crashed.');
      browser.session.tell('Target.closeTarget', { targetId });
    });
    session.onEnd(() => this.changes.notify());
  }

  get alive(): boolean {
    return this.session.alive;
  }

  get gate(): Gate | undefined {
    return [...this.browser.gates].find(({ blocker }) => blocker.pages.has(this.targetId));
  }

  /** A new document is on its way. */
  get navigating(): boolean {
    return (
      (this.navigation !== undefined && !this.navigation.error) ||
      performance.now() - this.navigationRequestedAt < this.navigationStartMs
    );
  }

  async start(url: string): Promise<void> {
    this.url = url;
    // Without it a background tab gets no focus events, and its timers and frames are throttled.
    this.session.tell('Emulation.setFocusEmulationEnabled', { enabled: true });
    this.session.tell('Inspector.enable');
    await this.adopt(this.session, 'page');
    // A tab that a page has just opened may have arrived somewhere before we were listening.
    const { frameTree } = await this.session.send('Page.getFrameTree');
    if (this.url === url)
      this.url = frameTree.frame.url ? frameTree.frame.url + (frameTree.frame.urlFragment ?? '') : 'about:blank';
    if (url) return;
    // A tab that a page has just opened has no URL yet, and may get one before its events reach us.
    const { targetInfo } = await this.browser.session.send('Target.getTargetInfo', { targetId: this.targetId });
    this.url ||= targetInfo.url;
  }

  /** Calls `hook` with every session of the tab, present and future, until the returned function is called. */
  onSession(hook: SessionHook): () => void {
    for (const [session, type] of this.sessions) hook(session, type);
    this.hooks.add(hook);
    return () => void this.hooks.delete(hook);
  }

  noteAction(): void {
    this.actedAt = performance.now();
    this.network.noteInput();
    this.gate?.noteInput();
  }

  async close(): Promise<void> {
    await this.browser.session.send('Target.closeTarget', { targetId: this.targetId }).catch(() => {});
    this.session.end('The tab was closed.');
  }

  /** Takes in the session of the page, or of one of its cross-site frames or workers. */
  async adopt(session: Session, type: string): Promise<void> {
    if (this.sessions.has(session)) return;
    this.sessions.set(session, type);
    const stopFollowing = this.network.follow(session);
    // A shared worker outlives the tab.
    const forget = this.session.onEnd(stopFollowing);
    session.onEnd(() => {
      this.sessions.delete(session);
      forget();
    });
    session.on('Target.attachedToTarget', ({ sessionId, targetInfo }) => {
      this.adopt(session.child(sessionId), targetInfo.type).catch(() => {});
    });
    const hasFrames = type === 'page' || type === 'iframe';
    const following = hasFrames ? this.frames.follow(session, type === 'iframe') : undefined;
    session.tell('Network.enable', NETWORK_BUFFERS);
    session.tell('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: true, flatten: true });
    for (const hook of this.hooks) hook(session, type);
    session.tell('Runtime.runIfWaitingForDebugger');
    await following;
  }

  private followNavigation(): void {
    const ended = (): void => {
      this.navigationRequestedAt = Number.NEGATIVE_INFINITY;
      this.navigation = undefined;
    };
    const onMain = (frameId: string, change: () => unknown): void => {
      if (frameId === this.targetId) this.update(change);
    };
    const { session } = this;
    session.on('Page.frameRequestedNavigation', ({ frameId, disposition, reason }) => {
      if (disposition !== 'currentTab') return;
      onMain(frameId, () => {
        this.navigationRequestedAt = performance.now();
        this.navigationStartMs = reason === 'formSubmissionPost' ? POST_START_MS : NAVIGATION_START_MS;
      });
    });
    this.network.watch((exchange) => {
      if (!exchange.navigates) return;
      ended();
      this.navigation = exchange;
    });
    session.on('Page.frameNavigated', ({ frame }) =>
      onMain(frame.id, () => {
        this.url = frame.unreachableUrl ?? frame.url + (frame.urlFragment ?? '');
        this.network.forgetBefore(performance.now());
        ended();
        this.browser.shareWorkers();
      }),
    );
    session.on('Page.navigatedWithinDocument', ({ frameId, url }) =>
      onMain(frameId, () => {
        this.url = url;
        this.navigationRequestedAt = Number.NEGATIVE_INFINITY;
      }),
    );
    // A download, an empty answer or a cancelled request ends a navigation with no new document.
    session.on('Page.frameStoppedLoading', ({ frameId }) => onMain(frameId, () => (this.navigation = undefined)));
  }

  private update(change: () => unknown): void {
    change();
    this.changes.notify();
  }
}
