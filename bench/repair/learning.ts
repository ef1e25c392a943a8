import { Parameters } from '../../learner/infer/parameters.ts';
import { Planner } from '../../learner/infer/planner.ts';
import type { TraceStep } from '../../learner/record/trace.ts';
import type { Text } from '../../runtime/operations/manifest.ts';
import type { Seen } from '../../runtime/page/record/events.ts';
import type { Query } from '../../runtime/page/targets/locate.ts';

/** What an operation would search for, had a demonstration with no hints clicked this element. */
export function queryFor(seen: Seen): Query {
  const parameters = new Parameters({});
  const click: TraceStep = { action: 'click', target: seen, at: 0, url: seen.origin, tab: 0, document: 0 };
  const planner = new Planner(parameters, [click], [], seen.origin);
  const step = planner.plan()[0]?.step;
  planner.finish();
  if (step?.action !== 'click') throw new Error('A click was not planned as a click.');
  const filled = (text: Text): string =>
    [text]
      .flat()
      .reduce<string>(
        (all, part) => all + (typeof part === 'string' ? part : String(parameters.named(part.param)?.example)),
        '',
      );
  const { role, name, text, item, ref } = step.target;
  return {
    role,
    name: name && filled(name),
    text: text && filled(text),
    item: item?.map(filled),
    print: planner.fingerprints[ref],
  };
}
