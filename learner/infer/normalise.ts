// Reduces what a person did to what they meant.
import { essence } from '../../runtime/base/text.ts';
import type { Trace, TraceStep } from '../record/trace.ts';

const SCROLL_KEYS = /^(Arrow\w+|Page(Up|Down)|Home|End| )$/;
const EDITS = new Set(['fill', 'select', 'check', 'upload']);
/** A click on something with this many texts in it is a click on the background. */
const BACKGROUND_PIECES = 8;

type Rule = (step: TraceStep, index: number, steps: TraceStep[]) => boolean;

const isSameTarget = (a: TraceStep, b?: TraceStep): boolean =>
  a.target !== undefined &&
  a.document === b?.document &&
  a.target.id === b.target?.id &&
  a.target.inFrame === b.target.inFrame &&
  a.target.name === b.target.name;

const isPointer = (step?: TraceStep): boolean => /click/i.test(step?.action ?? '');

/** The click closes a popup, opens one, or takes the focus from the last field so that the app saves it. */
const hasSideEffect: Rule = (_, index, steps) => {
  const [before, after] = [steps[index - 1], steps[index + 1]];
  if (!after) return before !== undefined && EDITS.has(before.action);
  return (
    (isPointer(after) && after.target?.floats === true && after.target.field === undefined) ||
    (before?.target?.floats === true && before.action !== 'fill' && before.document === after.document)
  );
};

// Each rule says which steps mean nothing. They are applied in order.
const RULES: Rule[] = [
  function cancelled({ dialog }) {
    return dialog?.accepted === false;
  },
  function focusClick(step, index, steps) {
    const kind = step.target?.field?.kind;
    if (!kind || !/^(click|doubleClick)$/.test(step.action)) return false;
    const next = steps.slice(index + 1, index + 4).find((later) => !isPointer(later) || !isSameTarget(step, later));
    const isEditedNext =
      next !== undefined &&
      EDITS.has(next.action) &&
      (isSameTarget(step, next) || step.target?.features.includes('tag=label') === true);
    return kind === 'select' || isEditedNext || !hasSideEffect(step, index, steps);
  },
  function strayClick(step, index, steps) {
    const { role, scopes = [], features = [] } = step.target ?? {};
    const isBackground =
      features.some((feature) => /^tag=(html|body|main|form)$/.test(feature)) ||
      ((scopes[0]?.pieces.length ?? 0) >= BACKGROUND_PIECES && !scopes[0]?.isRepeated);
    return (
      step.action === 'click' &&
      isBackground &&
      role !== 'link' &&
      role !== 'button' &&
      !hasSideEffect(step, index, steps)
    );
  },
  function movingAbout({ action, key = '', target }, index, steps) {
    const next = steps
      .slice(index + 1, index + 50)
      .find((later) => later.action !== 'press' || !SCROLL_KEYS.test(later.key ?? ''));
    if (action !== 'press') return false;
    if (key.endsWith('Tab')) return index < steps.length - 1 && !steps[index - 1]?.consumed;
    return SCROLL_KEYS.test(key) && (isPointer(next) || next?.action === 'fill' || (!next && !target));
  },
  function newLine(step, index, steps) {
    const isMultiLine = step.target?.field?.type === '';
    return (
      step.key === 'Enter' &&
      isMultiLine &&
      !steps[index - 1]?.consumed &&
      steps[index + 1]?.action === 'fill' &&
      isSameTarget(step, steps[index + 1])
    );
  },
  function corrected(step, index, steps) {
    if (!EDITS.has(step.action) || step.consumed) return false;
    for (let at = index + 1; at < steps.length && EDITS.has(steps[at]?.action ?? ''); at++) {
      const later = steps[at] as TraceStep;
      const isSameQuestion =
        step.target?.field?.kind === 'radio' &&
        later.target?.field?.kind === 'radio' &&
        step.target.field.label === later.target.field.label;
      if (later.action === step.action && (isSameTarget(step, later) || isSameQuestion)) return true;
    }
    return false;
  },
  function idleHover({ action }, index, steps) {
    return action === 'hover' && index === steps.length - 1;
  },
];

/** The first edit of a field saw what it held before the demonstration. */
function withFirstSight(steps: TraceStep[]): TraceStep[] {
  const initials = new Map<string, string | undefined>();
  return steps.map((step) => {
    const { target } = step;
    if (step.action !== 'fill' || !target?.field) return step;
    const key = `${step.document} ${target.inFrame} ${target.id}`;
    if (!initials.has(key)) initials.set(key, target.field.initial);
    const initial = initials.get(key);
    if (step.consumed) initials.delete(key);
    return { ...step, target: { ...target, field: { ...target.field, initial } } };
  });
}

/** Signing in on the way to the start page is no part of the task. */
function afterSignIn(steps: TraceStep[], startUrl: string): TraceStep[] {
  const pathOf = (url: string): string => url.split(/[?#]/)[0] ?? '';
  const arrival = steps.findIndex(({ url }) => pathOf(url) === pathOf(startUrl));
  return arrival > 0 && steps.slice(0, arrival).some(({ secret }) => secret !== undefined)
    ? steps.slice(arrival)
    : steps;
}

export function normalise({ steps: recorded, startUrl, hints }: Trace): { startUrl: string; steps: TraceStep[] } {
  const named = new Set(
    Object.values(hints.values ?? {})
      .flat()
      .map((value) => essence(String(value))),
  );
  const isVouchedFor = ({ unconfirmed, value }: TraceStep): boolean =>
    !unconfirmed ||
    [value]
      .flat()
      .some(
        (each) =>
          named.has(essence(String(each))) || [...named].some((name) => name.endsWith(essence(String(each)) || '\0')),
      );
  let steps = withFirstSight(afterSignIn(recorded.filter(isVouchedFor), startUrl));
  for (const isIdle of RULES) steps = steps.filter((step, index, all) => !isIdle(step, index, all));
  const firstAction = steps.findIndex(({ action }) => action !== 'goto');
  const leading = firstAction < 0 ? steps.length : firstAction;
  return { startUrl: String(steps[leading - 1]?.value ?? startUrl), steps: steps.slice(leading) };
}
