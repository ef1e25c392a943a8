// What sets an explored operation apart from the demonstrated one that its trace reads as.
import type { Operation } from '../../runtime/operations/manifest.ts';
import { UNPROVED } from '../../runtime/operations/proved.ts';
import { messageHash } from '../../runtime/operations/reaction.ts';
import { parametersIn } from '../infer/patterns.ts';
import type { Explored, Trace } from '../record/trace.ts';

/** A list of everyone's records leads to addresses such as /owner/project/issues/4, of which only `issues` is fixed. */
function forAnyRecord(request: string, { startUrl, steps }: Trace): string {
  const [start, page] = [startUrl, steps.at(-1)?.url ?? startUrl].map((url) => new URL(url).pathname.split('/'));
  const parts = request.split('/');
  const id = parts.slice(0, page?.length).lastIndexOf('*');
  const isOwn = (part: string, at: number): boolean =>
    at > 0 && at < id - 1 && part === page?.[at] && part !== start?.[at];
  return parts.map((part, at) => (isOwn(part, at) ? '*' : part)).join('/');
}

export function asExplored(operation: Operation, { optional = [], readBack }: Explored, trace: Trace): Operation {
  const { ending } = operation;
  const steps = operation.steps.map((step) => ({
    ...step,
    when: step.when ?? parametersIn(step).find((name) => optional.includes(name)),
  }));
  const parameters = operation.parameters.map((each) =>
    optional.includes(each.name) ? { ...each, required: false } : each,
  );
  const entered = steps
    .flatMap((step) =>
      step.action === 'fill' || step.action === 'choose' ? parametersIn({ ...step, target: { ref: '' } }) : [],
    )
    .filter((name) => !parameters.some((each) => each.name === name && each.kind === 'secret'));
  // Warnings that were there before the write are no answer to it.
  const harmless = [...new Set(trace.messages.filter(({ bad }) => bad).map(({ text }) => messageHash(text)))];
  return {
    ...operation,
    source: 'explored',
    confidence: Math.round(100 * operation.confidence * UNPROVED) / 100,
    parameters,
    steps,
    ending:
      ending.kind === 'commit' && readBack
        ? {
            kind: 'commit',
            proof: {
              ...ending.proof,
              request:
                readBack.record && ending.proof.request
                  ? forAnyRecord(ending.proof.request, trace)
                  : ending.proof.request,
              shows: undefined,
              removes: undefined,
            },
            evidence: { ...ending.evidence, harmless, readBack: { ...readBack, entered: [...new Set(entered)] } },
          }
        : ending,
  };
}
