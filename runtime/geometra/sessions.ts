// One client's sessions: at most one in its own tab, and others that are isolated or native.
import { randomUUID } from 'node:crypto';
import type { Deadline } from '../base/deadline.ts';
import { refusal } from '../base/failure.ts';
import { quote } from '../base/text.ts';
import type { Tab } from '../browser/tab.ts';
import type { Workspace } from '../browser/workspace.ts';
import { checkOrigin } from '../control/rules.ts';
import { BrowserSurface } from './browser/surface.ts';
import type { Surface } from './surface.ts';
import { Workflow } from './workflow.ts';

const MOST_SESSIONS = 5;

export interface Session {
  id: string;
  surface: Surface;
  workflow: Workflow;
  /** The URL before the last action. */
  markedUrl: string;
  /** It was opened along the way by another tool than `connect`, so it may be closed to make room. */
  isIncidental?: boolean;
}

export interface OpenInput {
  sessionId?: string;
  pageUrl?: string;
  url?: string;
  isolated?: boolean;
  width?: number;
  height?: number;
  stealth?: boolean;
  browserMode?: string;
  authToken?: string;
  proxy?: { server: string; username?: string; password?: string; bypass?: string };
}

export function refuseEvasion({ stealth, browserMode }: OpenInput): void {
  if (stealth || browserMode === 'cloakbrowser')
    throw refusal(
      'stealth and cloakbrowser are not offered: webmcp reports CAPTCHAs and blocks, and never evades them. Leave them out, and hand any challenge to the person.',
    );
}

export class Sessions {
  private readonly open = new Map<string, Session>();
  private own?: Session;
  /** The client's tab as these tools last left it. If it has been used since, someone else put it where it is. */
  private left?: { tab: Tab; actedAt: number };

  constructor(private readonly workspace: Workspace) {}

  /** The live sessions. A page that a recording or a learned operation has opened in the client's tab is one. */
  list(): Session[] {
    for (const session of this.open.values()) if (!session.surface.alive) void this.close(session);
    const tab = this.workspace.openTab;
    if (!this.own && tab?.url.startsWith('http') && this.wasUsedByOthers(tab)) this.ownSession();
    return [...this.open.values()];
  }

  /** The session that a call without `sessionId` means. Several views of one native app all show the same. */
  get usual(): Session | undefined {
    const all = this.list();
    const areAlike = all.every(({ surface }) => surface.transport === 'ws' && surface.url === all[0]?.surface.url);
    return all.length === 1 || areAlike ? all.at(-1) : undefined;
  }

  describe(): Array<{ id: string; url: string; transport: string }> {
    return this.list().map(({ id, surface: { url, transport } }) => ({ id, url, transport }));
  }

  find(sessionId?: string): Session {
    const session = sessionId === undefined ? this.usual : this.list().find(({ id }) => id === sessionId);
    if (session) return session;
    if (!this.open.size) throw refusal('Not connected. Call geometra_connect first.');
    const problem =
      sessionId === undefined
        ? 'Several sessions are open: give sessionId.'
        : `No open session has the id ${quote(sessionId)}.`;
    throw refusal(problem, { sessions: this.describe() });
  }

  /** Opens the URL. `reload` also loads afresh a page that these tools are already showing. */
  async connect(input: OpenInput, deadline: Deadline, reload: boolean): Promise<Session> {
    refuseEvasion(input);
    const url = input.pageUrl ?? input.url;
    if (url === undefined || (input.url ?? url) !== url)
      throw refusal('Give either pageUrl (a web page) or url (a native app, ws://…).');
    checkOrigin(url);
    if (/^wss?:/i.test(url)) return this.connectNative(url, input, deadline);
    if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
      throw refusal(`${quote(url)} cannot be opened: give a whole http://, https:// or ws:// URL.`);
    const named = input.sessionId === undefined ? undefined : this.find(input.sessionId);
    if (named && !(named.surface instanceof BrowserSurface)) throw refusal('A native session cannot open a web page.');
    const wasOpen = new Set(this.list());
    // A demonstration given anywhere but in the recorded tab would be lost.
    const isRecorded = this.workspace.isRecording() && this.workspace.openTab?.url === new URL(url).href;
    const session = named ?? (await deadline.race(this.browserSession(isRecorded ? { proxy: input.proxy } : input)));
    const surface = session.surface as BrowserSurface;
    const isShown = surface.url === new URL(url).href;
    const stays = isShown && (!reload || (isRecorded && this.wasUsedByOthers(surface.tab as Tab)));
    try {
      await surface.open(stays ? undefined : url, input, deadline);
    } catch (error) {
      if (!wasOpen.has(session)) await this.close(session);
      throw error;
    }
    session.markedUrl = surface.url;
    session.workflow.leavePage();
    return session;
  }

  /** Call after each use of a session. */
  noteUse(session: Session): void {
    const tab = this.workspace.openTab;
    if (session === this.own && tab) this.left = { tab, actedAt: tab.actedAt };
    if (session.surface.alive) session.workflow.visit(session.surface.url);
  }

  async close(session: Session): Promise<void> {
    this.noteUse(session);
    this.open.delete(session.id);
    if (session === this.own) this.own = undefined;
    await session.surface.close();
  }

  closeAll(): void {
    for (const session of this.open.values()) void this.close(session);
  }

  private wasUsedByOthers(tab: Tab): boolean {
    return this.left?.tab !== tab || this.left.actedAt !== tab.actedAt;
  }

  private async connectNative(url: string, input: OpenInput, deadline: Deadline): Promise<Session> {
    await this.makeRoom();
    const { NativeSurface } = await import('../native/client/surface.ts');
    const surface = await NativeSurface.open(url, input, deadline);
    await surface.use(deadline, (view) => view.mark());
    return this.add(surface);
  }

  private ownSession(): Session {
    return (this.own ??= this.add(new BrowserSurface(this.workspace)));
  }

  private async browserSession({ isolated, proxy }: OpenInput): Promise<Session> {
    if (!isolated && !proxy) return this.workspace.tab().then(() => this.ownSession());
    if (proxy?.username || proxy?.password)
      throw refusal('A proxy that needs a user name and password is not supported.');
    if (proxy) checkOrigin(proxy.server);
    await this.makeRoom();
    const browser = await this.workspace.browser();
    const contextId = await browser.newContext({ proxyServer: proxy?.server, proxyBypassList: proxy?.bypass });
    const surface = new BrowserSurface(this.workspace, contextId);
    surface.moveTo(await browser.newTab(contextId));
    return this.add(surface);
  }

  private async makeRoom(): Promise<void> {
    const all = this.list();
    if (all.length < MOST_SESSIONS) return;
    const spare = all.find((session) => session.isIncidental && session !== this.own);
    if (!spare)
      throw refusal(`${MOST_SESSIONS} sessions are open, which is the most. End one with geometra_disconnect.`, {
        sessions: this.describe(),
      });
    await this.close(spare);
  }

  private add(surface: Surface): Session {
    const session = { id: `s_${randomUUID().slice(0, 8)}`, surface, workflow: new Workflow(), markedUrl: surface.url };
    this.open.set(session.id, session);
    return session;
  }
}
