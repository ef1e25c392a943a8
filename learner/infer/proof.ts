// Works out what will show that a write was stored.
import { essence, tidy } from '../../runtime/base/text.ts';
import { decoded } from '../../runtime/operations/address.ts';
import type { Ending, Evidence, StepProof, StepWrite } from '../../runtime/operations/manifest.ts';
import { messageHash } from '../../runtime/operations/reaction.ts';
import { fitsRequest, wordHashes } from '../../runtime/operations/requests.ts';
import type { Trace, TraceRequest } from '../record/trace.ts';
import type { TextIndex } from '../text-index.ts';
import { isAmong, pathShape } from './addresses.ts';
import { type Draft, examplesOf, type Parameters } from './parameters.ts';
import type { Planned } from './planner.ts';
import { isIncidental, isTelemetry, type Saves, shapeOf, wentWell } from './saves.ts';

const MOST_MARKERS = 6;
const MOST_APPEARING = 8;
/** A write this soon after the main one is a part of the same change. */
const FOLLOW_UP_MS = 1000;
/** A shorter value is in many a request by chance. */
const SHORTEST_CARRIED = 3;

export interface Demonstrated {
  trace: Trace;
  saves: Saves;
  parameters: Parameters;
  planned: Planned[];
  /** Texts and ids that belong to the demonstration's records. */
  variableTexts: string[];
  variable: TextIndex<string>;
}

/** The parameters all of whose examples are in the request. */
function carriedBy({ carries }: TraceRequest, parameters: Parameters): Draft[] {
  const texts = new Set(carries.filter((text) => essence(text).length >= SHORTEST_CARRIED));
  const isWhole = ({ example }: Draft): boolean =>
    Array.isArray(example) ? example.every((each) => texts.has(each)) : texts.has(String(example));
  return [...new Set(parameters.within(...texts).map(({ draft }) => draft))].filter(isWhole);
}

/** What was picked may reach the server as an id, or as its text only by chance. What was typed is the data. */
const isData = ({ uses, kind }: Draft): boolean => uses.has('typed') && !uses.has('picked') && kind === undefined;

function requestOf(request: TraceRequest, { saves, parameters, variable }: Demonstrated): string {
  const loose = shapeOf(request, variable);
  const named = (segment: string): string | undefined => {
    const found = parameters.having(segment, (example, { type }) => example === segment && type !== 'array');
    // Where drafts go to the same place, the exact name in the path is what tells the record from its draft.
    const hasLookalike = found && saves.writes.some((other) => other.url !== request.url && fitsRequest(loose, other));
    return hasLookalike ? `{${found.draft.name}}` : undefined;
  };
  return `${request.method} ${pathShape(request.url, variable, named)}`;
}

/** The switches that the save has and that earlier requests to the same address had otherwise. */
function distinguishingFields(
  save: TraceRequest,
  since: number,
  { saves, variable }: Demonstrated,
): Record<string, string> | undefined {
  const earlier = saves.writes.filter(
    (other) =>
      other.at < since && other.method === save.method && new URL(other.url).pathname === new URL(save.url).pathname,
  );
  const fields = Object.entries(save.switches).filter(
    ([key, value]) =>
      !isAmong(value, variable) && earlier.every(({ switches }) => key in switches && switches[key] !== value),
  );
  return earlier.length && fields.length ? Object.fromEntries(fields.slice(0, 2)) : undefined;
}

/** The texts that came with the page after a form that does not redirect. Those that differ by record are left out. */
function appearingTexts({ trace, parameters, planned }: Demonstrated): string[] | undefined {
  const formPage = planned.at(-1)?.source?.formPage;
  const own = parameters.all.flatMap(examplesOf);
  const inLists = new Set(
    trace.ending.lists.filter(({ isMarked }) => isMarked).flatMap(({ rows }) => rows.flat().map(({ text }) => text)),
  );
  const known = new Set([...(formPage ?? []), ''].map((text) => messageHash(text, own)));
  const hashes = trace.ending.texts
    .filter((text) => !inLists.has(text) && /\p{L}{3}/u.test(text))
    .map((text) => messageHash(text, own));
  const fresh = [...new Set(hashes)].filter((hash) => !known.has(hash));
  return formPage && fresh.length ? fresh.slice(0, MOST_APPEARING) : undefined;
}

function otherWrites(save: TraceRequest, { saves, variable }: Demonstrated): Evidence['others'] {
  const isOwn = (other: TraceRequest): boolean =>
    other.method !== 'STORE' &&
    wentWell(other) &&
    !other.navigates &&
    !isIncidental(other) &&
    !saves.markersOf(other) &&
    other.at < save.at + FOLLOW_UP_MS;
  const main = shapeOf(save, variable);
  const others = saves.writes.filter((other) => isOwn(other) && shapeOf(other, variable) !== main);
  const byShape = new Map(
    others.map((other) => [shapeOf(other, variable), other.at > save.at ? other.at - save.at : undefined]),
  );
  return byShape.size ? [...byShape].map(([request, withinMs]) => ({ request, withinMs })) : undefined;
}

/**
 * A segment that is new to the demonstration, and that the page shows word for word, is data that nobody gave, such as
 * the signed-in user's name. What replaces it fits no address, so that each landing is judged by its page.
 */
function landingOf(url: string, save: TraceRequest, { trace, variable }: Demonstrated): string {
  const earlier = new Set([trace.startUrl, save.url].flatMap((each) => new URL(each).pathname.split('/')));
  const isShownData = (segment: string): boolean =>
    !earlier.has(segment) && trace.ending.texts.includes(decoded(segment));
  return pathShape(url, variable)
    .split('/')
    .map((segment) => (segment !== '*' && isShownData(segment) ? '{unknown}' : segment))
    .join('/');
}

function evidenceOf(save: TraceRequest, since: number, demonstrated: Demonstrated): Evidence {
  const { trace, saves, planned, variable, variableTexts } = demonstrated;
  const last = planned.at(-1)?.source;
  const ownWords = new Set(variableTexts.flatMap(wordHashes));
  const markers = saves
    .markersOf(save)
    ?.filter((word) => !ownWords.has(word))
    .slice(0, MOST_MARKERS);
  const next = trace.steps.find(({ at, action }) => at > save.at && action !== 'hover');
  const after = next ?? trace.ending;
  const said = trace.messages.filter(({ at }) => at >= save.at && at <= after.at);
  const harmless = [...new Set(said.filter(({ bad }) => bad).map(({ text }) => messageHash(text)))];
  const hasMoved =
    after.url.startsWith('http') && pathShape(after.url, variable) !== pathShape(last?.url ?? after.url, variable);
  const reloads = after.document !== last?.document && (next?.tab ?? last?.tab) === last?.tab;
  return {
    fields: distinguishingFields(save, since, demonstrated),
    markers: markers?.length ? markers : undefined,
    answer: Object.keys(save.verdicts).length || (save.method === 'WS' && !save.isOpen) ? save.verdicts : undefined,
    lands: hasMoved || reloads ? landingOf(after.url, save, demonstrated) : undefined,
    reloads: reloads || undefined,
    announces: said.some(({ good }) => good) || undefined,
    harmless: harmless.length ? harmless : undefined,
    appears:
      save.navigates && !save.redirectedTo && !next && !said.some(({ good }) => good)
        ? appearingTexts(demonstrated)
        : undefined,
    others: otherWrites(save, demonstrated),
    delayMs: Math.max(0, save.at - (last?.endAt ?? since)),
  };
}

export function commitEnding(save: TraceRequest, destructive: boolean, demonstrated: Demonstrated): Ending {
  const { trace, saves, parameters, planned } = demonstrated;
  const since = planned.at(-1)?.source?.at ?? save.at;
  const unproved = new Set(parameters.all.filter(isData));
  const writeOf = (request: TraceRequest): StepWrite => ({
    request: requestOf(request, demonstrated),
    carries: carriedBy(request, parameters)
      .filter((draft) => unproved.delete(draft))
      .map(({ name }) => name),
  });
  const isStored = (other: TraceRequest): boolean =>
    other.method !== 'STORE' &&
    wentWell(other) &&
    !/search|suggest|complete|preview|valid|check/i.test(new URL(other.url).pathname);
  const main = writeOf(save);
  if (main.carries.length)
    main.carries.push(...parameters.all.flatMap(({ name, mustBeSent }) => (mustBeSent ? name : [])));
  const also = saves.writes
    .filter((other) => other !== save && isStored(other))
    .reverse()
    .map(writeOf)
    .filter(({ carries }) => carries.length)
    .reverse();
  const shown = new Set(trace.ending.texts);
  const isGone = ({ bound }: Planned): boolean =>
    [...(bound?.drafts.keys() ?? [])].some(({ piece }) => !shown.has(piece.text));
  const removed = destructive
    ? planned.findLast(
        (each) =>
          isGone(each) &&
          !each.step.each &&
          each.source?.target?.floats === false &&
          each.source.url === trace.ending.url,
      )?.step
    : undefined;
  const isWeak = /^(GET|WS|STORE)$/.test(save.method);
  const proof: StepProof = {
    ...main,
    also: also.length ? also : undefined,
    redirects: (save.redirectedTo !== undefined && save.navigates) || undefined,
    shows: isWeak
      ? parameters.all.find(
          (draft) =>
            isData(draft) && draft.required && draft.type === 'string' && shown.has(tidy(String(draft.example))),
        )?.name
      : undefined,
    removes: removed && 'target' in removed ? removed.target : undefined,
  };
  return { kind: 'commit', proof, evidence: evidenceOf(save, since, demonstrated) };
}

/** The requests that are no effect of an operation's, and that it does not wait for. */
export function backgroundOf({ trace, saves, variable }: Demonstrated, isRead: boolean): string[] {
  const origin = new URL(trace.startUrl).hostname;
  const writes = new Set(saves.writes);
  const isBackground = (request: TraceRequest): boolean => {
    if (request.navigates || request.method === 'STORE') return false;
    if (request.polls || (request.isOpen && request.isRead)) return true;
    return (
      !request.isRead &&
      (isRead ||
        !writes.has(request) ||
        isTelemetry(request) ||
        (new URL(request.url).hostname !== origin && !request.carries.length))
    );
  };
  return [...new Set(trace.requests.filter(isBackground).map((request) => shapeOf(request, variable)))].slice(0, 40);
}
