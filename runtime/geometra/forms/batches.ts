// The tools that set several fields.
import { Failure, refusal } from '../../base/failure.ts';
import { quote } from '../../base/text.ts';
import type { Value } from '../../browser/fields/set-field.ts';
import type { Result } from '../../mcp/tool.ts';
import type { Filter } from '../../page/model/filter.ts';
import type { Signals } from '../../page/model/overview.ts';
import { click, isWriting, wasRejected } from '../acting.ts';
import { barriersOn } from '../reading.ts';
import { allow, finalState, type Timed } from '../scene.ts';
import { filterIn } from '../targets.ts';
import { beginAction, type Wait } from '../waiting.ts';
import { type Entry, type FieldName, nameOf } from './entries.ts';
import { Filling, type FillOptions, type Step } from './filling.ts';
import { type Kind, kindOf } from './schema.ts';
import { type Form, fieldIdOf, type TabScene } from './survey.ts';

/** An option that was not named in its own words is a less sure match. */
const OPTION_CONFIDENCE = { exact: 1, alias: 0.85, fuzzy: 0.75 };
const TIME_PER_FIELD_MS = 1000;
const SUBMIT_MS = 15_000;

type Given = Value | number;

interface BatchInput extends FillOptions, Timed {
  includeSteps?: boolean;
  failOnInvalid?: boolean;
  resumeFromIndex?: number;
}

interface FormInput extends BatchInput {
  valuesById?: Record<string, Given>;
  valuesByLabel?: Record<string, Given>;
}

const asValue = (given: Given): Value => (typeof given === 'number' ? String(given) : given);

function suggestionFor({ entry, match, failure }: Step): string {
  if (failure?.details.candidates) return 'Use valuesById with one of the candidates.';
  if (failure?.details.dialog) return 'Answer the dialog with geometra_click, then resume.';
  if (!match)
    return 'Use one of availableLabels, or find the control with geometra_query and use geometra_click and geometra_type.';
  const kind = kindOf(match.field);
  if (kind === 'file') return 'Check the path, or try geometra_upload_files with another strategy.';
  if (failure?.category === 'timeout') return 'Call geometra_wait_for until the page has loaded, then resume.';
  if (!kind.endsWith('choice')) return 'Give a value that the field accepts, or first do what the page needs.';
  return `Try geometra_pick_listbox_option with fieldLabel=${quote(match.label)}, a label from visibleOptions, or a query that finds ${quote(String(entry.value))}.`;
}

function likenessOf({ match, result }: Step): { matchMethod?: string; confidence?: number } {
  const ofOption = OPTION_CONFIDENCE[result?.matchMethod ?? 'exact'];
  if (!match || match.confidence <= ofOption) return { matchMethod: match?.matchMethod, confidence: match?.confidence };
  return { matchMethod: result?.matchMethod, confidence: ofOption };
}

function shownStep(step: Step): Result {
  const { index, entry, match, result, failure } = step;
  return {
    index,
    kind: match ? kindOf(match.field) : entry.kind,
    ok: !failure,
    fieldLabel: match?.label ?? nameOf(entry),
    ...likenessOf(step),
    readback: result?.readback.slice(0, 200),
    skipped: step.wasPreFilled,
    ...(failure && { error: failure.message, ...failure.details, suggestion: suggestionFor(step) }),
  };
}

/** A caller resumes either with all its values again, or with only those that are left. */
function firstToFill({ session: { workflow } }: TabScene, entries: Entry[], resumeFromIndex = 0): number {
  const isWhole =
    workflow.stoppedFill === undefined
      ? resumeFromIndex < entries.length
      : workflow.stoppedFill === nameOf(entries[0] as Entry);
  return isWhole ? resumeFromIndex : 0;
}

type Filled = Result & { completed: boolean; final?: Signals };

async function fill(scene: TabScene, entries: Entry[], input: BatchInput, withFinal = true): Promise<Filled> {
  const { session, view } = scene;
  const pageUrl = session.surface.url;
  const steps: Step[] = entries
    .map((entry, index) => ({ index, entry }))
    .slice(firstToFill(scene, entries, input.resumeFromIndex));
  allow(view, steps.length * TIME_PER_FIELD_MS);
  const formOf = (): Form | undefined => steps.find(({ match }) => match)?.match?.field.form;
  const readFinal = (): Promise<Signals> => finalState(scene, { key: formOf()?.key, untouched: true });
  const filling = new Filling(scene, steps, input, withFinal ? readFinal : undefined);
  await filling.run(beginAction(scene));
  const { failed, fallback } = filling;
  const done = steps.filter(({ result }) => result);
  const form = formOf();
  const final = withFinal && !view.deadline.expired ? (filling.final ?? (await readFinal())) : undefined;
  session.workflow.noteFill(
    pageUrl,
    done.map(({ match }) => match?.label ?? ''),
    form?.formId,
    final?.invalidCount,
  );
  const stoppedAt = input.stopOnError === false ? undefined : failed[0]?.index;
  session.workflow.stoppedFill = stoppedAt === undefined ? undefined : nameOf(entries[0] as Entry);
  // Whatever was matched loosely or shown otherwise than it was given is told, asked for or not.
  const isNotable = (step: Step): boolean =>
    Boolean(step.failure ?? step.result?.reformatted) || likenessOf(step).matchMethod === 'fuzzy';
  const shown = steps.filter((step) => (step.result ?? step.failure) && (input.includeSteps || isNotable(step)));
  const mismatches = steps.flatMap(({ match, difference }) =>
    match && difference
      ? [
          {
            fieldLabel: match.label,
            expected: difference.expected,
            actual: difference.actual,
            fieldId: fieldIdOf(match),
            reformatted: difference.likeness === 'reformatted' || undefined,
          },
        ]
      : [],
  );
  return {
    completed: !failed.length,
    execution: fallback ? 'sequential' : 'batched',
    formId: form?.formId,
    requestedValueCount: entries.length,
    fieldCount: steps.length,
    successCount: done.length,
    errorCount: failed.length,
    minConfidence: done.length ? Math.min(...done.map((step) => likenessOf(step).confidence ?? 1)) : undefined,
    skippedPreFilled: input.skipPreFilled ? done.filter(({ wasPreFilled }) => wasPreFilled).length : undefined,
    ...(stoppedAt !== undefined && { stoppedAt, resumeFromIndex: stoppedAt + 1 }),
    steps: shown.length ? shown.map(shownStep) : undefined,
    verification: input.verifyFills
      ? { verified: steps.filter(({ result, difference }) => result ?? difference).length, mismatches }
      : undefined,
    fallback,
    dialog: view.blockingDialog,
    final,
  };
}

function unlessInvalid<Done extends Filled>(result: Done, { failOnInvalid }: BatchInput): Done {
  const count = result.final?.invalidCount;
  if (failOnInvalid && count)
    throw refusal(`${count} of the form's fields are invalid: see final.invalidFields.`, {
      ...result,
      completed: false,
    });
  return result;
}

function entriesIn({ valuesById = {}, valuesByLabel = {} }: FormInput): Entry[] {
  const entries = [
    ...Object.entries(valuesById).map(([fieldId, given]) => ({ fieldId, value: asValue(given) })),
    ...Object.entries(valuesByLabel).map(([fieldLabel, given]) => ({ fieldLabel, value: asValue(given) })),
  ];
  if (!entries.length) throw refusal('Give at least one value in valuesByLabel or valuesById.');
  return entries;
}

export const fillForm = async (scene: TabScene, input: FormInput): Promise<Result> =>
  unlessInvalid(await fill(scene, entriesIn(input), input), input);

interface FieldInput extends FieldName {
  kind?: Kind | 'auto';
  label?: string;
  value?: Given;
  checked?: boolean;
  paths?: string[];
  query?: string;
  optionIndex?: number;
  typingDelayMs?: number;
}

export async function fillFields(scene: TabScene, input: BatchInput & { fields: FieldInput[] }): Promise<Result> {
  const entries = input.fields.map(({ label, kind, query, optionIndex, typingDelayMs, ...field }, at): Entry => {
    const given = field.paths ?? field.checked ?? field.value ?? (kind === 'toggle' || undefined);
    const named = { ...field, fieldLabel: field.fieldLabel ?? label };
    if (given === undefined || !nameOf(named))
      throw refusal(`fields.${at} needs a fieldLabel or fieldId, and a value, checked or paths.`);
    return {
      ...named,
      kind: kind === 'auto' ? undefined : kind,
      value: asValue(given),
      options: { query, optionIndex, typingDelayMs, exact: field.exact },
    };
  });
  return unlessInvalid(await fill(scene, entries, { includeSteps: true, ...input }), input);
}

interface SubmitInput extends FormInput {
  submit?: Filter;
  submitIndex?: number;
  submitTimeoutMs?: number;
  waitFor?: Wait;
  skipFill?: boolean;
}

/** What the page says against a submission: messages that came with the click, or with the page that it led to. */
async function complaintsAfter({ view }: TabScene, clicked: Result): Promise<string[]> {
  const messages = (await view.unlessDialog(() => view.driver.ask('pageMessages'))) ?? [];
  const appeared = (clicked.appeared as string[] | undefined) ?? [];
  const isNew = (text: string): boolean =>
    clicked.navigated === true || appeared.some((one) => one.includes(text.slice(0, 60)));
  return messages.filter(({ bad, text }) => bad && isNew(text)).map(({ text }) => text);
}

export async function submitForm(scene: TabScene, input: SubmitInput): Promise<Result> {
  const { submit = { role: 'button', name: 'Submit' }, submitTimeoutMs = SUBMIT_MS } = input;
  for (const filter of [submit, input.waitFor ?? submit]) filterIn(filter, scene);
  const filled = input.skipFill ? undefined : await fill(scene, entriesIn(input), input, false);
  if (filled && !filled.completed) {
    return {
      completed: false,
      outcome: 'validation_failed',
      submitted: false,
      fill: filled,
      final: await finalState(scene),
    };
  }
  const waitFor = input.waitFor && { timeoutMs: submitTimeoutMs, ...input.waitFor };
  const {
    at,
    target,
    postWait,
    fallback,
    url,
    wait,
    focus: _,
    removed: __,
    ...clicked
  } = await click(scene, { ...submit, index: input.submitIndex, waitFor }, submitTimeoutMs).catch(
    async (error: unknown) => {
      const failure = Failure.from(error);
      const outcome =
        wasRejected(failure.details) && !failure.details.mayBeStored ? 'validation_failed' : failure.details.outcome;
      throw failure.with({ completed: false, outcome, fill: filled });
    },
  );
  const [final, complaints, barriers] = await Promise.all([
    finalState(scene),
    postWait ? [] : complaintsAfter(scene, clicked),
    barriersOn(scene, {}),
  ]);
  const isFaulted = wasRejected(clicked) || complaints.length > 0 || (clicked.navigated && final.invalidCount > 0);
  const isRejected = postWait ? clicked.failedRequests : isFaulted;
  const isShown = postWait ?? clicked.navigated ?? clicked.requests ?? clicked.download ?? clicked.appeared;
  const isHeldUp =
    isWriting(clicked) || (!postWait && (clicked.dialog ?? (barriers.captcha?.visible && !clicked.requests)));
  const asShown = isRejected ? 'validation_failed' : isShown && !isHeldUp ? 'submitted' : 'unconfirmed';
  const outcome = clicked.mayBeStored ? 'unconfirmed' : asShown;
  const fallbacks = [
    ...(filled?.fallback ? [{ phase: 'fill', ...filled.fallback }] : []),
    ...(fallback ? [{ phase: 'submit', ...fallback }] : []),
  ];
  const result = {
    completed: outcome === 'submitted',
    outcome,
    retrySafety: outcome === 'unconfirmed' ? 'inspect-first' : undefined,
    fill: filled,
    submit: { at, target, wait },
    waitFor: postWait,
    ...clicked,
    afterUrl: url,
    errors: complaints.length ? complaints : undefined,
    ...barriers,
    fallbacks: fallbacks.length ? fallbacks : undefined,
    final,
  };
  return unlessInvalid(result, input);
}
