// Runs an operation in a throwaway context with every write blocked, and shows what it would have sent.
import { Failure } from '../base/failure.ts';
import { isSecretPair } from '../base/secrets.ts';
import { clip } from '../base/text.ts';
import { readAppCopy } from '../browser/app-copy.ts';
import { WAIT_SLICE_MS } from '../browser/driver.ts';
import { STORE } from '../browser/storage.ts';
import { Throwaway } from '../browser/throwaway.ts';
import type { Held, Outgoing } from '../browser/write-blocker.ts';
import type { Call } from '../mcp/tool.ts';
import type { Outcome, Proof, Target } from './api.d.ts';
import { BrowserApp } from './app.ts';
import { completed } from './arguments.ts';
import type { Attempt } from './attempt.ts';
import { perform } from './perform.ts';
import { carrierOf, fitsRequest, parsedJson } from './requests.ts';
import { type Callable, type LearnedServer, originsOf } from './server.ts';

const MOST_SHOWN = 10;
const LONGEST_BODY = 2000;

type Action = Target | (() => Promise<void>);

export interface DryOutcome extends Outcome {
  dryRun: true;
  /** False if steps remain that only the answer to a blocked write would bring up. */
  complete: boolean;
  wouldSend: Array<{ method: string; url: string; body?: unknown }>;
  note?: string;
  repairs?: string[];
}

/** An App whose commit ends once the write has been stopped. */
class DryApp extends BrowserApp {
  /** The last step has been taken, or tried. */
  hasReachedEnd = false;
  proof?: Proof;

  constructor(
    readonly tried: Attempt,
    private readonly throwaway: Throwaway,
  ) {
    super(tried);
  }

  override async commit(action: Action, proof: Proof): Promise<Outcome> {
    const began = performance.now();
    const { request, values, carries = [] } = (this.proof = proof);
    const isTheWrite = (held: Held): boolean =>
      held.at >= began &&
      (!request || request.startsWith(STORE) || fitsRequest(request, held, values)) &&
      carries.flat().every((value) => value === undefined || carrierOf(held.url, held.body)(String(value)));
    const { blocker } = this.throwaway;
    // Only a change that is kept in the browser can be proved here, and it goes with the context.
    const proving = super.commit(action, proof);
    const state = { hasEnded: false };
    const ended = proving.catch(() => {}).then(() => (state.hasEnded = true));
    while (!state.hasEnded && !blocker.held.some(isTheWrite))
      await Promise.race([ended, blocker.changes.next(WAIT_SLICE_MS)]);
    this.hasReachedEnd = this.tried.hasCommitted;
    if (!blocker.held.some(isTheWrite)) await proving;
    return { success: true };
  }

  override async download(action: Action): Promise<Outcome> {
    const { driver } = this.tried;
    const begun = { isSeen: false };
    const stop = driver.tab.browser.downloads.onBegin(driver.tab, () => (begun.isSeen = true));
    try {
      await (typeof action === 'function' ? action() : this.click(action));
      driver.deadline.waitingFor = 'a download to begin';
      while (!begun.isSeen && !this.throwaway.blocker.held.some(({ at }) => at >= driver.tab.actedAt))
        await driver.nextChange();
      return { success: true };
    } finally {
      stop();
    }
  }
}

/** A body as data where it is JSON or a form, without its tokens. */
function shownBody(body: string): unknown {
  const parts = [...body.matchAll(/; name="([^"\r]*)"(?:; filename="([^"\r]*)")?.*?\r\n\r\n(.*?)\r\n--/gs)];
  const pairs = parts.map(([, key = '', file, value = '']) => [key, file ?? value]);
  const form = new URLSearchParams(pairs.length ? pairs : /^[^\s=]+=\S*$/.test(body) ? body : '');
  const valueOf = (key: string): unknown => (form.getAll(key).length > 1 ? form.getAll(key) : form.get(key));
  const data =
    parsedJson(body) ?? (form.size ? Object.fromEntries([...form.keys()].map((key) => [key, valueOf(key)])) : body);
  const text = JSON.stringify(data, (key, value) => (isSecretPair(key, String(value)) ? '[secret]' : value));
  return text.length > LONGEST_BODY ? clip(text, LONGEST_BODY) : JSON.parse(text) || undefined;
}

export async function dryRun(
  server: LearnedServer,
  operation: Callable,
  input: Record<string, unknown>,
  call: Call,
): Promise<DryOutcome> {
  const { deadline } = call;
  try {
    const values = await completed(server, operation, input, deadline);
    const browser = await deadline.race(server.workspace.browser());
    const jar = { browser, contextId: server.workspace.openTab?.contextId };
    const copy = await readAppCopy(jar, originsOf(server), deadline);
    return await Throwaway.use(browser, copy, deadline, (workspace) =>
      rehearse({ ...server, workspace }, operation, values, call),
    );
  } catch (error) {
    throw Failure.from(error).with({ dryRun: true, effect: 'none' });
  }
}

async function rehearse(
  server: LearnedServer & { workspace: Throwaway },
  operation: Callable,
  values: Record<string, unknown>,
  call: Call,
): Promise<DryOutcome> {
  const { workspace } = server;
  const { ending, background = [] } = operation.learned ?? {};
  let app: DryApp | undefined;
  const firstInputAt = (): number => app?.tried.plan.traffic.firstInputAt ?? Number.POSITIVE_INFINITY;
  workspace.hasInput = () => Number.isFinite(firstInputAt());
  workspace.rule = (request: Outgoing) => {
    // Some older apps change data through a link, and some read by POST.
    if (app?.proof?.request && fitsRequest(app.proof.request, request)) return true;
    return ending?.kind === 'rows' && fitsRequest(ending.request ?? '', request) ? false : undefined;
  };
  const isOurs = (held: Held): boolean =>
    held.at >= firstInputAt() &&
    (fitsRequest(app?.proof?.request ?? '', held, app?.proof?.values) ||
      !background.some((pattern) => fitsRequest(pattern, held)));
  const wouldSend = (): DryOutcome['wouldSend'] => {
    const distinct = new Map(workspace.blocker.held.filter(isOurs).map((held) => [held.url + held.body, held]));
    return [...distinct.values()]
      .slice(-MOST_SHOWN)
      .map(({ method, url, body }) => ({ method, url, body: shownBody(body) }));
  };
  try {
    const appFor = (attempt: Attempt): DryApp => (app = new DryApp(attempt, workspace));
    const outcome = await perform(server, operation, values, call, false, appFor);
    const mayAsk = ending?.kind === 'commit' && ending.evidence.readBack && ending.proof.request?.startsWith('GET ');
    const note = mayAsk ? 'Its last link was not followed, so a confirmation behind it was not checked.' : undefined;
    return { ...outcome, dryRun: true, complete: !note, note, wouldSend: wouldSend() };
  } catch (error) {
    const failure = Failure.from(error);
    const actedAt = app?.tried.driver.tab.actedAt ?? 0;
    const cause = workspace.blocker.held.findLast((held) => isOurs(held) && held.at >= actedAt);
    // The request that proves a write may be one that the app sends on hearing of it.
    const others = ending?.kind === 'commit' ? (ending.evidence.others ?? []) : [];
    const leadsToProof =
      cause && others.some(({ request, withinMs }) => withinMs === undefined && fitsRequest(request, cause));
    if (!cause || (app?.hasReachedEnd && !leadsToProof) || failure.details.existing || failure.details.authRequired)
      throw failure.with({ wouldSend: wouldSend() });
    const request = `${cause.method} ${new URL(cause.url).pathname}`;
    const note = `Checked only as far as ${request}, which was blocked. The steps from "${String(failure.details.step)}" on come after its answer.`;
    return { success: true, dryRun: true, complete: false, note, wouldSend: wouldSend() };
  }
}
