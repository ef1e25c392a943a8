import type { Protocol } from 'devtools-protocol';
import { originOf } from '../base/urls.ts';
import type { Gate } from '../control/gate.ts';
import { hasRules } from '../control/rules.ts';
import { Downloads } from './downloads.ts';
import { answerChallenges } from './launch/authentication.ts';
import { Session } from './session.ts';
import { Tab } from './tab.ts';

export type TargetInfo = Protocol.Target.TargetInfo;

/** A session keeps an ended shared worker listed, and Chrome crashes when anyone attaches to that. */
export function leaveWhenEnded(sharedWorker: Session, parent: Session): void {
  sharedWorker.on('Inspector.targetCrashed', () =>
    parent.tell('Target.detachFromTarget', { sessionId: sharedWorker.id }),
  );
}

/** A connection to one browser, and the tabs that we are attached to in it. */
export class Browser {
  readonly downloads: Downloads;
  /** What holds our tabs to the owner's rules, if there are any. */
  readonly gates = new Set<Gate>();
  private readonly tabs = new Map<string, Promise<Tab>>();
  private readonly attached = new Set<Tab>();
  private readonly sharedWorkers = new Map<string, { info: TargetInfo; session?: Promise<Session> }>();

  private constructor(readonly session: Session) {
    this.downloads = new Downloads(session);
    session.on('Target.targetCreated', ({ targetInfo }) => this.noteTarget(targetInfo));
    session.on('Target.targetDestroyed', ({ targetId }) => this.sharedWorkers.delete(targetId));
    session.tell('Target.setDiscoverTargets', {
      discover: true,
      filter: [{ type: 'page' }, { type: 'shared_worker' }],
    });
  }

  static async connect(socketUrl: string): Promise<Browser> {
    return new Browser(await Session.connect(socketUrl));
  }

  get alive(): boolean {
    return this.session.alive;
  }

  /** Every open tab, ours or not. */
  async pages(): Promise<TargetInfo[]> {
    const { targetInfos } = await this.session.send('Target.getTargets');
    return targetInfos.filter(({ type }) => type === 'page');
  }

  /** A fresh set of cookies and storage, which ends with this connection at the latest. */
  async newContext(options: Protocol.Target.CreateBrowserContextRequest = {}): Promise<string> {
    const { browserContextId } = await this.session.send('Target.createBrowserContext', {
      disposeOnDetach: true,
      ...options,
    });
    return browserContextId;
  }

  async closeContext(browserContextId: string): Promise<void> {
    await this.session.send('Target.disposeBrowserContext', { browserContextId }).catch(() => {});
  }

  async newTab(browserContextId?: string): Promise<Tab> {
    const tab = await this.ungatedTab(browserContextId);
    if (hasRules()) await (await import('../control/gate.ts')).Gate.guard(tab);
    return tab;
  }

  /** Only for a context that has a write blocker of its own. */
  async ungatedTab(browserContextId?: string): Promise<Tab> {
    const { targetId } = await this.session.send('Target.createTarget', { url: 'about:blank', browserContextId });
    return this.attach(targetId);
  }

  attach(targetId: string): Promise<Tab> {
    let tab = this.tabs.get(targetId);
    if (!tab) {
      tab = this.startTab(targetId);
      this.tabs.set(targetId, tab);
      tab.catch(() => this.tabs.delete(targetId));
    }
    return tab;
  }

  /** A shared worker belongs to no tab, so its traffic is shown to each of our tabs on its origin. */
  shareWorkers(): void {
    for (const worker of this.sharedWorkers.values()) {
      for (const tab of this.attached) {
        if (tab.contextId !== worker.info.browserContextId || originOf(tab.url) !== originOf(worker.info.url)) continue;
        worker.session ??= this.attachSharedWorker(worker.info.targetId);
        worker.session.then((session) => tab.adopt(session, 'shared_worker')).catch(() => {});
      }
    }
  }

  async attachSession(targetId: string): Promise<Session> {
    const { sessionId } = await this.session.send('Target.attachToTarget', { targetId, flatten: true });
    return this.session.child(sessionId);
  }

  private async attachSharedWorker(targetId: string): Promise<Session> {
    const session = await this.attachSession(targetId);
    leaveWhenEnded(session, this.session);
    return session;
  }

  private async startTab(targetId: string): Promise<Tab> {
    const [session, { targetInfo }] = await Promise.all([
      this.attachSession(targetId),
      this.session.send('Target.getTargetInfo', { targetId }),
    ]);
    const tab = new Tab(this, session, targetId, targetInfo.browserContextId);
    answerChallenges(tab);
    this.attached.add(tab);
    session.onEnd(() => {
      this.attached.delete(tab);
      this.tabs.delete(targetId);
    });
    await tab.start(targetInfo.url);
    this.shareWorkers();
    return tab;
  }

  private noteTarget(info: TargetInfo): void {
    if (info.type === 'shared_worker') {
      this.sharedWorkers.set(info.targetId, { info });
      this.shareWorkers();
      return;
    }
    const opener = [...this.attached].find((tab) => tab.targetId === info.openerId);
    opener?.opened.push(info.targetId);
    opener?.changes.notify();
  }
}
