// Finds an app's operations with no demonstration, and stores them as traces for learn_generate.
import { rm } from 'node:fs/promises';
import { debuglog } from 'node:util';
import { Changes } from '../../runtime/base/changes.ts';
import { Deadline } from '../../runtime/base/deadline.ts';
import { Failure, messageOf } from '../../runtime/base/failure.ts';
import { readAppCopy } from '../../runtime/browser/app-copy.ts';
import { Throwaway } from '../../runtime/browser/throwaway.ts';
import type { Workspace } from '../../runtime/browser/workspace.ts';
import type { Call } from '../../runtime/mcp/tool.ts';
import { readManifest } from '../../runtime/operations/manifest-file.ts';
import { refuseSignInPage } from '../../runtime/operations/sign-in.ts';
import { summaryOf } from '../infer/summary.ts';
import { activeServer, checkAppName } from '../install/publish.ts';
import { saveTrace, waitingTraces } from '../record/store.ts';
import { checkStartUrl } from '../session.ts';
import { Explorer } from './explorer.ts';
import { Findings } from './findings.ts';
import { Frontier, type Task } from './frontier.ts';
import { verbIn } from './naming.ts';
import { Scout, WayLost } from './scout.ts';

export const DEFAULT_BUDGET_MS = 100_000;
/** For closing the contexts and storing what was found. */
const WRAP_UP_MS = 30_000;
const TASK_MS = 60_000;
const SCOUTS = 3;
const MOST_OPERATIONS = 80;

const debug = debuglog('webmcp');

export interface ExploreInput {
  app: string;
  url: string;
  budgetMs?: number;
}

export interface Exploration extends Record<string, unknown> {
  operations: Array<Record<string, unknown>>;
  pages: number;
  /** False if places were left unvisited. */
  complete: boolean;
  skipped: Array<{ name: string; why: string }>;
}

async function demonstratedNames(app: string): Promise<Set<string>> {
  const server = await activeServer(app);
  const { operations = [] } = server ? await readManifest(server.folder) : {};
  const waiting = (await waitingTraces(app)).recordings.map(({ trace }) => trace).filter(({ explored }) => !explored);
  return new Set([...operations.filter(({ source }) => source !== 'explored'), ...waiting].map(({ name }) => name));
}

/** Shares the explorer's tasks among scouts until there are none, or time is up. */
class Expedition {
  /** Why the start page could not be explored. */
  failure?: Failure;
  wasCut = false;
  private busy = 0;
  private readonly changes = new Changes();

  constructor(
    private readonly explorer: Explorer,
    private readonly frontier: Frontier,
    private readonly findings: Findings,
    private readonly endsAt: number,
    private readonly call: Call,
  ) {}

  /** Says whether the work should go on in a new copy of the app. */
  async workIn(throwaway: Throwaway): Promise<boolean> {
    const { frontier, findings, call } = this;
    const scout = new Scout(throwaway);
    while (this.leftMs > 0 && !call.deadline.expired && findings.all.length < MOST_OPERATIONS) {
      const task = frontier.next(scout);
      if (!task && !this.busy) break;
      if (!task) await this.changes.next(this.leftMs);
      else if ((await this.attempt(task, scout)) === 'spoiled') return true;
    }
    return false;
  }

  private get leftMs(): number {
    return this.endsAt - performance.now();
  }

  private async attempt(task: Task, scout: Scout): Promise<'spoiled' | undefined> {
    const { explorer, findings, call } = this;
    const isStart = task.route.cost === 0 && !task.work;
    this.busy++;
    const startedAt = performance.now();
    try {
      await Deadline.run(Math.min(TASK_MS, Math.ceil(this.leftMs)), (deadline) =>
        scout.work(deadline, async () => {
          await explorer.run(task, scout);
          if (isStart && !explorer.pageCount) await refuseSignInPage(scout.driver);
        }),
      );
    } catch (error) {
      if (error instanceof WayLost && !task.isSecondTry) {
        this.frontier.retry(task);
        return 'spoiled';
      }
      if (isStart && !explorer.pageCount) this.failure = Failure.from(error);
      else if (this.leftMs <= 0) this.wasCut = true;
      else if (isStart || task.work || verbIn(task.route.label))
        findings.skip(task.route.label || new URL(task.route.url).pathname, messageOf(error));
    } finally {
      this.busy--;
      this.changes.notify();
    }
    const way = [task.route.url, ...task.route.moves.map(({ key }) => key)].join(' > ');
    debug('%s %s: %d ms', task.work ? 'work at' : 'survey', way, Math.round(performance.now() - startedAt));
    const status = `${findings.all.length} operations on ${explorer.pageCount} pages`;
    call.deadline.waitingFor = `the exploration to end (${status})`;
    call.progress(`${status}, ${this.frontier.size} places to go`);
    return undefined;
  }
}

/** What `learn_explore` and `webmcp learn --explore` do. The call's deadline is set to follow the budget. */
export async function explore(
  { app, url, budgetMs = DEFAULT_BUDGET_MS }: ExploreInput,
  workspace: Workspace,
  call: Call,
): Promise<Exploration> {
  const { deadline } = call;
  const endsAt = performance.now() + budgetMs;
  checkAppName(app);
  checkStartUrl(url);
  deadline.restart(budgetMs + WRAP_UP_MS);
  const findings = new Findings(await demonstratedNames(app));
  const frontier = new Frontier(url);
  const explorer = new Explorer(app, frontier, findings);
  const expedition = new Expedition(explorer, frontier, findings, endsAt, call);
  const browser = await deadline.race(workspace.browser());
  const copy = await readAppCopy({ browser, contextId: workspace.openTab?.contextId }, [new URL(url).origin], deadline);
  await Promise.all(
    Array.from({ length: SCOUTS }, async () => {
      while (await Throwaway.use(browser, copy, deadline, (throwaway) => expedition.workIn(throwaway)));
    }),
  );
  deadline.check();
  if (expedition.failure) throw expedition.failure;

  findings.nameRecordsOf(app);
  const earlier = (await waitingTraces(app)).recordings.filter(
    ({ trace }) => trace.explored && findings.all.some((found) => found.trace.name === trace.name),
  );
  for (const { trace } of findings.all) await saveTrace(trace);
  for (const { path } of earlier) await rm(path);
  return {
    operations: findings.all.map(({ trace, lesson }) => ({
      ...summaryOf(lesson),
      ...(trace.explored?.needsApproval && { destructive: true }),
    })),
    pages: explorer.pageCount,
    complete: !frontier.size && !expedition.wasCut,
    skipped: [...findings.skipped].map(([name, why]) => ({ name, why })),
  };
}
