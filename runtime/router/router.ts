import type { Deadline } from '../base/deadline.ts';
import { Failure, messageOf, refusal } from '../base/failure.ts';
import { quote, quoteAll } from '../base/text.ts';
import { type Call, type Result, runTool } from '../mcp/tool.ts';
import { Catalogue } from './catalogue.ts';
import { appsAt, isLoopback, type Match, webAddress } from './match.ts';
import type { PageTier } from './page-tier.ts';
import type { Servers } from './servers.ts';
import { type Offer, toolsForTask } from './task.ts';

export interface RouteInput {
  url?: string;
  task?: string;
  app?: string;
}

export interface CallInput {
  app: string;
  tool: string;
  arguments?: Result;
  dryRun?: boolean;
}

export interface Route extends Result {
  tier: 'learned' | 'page' | 'generic';
  tools: Offer[];
  suggestion?: string;
  /** The parts of the task that no tool's words cover. */
  unmatched?: string[];
  app?: string;
  version?: string;
  /** Further apps whose patterns match. */
  otherApps?: string[];
  unavailable?: Array<{ app: string; error: string }>;
  pageNotChecked?: string;
}

const USE_GENERIC = 'Use the geometra_* tools, starting with geometra_connect.';
const LEARN = 'If the task will come up again, learn it: learn_start, do it once, learn_stop, learn_generate.';
const COVER_GAP =
  'No tool seems to cover the unmatched parts. Check otherTools (route with no task for their schemas), or do them with the geometra_* tools, which act in the same tab.';

const generic = (suggestion: string, more?: Partial<Route>): Route => ({
  tier: 'generic',
  tools: [],
  suggestion,
  ...more,
});

/** W3C WebMCP exists in secure contexts only. */
const mayHavePageTools = (url: URL): boolean => url.protocol === 'https:' || isLoopback(url);

function forTask(route: Route, task: string | undefined): Route {
  if (!task?.trim()) return route;
  const { tools, unmatched } = toolsForTask(task, route.tools);
  const otherTools = route.tools.filter((tool) => !tools.includes(tool)).map(({ name }) => name);
  return { ...route, tools, otherTools, ...(unmatched.length > 0 && { unmatched, suggestion: COVER_GAP }) };
}

/** Finds the best tools for an address, and calls them, for one client. */
export class Router {
  private pageTier?: Promise<PageTier>;

  constructor(
    readonly servers: Servers,
    private readonly opensPages = true,
  ) {}

  async route({ url, task, app }: RouteInput, deadline: Deadline): Promise<Route> {
    if (app) return this.learned(app, task, deadline);
    const shown = this.servers.workspace.openTab?.url;
    const text = url || (shown?.startsWith('http') ? shown : undefined);
    if (!text) return generic('No page is open. Give a url, or open one with geometra_connect.');
    const address = webAddress(text);
    const matches = appsAt(await Catalogue.current(), address);
    if (matches.length) return this.bestOf(matches, task, deadline);
    try {
      const page =
        this.opensPages && mayHavePageTools(address) ? await (await this.pages()).offers(address, deadline) : undefined;
      if (page?.tools.length) return forTask({ tier: 'page', ...page }, task);
      return generic(`${USE_GENERIC} ${LEARN}`);
    } catch (error) {
      return generic(`${USE_GENERIC} ${LEARN}`, { pageNotChecked: messageOf(error) });
    }
  }

  async call({ app, tool: name, arguments: input = {}, dryRun }: CallInput, call: Call): Promise<Result> {
    const untouched = (error: unknown): never => {
      const failure = Failure.from(error);
      throw failure.with({ step: 'route', effect: 'none', ...failure.details });
    };
    if (/^https?:\/\//i.test(app)) {
      if (dryRun) untouched(refusal("A page's own tools have no dry run."));
      return (await this.pages()).call(webAddress(app), name, input, call.deadline).catch(untouched);
    }
    const tools = await this.servers.tools(app, call.deadline).catch(untouched);
    const tool = tools.find((candidate) => candidate.name === name);
    if (tool) return runTool(tool, input, { ...call, dryRun });
    const names = tools.map((other) => other.name);
    return untouched(refusal(`${app} has no tool named ${quote(name)}. It has ${quoteAll(names, 60)}.`));
  }

  private async learned(app: string, task: string | undefined, deadline: Deadline): Promise<Route> {
    return forTask({ tier: 'learned', app, ...(await this.servers.offers(app, deadline)) }, task);
  }

  /** Among apps that fit the address equally, the task decides. A server that cannot run is named, with the reason. */
  private async bestOf(matches: Match[], task: string | undefined, deadline: Deadline): Promise<Route> {
    const gaps = (route: Route): number => route.unmatched?.length ?? 0;
    const unavailable: Route['unavailable'] = [];
    let chosen: Route | undefined;
    // A less specific app may be another installation, so it never stands in for one that is broken.
    for (const { app } of matches.filter(({ best }) => best)) {
      try {
        const route = await this.learned(app.name, task, deadline);
        if (!chosen || gaps(route) < gaps(chosen)) chosen = route;
        if (gaps(chosen) === 0) break;
      } catch (error) {
        unavailable.push({ app: app.name, error: messageOf(error), ...Failure.from(error).details });
      }
    }
    const named = new Set([chosen?.app, ...unavailable.map(({ app }) => app)]);
    const otherApps = matches.map(({ app }) => app.name).filter((name) => !named.has(name));
    return {
      ...(chosen ?? generic(`The server for this address cannot be used; tell the user why. ${USE_GENERIC}`)),
      ...(otherApps.length > 0 && { otherApps }),
      ...(unavailable.length > 0 && { unavailable }),
    };
  }

  private pages(): Promise<PageTier> {
    return (this.pageTier ??= import('./page-tier.ts').then(({ PageTier }) => new PageTier(this.servers.workspace)));
  }
}
