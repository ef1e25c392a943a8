// The tools that give pointer and keyboard input.
import { Failure, refusal } from '../base/failure.ts';
import { quote } from '../base/text.ts';
import type { ClickOptions } from '../browser/input.ts';
import type { Result } from '../mcp/tool.ts';
import type { Described } from '../page/model/describe.ts';
import type { Point } from '../page/pointer.ts';
import { findIn } from './reading.ts';
import { allow, lean, REACTION_MS, type Scene, type Timed, until } from './scene.ts';
import type { Outcome } from './surface.ts';
import { type Aim, chooseIn, filterIn, locate, notFound, onTarget, patiently, type Target } from './targets.ts';
import { beginAction, since, timedOut, WAIT_MS, type Wait, type Waited } from './waiting.ts';

const MOST_SCROLL_STEPS = 200;
const MOST_COMPARED = 50;
const UNCONFIRMED = { outcome: 'unconfirmed', retrySafety: 'inspect-first' };
/** An app that has complained gets this long to think better of it. */
const COMPLAINT_GRACE_MS = 1000;

export interface Click extends Aim, Partial<Point> {
  waitFor?: Wait;
  button?: 'left' | 'right' | 'middle';
  clickCount?: number;
}

export function pointIn({ x, y }: Partial<Point>): Point | undefined {
  if (x !== undefined && y !== undefined) return { x, y };
  if (x !== undefined || y !== undefined) throw refusal('Give both x and y, or neither.');
  return undefined;
}

/** Runs an action, and adds what followed to its result. */
export async function act(
  scene: Scene,
  { timeoutMs = REACTION_MS }: Timed,
  action: () => Promise<object>,
): Promise<Result> {
  await beginAction(scene);
  const result = await action();
  return withOutcome(scene, result, timeoutMs);
}

/** The input has been given, so a failure from here on must not read as an invitation to repeat it. */
async function withOutcome({ view }: Scene, done: object, withinMs: number): Promise<Result> {
  allow(view, withinMs);
  try {
    return { ...done, ...lean(await view.outcome(withinMs)) };
  } catch (error) {
    throw Failure.from(error).with({ ...done, ...UNCONFIRMED });
  }
}

export const wasRejected = (outcome: Result): boolean => Boolean(outcome.invalidFields ?? outcome.failedRequests);

export const isWriting = ({ requests }: Result): boolean =>
  (requests as string[] | undefined)?.some((line) => line.endsWith(' pending')) ?? false;

/** Notes what matches before an action, and returns the wait for something that did not. */
async function expecting(scene: Scene, wait: Wait): Promise<() => Promise<{ postWait: Waited } & Partial<Outcome>>> {
  const { view } = scene;
  const { present = true, timeoutMs = WAIT_MS } = wait;
  const filter = filterIn(wait, scene);
  const look = (): ReturnType<typeof findIn> => findIn(view, filter, { most: MOST_COMPARED, detail: 'terse' });
  const signOf = ({ state, ...node }: Described): string => JSON.stringify([node, { ...state, focused: undefined }]);
  const before = await look();
  let stale = new Set(before.matches.map(signOf));
  return async () => {
    const start = performance.now();
    let complainedAt: number | undefined;
    const ending = await until(view, timeoutMs, async () => {
      const now = await look();
      if (!now.count) stale = new Set();
      const fresh = now.matches.filter((node) => !stale.has(signOf(node)));
      if (present ? fresh.length > 0 || now.count > before.count : !now.count && !view.blockingDialog)
        return { ...now, matches: fresh };
      if (await view.isBusy()) return false;
      const outcome = lean(await view.outcome(0));
      const again = now.matches.filter(
        ({ name }) => name && (outcome.appeared as string[] | undefined)?.includes(name),
      );
      if (present && again.length) return { ...now, matches: again };
      complainedAt = wasRejected(outcome) ? (complainedAt ?? performance.now()) : undefined;
      return (view.blockingDialog || (complainedAt && since(complainedAt) > COMPLAINT_GRACE_MS)) && 'hopeless';
    });
    let outcome = lean(await view.outcome(0));
    // An app may announce success before its server has answered.
    if (typeof ending === 'object' && isWriting(outcome)) outcome = lean(await view.outcome(REACTION_MS));
    if (typeof ending === 'object') {
      const postWait = {
        present,
        elapsedMs: since(start),
        matchCount: ending.count,
        matches: ending.matches.slice(0, 1),
        fresh: true,
      };
      return { ...outcome, postWait };
    }
    const what = `${JSON.stringify(filter)} to ${present ? 'appear' : 'go'}${stale.size && present ? ' (it matches only what was there before)' : ''}`;
    if (!ending) throw await timedOut(scene, timeoutMs, `${what}, after the click was given`, outcome);
    const cause = view.blockingDialog ? 'a JavaScript dialog opened' : 'the page rejected it';
    throw refusal(`The click was given, but ${cause} while waiting for ${what}.`, outcome);
  };
}

async function clickTarget(scene: Scene, aim: Aim, options: ClickOptions): Promise<Target & { given: Point }> {
  const { session, view } = scene;
  const { url } = session.surface;
  const quick = aim.index === undefined ? await view.clickOnly?.(filterIn(aim, scene), options) : undefined;
  if (!quick) return onTarget(scene, aim, (id) => beginAction(scene).then(() => view.click(id, options)));
  session.markedUrl = url;
  return { given: quick.at, target: quick.choice.best[0] as Described, revealSteps: quick.choice.revealed ? 1 : 0 };
}

export async function click(scene: Scene, input: Click, reactionMs = input.timeoutMs ?? REACTION_MS): Promise<Result> {
  const { view } = scene;
  const point = pointIn(input);
  const options = { button: input.button, count: input.clickCount };
  const press = async (): Promise<object> => {
    if (point) return { at: await view.click(point, options) };
    const { given, target, revealSteps, fallback } = await clickTarget(scene, input, options);
    return {
      at: given,
      target: { id: target.id, role: target.role, name: target.name },
      revealSteps: revealSteps || undefined,
      fallback,
    };
  };
  const awaitCondition = input.waitFor && (await expecting(scene, input.waitFor));
  if (point) await beginAction(scene);
  const pressed = await press();
  if (awaitCondition) {
    const waited = await awaitCondition().catch((error: unknown) =>
      Promise.reject(Failure.from(error).with({ ...pressed, ...UNCONFIRMED })),
    );
    return { ...pressed, ...waited };
  }
  return withOutcome(scene, pressed, reactionMs);
}

export const hover = (scene: Scene, input: Aim & Partial<Point>): Promise<Result> =>
  act(scene, input, async () => {
    const point = pointIn(input);
    if (point) return { at: await scene.view.hover(point) };
    const { given, target } = await onTarget(scene, input, (id) => scene.view.hover(id));
    return { at: given, target };
  });

export const drag = (scene: Scene, input: { from: Aim; to: Aim } & Timed): Promise<Result> =>
  act(scene, input, async () => {
    const { target: to } = await locate(scene, input.to);
    const { target: from } = await locate(scene, input.from);
    await scene.view.drag(from.id, to.id);
    return { from, to };
  });

export const type = (scene: Scene, input: { text: string } & Timed): Promise<Result> =>
  act(scene, input, () => scene.view.type(input.text));

export function key(
  scene: Scene,
  input: { key: string } & Partial<Record<'ctrl' | 'alt' | 'shift' | 'meta', boolean>> & Timed,
): Promise<Result> {
  const keys = [...(['ctrl', 'alt', 'shift', 'meta'] as const).filter((modifier) => input[modifier]), input.key].join(
    '+',
  );
  return act(scene, input, () => scene.view.press(keys).then(() => ({ key: keys })));
}

export async function scrollTo(scene: Scene, input: Aim & Timed & { maxSteps?: number }): Promise<Result> {
  const { view } = scene;
  const filter = filterIn(input, scene);
  // Looking harms nothing, so the first of several matches will do.
  const look = async (): Promise<Described | undefined> =>
    input.index === undefined
      ? (await findIn(view, filter, { most: 1, detail: 'terse', wholeWords: true })).matches[0]
      : (await chooseIn(view, filter, input.index))?.best[0];
  let found = await look();
  let attempts = 1;
  // A virtualised list holds only the rows near the view, so it is searched from here down, and then from its top.
  for (const fromTop of [false, true]) {
    if (!found && fromTop && (await view.scroll(undefined, -Number.MAX_SAFE_INTEGER))) found = await look();
    for (
      let steps = 0;
      !found && steps < (input.maxSteps ?? MOST_SCROLL_STEPS) && (await view.scroll(undefined));
      steps++
    ) {
      found = await look();
      attempts++;
    }
    if (!found && !fromTop && attempts === 1) found = await patiently(view, input.timeoutMs, look);
  }
  if (!found) throw await notFound(view, filter, { attempts });
  await view.reveal(found.id);
  const [target] = (await findIn(view, { id: found.id }, { most: 1, detail: input.detail ?? 'minimal' })).matches;
  if (target?.visibility?.intersectsViewport === false)
    throw refusal(`${quote(found.name ?? found.id)} cannot be scrolled into view.`, { revealed: false, target });
  return { revealed: true, attempts, target: target ?? found };
}
