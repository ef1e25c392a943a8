// From the trace of one demonstration to an operation. Pure: the same trace always gives the same operation.
import { refusal } from '../../runtime/base/failure.ts';
import { words } from '../../runtime/base/text.ts';
import type { Ending, Operation, Parameter, Step, StepTarget } from '../../runtime/operations/manifest.ts';
import { asExplored } from '../explore/lesson.ts';
import type { HintValue, Trace } from '../record/trace.ts';
import { TextIndex } from '../text-index.ts';
import { pathTemplate } from './addresses.ts';
import { normalise } from './normalise.ts';
import { type Draft, examplesOf, Parameters, refuseUnusedHints } from './parameters.ts';
import { addOptionalFields, joinChoices, loopOverLists, parametersIn, takeShortcut } from './patterns.ts';
import { type Planned, Planner } from './planner.ts';
import { backgroundOf, commitEnding, type Demonstrated } from './proof.ts';
import { rowsEnding } from './rows.ts';
import { Saves } from './saves.ts';
import { isAddingName, isDestructiveText } from './vocabulary.ts';

/** An operation, with what is known about it that must stay out of a server's folder. */
export interface Lesson {
  operation: Operation;
  /** The demonstrated value of each parameter that had one. */
  examples: Record<string, HintValue>;
  /** The app's own origin first. */
  origins: string[];
}

/** How sure each kind of proof is, and what each weakness of a target takes off. */
const CONFIDENCE = {
  carried: 0.96,
  answered: 0.88,
  local: 0.75,
  matchedRows: 0.92,
  rows: 0.8,
  download: 0.9,
  byPosition: 0.85,
  unnamed: 0.98,
};

export function targetsOf(step: Step): StepTarget[] {
  const option = step.action === 'choose' && step.option ? { ref: step.option, text: step.value } : undefined;
  return [
    ...('target' in step ? [step.target] : []),
    ...('to' in step ? [step.to] : []),
    ...(step.action === 'choose' ? [step.search, option] : []),
  ].flatMap((target) => target ?? []);
}

function confidenceOf(ending: Ending, steps: Step[], { fingerprints }: Planner, trace: Trace): number {
  const ofWrite = (request = '', carries: string[] = []): number =>
    /^(GET|WS|STORE) /.test(request) ? CONFIDENCE.local : carries.length ? CONFIDENCE.carried : CONFIDENCE.answered;
  const ofRead =
    trace.hints.returns?.length || steps.some((step) => parametersIn(step).length)
      ? CONFIDENCE.matchedRows
      : CONFIDENCE.rows;
  const proof =
    ending.kind === 'commit'
      ? ofWrite(ending.proof.request, ending.proof.carries)
      : ending.kind === 'rows'
        ? ofRead
        : CONFIDENCE.download;
  const targets = steps
    .filter(({ when }) => !when)
    .flatMap(targetsOf)
    .map(({ ref, name, text }) =>
      fingerprints[ref]?.nth ? CONFIDENCE.byPosition : name || text ? 1 : CONFIDENCE.unnamed,
    );
  return Math.round(100 * targets.reduce((all, each) => all * each, proof)) / 100;
}

/** The texts and ids that would be others for other records. */
function recordTexts(planned: Planned[], parameters: Parameters, startUrl: string): string[] {
  const ids = planned.flatMap(({ bound, source }) =>
    bound?.drafts.size
      ? (source?.target?.scopes.find(({ isRepeated, isLayout }) => isRepeated && !isLayout)?.ids ?? [])
      : [],
  );
  return [
    ...parameters.all.flatMap(examplesOf),
    ...ids.filter((id) => !id.includes('/') && !startUrl.split(/[/?]/).includes(id)),
  ];
}

/** Required parameters come first, in the order of their use, which is the order of positional arguments. */
function declared(parameters: Parameters, steps: Step[]): Draft[] {
  const used = [...new Set(steps.flatMap(parametersIn))].flatMap((name) => parameters.named(name) ?? []);
  const rank = ({ required, kind, isHinted }: Draft): number =>
    (required ? 0 : kind === 'document' ? 2 : 1) - Number(isHinted === true) / 2;
  return [...new Set([...parameters.hints, ...used])].sort((a, b) => rank(a) - rank(b));
}

const publicPart = ({ name, type, description, required, default: fallback, kind }: Draft): Parameter => ({
  name,
  type,
  description: description || words(name).join(' '),
  required,
  default: fallback,
  kind,
});

export function infer(trace: Trace): Lesson {
  const { startUrl, steps: all } = normalise(trace);
  if (!all.length && !trace.hints.returns?.length && !/^(list|get|show|read)/.test(trace.name)) {
    throw refusal(
      'Nothing was recorded. Do the task in the tab that learn_start opened, then stop. To read a page as it is, give "returns".',
    );
  }
  const saves = new Saves(trace, all);
  const download = all.findLastIndex(({ downloads }) => downloads);
  const save = download >= 0 && download === all.length - 1 ? undefined : saves.find();
  const kept = all.slice(0, save ? save.index + 1 : download >= 0 ? download + 1 : undefined);

  const { origin } = new URL(startUrl);
  const parameters = new Parameters(trace.hints);
  const start: Planned = { step: { action: 'open', path: pathTemplate(startUrl, origin, parameters, true) } };
  const planner = new Planner(parameters, kept, trace.requests, origin);
  const full = addOptionalFields([start, ...planner.plan()], planner, parameters);
  planner.finish();
  refuseUnusedHints(parameters);
  const isRead = !save && download < 0;
  const planned = joinChoices(
    takeShortcut(loopOverLists(full, parameters), { ...trace, startUrl }, parameters, isRead),
  );

  const variableTexts = recordTexts(full, parameters, startUrl);
  const demonstrated: Demonstrated = {
    trace,
    saves,
    parameters,
    planned: full,
    variableTexts,
    variable: TextIndex.of(variableTexts),
  };
  const removes =
    save !== undefined && (isDestructiveText(trace.name) || isDestructiveText(kept.at(-1)?.target?.name ?? ''));
  const ending: Ending = save
    ? commitEnding(save.request, removes, demonstrated)
    : isRead
      ? rowsEnding(demonstrated)
      : { kind: 'download' };
  const steps = planned.map(({ step }) => step);
  const drafts = declared(parameters, steps);
  const refs = new Set(
    [
      ...steps.flatMap(targetsOf),
      ...(ending.kind === 'commit' && ending.proof.removes ? [ending.proof.removes] : []),
    ].map(({ ref }) => ref),
  );
  const operation: Operation = {
    name: trace.name,
    description:
      trace.description ??
      `${words(trace.name)
        .join(' ')
        .replace(/^./, (first) => first.toUpperCase())}.`,
    kind: save ? 'write' : 'read',
    // To MCP, anything that does more than add is destructive.
    destructive: save !== undefined && (removes || !isAddingName(trace.name)),
    source: 'demonstrated',
    confidence: confidenceOf(ending, steps, planner, trace),
    parameters: drafts.map(publicPart),
    steps,
    ending,
    fingerprints: Object.fromEntries(Object.entries(planner.fingerprints).filter(([ref]) => refs.has(ref))),
    background: backgroundOf(demonstrated, !save),
  };
  const examples = Object.fromEntries(
    drafts.flatMap(({ name, example }) => (example === undefined ? [] : [[name, example]])),
  );
  const origins = [
    ...new Set([origin, ...kept.flatMap(({ target }) => (target?.origin.startsWith('http') ? target.origin : []))]),
  ];
  const finished = trace.explored ? asExplored(operation, trace.explored, trace) : operation;
  // As it will be stored, without the fields that are undefined.
  return JSON.parse(JSON.stringify({ operation: finished, examples, origins })) as Lesson;
}
