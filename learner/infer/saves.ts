// Separates the write that a demonstration was about from the page's other traffic.
import { refusal } from '../../runtime/base/failure.ts';
import { STORE } from '../../runtime/browser/storage.ts';
import type { Trace, TraceRequest, TraceStep } from '../record/trace.ts';
import { TextIndex } from '../text-index.ts';
import { pathShape } from './addresses.ts';
import { isCommittingText, isDestructiveText, isReadName, isWriteName } from './vocabulary.ts';

const TELEMETRY_PATH =
  /analytics|telemetry|metrics|beacon|sentry|heartbeat|keep-?alive|\/(collect|track|ping|logs?|rum)\/?$/i;
const INCIDENTAL_PATH = /collect|track|\/events?$|settings|preferences|presence|typing|preview|validat|autosave|draft/i;
const QUERY_PATH = /search|query|filter|list|find|lookup/i;

export interface Save {
  /** The index of the step that caused it. */
  index: number;
  request: TraceRequest;
}

export const shapeOf = ({ method, url }: TraceRequest, variable?: TextIndex<string>): string =>
  `${method} ${pathShape(url, variable)}`;

export const wentWell = ({ status, method }: TraceRequest): boolean =>
  status === undefined ? method === 'WS' : status < 400;

/** Analytics, preferences, drafts and the like, to judge by the address. */
export const isIncidental = ({ url }: TraceRequest): boolean =>
  [TELEMETRY_PATH, INCIDENTAL_PATH].some((path) => path.test(new URL(url).pathname));

export const isTelemetry = ({ method, url, carries }: TraceRequest): boolean =>
  method === 'POST' && !carries.length && TELEMETRY_PATH.test(new URL(url).pathname);

export class Saves {
  /** Requests that the page made before anyone touched it, or kept making. */
  readonly idle: TraceRequest[];
  /** Requests that may have stored something because of a step. */
  readonly writes: TraceRequest[];
  private readonly typed: Set<string>;
  /** The words of the idle writes to each address. */
  private readonly usualWords = new Map<string, Set<string>>();
  /** For each address, the first step that wrote to it. */
  private readonly firstWriter = new Map<string, number>();

  constructor(
    private readonly trace: Trace,
    private readonly steps: TraceStep[],
  ) {
    const begin = steps[0]?.at ?? Number.POSITIVE_INFINITY;
    const entered = steps.flatMap(({ action, value, dialog }) =>
      action === 'fill' ? [value, dialog?.text] : [dialog?.text],
    );
    this.typed = new Set([...entered, ...Object.values(trace.hints.values ?? {}).flat()].filter(Boolean).map(String));
    this.idle = trace.requests.filter((request) => request.at < begin || (request.polls && !this.carried(request)));
    for (const request of this.idle.filter(({ isRead }) => !isRead)) {
      const usual = this.usualWords.get(shapeOf(request)) ?? new Set();
      for (const word of request.words) usual.add(word);
      this.usualWords.set(shapeOf(request), usual);
    }
    const idle = new Set(this.idle);
    this.writes = trace.requests.filter(
      (request) =>
        !request.isRead && !idle.has(request) && (this.carried(request) > 0 || this.markersOf(request)?.length !== 0),
    );
    for (const request of this.writes.toReversed()) this.firstWriter.set(request.url, this.indexOf(request));
  }

  /** The words that set a request apart from the idle ones to its address. Nothing if there are no such. */
  markersOf(request: TraceRequest): string[] | undefined {
    const usual = this.usualWords.get(shapeOf(request));
    return usual && request.words.filter((word) => !usual.has(word));
  }

  /** The save, or nothing if the demonstration only looked. */
  find(): Save | undefined {
    const { name, hints } = this.trace;
    if (hints.returns?.length || isReadName(name)) return undefined;
    const sent = this.writes.filter(({ method }) => method !== STORE);
    const isMeant = (request: TraceRequest): boolean =>
      isWriteName(name) || (this.merit(request) >= 0 && !this.isQuery(request));
    const kept = this.writes.filter(({ method }) => method === STORE);
    const real = sent.filter((request) => isMeant(request) && (this.merit(request) >= 0 || !kept.length));
    const candidates = real.length
      ? real
      : kept.filter((request) => isWriteName(name) || (this.carried(request) > 0 && !this.isQuery(request)));
    const save = this.latest(candidates.filter(wentWell)) ?? this.byPlainLink();
    if (save || (!candidates.length && !isWriteName(name))) return save;
    const failed = candidates.at(-1);
    if (failed)
      throw refusal(
        `The app did not accept the demonstration: ${shapeOf(failed)} ${failed.status ? `gave status ${failed.status}` : 'got no answer'}.`,
      );
    throw refusal(
      `"${name}" sounds like a change, but the app stored nothing during the demonstration. Finish the task, with its Save, before stopping.`,
    );
  }

  private carried({ carries }: TraceRequest): number {
    return carries.filter((text) => this.typed.has(text)).length;
  }

  private indexOf({ at }: TraceRequest): number {
    let [low, high] = [0, this.steps.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.steps[middle] as TraceStep).at <= at) low = middle + 1;
      else high = middle;
    }
    return low - 1;
  }

  private isQuery(request: TraceRequest): boolean {
    const earlier = this.steps.length <= 3 ? this.steps.slice(0, this.indexOf(request) + 1) : [];
    const typedIn = earlier.filter(({ action }) => action === 'fill');
    const isOnlySearch =
      typedIn.length > 0 &&
      typedIn.every(({ target }) => target?.role === 'searchbox' || /search|filter/i.test(target?.name ?? ''));
    return (
      /^(POST|WS|STORE)$/.test(request.method) && (QUERY_PATH.test(request.url.split('/').at(-1) ?? '') || isOnlySearch)
    );
  }

  private merit(request: TraceRequest): number {
    const { method, url, carries, navigates } = request;
    const index = this.indexOf(request);
    const step = this.steps[index];
    const isForeign = new URL(url).hostname !== new URL(step?.url ?? url).hostname;
    const isInPath = pathShape(url, TextIndex.of(carries)) !== pathShape(url);
    const isRoutine = (this.firstWriter.get(url) ?? index) < index;
    // The debounced save of an earlier field may leave after this one was typed.
    const isStepsOwn = step?.action === 'fill' && carries.includes(String(step.value));
    return (
      Math.min(this.carried(request), 20) * 4 +
      Number(isInPath) * 3 +
      Number(isStepsOwn) +
      Number(method === 'DELETE') * 2 +
      Number(new URL(url).pathname.split('/').some(isWriteName)) * 0.75 +
      Number(navigates) * 0.5 +
      Number(carries.length > 0) * 0.25 -
      Number(isRoutine) * 0.2 -
      Number(isIncidental(request)) * (isForeign ? 100 : 3)
    );
  }

  /** The best write of the last step that wrote, unless that step was only tidying up after the real one. */
  private latest(candidates: TraceRequest[]): Save | undefined {
    const saves = candidates.map((request) => ({ request, index: this.indexOf(request), merit: this.merit(request) }));
    const bestAt = (index: number): (typeof saves)[number] | undefined =>
      saves.filter((save) => save.index === index).sort((a, b) => b.merit - a.merit)[0];
    const last = bestAt(saves.at(-1)?.index ?? -1);
    if (!last) return undefined;
    const { target, key } = this.steps[last.index] as TraceStep;
    const isDeliberate =
      key === 'Enter' || isCommittingText(target?.name ?? '') || isDestructiveText(target?.name ?? '');
    const better = saves.findLast((save) => save.merit > Math.max(last.merit, 0));
    const isTidying = !isDeliberate && last.merit < 0 && saves.some(({ merit }) => merit >= 0);
    return isTidying ? bestAt((better ?? saves.findLast(({ merit }) => merit >= 0) ?? last).index) : last;
  }

  /** Some older apps change data through a link. */
  private byPlainLink(): Save | undefined {
    const index = this.steps.length - 1;
    const { at = 0, action } = this.steps[index] ?? {};
    const isAction = ({ url, redirectedTo }: TraceRequest): boolean =>
      redirectedTo !== undefined ||
      url
        .replace(/^\w+:\/\/[^/]+/, '')
        .split(/[/?&=.]/)
        .some(isWriteName);
    const request = this.trace.requests.find(
      (each) => each.at >= at && each.method === 'GET' && wentWell(each) && !each.polls && isAction(each),
    );
    const opensForm = request?.navigates === true && !request.redirectedTo && !isDestructiveText(this.trace.name);
    return request && !opensForm && action !== 'goto' && isWriteName(this.trace.name) ? { index, request } : undefined;
  }
}
