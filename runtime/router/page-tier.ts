import { Deadline } from '../base/deadline.ts';
import { refusal } from '../base/failure.ts';
import { quote, quoteAll } from '../base/text.ts';
import { originOf } from '../base/urls.ts';
import { Driver } from '../browser/driver.ts';
import type { Workspace } from '../browser/workspace.ts';
import { logged } from '../control/log.ts';
import { checkOperation, rules } from '../control/rules.ts';
import { supervised } from '../control/supervise.ts';
import type { Result } from '../mcp/tool.ts';
import { invokePageTool, isToolName, offerOf, openForTools, pageTools } from './page-tools.ts';
import type { Offer } from './task.ts';

/** A page that takes longer than this to load is routed to the generic tools. */
const LOOK_MS = 8000;

/** The tools that pages offer of their own, for one client. Their app's name is the page's origin. */
export class PageTier {
  /** The page last looked at in a spare tab. A call goes there, unless the client's tab has been used since. */
  private lookedAt?: { url: URL; at: number };

  constructor(private readonly workspace: Workspace) {}

  /** Never takes the client's tab away from a page that it shows. After a redirect, the app is where it led. */
  offers(url: URL, deadline: Deadline): Promise<{ app: string; tools: Offer[] }> {
    return this.workspace.inTurn(deadline, async () => {
      const own = await deadline.race(this.workspace.tab());
      const there = own.url === url.href;
      const tab = there || own.url === 'about:blank' ? own : await own.browser.newTab(own.contextId);
      const look = async (driver: Driver): Promise<Offer[]> => {
        if (!there) await openForTools(driver, url.href);
        return (await pageTools(driver)).map(offerOf);
      };
      try {
        const offers = await Deadline.run(Math.min(LOOK_MS, deadline.remainingMs), (limit) =>
          Driver.use(tab, limit, look),
        );
        if (offers.length) this.lookedAt = tab === own ? undefined : { url: new URL(tab.url), at: performance.now() };
        return { app: originOf(tab.url), tools: offers };
      } finally {
        if (tab !== own) await tab.close();
      }
    });
  }

  call(app: URL, name: string, input: object, deadline: Deadline): Promise<Result> {
    const { workspace } = this;
    // A name that no page could offer may be anything that the caller typed.
    return logged(`${app.origin}/${isToolName(name) ? name : '?'}`, 'unknown', async () => {
      checkOperation(app.origin, name, false);
      const invoke = (): Promise<Result> => this.invoke(app, name, input, deadline);
      // What a page says of its own tools is not trusted: in read-only mode they run with every write blocked.
      return workspace.inTurn(deadline, () =>
        supervised(workspace, rules().readOnly ? 'acting' : 'writes', deadline, invoke),
      );
    });
  }

  private async invoke(app: URL, name: string, input: object, deadline: Deadline): Promise<Result> {
    return Driver.use(await deadline.race(this.workspace.tab()), deadline, async (driver) => {
      const { tab } = driver;
      const seen = this.lookedAt?.url.origin === app.origin ? this.lookedAt : undefined;
      const named = app.href !== `${app.origin}/` && app.href !== tab.url;
      if (named) await openForTools(driver, app.href);
      else if (originOf(tab.url) !== app.origin || (seen && tab.actedAt < seen.at))
        await openForTools(driver, (seen?.url ?? app).href);
      await driver.loaded();
      if (originOf(tab.url) !== app.origin)
        throw refusal(`${app.origin} sent the tab to ${tab.url}. It may want a sign-in.`);
      const tools = await pageTools(driver);
      const tool = tools.find((candidate) => candidate.name === name);
      if (tool) return invokePageTool(driver, tool, input);
      const offered = quoteAll(tools.map((other) => other.name)) || 'none';
      throw refusal(`${tab.url} has no tool named ${quote(name)}. It has ${offered}.`);
    });
  }
}
