// From a filter to the one node that an action is for.
import { Failure, refusal } from '../base/failure.ts';
import type { Described } from '../page/model/describe.ts';
import type { Filter } from '../page/model/filter.ts';
import type { Choice } from '../page/model/find.ts';
import { FILTER } from './declare/parameters.ts';
import { NotPressed } from './not-pressed.ts';
import { type Fallback, fallbackBy, type Scene, until } from './scene.ts';
import type { View } from './surface.ts';

/** How long a target may take to appear or become usable: on a page that is working, and on one that seems idle. */
const PATIENCE_MS = { busy: 5000, idle: 400 };

export interface Aim extends Filter {
  index?: number;
  fullyVisible?: boolean;
  timeoutMs?: number;
  revealTimeoutMs?: number;
}

export interface Target {
  target: Described;
  revealSteps: number;
  fallback?: Fallback;
}

export function filterIn(input: object, { session }: Pick<Scene, 'session'>): Filter {
  const given = Object.entries(input).filter(([key, value]) => key in FILTER && (value !== '' || key === 'value'));
  if (!given.length) throw refusal('Give at least one of id, role, name, text, or another filter parameter.');
  const filter: Filter = Object.fromEntries(given);
  return filter.id ? { ...filter, id: session.surface.nodeFor?.(filter.id) ?? filter.id } : filter;
}

export const noMatch = (filter: Filter): string => `No elements found matching ${JSON.stringify(filter)}`;

/** Retries `attempt` for as long as the caller allows or, by default, as the app seems to be getting somewhere. */
export async function patiently<T>(
  view: View,
  timeoutMs: number | undefined,
  attempt: () => Promise<T | undefined>,
): Promise<T | undefined> {
  let idleSince = performance.now();
  const ending = await until(view, timeoutMs ?? PATIENCE_MS.busy, async () => {
    const result = await attempt();
    if (result !== undefined) return { result };
    if (timeoutMs !== undefined || (await view.isBusy())) idleSince = performance.now();
    return performance.now() - idleSince > PATIENCE_MS.idle && {};
  });
  return ending?.result;
}

/** The best match in any document, if there is one. Two equally good are refused. */
export async function chooseIn(
  view: View,
  filter: Filter,
  index?: number,
  reveals = false,
): Promise<Choice | undefined> {
  const choices = await view.read('choose', filter, { index, reveals });
  if (index !== undefined) {
    let before = 0;
    for (const [at, { count }] of choices.entries()) {
      if (index < before + count)
        return before ? (await view.read('choose', filter, { index: index - before }))[at] : choices[at];
      before += count;
    }
    if (before) throw refusal(`index ${index} is out of range: ${before} elements match ${JSON.stringify(filter)}.`);
    return undefined;
  }
  const rank = Math.min(...choices.map((choice) => choice.rank));
  const best = choices.filter((choice) => choice.count > 0 && choice.rank === rank);
  const count = best.reduce((sum, choice) => sum + choice.count, 0);
  if (count <= 1) return best[0];
  throw refusal(
    `${count} elements match ${JSON.stringify(filter)} equally well, so none was used. Give an id, itemText, sectionText or index.`,
    { candidates: best.flatMap((choice) => choice.best) },
  );
}

export async function notFound(view: View, filter: Filter, details?: object): Promise<Failure> {
  const similar = (await view.read('similar', filter)).flat().slice(0, 6);
  const dialog = view.blockingDialog;
  const why = dialog ? '. A JavaScript dialog is open: answer it first.' : '';
  return new Failure('selector_not_found', noMatch(filter) + why, {
    dialog,
    similar: similar.length ? similar : undefined,
    ...details,
  });
}

/** Finds the target and brings it into view. */
export async function locate(scene: Scene, aim: Aim): Promise<Target> {
  const { view } = scene;
  const filter = filterIn(aim, scene);
  const look = (): Promise<Choice | undefined> => chooseIn(view, filter, aim.index, true);
  const reasonsTried: string[] = [];
  let choice = await look();
  if (!choice && view.blockingDialog) throw await notFound(view, filter);
  if (!choice) {
    reasonsTried.push('revision-retry');
    choice = await patiently(view, aim.revealTimeoutMs ?? aim.timeoutMs, look);
  }
  if (!choice && view.uncover) {
    reasonsTried.push('relaxed-visibility');
    choice = (await view.uncover(filter)) ? await look() : undefined;
  }
  const target = choice?.best[0];
  if (!target) {
    throw await notFound(view, filter, {
      fallback: { attempted: true, used: false, reasonsTried, attempts: reasonsTried.length + 1 },
    });
  }
  const isInView = choice?.fullyVisible === true && !choice.revealed;
  if (!isInView && !choice?.revealed) {
    await view.reveal(target.id);
    choice = await chooseIn(view, { id: target.id });
  }
  if (!choice?.fullyVisible && aim.fullyVisible !== false) reasonsTried.push('relaxed-visibility');
  const reason = reasonsTried.at(-1);
  return {
    target,
    revealSteps: isInView ? 0 : 1,
    fallback: reason ? fallbackBy(reason, reasonsTried.length + 1) : undefined,
  };
}

/** Gives input to the target, trying again while it is disabled, covered or being redrawn, which gives it none. */
export async function onTarget<T>(
  scene: Scene,
  aim: Aim,
  give: (id: string) => Promise<T>,
): Promise<Target & { given: T }> {
  let target: Described | undefined;
  let obstacle: NotPressed | undefined;
  const done = await patiently(scene.view, aim.timeoutMs, async () => {
    try {
      const found = await locate(scene, aim);
      target = found.target;
      const given = await give(target.id);
      return { ...found, given, fallback: found.fallback ?? (obstacle && fallbackBy('revision-retry')) };
    } catch (error) {
      if (!(error instanceof NotPressed)) throw error;
      obstacle = error;
      return undefined;
    }
  });
  if (done) return done;
  const subject = target ? `The ${target.role} ${JSON.stringify(target.name ?? target.id)}` : 'The element';
  throw refusal(`${subject} is ${obstacle?.reason}, so it got no input.`, { target });
}
