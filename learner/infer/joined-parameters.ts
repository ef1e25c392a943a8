// The parameters of a merged operation. Each is a pair: what the older and the newer demonstration had in one place.
import { snakeCase, words } from '../../runtime/base/text.ts';
import { decoded } from '../../runtime/operations/address.ts';
import { PAGING } from '../../runtime/operations/declarations.ts';
import type { Parameter, Step } from '../../runtime/operations/manifest.ts';
import type { HintValue } from '../record/trace.ts';
import type { Fill, Filler } from './align.ts';
import type { Lesson } from './infer.ts';
import { plainLabel } from './parameters.ts';
import { exampleOf, isSame, type Rename } from './revise.ts';

const MOST_SWITCH_WORDS = 4;

export type Side = 'older' | 'newer';

/** Its message says why two demonstrations are not of one task. */
export class Unmergeable extends Error {}

interface Pair extends Partial<Record<Side, Filler>> {
  /** What steps call it until `finish`. */
  id: string;
  label: string;
  description?: string;
}

const paramOf = (filler?: Filler): string | undefined => (filler && 'param' in filler ? filler.param : undefined);
const constantOf = (filler?: Filler): HintValue | undefined =>
  filler && 'constant' in filler ? filler.constant : undefined;

export class JoinedParameters {
  private readonly pairs: Pair[] = [];
  private readonly lessons: Record<Side, Lesson>;

  constructor(older: Lesson, newer: Lesson) {
    this.lessons = { older, newer };
  }

  /** The texts that one side had as constants, and that are now values. */
  get formerConstants(): string[] {
    return this.pairs
      .flatMap(({ older, newer }) => [constantOf(older), constantOf(newer)])
      .filter((constant) => typeof constant === 'string');
  }

  fillerFor({ action }: Step): Fill {
    const readable = (filler: Filler): Filler =>
      action === 'open' && 'constant' in filler ? { constant: decoded(String(filler.constant)) } : filler;
    return ({ label, ...blank }) => {
      const [older, newer] = [readable(blank.older), readable(blank.newer)];
      const known = this.pairs.find((pair) => isSame([pair.older, pair.newer], [older, newer]));
      const isFlag = typeof constantOf(older) === 'boolean';
      return (known && !isFlag ? known : this.add({ older, newer, label })).id;
    };
  }

  /** What one side's parameter has become. If it became several, one of `among` is meant. */
  nameOf(side: Side, name: string, among: string[] = []): string {
    const own = this.pairs.filter((pair) => paramOf(pair[side]) === name);
    return (own.find(({ id }) => among.includes(id)) ?? own[0] ?? this.add({ [side]: { param: name }, label: name }))
      .id;
  }

  addSwitch(label: string, steps: string): string {
    // A control with a long name may be saying something that only an agent would read.
    const isBrief = words(label).length <= MOST_SWITCH_WORDS;
    const description = `Whether to ${isBrief ? plainLabel(steps) : 'take the further step'}`;
    return this.add({ label: isBrief ? label : 'further_step', description }).id;
  }

  readonly isOneSided = (id: string): boolean => !this.pair(id).older || !this.pair(id).newer;

  readonly isOnlyOlder = (id: string): boolean => !this.pair(id).newer;

  mayBeAbsent(id: string): boolean {
    const { required, default: fallback, kind } = this.parameterOf(this.pair(id));
    return !required && fallback === undefined && kind !== 'document';
  }

  /** The parameters under their ids, in the older order with the required first, and the names that they get. */
  finish(chosenNames: string[]): { parameters: Parameter[]; examples: Lesson['examples']; names: Rename } {
    const position = (pair: Pair, side: Side): number =>
      this.lessons[side].operation.parameters.findIndex(({ name }) => name === paramOf(pair[side])) + 1 || 1e6;
    const optional = (pair: Pair): number => Number(!this.parameterOf(pair).required);
    const pairs = this.pairs.toSorted(
      (a, b) =>
        optional(a) - optional(b) ||
        position(a, 'older') - position(b, 'older') ||
        position(a, 'newer') - position(b, 'newer'),
    );
    const chosen = ({ newer }: Pair): string | undefined => chosenNames.find((name) => name === paramOf(newer));
    const claim = (pair: Pair): number => (chosen(pair) ? 0 : paramOf(pair.older) ? 1 : paramOf(pair.newer) ? 2 : 3);
    const taken = new Set(['constructor', ...PAGING.map(({ name }) => name)]);
    const names = new Map<string, string>();
    for (const pair of pairs.toSorted((a, b) => claim(a) - claim(b))) {
      const fromLabel = snakeCase(pair.label).replace(/^[\d_]+/, '') || 'value';
      const known = [chosen(pair), paramOf(pair.older), paramOf(pair.newer)].filter((each) => each !== undefined);
      const base = known.find((each) => !taken.has(each)) ?? known[0] ?? fromLabel.slice(0, 40);
      let name = base;
      for (let copy = 2; taken.has(name); copy++) name = `${base.slice(0, 50)}_${copy}`;
      taken.add(name);
      names.set(pair.id, name);
    }
    const examples = pairs.flatMap((pair) => {
      const { kind, type } = this.parameterOf(pair);
      const example = this.valueOf(pair, 'newer') ?? this.valueOf(pair, 'older');
      return example === undefined || kind === 'secret'
        ? []
        : [[pair.id, type === 'array' ? [example].flat() : example]];
    });
    return {
      parameters: pairs.map((pair) => this.parameterOf(pair)),
      examples: Object.fromEntries(examples),
      names: (id) => names.get(id) as string,
    };
  }

  private add(pair: Omit<Pair, 'id'>): Pair {
    const added = { ...pair, id: `p${this.pairs.length}` };
    this.pairs.push(added);
    return added;
  }

  private pair(id: string): Pair {
    return this.pairs[Number(id.slice(1))] as Pair;
  }

  private declared(pair: Pair, side: Side): Parameter | undefined {
    return this.lessons[side].operation.parameters.find(({ name }) => name === paramOf(pair[side]));
  }

  private valueOf(pair: Pair, side: Side): HintValue | undefined {
    const parameter = this.declared(pair, side);
    return parameter ? (exampleOf(this.lessons[side], parameter.name) ?? parameter.default) : constantOf(pair[side]);
  }

  private parameterOf(pair: Pair): Parameter {
    const [older, newer] = [this.declared(pair, 'older'), this.declared(pair, 'newer')];
    const declared = [newer, older].filter((parameter) => parameter !== undefined);
    const constants = [constantOf(pair.newer), constantOf(pair.older)].filter((constant) => constant !== undefined);
    const types = new Set([...declared.map(({ type }) => type), ...constants.map((constant) => typeof constant)]);
    if (types.has('boolean') && types.size > 1)
      throw new Unmergeable(`"${pair.label}" is a switch in only one of them`);
    const [only = 'boolean'] = types;
    const kinds = declared.map(({ kind }) => kind);
    const isShared = pair.older !== undefined && pair.newer !== undefined;
    const defaults = [...declared.flatMap(({ default: own }) => (own === undefined ? [] : [own])), ...constants];
    const differ = defaults.some((value) => !isSame(value, defaults[0]));
    const isFixed = declared.some(({ fixed }) => fixed);
    const valuesDiffer = isFixed && !isSame(this.valueOf(pair, 'older'), this.valueOf(pair, 'newer'));
    const required = isShared && (differ || valuesDiffer || declared.every((parameter) => parameter.required));
    const wasLeftOut = declared.some((parameter) => !parameter.required && parameter.default === undefined);
    const hasDefault = isShared && !required && !wasLeftOut;
    return {
      name: pair.id,
      type: types.has('array') ? 'array' : types.size > 1 ? 'string' : (only as Parameter['type']),
      description: declared[0]?.description ?? pair.description ?? plainLabel(pair.label),
      required,
      default: hasDefault ? defaults[0] : undefined,
      kind: kinds.includes('secret') ? 'secret' : kinds.find(Boolean),
      fixed: (hasDefault && isFixed) || undefined,
    };
  }
}
