// Makes the trace of a blocked write read as if the app had stored it.

import { withoutSecrets } from '../../runtime/base/secrets.ts';
import type { Held } from '../../runtime/browser/write-blocker.ts';
import { wordHashes } from '../../runtime/operations/requests.ts';
import { carried, textsOf } from '../record/digest.ts';
import type { Trace, TraceRequest, TraceStep } from '../record/trace.ts';

import { askedFor } from './naming.ts';

/** A value that was just entered names no record, though it may be the only text that tells two forms apart. */
function withoutEntries(step: TraceStep, entered: string[]): TraceStep {
  const { target } = step;
  const scopes = target?.scopes.map((scope) => ({
    ...scope,
    pieces: scope.pieces.filter(({ text, inTarget }) => inTarget || !entered.includes(text)),
  }));
  return target && scopes ? { ...step, target: { ...target, scopes } } : step;
}

/** The fields that were left alone become parameters, which are named after their labels. */
function withShortLabels(step: TraceStep): TraceStep {
  const untouched = step.untouched?.map((seen) =>
    seen.field ? { ...seen, field: { ...seen.field, label: askedFor(seen.field.label) } } : seen,
  );
  return { ...step, untouched };
}

/** What the app did after the block is how it fails, which says nothing of how it succeeds. */
export function withStandIns(trace: Trace, held: Held[], entered: string[]): Trace {
  const last = trace.steps.at(-1);
  if (!last) return trace;
  const isSame = (request: TraceRequest, { method, url }: Held): boolean =>
    request.method === method && request.url.split('#')[0] === withoutSecrets(url);
  const requests = trace.requests.map((request) => {
    const isHeld = request.at >= last.at && held.some((each) => isSame(request, each));
    const asStored = { status: 200, isRead: false, isOpen: false, polls: request.polls && !isHeld, verdicts: {} };
    return isHeld || !request.isRead ? { ...request, ...asStored } : request;
  });
  // The browser never saw what was held back inside the page.
  const unseen = held
    .filter((each) => !requests.some((request) => request.at >= last.at && isSame(request, each)))
    .map(
      ({ method, url, body }): TraceRequest => ({
        at: last.at + 1,
        method,
        url: withoutSecrets(url),
        navigates: false,
        isRead: false,
        polls: false,
        status: method === 'WS' ? undefined : 200,
        isOpen: method === 'WS',
        carries: carried(textsOf(trace.steps, trace.hints), url, body),
        words: wordHashes(withoutSecrets(body)),
        switches: {},
        verdicts: {},
      }),
    );
  return {
    ...trace,
    steps: trace.steps.map((step) => withShortLabels(withoutEntries(step, entered))),
    requests: [...requests, ...unseen],
    messages: trace.messages.filter(({ at }) => at < last.at),
    ending: { ...trace.ending, lists: [], url: last.url, document: last.document },
  };
}
