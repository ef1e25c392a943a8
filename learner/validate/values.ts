// The values that an operation is tried with.
import { Failure } from '../../runtime/base/failure.ts';
import { quote } from '../../runtime/base/text.ts';
import { placeholdersIn } from '../../runtime/operations/address.ts';
import type { Operation, Parameter } from '../../runtime/operations/manifest.ts';
import { sampleText } from '../explore/samples.ts';
import { gather } from '../generation/taught.ts';
import { parametersIn } from '../infer/patterns.ts';
import { openParameters } from '../infer/revise.ts';
import { earlierTraces } from '../record/store.ts';
import type { HintValue } from '../record/trace.ts';

export type Values = Record<string, HintValue>;

/** No value is known for a parameter that must name something real. */
export class NoValue extends Failure {
  constructor(message: string) {
    super('state_error', message);
  }
}

function madeUp({ name, type, description, kind }: Parameter, index: number): HintValue {
  if (type === 'boolean' || type === 'number') return type === 'boolean' || 1;
  const text = kind === 'secret' ? 'Sample-new-7xk!' : sampleText(`${name} ${description}`, index);
  return type === 'array' ? [text] : text;
}

/** What was demonstrated, where the recordings are on this machine, and otherwise something made up. */
export async function firstValues(
  app: string,
  operation: Operation,
  recordings: string[],
  file: string,
): Promise<Values> {
  const { recordings: traces } = await earlierTraces(app, recordings);
  const { examples = {} } = gather(traces, operation.name).byName.get(operation.name)?.lesson ?? {};
  const inPath = operation.steps.flatMap((step) =>
    step.action === 'open' ? placeholdersIn(step.path.split('?')[0] ?? '') : [],
  );
  const entries = openParameters(operation).flatMap((parameter, index): Array<[string, HintValue]> => {
    const { name, kind, required, type } = parameter;
    const example = Object.hasOwn(examples, name) ? examples[name] : undefined;
    if (kind === 'file' && (required || example)) return [[name, type === 'array' ? [file] : file]];
    if (example !== undefined) return [[name, example]];
    if (required && inPath.includes(name))
      throw new NoValue(`Its address needs a real "${name}", and no recording on this machine has one.`);
    return required ? [[name, madeUp(parameter, index)]] : [];
  });
  return Object.fromEntries(entries);
}

/**
 * After a call that named a record or an option which the page lacks: the same values, with one that the page has.
 * Nothing if the failure was another.
 */
export function withLiveValue({ steps }: Operation, values: Values, { message, details }: Failure): Values | undefined {
  const { existing, visibleOptions } = details as { existing?: string[]; visibleOptions?: string[] };
  const offered = existing ?? visibleOptions;
  const picked = steps.flatMap((step) =>
    existing && step.action === 'fill' ? parametersIn({ ...step, value: '' }) : parametersIn(step),
  );
  const lacking = picked.find((name) =>
    [values[name] ?? []].flat().some((value) => message.includes(quote(String(value)))),
  );
  if (!offered || !lacking) return undefined;
  const live = offered.find((text) => /[\p{L}\p{N}]/u.test(text) && !/…$|^(select|choose)\b/i.test(text));
  if (live === undefined) throw new NoValue(`The page shows nothing that "${lacking}" could name. ${message}`);
  return { ...values, [lacking]: Array.isArray(values[lacking]) ? [live] : live };
}
