// Traces of a form, made up without a browser.
import type { Trace, TraceRequest, TraceStep } from '../../learner/record/trace.ts';
import type { Seen } from '../../runtime/page/record/events.ts';

const URL_OF_FORM = 'https://app.test/notes/new';

function seen(id: number, role: string, name: string): Seen {
  const isField = role === 'textbox';
  return {
    id,
    role,
    name,
    features: [`tag=${isField ? 'input' : 'button'}`, `role=${role}`, `name=${name}`, '^tag=form'],
    rivals: [],
    scopes: [],
    isOld: true,
    appearsMs: 0,
    floats: false,
    origin: 'https://app.test',
    inFrame: false,
    field: isField
      ? {
          kind: 'text',
          label: name,
          isNamedByNeighbour: false,
          type: 'text',
          multiple: false,
          initial: '',
          isChoice: false,
        }
      : undefined,
  };
}

export interface Entry {
  label: string;
  value: string;
  /** The person clicks the field first, makes a typing mistake, and leaves it with Tab. */
  isClumsy?: boolean;
}

/** `polls` are the moments, as fractions of the demonstration, at which the page posts by itself. */
export function formTrace(entries: Entry[], polls: number[] = []): Trace {
  const acted: Array<Partial<TraceStep>> = entries.flatMap(({ label, value, isClumsy }, id) => {
    const target = seen(id, 'textbox', label);
    const fill = { action: 'fill' as const, target, value };
    return isClumsy
      ? [
          { action: 'click' as const, target },
          { ...fill, value: `${value}x` },
          fill,
          { action: 'press' as const, key: 'Tab', target },
        ]
      : [fill];
  });
  acted.push({ action: 'click', target: seen(-1, 'button', 'Save') });
  const steps = acted.map(
    (step, index) => ({ url: URL_OF_FORM, tab: 0, document: 1, at: 1000 * (index + 1), ...step }) as TraceStep,
  );
  const end = 1000 * (steps.length + 1);
  const post = (at: number, path: string, more: Partial<TraceRequest>): TraceRequest => ({
    at,
    method: 'POST',
    url: `https://app.test${path}`,
    status: 200,
    navigates: false,
    isRead: false,
    polls: false,
    isOpen: false,
    carries: [],
    words: [],
    switches: {},
    verdicts: {},
    ...more,
  });
  const requests = [
    ...[0, ...polls].map((moment) => post(Math.round(moment * end), '/presence', { words: ['aaaaa'] })),
    post(end - 990, '/api/notes', { carries: entries.map(({ value }) => value) }),
  ];
  return {
    formatVersion: 1,
    app: 'notes',
    name: 'create_note',
    recordedAt: '2027-01-01T00:00:00.000Z',
    startUrl: URL_OF_FORM,
    hints: {},
    steps,
    requests: requests.sort((a, b) => a.at - b.at),
    messages: [],
    ending: { at: end, url: URL_OF_FORM, document: 1, title: '', texts: [], lists: [] },
  };
}
