// A workspace in which nothing can be written: a new context, with a copy of the sign-in and every write blocked.
import type { Deadline } from '../base/deadline.ts';
import { allowsOrigin } from '../control/rules.ts';
import { type AppCopy, writeAppCopy } from './app-copy.ts';
import type { Browser } from './browser.ts';
import type { Interceptor } from './interception.ts';
import { bodyOf } from './network.ts';
import type { Tab } from './tab.ts';
import { Workspace } from './workspace.ts';
import { type Outgoing, WriteBlocker } from './write-blocker.ts';
import { isAsset, isPlainRead, onlyAsks } from './writes.ts';

const UNLOAD_PATIENCE_MS = 5000;
/** The copy shares its session with the original, so signing out here would sign the person out. */
export const SIGN_OUT = /(^|[^a-z])(log|sign)[ _-]?(out|off)($|[^a-z])/i;

/**
 * An app that queues its writes sends no second one while the first fails, so a script's write is answered as a REST
 * server would: with what was sent, and a version. Some clients take that apart as `place/name/revision:hash`.
 */
const pretendStored: Interceptor['standIn'] = ({ request, resourceType }) => {
  if (resourceType === 'Document' || request.method === 'GET') return undefined;
  const body = bodyOf(request);
  const headers = { 'content-type': 'application/json', etag: '"held/held/1:0"' };
  return {
    responseCode: 200,
    responseHeaders: Object.entries(headers).map(([name, value]) => ({ name, value })),
    body: Buffer.from(body.startsWith('{') ? body : '{}').toString('base64'),
  };
};

export class Throwaway extends Workspace {
  /** Overrules the default for a request: true stops it, false lets it go. */
  rule: (request: Outgoing) => boolean | undefined = () => undefined;
  /** Until this says that input has been given, the app may ask for its data by POST. Later it may only ask the same again. */
  hasInput: () => boolean = () => true;
  private readonly asked = new Set<string>();

  private constructor(
    private readonly host: Browser,
    private readonly contextId: string,
    readonly blocker: WriteBlocker,
  ) {
    super();
    blocker.stops = (request) => this.stops(request);
    blocker.standIn = pretendStored;
  }

  /** Runs `work` in a new throwaway workspace, and discards it. */
  static async use<T>(
    browser: Browser,
    copy: AppCopy,
    deadline: Deadline,
    work: (throwaway: Throwaway) => Promise<T>,
  ): Promise<T> {
    const contextId = await browser.newContext();
    let blocker: WriteBlocker | undefined;
    try {
      await writeAppCopy({ browser, contextId }, copy, deadline);
      browser.downloads.setBehavior('deny', contextId);
      blocker = await WriteBlocker.start(browser, { contextId });
      return await work(new Throwaway(browser, contextId, blocker));
    } finally {
      const patience = new Promise((giveUp) => setTimeout(giveUp, UNLOAD_PATIENCE_MS).unref());
      await Promise.race([blocker?.unload(), patience]);
      await browser.closeContext(contextId);
      await blocker?.release();
    }
  }

  override async browser(): Promise<Browser> {
    return this.host;
  }

  override async tab(): Promise<Tab> {
    return this.openTab ?? this.moveTo(await this.host.ungatedTab(this.contextId));
  }

  private stops(request: Outgoing): boolean {
    if (!allowsOrigin(request.url) && !isAsset(request)) return true;
    const { pathname, search } = new URL(request.url);
    if (SIGN_OUT.test(pathname + search) && !/\.(js|css|svg|png)$/.test(pathname)) return true;
    const ruled = this.rule(request);
    if (ruled !== undefined || isPlainRead(request)) return ruled ?? false;
    const key = `${request.url} ${request.body}`;
    if (!this.hasInput() && onlyAsks(request)) this.asked.add(key);
    return !this.asked.has(key);
  }
}
