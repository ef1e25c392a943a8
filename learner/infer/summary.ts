// A lesson in words, for the person or agent who gave it.
import type { Ending, Step, StepTarget, Text } from '../../runtime/operations/manifest.ts';
import type { Lesson } from './infer.ts';

const say = (text: Text | boolean): string =>
  Array.isArray(text)
    ? text.map((piece) => (typeof piece === 'string' ? piece : `{${piece.param}}`)).join('')
    : JSON.stringify(text);

function sayTarget({ role, name, text, item }: StepTarget): string {
  const label = name ?? text;
  return [role ?? (label ? undefined : 'element'), label && say(label), item && `of ${item.map(say).join(', ')}`]
    .filter(Boolean)
    .join(' ');
}

export function sayStep(step: Step): string {
  const parts = [
    step.action === 'open'
      ? `open ${step.path}`
      : step.action === 'press'
        ? `press ${step.key}${step.target ? ' in' : ''}`
        : step.action.replace(/[A-Z]/, (letter) => ` ${letter.toLowerCase()}`),
    'target' in step && step.target && sayTarget(step.target),
    'to' in step && `to ${sayTarget(step.to)}`,
    'value' in step && `with ${say(step.value)}`,
    step.dialog && 'and accept its dialog',
    step.each && `for each of ${step.each}`,
    step.when && `if ${step.when} is given`,
  ];
  return parts.filter(Boolean).join(' ');
}

export function sayEnding(ending: Ending): string {
  if (ending.kind === 'download') return 'a file is downloaded';
  if (ending.kind === 'rows') return `rows of ${ending.rows.columns.map(({ name }) => name).join(', ')}`;
  const { request, carries = [], also = [], redirects, shows, removes } = ending.proof;
  const writes = [{ request, carries }, ...also]
    .filter((write) => write.request)
    .map((write) => `${write.request}${write.carries.length ? ` carrying ${write.carries.join(', ')}` : ''} succeeds`);
  return [...writes, redirects && 'it redirects', shows && `the page shows {${shows}}`, removes && 'the record is gone']
    .filter(Boolean)
    .join(', and ');
}

/** The steps in words, without those for fields that nobody touched. */
export const shownSteps = ({ operation, examples }: Lesson): string[] =>
  operation.steps.filter((step) => !('value' in step && step.when) || Object.hasOwn(examples, step.when)).map(sayStep);

/** What learn_stop and learn_explore return for an operation. */
export function summaryOf(lesson: Lesson): Record<string, unknown> {
  const { operation, examples } = lesson;
  const { name, description, kind, parameters, ending, confidence } = operation;
  return {
    name,
    description,
    kind,
    parameters: parameters
      .filter(({ fixed }) => !fixed)
      .map(({ name, type, required }) => ({
        name,
        type,
        required,
        example: Object.hasOwn(examples, name) ? examples[name] : undefined,
      })),
    steps: shownSteps(lesson),
    proof: sayEnding(ending),
    confidence,
  };
}
