// The tools that wait.
import { Failure } from '../base/failure.ts';
import type { Result } from '../mcp/tool.ts';
import type { Described } from '../page/model/describe.ts';
import type { Filter } from '../page/model/filter.ts';
import { findIn, modelOf } from './reading.ts';
import { finalState, lean, type Scene, type Timed, until } from './scene.ts';
import { filterIn } from './targets.ts';

export const WAIT_MS = 10_000;
const PARSE_MS = 60_000;
/** How long a banner that is not there yet may take to appear. */
const BANNER_MS = 1500;
const MOST_MATCHES = 3;

export interface Wait extends Filter, Timed {
  present?: boolean;
}

export type Waited = { present: boolean; elapsedMs: number; matchCount: number; matches: Described[] };

export const since = (start: number): number => Math.round(performance.now() - start);

export async function waitFor(scene: Scene, wait: Wait): Promise<Waited & { filter: Filter }> {
  const { present = true, timeoutMs = WAIT_MS } = wait;
  const filter = filterIn(wait, scene);
  const start = performance.now();
  const found = await until(scene.view, timeoutMs, async () => {
    const now = await findIn(scene.view, filter, { most: MOST_MATCHES, detail: wait.detail ?? 'terse' });
    const dialog = scene.view.blockingDialog;
    if (dialog && !now.count)
      throw new Failure('state_error', 'A JavaScript dialog is open: answer it first.', { dialog });
    return now.count > 0 === present && now;
  });
  if (found) return { present, elapsedMs: since(start), filter, matchCount: found.count, matches: found.matches };
  throw await timedOut(scene, timeoutMs, `${JSON.stringify(filter)} to ${present ? 'appear' : 'go'}`);
}

export async function timedOut(scene: Scene, ms: number, what: string, details?: object): Promise<Failure> {
  const { alerts, invalidFields } = await finalState(scene);
  return new Failure(
    'timeout',
    `Timed out after ${ms} ms while waiting for ${what}.`,
    lean({ alerts, invalidFields, ...details }),
  );
}

export async function waitForResumeParse(
  scene: Scene,
  { text = 'Parsing', timeoutMs = PARSE_MS }: { text?: string } & Timed,
): Promise<Result> {
  const { view } = scene;
  const start = performance.now();
  const isShown = async (): Promise<boolean> => (await findIn(view, { text }, { most: 0, detail: 'terse' })).count > 0;
  // The banner may only come once the upload has ended.
  await until(view, Math.min(timeoutMs, BANNER_MS), async () => (await isShown()) || !(await view.isBusy()));
  const bannerSeen = await isShown();
  await waitFor(scene, { text, present: false, timeoutMs });
  return { present: false, text, bannerSeen, elapsedMs: since(start) };
}

export async function waitForNavigation(
  scene: Scene,
  { timeoutMs = WAIT_MS, expectedUrl }: { expectedUrl?: string } & Timed,
): Promise<Result> {
  const { session, view } = scene;
  const [start, beforeUrl] = [performance.now(), session.markedUrl];
  const hasArrived = async (): Promise<boolean> =>
    expectedUrl ? session.surface.url.includes(expectedUrl) : view.hasMoved();
  if (!(await until(view, timeoutMs, hasArrived))) {
    const what = expectedUrl ? `a URL with ${JSON.stringify(expectedUrl)}` : 'another page';
    throw await timedOut(scene, timeoutMs, what, { navigated: false, beforeUrl, afterUrl: session.surface.url });
  }
  const hasLoaded = async (): Promise<boolean> => !(await view.isBusy()) && !(await finalState(scene)).busyCount;
  await until(view, Math.min(timeoutMs - since(start), WAIT_MS / 2), hasLoaded);
  const { summary, archetypes, headings, captcha } = await modelOf(scene, {});
  session.workflow.leavePage();
  await beginAction(scene);
  const afterUrl = session.surface.url;
  return {
    navigated: true,
    beforeUrl,
    afterUrl,
    elapsedMs: since(start),
    formCount: summary.formCount,
    summary,
    archetypes,
    headings,
    captcha,
  };
}

export function beginAction({ session, view }: Scene): Promise<void> {
  session.markedUrl = session.surface.url;
  return view.mark();
}
