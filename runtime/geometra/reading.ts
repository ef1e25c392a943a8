// The tools that only look.
import { Failure, refusal } from '../base/failure.ts';
import type { Result } from '../mcp/tool.ts';
import type { Barriers } from '../page/model/barriers.ts';
import type { Filter } from '../page/model/filter.ts';
import type { FindOptions, Found } from '../page/model/find.ts';
import type { Overview, OverviewOptions } from '../page/model/overview.ts';
import type { Item, SectionOptions } from '../page/model/section.ts';
import type { Shown, SnapshotOptions } from '../page/model/snapshot.ts';
import { ACTION_ROLES } from '../page/model/ui-tree.ts';
import { affordable, BUDGET, type Scene, type Timed } from './scene.ts';
import type { View } from './surface.ts';
import { filterIn, noMatch } from './targets.ts';

const MOST_RESULTS = 200;
const MOST_NODES = 2000;

interface Paged {
  offset?: number;
}

const nodeId = ({ session }: Scene, id?: string): string | undefined => (id && session.surface.nodeFor?.(id)) ?? id;

const gone = (id?: string): Failure =>
  new Failure('selector_not_found', `${id} is not on the page. geometra_page_model gives the current ids.`);

const cutAt = (offset: number, other: string): Result => ({
  truncated: true,
  hint: `More follows: pass offset ${offset}, or ${other}.`,
});

export async function findIn(view: View, filter: Filter, options: FindOptions): Promise<Found> {
  const parts = await view.read('find', filter, options);
  const count = parts.reduce((sum, part) => sum + part.count, 0);
  return { count, matches: parts.flatMap(({ matches }) => matches).slice(0, options.most) };
}

type Query = Filter & Timed & Paged & { maxResults?: number };

export async function query(scene: Scene, input: Query, anyOf?: string[]): Promise<Result> {
  const { maxResults = anyOf ? 6 : 20, offset = 0, detail = 'minimal' } = input;
  const filter = filterIn(input, scene);
  const found = await findIn(scene.view, filter, { most: offset + Math.min(maxResults, MOST_RESULTS), detail, anyOf });
  const matches = affordable(found.matches.slice(offset));
  const end = offset + matches.length;
  return {
    matchCount: found.count,
    matches,
    message: found.count ? undefined : noMatch(filter),
    dialog: scene.view.blockingDialog,
    ...(end < found.count && cutAt(end, 'narrow the filter')),
  };
}

export const findAction = (scene: Scene, input: Query): Promise<Result> => query(scene, input, ACTION_ROLES);

export interface ModelInput extends Partial<OverviewOptions> {
  blockDetection?: boolean;
  blockedSitePolicy?: 'continue' | 'manual-handoff' | 'error';
  manualHandoff?: boolean;
}

export async function barriersOn({ view }: Scene, input: ModelInput): Promise<Barriers & { manualHandoff?: string }> {
  const { captcha, blockedSite: block } = (await view.barriers?.()) ?? {};
  const blockedSite = input.blockDetection === false ? undefined : block;
  if (!captcha?.visible && !blockedSite) return { captcha };
  const what = captcha?.visible ? `a CAPTCHA (${captcha.kind})` : `a block page (${blockedSite?.type})`;
  if (input.blockedSitePolicy === 'error') throw refusal(`The site shows ${what}.`, { captcha, blockedSite });
  return {
    captcha,
    blockedSite,
    manualHandoff: `The site shows ${what}. Ask the person to deal with it in the browser, then go on.`,
  };
}

export async function modelOf(scene: Scene, input: ModelInput): Promise<Overview & Barriers & { url: string }> {
  const { surface } = scene.session;
  const { maxPrimaryActions = 6, maxSectionsPerKind = 8 } = input;
  const options = {
    maxPrimaryActions: Math.min(maxPrimaryActions, 50),
    maxSectionsPerKind: Math.min(maxSectionsPerKind, 30),
  };
  const [parts, barriers] = await Promise.all([scene.view.read('overview', options), barriersOn(scene, input)]);
  const model = parts[0] as Overview;
  for (const part of parts.slice(1)) {
    for (const key of Object.keys(model.summary) as Array<keyof Overview['summary']>)
      model.summary[key] += part.summary[key];
    for (const key of ['headings', 'primaryActions', 'forms', 'dialogs', 'lists', 'status'] as const)
      (model[key] as unknown[]).push(...part[key]);
    model.archetypes = [...new Set([...model.archetypes, ...part.archetypes])];
  }
  for (const form of model.forms) form.id = surface.formIdFor?.(form.id) ?? form.id;
  return { url: surface.url, ...model, ...barriers };
}

async function attachScreenshot({ view, call }: Scene, wanted?: boolean): Promise<void> {
  const image = wanted && (await view.screenshot?.());
  if (image) call.attachImage(image, 'image/jpeg');
}

export async function pageModel(scene: Scene, input: ModelInput & { includeScreenshot?: boolean }): Promise<Result> {
  await attachScreenshot(scene, input.includeScreenshot);
  return { ...(await modelOf(scene, input)), dialog: scene.view.blockingDialog };
}

type Listing = Paged & { maxNodes?: number; id?: string };

/** A stretch of the nodes of all documents, shortened until it fits the budget. */
async function stretch(
  scene: Scene,
  input: Listing,
  readAll: (options: SnapshotOptions) => Promise<Array<Shown<object>>>,
): Promise<Result & { nodes: object[] }> {
  const { offset = 0, maxNodes = 400 } = input;
  const id = nodeId(scene, input.id);
  if (id && !(await findIn(scene.view, { id }, { most: 0, detail: 'terse' })).count) throw gone(input.id);
  for (let most = Math.min(maxNodes, MOST_NODES); ; ) {
    const parts = await readAll({ most, offset, id });
    const nodes = parts.flatMap((part) => part.nodes);
    const excess = JSON.stringify(nodes).length / BUDGET;
    if (excess <= 1 || most <= 1) {
      const isCut = parts.some(({ truncated }) => truncated);
      return { nodes, truncated: false, ...(isCut && cutAt(offset + most, 'search with geometra_query')) };
    }
    most = Math.max(1, Math.floor((Math.min(most, Math.max(...parts.map(({ count }) => count))) / excess) * 0.9));
  }
}

export async function snapshot(
  scene: Scene,
  input: Listing & { view?: string; includeScreenshot?: boolean },
): Promise<Result> {
  const { view: kind = 'compact' } = input;
  await attachScreenshot(scene, input.includeScreenshot);
  let viewport: object | undefined;
  const shown = await stretch(scene, input, async (options) => {
    const parts = await scene.view.read(kind === 'full' ? 'outline' : 'onScreen', options);
    viewport = parts[0]?.viewport;
    return parts;
  });
  return {
    view: kind,
    viewport,
    context: { pageUrl: scene.session.surface.url },
    dialog: scene.view.blockingDialog,
    ...shown,
  };
}

export async function layout(scene: Scene, input: Listing): Promise<Result> {
  const { nodes, ...rest } = await stretch(scene, input, (options) => scene.view.read('layout', options));
  return input.offset
    ? { nodes, ...rest }
    : { ...nodes[0], frames: nodes.length > 1 ? nodes.slice(1) : undefined, ...rest };
}

export async function expandSection(scene: Scene, input: SectionOptions & { id: string }): Promise<Result> {
  const found = (await scene.view.read('section', nodeId(scene, input.id) as string, input)).find(Boolean);
  if (!found) throw gone(input.id);
  return { ...found, id: input.id };
}

interface ListInput extends Paged {
  listId?: string;
  role?: string;
  scrollX?: number;
  scrollY?: number;
  scrollDelta?: number;
  maxItems?: number;
  maxScrollSteps?: number;
}

export async function listItems(scene: Scene, input: ListInput): Promise<Result> {
  const { view } = scene;
  const { role, maxItems = 100, offset = 0, maxScrollSteps = 100, scrollX, scrollY } = input;
  const wanted = offset + Math.min(maxItems, MOST_NODES);
  const items = new Map<string, Omit<Item, 'position'>>();
  async function collect(): Promise<string | undefined> {
    const parts = await view.read('listed', { listId: nodeId(scene, input.listId), role, most: wanted + 1 });
    const [longest] = parts.filter((part) => part !== undefined).sort((a, b) => b.total - a.total);
    if (!longest) throw gone(input.listId);
    for (const { position, ...item } of longest.items) {
      // A list that is all there keeps its nodes, wherever they move. A virtualised one keeps its positions.
      const keys = [`${item.id} ${item.name}`, `${position} ${item.name}`];
      const known = keys.map((key) => items.get(key)).find(Boolean);
      for (const key of keys) items.set(key, known ?? item);
    }
    return longest.items.at(-1)?.id;
  }
  const pointer = scrollX === undefined && scrollY === undefined ? undefined : { x: scrollX ?? 400, y: scrollY ?? 400 };
  const distinct = (): object[] => [...new Set(items.values())];
  let last = await collect();
  if (last && (await view.scroll(pointer ?? last, -Number.MAX_SAFE_INTEGER))) {
    items.clear();
    last = await collect();
  }
  let hasEnded = false;
  for (let steps = 0; distinct().length <= wanted && !hasEnded && steps < maxScrollSteps; steps++) {
    hasEnded = !last || !(await view.scroll(pointer ?? last, input.scrollDelta));
    last = await collect();
  }
  const shown = affordable(distinct().slice(offset, wanted));
  const end = offset + shown.length;
  const isCut = end < distinct().length || !hasEnded;
  return {
    itemCount: shown.length,
    items: shown,
    truncated: false,
    ...(isCut && cutAt(end, 'search with geometra_query')),
  };
}
