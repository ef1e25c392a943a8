// Runs a tool once, and keeps evidence of a failure if asked to.
import { writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { Deadline } from '../../runtime/base/deadline.ts';
import { Failure, messageOf } from '../../runtime/base/failure.ts';
import { withoutSecrets } from '../../runtime/base/secrets.ts';
import { callTimeoutMs } from '../../runtime/base/settings.ts';
import { privateFolder, writeJson } from '../../runtime/base/stored.ts';
import { plainCall, type Result, runTool, verbatimResults } from '../../runtime/mcp/tool.ts';
import type { Target } from './target.ts';

const SCREENSHOT_MS = 5000;

let failures = 0;

/** Has a signed-in browser ready. Nothing can have been written when this fails. */
export async function prepare({ workspace, url }: Target): Promise<void> {
  await Deadline.run(callTimeoutMs(), async (deadline) => {
    const browser = await deadline.race(workspace.browser());
    if (process.env.BROWSER_WS_ENDPOINT && url) await (await import('./pool.ts')).carrySignIn(browser, url, deadline);
  }).catch((error: unknown) => {
    throw Failure.from(error).with({ step: 'browser', effect: 'none' });
  });
}

async function keepEvidence({ tool, workspace }: Target, failure: Failure, folder: string): Promise<Result> {
  const time = new Date().toISOString().replace(/\W/g, '').slice(0, 15);
  const stem = join(
    await privateFolder(resolve(folder)),
    `${tool.name.replace(/\W/g, '_')}-${time}-${process.pid}-${++failures}`,
  );
  const tab = workspace.openTab;
  const steps = failure.details.steps ?? [failure.details.step].filter(Boolean);
  await writeJson(`${stem}.json`, withoutSecrets({ ...failure.toJSON(), url: tab?.url, steps }));
  // A page that is frozen, or shows a dialog, draws nothing.
  const shot =
    tab &&
    (await Deadline.run(SCREENSHOT_MS, (deadline) => deadline.race(tab.session.send('Page.captureScreenshot'))).catch(
      () => {},
    ));
  if (shot) await writeFile(`${stem}.png`, shot.data, 'base64');
  return { stepList: `${stem}.json`, ...(shot && { screenshot: `${stem}.png` }) };
}

/** Returns a result that is fit to print, or throws a Failure. */
export async function runOnce(target: Target, input: object, evidenceFolder: string | undefined): Promise<Result> {
  try {
    const result = await Deadline.run(callTimeoutMs(), (deadline) => runTool(target.tool, input, plainCall(deadline)));
    return verbatimResults.has(result) ? result : withoutSecrets(result);
  } catch (error) {
    const failure = Failure.from(error);
    const effect = failure.details.effect ?? (target.tool.annotations?.readOnlyHint ? 'none' : 'unknown');
    const evidence =
      evidenceFolder &&
      (await keepEvidence(target, failure, evidenceFolder).catch((cause: unknown) => ({
        noEvidence: messageOf(cause),
      })));
    throw failure.with({ effect, ...evidence });
  }
}
