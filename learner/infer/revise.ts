// Applies what a person decided about a demonstration. Pure: the same recording always gives the same operation.
import { refusal } from '../../runtime/base/failure.ts';
import { quote, snakeCase } from '../../runtime/base/text.ts';
import { PLACEHOLDER } from '../../runtime/operations/address.ts';
import { PAGING } from '../../runtime/operations/declarations.ts';
import type { Ending, Operation, Parameter } from '../../runtime/operations/manifest.ts';
import type { HintValue, Trace } from '../record/trace.ts';
import { infer, type Lesson } from './infer.ts';

/** A parameter is known by its example where it has one, since dropping a step can change the names of others. */
export interface Decision {
  inferredName: string;
  example?: HintValue;
  name?: string;
  isConstant?: boolean;
}

export interface Review {
  /** The person has not yet said to keep it. */
  isOpen?: boolean;
  /** Positions among the trace's steps. */
  dropped?: number[];
  parameters?: Decision[];
}

export type Recording = Trace & { review?: Review };

export type Rename = (name: string) => string;

export const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** A copy of steps or of a proof in which every mention of a parameter has its new name. */
export function withNames<Part>(part: Part, rename: Rename): Part {
  return JSON.parse(JSON.stringify(part), (key, value) => {
    if (key === 'carries') return (value as string[]).map(rename);
    if (typeof value !== 'string') return value;
    if (/^(param|when|each|shows)$/.test(key)) return rename(value);
    return /^(path|request)$/.test(key) ? value.replace(PLACEHOLDER, (_, name) => `{${rename(name)}}`) : value;
  });
}

export const endingWithNames = (ending: Ending, rename: Rename): Ending =>
  ending.kind === 'commit' ? { ...ending, proof: withNames(ending.proof, rename) } : withNames(ending, rename);

export function renameParameters({ operation, examples, ...rest }: Lesson, rename: Rename): Lesson {
  const parameters = operation.parameters.map((parameter) => ({ ...parameter, name: rename(parameter.name) }));
  const twice = parameters.find(({ name }, index) => parameters.findIndex((other) => other.name === name) < index);
  if (twice) throw refusal(`${operation.name} would have two parameters named ${quote(twice.name)}.`);
  return {
    ...rest,
    operation: {
      ...operation,
      parameters,
      steps: withNames(operation.steps, rename),
      ending: endingWithNames(operation.ending, rename),
    },
    examples: Object.fromEntries(Object.entries(examples).map(([name, example]) => [rename(name), example])),
  };
}

export function parameterName(given: string): string {
  const name = /^\w+$/.test(given) ? given : snakeCase(given);
  const isTaken = name in Object.prototype || PAGING.some((parameter) => parameter.name === name);
  if (/^[A-Za-z]\w{0,59}$/.test(name) && !isTaken) return name;
  throw refusal(`${quote(given)} cannot name a parameter. Use a word or two of letters, digits and underscores.`);
}

export const exampleOf = ({ examples }: Lesson, name: string): HintValue | undefined =>
  Object.hasOwn(examples, name) ? examples[name] : undefined;

/** The parameters that a caller sees. */
export const openParameters = ({ parameters }: Operation): Parameter[] => parameters.filter(({ fixed }) => !fixed);

/** What is inferred from the steps that were kept, before any decision about parameters. */
export function inferKept({ review, ...trace }: Recording): Lesson {
  const dropped = new Set(review?.dropped);
  return infer({ ...trace, steps: trace.steps.filter((_, index) => !dropped.has(index)) });
}

/** The decisions, by the inferred name of the parameter that each is about now. */
export function decisionsAbout(lesson: Lesson, decisions: Decision[] = []): Map<string, Decision> {
  const about = new Map<string, Decision>();
  for (const decision of decisions) {
    const names = lesson.operation.parameters
      .map(({ name }) => name)
      .filter((name) => !about.has(name) && isSame(exampleOf(lesson, name), decision.example));
    const onlyOne = decision.example !== undefined && names.length === 1 ? names[0] : undefined;
    const name = names.includes(decision.inferredName) ? decision.inferredName : onlyOne;
    if (name) about.set(name, decision);
  }
  return about;
}

export function revised(lesson: Lesson, decisions?: Decision[]): Lesson {
  const about = decisionsAbout(lesson, decisions);
  // A constant stays in the manifest as a parameter that callers cannot give, so that the proof still looks for it.
  const parameters = lesson.operation.parameters.map((parameter) => {
    const { isConstant, example } = about.get(parameter.name) ?? {};
    return isConstant && example !== undefined
      ? { ...parameter, required: false, default: example, fixed: true }
      : parameter;
  });
  return renameParameters(
    { ...lesson, operation: { ...lesson.operation, parameters } },
    (name) => about.get(name)?.name ?? name,
  );
}

export const lessonOf = (recording: Recording): Lesson => revised(inferKept(recording), recording.review?.parameters);
