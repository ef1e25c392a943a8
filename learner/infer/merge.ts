// Makes one operation of two demonstrations: what differs is a parameter, and a step seen only once is optional. Pure.
import { snakeCase } from '../../runtime/base/text.ts';
import { decoded } from '../../runtime/operations/address.ts';
import type { Ending, Evidence, Operation, Parameter, Step } from '../../runtime/operations/manifest.ts';
import { type Fingerprint, isName } from '../../runtime/page/targets/fingerprint.ts';
import { align, joinSteps, MOST_ALIGNED_STEPS, type Pairing, type Rivals, setsField } from './align.ts';
import { privacyOf } from './fingerprints.ts';
import { type Lesson, targetsOf } from './infer.ts';
import { JoinedParameters, type Side, Unmergeable } from './joined-parameters.ts';
import { parametersIn } from './patterns.ts';
import { endingWithNames, isSame, renameParameters, withNames } from './revise.ts';
import { sayStep } from './summary.ts';

export interface Circumstances {
  /** Texts that could have been clicked instead, in the newer demonstration. */
  alternatives?: ReadonlySet<string>;
  /** Names that someone chose for the newer one's parameters. Otherwise the older names stay. */
  chosenNames?: string[];
  /** The older one is in use already, so a further or missing click is more likely a change in the app. */
  isInstalled?: boolean;
}

/** The merged lesson, or why the two are not one task. */
export type Merged = { lesson: Lesson; conflict?: undefined } | { lesson?: undefined; conflict: string };

/** The same operation with other `ref`s, so that its targets can stand beside the other's. */
function apartFrom(other: Operation, operation: Operation): Operation {
  const offset = Math.max(0, ...Object.keys(other.fingerprints).map((ref) => Number(ref) || 0));
  const refs = Object.keys(operation.fingerprints);
  const moved = (ref: string): string => String(offset + 1 + refs.indexOf(ref));
  const withRefs = <Part>(part: Part): Part =>
    JSON.parse(JSON.stringify(part), (key, value) => (key === 'ref' || key === 'option' ? moved(value) : value));
  const { steps, ending, fingerprints } = operation;
  return {
    ...operation,
    steps: withRefs(steps),
    ending: ending.kind === 'commit' ? { ...ending, proof: withRefs(ending.proof) } : ending,
    fingerprints: Object.fromEntries(Object.entries(fingerprints).map(([ref, print]) => [moved(ref), print])),
  };
}

/** Runs of steps that only one of the two has, each between two steps that both have. */
function gapsIn(pairings: Pairing[]): Pairing[][] {
  const gaps: Pairing[][] = [[]];
  for (const pairing of pairings) {
    if (pairing.older && pairing.newer) gaps.push([]);
    else gaps.at(-1)?.push(pairing);
  }
  return gaps;
}

function checkAlignment(pairings: Pairing[], { ending }: Operation): void {
  const [first, last] = [pairings[0], pairings.at(-1)];
  if (!first?.older || !first.newer) throw new Unmergeable('they start on different pages');
  if (ending.kind !== 'rows' && (!last?.older || !last.newer)) throw new Unmergeable('they end with different steps');
  for (const gap of gapsIn(pairings)) {
    const [older, newer] = (['older', 'newer'] as const).map((side) =>
      gap.map((pairing) => pairing[side]).find((step) => step && !step.when && !setsField(step)),
    );
    if (older && newer) throw new Unmergeable(`one has "${sayStep(older)}" where the other has "${sayStep(newer)}"`);
  }
}

/** One shape for two requests or paths that differ only where a value stands. */
function joinShapes(older = '', newer = '', variable: string[]): string | undefined {
  const [before, now] = [older.split('/'), newer.split('/')];
  const isValue = (part = ''): boolean => /^(\*|\{\w+\})$/.test(part) || variable.includes(decoded(part));
  const joined = now.map((part, index) => {
    const other = before[index];
    if (part === other || (part.startsWith('{') && other?.startsWith('{'))) return part;
    return isValue(part) || (isValue(other) && other === '*') ? '*' : undefined;
  });
  return before.length === now.length && !joined.includes(undefined) ? joined.join('/') : undefined;
}

const inBoth = (a: Record<string, string> = {}, b?: Record<string, string>): Record<string, string> | undefined =>
  b && Object.fromEntries(Object.entries(b).filter(([key, value]) => (a[key] ?? value) === value));

/** Only what held both times is expected of the next. */
function joinEvidence(older: Evidence, newer: Evidence, variable: string[]): Evidence {
  const lands = joinShapes(older.lands, newer.lands, variable);
  if (lands === undefined) throw new Unmergeable('they lead to different pages');
  const markers = newer.markers?.filter((marker) => older.markers?.includes(marker) ?? true);
  const harmless = [...new Set([...(older.harmless ?? []), ...(newer.harmless ?? [])])];
  const appears = newer.appears?.filter((hash) => older.appears?.includes(hash) ?? true);
  const isAlways = (request: string): boolean =>
    [older, newer].every(({ others }) => others?.some((it) => it.request === request));
  const others = new Map(
    [...(older.others ?? []), ...(newer.others ?? [])].map(({ request, withinMs }) => [
      request,
      { request, withinMs: isAlways(request) ? withinMs : undefined },
    ]),
  );
  if (markers?.length === 0) throw new Unmergeable('their writes have nothing in common');
  return {
    ...newer,
    fields: inBoth(older.fields, newer.fields),
    answer: inBoth(older.answer, newer.answer),
    markers,
    appears: appears?.length ? appears : newer.appears,
    others: others.size ? [...others.values()] : undefined,
    lands: lands || undefined,
    announces: older.announces && newer.announces,
    harmless: harmless.length ? harmless : undefined,
    delayMs: newer.delayMs === undefined ? older.delayMs : Math.max(older.delayMs ?? 0, newer.delayMs),
  };
}

function joinEndings(older: Ending, newer: Ending, joined: JoinedParameters): Ending {
  const variable = joined.formerConstants;
  if (older.kind === 'rows' && newer.kind === 'rows') {
    if (!newer.rows.columns.some(({ slot }) => older.rows.columns.some((column) => column.slot === slot)))
      throw new Unmergeable('they end in different lists');
    return { ...newer, request: joinShapes(older.request, newer.request, variable) || undefined };
  }
  if (older.kind !== newer.kind) throw new Unmergeable('only one of them saves or downloads something');
  if (older.kind !== 'commit' || newer.kind !== 'commit') return newer;
  const [before, now] = [older.proof, newer.proof];
  const request = joinShapes(before.request, now.request, variable);
  if (request === undefined) throw new Unmergeable(`one saves with ${before.request}, the other with ${now.request}`);
  const isAlways = (name: string): boolean => !joined.mayBeAbsent(name);
  const also = [...(before.also ?? []), ...(now.also ?? [])].filter(
    (write, index, all) => all.findIndex((other) => isSame(other, write)) === index,
  );
  const removes = now.removes && parametersIn({ action: 'see', target: now.removes }).every(isAlways);
  const proof = {
    ...now,
    request: request || undefined,
    carries: now.carries && [...new Set([...now.carries, ...(before.carries ?? []).filter(joined.isOnlyOlder)])],
    also: also.length ? also : undefined,
    shows: now.shows && isAlways(now.shows) ? now.shows : undefined,
    removes: removes ? now.removes : undefined,
  };
  return { ...newer, proof, evidence: joinEvidence(older.evidence, newer.evidence, variable) };
}

/** Steps that only one side has run when their own parameter is given or, having none, when a switch is on. */
function optionalRun(run: Step[], side: Side, joined: JoinedParameters, { isInstalled }: Circumstances): Step[] {
  const steps = withNames(run, (name) => joined.nameOf(side, name));
  const own = steps.map((step) => [step.when ?? [], parametersIn(step)].flat().find(joined.isOneSided));
  let switchName: string | undefined;
  return steps.map((step, index) => {
    if (step.each) return step;
    const following = own.slice(index).find((name, later) => name && !steps[index + later]?.when);
    const preceding = own.slice(0, index).findLast((name, earlier) => name && !steps[earlier]?.when);
    const when = step.when ?? own[index] ?? following ?? preceding;
    if (!when && isInstalled) throw new Unmergeable(`only one of them has "${sayStep(step)}"`);
    if (when) return { ...step, when };
    const [{ name } = { name: undefined }] = targetsOf(step);
    switchName ??= joined.addSwitch(snakeCase(typeof name === 'string' ? name : '') || step.action, sayStep(step));
    return { ...step, when: switchName };
  });
}

/** A field that one side left alone, and that the other used in a way that looks different. */
function isUnusedTwin({ older, newer }: Pairing, pairings: Pairing[]): boolean {
  const { when } = (older && newer ? undefined : (older ?? newer)) ?? {};
  return pairings.some((other) => {
    const step = older ? !other.older && other.newer : !other.newer && other.older;
    return when && step && !step.when && parametersIn(step).includes(when);
  });
}

function joinAllSteps(pairings: Pairing[], rivals: Rivals, joined: JoinedParameters, given: Circumstances): Step[] {
  const shared = new Map<Pairing, Step>();
  for (const pairing of pairings) {
    const { older, newer } = pairing;
    if (older && newer) shared.set(pairing, joinSteps(older, newer, rivals, joined.fillerFor(newer)));
  }
  const gaps = gapsIn(pairings);
  const optionalSteps = (): Step[] => {
    const gap = gaps.shift() ?? [];
    return (['older', 'newer'] as const).flatMap((side) =>
      optionalRun(
        gap.flatMap((pairing) => pairing[side] ?? []),
        side,
        joined,
        given,
      ),
    );
  };
  const steps = [...shared].flatMap(([{ older, newer }, step]) => {
    const carried = (key: 'when' | 'each'): string | undefined => {
      const [side, name] = older?.[key] ? (['older', older[key]] as const) : (['newer', newer?.[key]] as const);
      return name && joined.nameOf(side, name, parametersIn(step));
    };
    return [...optionalSteps(), { ...step, when: carried('when'), each: carried('each') }];
  });
  return [...steps, ...optionalSteps()].map((step) => {
    const absent = [...new Set(parametersIn(step).filter((name) => name !== step.each && joined.mayBeAbsent(name)))];
    const when = absent[0] ?? step.when;
    if (absent.length > 1 || (step.when && step.when !== when))
      throw new Unmergeable(`"${sayStep(step)}" would depend on several optional parameters`);
    return { ...step, when };
  });
}

function joinFingerprints(steps: Step[], ending: Ending, rivals: Rivals, formerConstants: string[]): object {
  const isPrivate = privacyOf(formerConstants);
  const removes = (ending.kind === 'commit' && ending.proof.removes) || [];
  const targets = [...steps.flatMap(targetsOf), removes].flat();
  return Object.fromEntries(
    targets.map(({ ref, name }) => {
      const print = (rivals.newer.fingerprints[ref] ?? rivals.older.fingerprints[ref]) as Fingerprint;
      const isSteady = (feature: string): boolean => (isName(feature) ? name !== undefined : !isPrivate(feature));
      const lookalikes = print.rivals.map((lacks) => lacks.filter(isSteady)).filter((lacks) => lacks.length);
      return [ref, { ...print, features: print.features.filter(isSteady), rivals: lookalikes }];
    }),
  );
}

function joinLessons(older: Lesson, newer: Lesson, given: Circumstances): Lesson {
  if ([older, newer].some(({ operation }) => operation.steps.length > MOST_ALIGNED_STEPS))
    throw new Unmergeable(`one has more than ${MOST_ALIGNED_STEPS} steps`);
  const rivals: Rivals = {
    older: apartFrom(newer.operation, older.operation),
    newer: newer.operation,
    alternatives: given.alternatives ?? new Set(),
  };
  const pairings = align(rivals).filter((pairing, _, all) => !isUnusedTwin(pairing, all));
  checkAlignment(pairings, newer.operation);
  const joined = new JoinedParameters(older, newer);
  const steps = joinAllSteps(pairings, rivals, joined, given);
  const endingOf = (side: Side): Ending => endingWithNames(rivals[side].ending, (name) => joined.nameOf(side, name));
  const ending = joinEndings(endingOf('older'), endingOf('newer'), joined);
  const { parameters, examples, names } = joined.finish(given.chosenNames ?? []);
  const isList = (name: string): boolean => parameters.some((it: Parameter) => it.name === name && it.type === 'array');
  if (steps.some((step) => !step.each && !setsField(step) && parametersIn(step).some(isList)))
    throw new Unmergeable('one takes a list where the other takes one value');
  const operation: Operation = {
    ...newer.operation,
    destructive: older.operation.destructive || newer.operation.destructive,
    confidence: Math.min(older.operation.confidence, newer.operation.confidence),
    parameters,
    steps,
    ending,
    fingerprints: { ...joinFingerprints(steps, ending, rivals, joined.formerConstants) },
    background: [...new Set([...newer.operation.background, ...older.operation.background])],
  };
  const origins = [...new Set([...newer.origins, ...older.origins.slice(1)])];
  return JSON.parse(JSON.stringify(renameParameters({ ...newer, operation, examples, origins }, names)));
}

export function merge(older: Lesson, newer: Lesson, given: Circumstances = {}): Merged {
  try {
    return { lesson: joinLessons(older, newer, given) };
  } catch (error) {
    if (error instanceof Unmergeable) return { conflict: error.message };
    throw error;
  }
}
