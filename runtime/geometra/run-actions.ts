// Several steps in one call.
import { Failure, refusal } from '../base/failure.ts';
import { checked } from '../base/schema.ts';
import { callTimeoutMs } from '../base/settings.ts';
import type { Result } from '../mcp/tool.ts';
import { DECLARATIONS, GESTURES } from './declare/declarations.ts';
import { accepted, type Declaration, text } from './declare/parameters.ts';
import { affordable, BUDGET, finalState, type Scene } from './scene.ts';
import { STEPS, type Step } from './steps.ts';
import { since } from './waiting.ts';

/** Clients give up on a call after about a minute, so a long batch pauses and says where to resume. */
const SOFT_TIMEOUT_MS = 20_000;

export interface Batch {
  actions: Array<{ type: string }>;
  stopOnError?: boolean;
  includeSteps?: boolean;
  resumeFromIndex?: number;
  softTimeoutMs?: number;
  output?: 'full' | 'final';
}

const SCHEMAS = new Map(
  Object.entries<Declaration>({ ...DECLARATIONS, ...GESTURES })
    .filter(([name]) => name in STEPS)
    .map(([name, declaration]) => [name, accepted(declaration, { type: text })]),
);

/** Refuses the whole batch before any of it runs. */
export async function checkActions({ actions, resumeFromIndex = 0 }: Batch): Promise<void> {
  if (resumeFromIndex >= actions.length)
    throw refusal(`resumeFromIndex ${resumeFromIndex} is past the last of the ${actions.length} actions.`);
  for (const [index, action] of actions.entries()) {
    const schema = SCHEMAS.get(action.type);
    if (!schema) throw refusal(`actions.${index} has an unknown type. Use one of ${[...SCHEMAS.keys()].join(', ')}.`);
    if ('pageUrl' in action || 'url' in action)
      throw refusal(`actions.${index} cannot open a page: give pageUrl beside actions.`);
    await checked(schema, action, `actions.${index} (${action.type})`);
  }
}

async function runStep(scene: Scene, action: { type: string }): Promise<Result & { ok: boolean }> {
  try {
    const result = await (STEPS[action.type as keyof typeof STEPS] as Step)(scene, action as never);
    const failed = (result.steps as Result[] | undefined)?.find(({ ok }) => !ok);
    return { ok: result.completed !== false, error: failed?.error, ...result, final: undefined };
  } catch (error) {
    const { message, details } = Failure.from(error);
    return { ok: false, error: message, ...details };
  }
}

export async function runActions(scene: Scene, batch: Batch): Promise<Result> {
  const { actions, stopOnError = true, resumeFromIndex = 0, softTimeoutMs = SOFT_TIMEOUT_MS } = batch;
  const { deadline } = scene.view;
  const start = performance.now();
  const steps: Array<Result & { index: number; type: string; ok: boolean }> = [];
  let ending: Result | undefined;
  for (let index = resumeFromIndex; index < actions.length && !ending; index++) {
    const action = actions[index] as { type: string };
    const stepStart = performance.now();
    deadline.restart(callTimeoutMs());
    scene.call.progress(`Step ${index + 1} of ${actions.length}: ${action.type}`);
    const step = { index, type: action.type, ...(await runStep(scene, action)), elapsedMs: since(stepStart) };
    steps.push(step);
    if (!step.ok && (stopOnError || deadline.expired)) ending = { stoppedAt: index, resumeFromIndex: index + 1 };
    else if (index + 1 < actions.length && since(start) > softTimeoutMs)
      ending = { paused: true, pausedAt: index + 1, resumeFromIndex: index + 1 };
  }
  const errorCount = steps.filter(({ ok }) => !ok).length;
  const fallbacks = steps.flatMap(({ index, type, fallback }) =>
    fallback ? [{ stepIndex: index, type, ...fallback }] : [],
  );
  const isTelling = (step: Result): boolean => !step.ok || Boolean(step.download ?? step.dialog ?? step.failedRequests);
  const wanted = batch.includeSteps === false || batch.output === 'final' ? steps.filter(isTelling) : steps;
  const inFull = affordable(wanted, BUDGET).length;
  const shown = wanted.map((step, at) =>
    at < inFull || isTelling(step) ? step : { index: step.index, type: step.type, ok: step.ok },
  );
  return {
    completed: !ending && !errorCount,
    stepCount: actions.length,
    successCount: steps.length - errorCount,
    errorCount,
    ...ending,
    steps: shown.length ? shown : undefined,
    fallbacks: fallbacks.length ? fallbacks : undefined,
    final: await finalState(scene).catch(() => undefined),
  };
}
