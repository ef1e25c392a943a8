// `webmcp learn URL --explore`: finds the operations with nobody's help, and generates the server.
import { type Exploration, explore } from '../../learner/explore/explore.ts';
import { type Generated, generate } from '../../learner/generate.ts';
import { Deadline } from '../../runtime/base/deadline.ts';
import { refusal } from '../../runtime/base/failure.ts';
import { callTimeoutMs } from '../../runtime/base/settings.ts';
import { Workspace } from '../../runtime/browser/workspace.ts';
import { plainCall } from '../../runtime/mcp/tool.ts';
import { columns, type OutputOptions, report, showProgress } from '../report.ts';

export interface ExploreOptions extends OutputOptions {
  /** In seconds. */
  budget?: number;
  approve?: string[];
}

async function exploreAndGenerate(
  app: string,
  url: string,
  { budget, approve = [] }: ExploreOptions,
): Promise<Pick<Generated, 'awaitingApproval' | 'operationCount' | 'version' | 'path'> & Exploration> {
  const workspace = new Workspace();
  const found = await Deadline.run(callTimeoutMs(), (deadline) =>
    explore({ app, url, budgetMs: budget && budget * 1000 }, workspace, {
      ...plainCall(deadline),
      progress: showProgress,
    }),
  ).finally(() => {
    showProgress('');
    return workspace.close();
  });
  if (!found.operations.length)
    throw refusal(`No operation was found at ${url}. Demonstrate a task with "webmcp learn ${url}".`, {
      skipped: found.skipped,
    });
  return {
    ...(await generate(
      app,
      'extend',
      approve.map((name) => ({ name })),
    )),
    ...found,
  };
}

export const learnByExploring = (app: string, url: string, options: ExploreOptions): Promise<void> =>
  report(
    options,
    () => exploreAndGenerate(app, url, options),
    ({ operations, awaitingApproval = [], complete, operationCount, version, path }) => [
      ...columns(operations.map(({ name, description }) => [String(name), String(description)])),
      awaitingApproval.length
        ? `Left out as destructive. To have them, explore again with: --approve ${awaitingApproval.join(' ')}`
        : undefined,
      complete ? undefined : 'Time ran out before every place was visited. --budget SECONDS gives more.',
      `${app} ${version} has ${operationCount} operations, and is in ${path}`,
    ],
  );
