// Stops everything that is not plainly a read before it leaves the browser.
import { randomUUID } from 'node:crypto';
import type { Protocol } from 'devtools-protocol';
import { Changes } from '../base/changes.ts';
import { originOf } from '../base/urls.ts';
import holdScript from '../page/blocker/main.ts?script';
import { HELD_BINDING, HOLD_SWITCH, type Sent } from '../page/blocker/protocol.ts';
import { type Browser, leaveWhenEnded, type TargetInfo } from './browser.ts';
import { type Interceptor, intercept } from './interception.ts';
import { bodyOf } from './network.ts';
import type { Session } from './session.ts';
import { isPlainRead } from './writes.ts';

const MOST_KEPT = 2000;
const PAUSED = { autoAttach: true, waitForDebuggerOnStart: true, flatten: true };
const TOP_LEVEL = [{ type: 'page' }, { type: 'shared_worker' }, { type: 'service_worker' }];

export interface Outgoing extends Sent {
  /** CDP's resource type. */
  type: string;
  /** It loads a page into the tab itself. */
  isTop?: boolean;
}

/** What would have been sent. */
export interface Held extends Outgoing {
  at: number;
}

/** All of a context or, with `targetId`, one tab, the tabs that it opens, and the workers of the origins that they show. */
export interface Reach {
  contextId: string | undefined;
  targetId?: string;
}

/**
 * It has sessions of its own, on which each new tab, frame and worker is held at its start until it is guarded. A shared
 * or service worker also serves the person's other tabs on its origin, and cannot write for them either meanwhile.
 */
export class WriteBlocker {
  /** The latest writes that were stopped, oldest first. */
  readonly held: Held[] = [];
  /** Notified of each write that is stopped. */
  readonly changes = new Changes();
  /** Decides each request. Beacons and socket messages that are not plain reads are stopped whatever it says. */
  stops: (request: Outgoing) => boolean = (request) => !isPlainRead(request);
  /** Without it, a request that is stopped fails. */
  standIn?: Interceptor['standIn'];
  onHeld?: (held: Held) => void;
  /** Called when the last guarded tab has gone. */
  onEmpty?: () => void;
  /** The guarded tabs, by target id. */
  readonly pages = new Map<string, Session>();
  /** When a page asked for a new tab whose first request has yet to be seen. */
  tabAskedAt = Number.NEGATIVE_INFINITY;
  private isHolding = true;
  private claims?: (tab: TargetInfo) => boolean;
  private readonly key = randomUUID();
  /** The script that each tab and frame runs in its new documents. */
  private readonly scripts = new Map<Session, Promise<{ identifier: string }>>();
  private readonly origins = new Set<string>();
  /** Workers of origins that no guarded tab has shown yet. */
  private readonly standingBy = new Map<Session, TargetInfo>();
  private readonly contexts = new Map<Session, Set<number>>();
  private readonly starting: Array<Promise<void>> = [];

  private constructor(
    private readonly browser: Browser,
    private readonly root: Session,
    private readonly reach: Reach,
  ) {}

  /** Resolves once the blocker is in force. */
  static async start(browser: Browser, reach: Reach): Promise<WriteBlocker> {
    const { sessionId } = await browser.session.send('Target.attachToBrowserTarget');
    const blocker = new WriteBlocker(browser, browser.session.child(sessionId), reach);
    blocker.root.on('Target.attachedToTarget', (event) => blocker.meet(event));
    await blocker.root.send('Target.setAutoAttach', { ...PAUSED, filter: TOP_LEVEL });
    await Promise.all(blocker.starting.splice(0));
    return blocker;
  }

  /** Also guards the new tabs that name no opener and pass the test. */
  async claimTabs(test: (tab: TargetInfo) => boolean): Promise<void> {
    this.claims = test;
    // Such a tab's first request is on its way before the tab can be attached to, so only the browser can stop it.
    await intercept(this.root, {
      urlPatterns: ['*'],
      resourceTypes: ['Document'],
      blocks: (paused) => this.pages.has(paused.frameId) && this.blocks(paused),
    });
  }

  /** Empties the guarded tabs. Do it before closing them: what a closing page sends is no longer intercepted. */
  async unload(): Promise<void> {
    this.stops = () => true;
    const emptied = [...this.pages.values()].map(async (session) => {
      const stopAccepting = session.on('Page.javascriptDialogOpening', () =>
        session.tell('Page.handleJavaScriptDialog', { accept: true }),
      );
      session.tell('Page.handleJavaScriptDialog', { accept: false });
      await session.send('Page.navigate', { url: 'about:blank' }).finally(stopAccepting);
      await session.send('Runtime.evaluate', { expression: '0' });
    });
    await Promise.allSettled(emptied);
  }

  /** Says whether beacons and socket messages are held back, as they are at first. */
  async hold(isOn: boolean): Promise<void> {
    if (this.isHolding === isOn) return;
    this.isHolding = isOn;
    for (const [session, ids] of this.contexts)
      for (const contextId of ids) session.tell('Runtime.evaluate', { expression: this.holdSource, contextId });
    await Promise.allSettled([...this.scripts.keys()].map((session) => this.holdInNewDocuments(session)));
  }

  /** Lets writes through again. */
  async release(): Promise<void> {
    void this.hold(false);
    await this.root.send('Target.setAutoAttach', { ...PAUSED, autoAttach: false }).catch(() => {});
    await this.browser.session.send('Target.detachFromTarget', { sessionId: this.root.id }).catch(() => {});
  }

  private get holdSource(): string {
    return `${holdScript};${HOLD_SWITCH}('${this.key}', ${this.isHolding})`;
  }

  private async holdInNewDocuments(session: Session): Promise<void> {
    const old = this.scripts.get(session);
    const added = session.send('Page.addScriptToEvaluateOnNewDocument', {
      source: this.holdSource,
      runImmediately: true,
    });
    this.scripts.set(session, added);
    await added;
    if (old) await session.send('Page.removeScriptToEvaluateOnNewDocument', await old);
  }

  private meet({ sessionId, targetInfo: info, waitingForDebugger }: Protocol.Target.AttachedToTargetEvent): void {
    const session = this.root.child(sessionId);
    const { contextId, targetId } = this.reach;
    const isPage = info.type === 'page';
    const isInContext = info.browserContextId === contextId;
    const isInReach = isPage
      ? info.targetId === targetId || this.pages.has(info.openerId ?? '') || (!info.openerId && this.claims?.(info))
      : this.origins.has(originOf(info.url));
    if (info.type === 'shared_worker') leaveWhenEnded(session, this.root);
    // While a debugger is attached, a service worker that starts again waits for it.
    session.on('Inspector.targetReloadedAfterCrash', () => {
      if (this.contexts.has(session)) session.tell('Runtime.evaluate', { expression: this.holdSource });
      session.tell('Runtime.runIfWaitingForDebugger');
    });
    if (isInContext && (!targetId || isInReach)) {
      const guarded = this.guard(session, info);
      if (!waitingForDebugger) this.starting.push(guarded);
      return;
    }
    session.tell('Runtime.runIfWaitingForDebugger');
    if (isInContext && !isPage) this.standingBy.set(session, info);
    else this.root.tell('Target.detachFromTarget', { sessionId });
  }

  private guard(session: Session, { type, targetId, url }: TargetInfo): Promise<void> {
    const ids = new Set<number>();
    this.contexts.set(session, ids);
    if (type === 'page') this.pages.set(targetId, session);
    session.onEnd(() => {
      this.contexts.delete(session);
      this.scripts.delete(session);
      if (this.pages.delete(targetId) && !this.pages.size) this.onEmpty?.();
    });
    session.on('Runtime.executionContextCreated', ({ context }) => ids.add(context.id));
    session.on('Runtime.executionContextDestroyed', ({ executionContextId }) => ids.delete(executionContextId));
    session.on('Page.frameRequestedNavigation', ({ disposition }) => {
      if (disposition.startsWith('new')) this.tabAskedAt = performance.now();
    });
    session.on('Runtime.executionContextsCleared', () => ids.clear());
    session.on('Runtime.bindingCalled', ({ name, payload }) => name === HELD_BINDING && this.noteReport(payload));
    session.on('Target.attachedToTarget', ({ sessionId, targetInfo }) => {
      this.guard(session.child(sessionId), targetInfo).catch(() => {});
    });
    const blocks = (paused: Protocol.Fetch.RequestPausedEvent): boolean => this.blocks(paused);
    const hasFrames = type === 'page' || type === 'iframe';
    // Commands run in order, so all of these are in force before the last one lets the target start.
    const guards = [
      // A dedicated worker has no Fetch domain: its requests go through its owner's.
      type === 'worker' ||
        intercept(session, { urlPatterns: ['*'], blocks, standIn: (paused) => this.standIn?.(paused) }),
      session.send('Runtime.enable'),
      session.send('Runtime.addBinding', { name: HELD_BINDING }),
      hasFrames && session.send('Page.enable'),
      hasFrames ? this.holdInNewDocuments(session) : session.send('Runtime.evaluate', { expression: this.holdSource }),
    ];
    session.tell('Target.setAutoAttach', { ...PAUSED, filter: [{ type: 'iframe' }, { type: 'worker' }] });
    session.tell('Runtime.runIfWaitingForDebugger');
    if (hasFrames) this.noteOrigin(url);
    // A target that has just gone needs no guard.
    const guarded = Promise.all(guards.map(async (guard) => guard)).then(
      () => {},
      (error: unknown) => {
        if (session.alive) throw error;
      },
    );
    guarded.catch(() => {});
    // A stopped worker answers only when it starts again.
    return hasFrames ? guarded : Promise.resolve();
  }

  private blocks({ request, resourceType, frameId }: Protocol.Fetch.RequestPausedEvent): boolean {
    const { method, url } = request;
    const isTop = resourceType === 'Document' && this.pages.has(frameId);
    if (isTop) this.tabAskedAt = Number.NEGATIVE_INFINITY;
    const outgoing = { method, url, body: bodyOf(request), type: resourceType, isTop };
    if (resourceType === 'Document') this.noteOrigin(url);
    const isStopped = this.stops(outgoing);
    if (isStopped) this.note(outgoing);
    return isStopped;
  }

  private noteOrigin(url: string): void {
    this.origins.add(originOf(url));
    for (const [session, info] of this.standingBy) {
      if (!this.origins.has(originOf(info.url))) continue;
      this.standingBy.delete(session);
      void this.guard(session, info);
    }
  }

  /** The page can call the binding too, so what it says is not trusted. */
  private noteReport(payload: string): void {
    try {
      const { method, url, body } = JSON.parse(payload) as Record<string, unknown>;
      this.note({ method: String(method), url: new URL(String(url)).href, body: String(body), type: 'Other' });
    } catch {
      // It was no report of ours.
    }
  }

  private note(outgoing: Outgoing): void {
    const held = { ...outgoing, at: performance.now() };
    if (this.held.push(held) > MOST_KEPT) this.held.shift();
    this.onHeld?.(held);
    this.changes.notify();
  }
}
