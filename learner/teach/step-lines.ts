// Recorded steps in words, for the person who is giving them.
import { withoutSecrets } from '../../runtime/base/secrets.ts';
import { clip, tidy } from '../../runtime/base/text.ts';
import type { Seen } from '../../runtime/page/record/events.ts';
import type { StepLine } from '../../runtime/page/toolbar/protocol.ts';
import type { TraceStep } from '../record/trace.ts';

const LONGEST_TEXT = 40;

const VERBS: Partial<Record<TraceStep['action'], string>> = {
  click: 'Click',
  doubleClick: 'Double-click',
  rightClick: 'Right-click',
  hover: 'Hover over',
};

const quoted = (value: TraceStep['value']): string => `“${clip(tidy([value].flat().join(', ')), LONGEST_TEXT)}”`;

/** What the person sees on a control, or else what it is. */
function calledBy(seen?: Seen): string {
  const label = seen?.field?.label || seen?.name || (seen?.field ? '' : seen?.scopes[0]?.pieces[0]?.text);
  const kind = seen?.field ? 'field' : seen?.role && seen.role !== 'generic' ? seen.role : 'element';
  return label ? clip(tidy(label), LONGEST_TEXT) : `the ${kind}`;
}

function lineOf({ action, target, to, value, key = '' }: TraceStep): StepLine {
  const name = calledBy(target);
  switch (action) {
    case 'goto':
      return { verb: 'Open', rest: String(value) };
    case 'fill':
      if (value === '') return { verb: 'Clear', rest: name };
      return { verb: 'Type', rest: `${value === undefined ? '••••••' : quoted(value)} in ${name}` };
    case 'select':
      return { verb: 'Choose', rest: `${quoted(value)} in ${name}` };
    case 'check':
      return { verb: value ? 'Tick' : 'Untick', rest: target?.name || name };
    case 'upload':
      return { verb: 'Upload', rest: value ? quoted(value) : `with ${name}` };
    case 'press':
      return { verb: 'Press', rest: key === ' ' ? 'Space' : key };
    case 'drag':
      return { verb: 'Drag', rest: `${name} to ${calledBy(to)}` };
    default:
      return { verb: VERBS[action] ?? action, rest: name };
  }
}

/** A click that only puts the cursor in a field, and a Tab to the next, are nothing that the person meant. */
const isMeant = ({ action, target, key, unconfirmed }: TraceStep): boolean =>
  !unconfirmed && !(/click/i.test(action) && target?.field) && !key?.endsWith('Tab');

/** The steps worth showing, each with its position in the trace. */
export const meantSteps = (steps: TraceStep[]): Array<{ index: number; step: TraceStep }> =>
  steps.flatMap((step, index) => (isMeant(step) ? { index, step } : []));

export const stepLine = (step: TraceStep): StepLine => withoutSecrets(lineOf(step));
