// An operation's steps as the statements of its function.
import { refusal } from '../../runtime/base/failure.ts';
import { placeholdersIn } from '../../runtime/operations/address.ts';
import type { Operation, Step, StepProof, StepTarget, StepWrite, Text } from '../../runtime/operations/manifest.ts';
import { parametersIn } from '../infer/patterns.ts';
import { array, type Code, call, led, lines, object } from './layout.ts';
import { stringLiteral, textExpression, variable } from './printers.ts';

const optional = <T>(value: T | undefined, print: (value: T) => Code | undefined): Code | undefined =>
  value === undefined ? undefined : print(value);
const flag = (value?: boolean): string | undefined => (value ? 'true' : undefined);

const SHORTEST_FILL_RUN = 3;

const isPlainFill = (step?: Step): step is Extract<Step, { action: 'fill' }> & { value: Text } =>
  step?.action === 'fill' &&
  typeof step.value !== 'boolean' &&
  step.target.role !== 'checkbox' &&
  !step.keys &&
  !step.append &&
  !step.dialog;

/** Plain fills that follow each other go together. Any other step stands alone. */
function runsOf(steps: Step[]): Step[][] {
  const runs: Step[][] = [];
  for (const [index, step] of steps.entries()) {
    if (isPlainFill(step) && isPlainFill(steps[index - 1])) runs.at(-1)?.push(step);
    else runs.push([step]);
  }
  return runs;
}

class Printer {
  /** The array parameter that the statements being printed loop over. */
  private looping?: string;

  constructor(private readonly operation: Operation) {}

  body(): string[] {
    const { steps, ending } = this.operation;
    const leading = ending.kind === 'rows' ? steps : steps.slice(0, -1);
    const groups: Step[][] = [];
    for (const step of leading) {
      const last = groups.at(-1);
      if (last && last[0]?.when === step.when && last[0]?.each === step.each) last.push(step);
      else groups.push([step]);
    }
    return [...groups.flatMap((group) => this.group(group, 0)), ...this.ending()];
  }

  private group(steps: Step[], depth: number): string[] {
    const { when, each } = steps[0] as Step;
    const indent = '  '.repeat(depth);
    const isOptional = this.operation.parameters.some(({ name, required }) => name === each && !required);
    const head = each
      ? `for (const each_${each} of ${this.name(each)}${isOptional ? ' ?? []' : ''})`
      : when && `if (${this.name(when)}${this.isSwitch(when) ? '' : ' !== undefined'})`;
    this.looping = each;
    const statements = runsOf(steps).flatMap((run) => this.statements(run));
    this.looping = undefined;
    if (!head) return statements.flatMap((statement) => lines(statement, depth, ';'));
    return [`${indent}${head} {`, ...statements.flatMap((statement) => lines(statement, depth + 1, ';')), `${indent}}`];
  }

  private statements(run: Step[]): Code[] {
    if (run.length < SHORTEST_FILL_RUN)
      return run.flatMap((step) => [...this.dialog(step), led('await ', this.action(step))]);
    const fields = run.filter(isPlainFill).map(({ target, value }) => array([this.target(target), this.value(value)]));
    return [call('await app.fillAll', array(fields))];
  }

  /** A parameter that no step takes as a value only turns steps on. */
  private isSwitch(parameter: string): boolean {
    return !this.operation.steps.some((step) => parametersIn(step).includes(parameter));
  }

  private ending(): string[] {
    const { name, steps, ending } = this.operation;
    const ref = stringLiteral(name);
    if (ending.kind === 'rows')
      return lines(call('return app.read', object({ ref, limit: 'limit', offset: 'offset' })), 0, ';');
    const last = steps.at(-1) as Step;
    const proof = ending.kind === 'commit' ? object({ ...this.proof(ending.proof), ref }) : undefined;
    const callee = `return app.${ending.kind}`;
    if (last.when || last.each) {
      const action = ['async () => {', ...this.group([last], 2), '  }'].join('\n');
      return [`${callee}(`, `  ${action},`, ...(proof ? lines(proof, 1, ',') : []), ');'];
    }
    const action = last.action === 'click' ? this.target(last.target) : led('() => ', this.action(last));
    return [...this.dialog(last), call(callee, action, proof)].flatMap((statement) => lines(statement, 0, ';'));
  }

  private dialog({ dialog }: Step): Code[] {
    return dialog
      ? [
          call(
            'app.acceptDialog',
            optional(dialog.text, (text) => this.text(text)),
          ),
        ]
      : [];
  }

  private action(step: Step): Code {
    const callee = `app.${step.action}`;
    switch (step.action) {
      case 'open':
        return call(callee, stringLiteral(step.path), this.values(step.path));
      case 'fill': {
        const value = typeof step.value === 'boolean' ? String(step.value) : this.value(step.value);
        return call(
          callee,
          this.target(step.target),
          value,
          object({ append: flag(step.append), keys: flag(step.keys) }),
        );
      }
      case 'choose': {
        const options = object({
          search: optional(step.search, (search) => this.target(search)),
          option: optional(step.option, (ref) => this.ref(ref)),
        });
        return call(callee, this.target(step.target), this.value(step.value), options);
      }
      case 'upload':
        return call(callee, this.target(step.target), this.value(step.value));
      case 'press':
        return call(
          callee,
          stringLiteral(step.key),
          optional(step.target, (target) => this.target(target)),
        );
      case 'drag':
        return call(callee, this.target(step.target), this.target(step.to));
      case 'followTab':
        return call(callee);
      default:
        return call(callee, this.target(step.target));
    }
  }

  private target({ role, name, text, item, ref }: StepTarget): Code {
    const texts = item?.map((each) => this.text(each));
    const within = optional(texts, (all) => object({ item: all.length === 1 ? all[0] : array(all) }));
    const parts = {
      role: optional(role, stringLiteral),
      name: optional(name, (own) => this.text(own)),
      text: optional(text, (own) => this.text(own)),
    };
    return object({ ...parts, within, ref: this.ref(ref) }) as Code;
  }

  private write({ request, carries = [] }: Partial<StepWrite>): Record<string, Code | undefined> {
    const carried = carries.length ? array(carries.map((name) => this.name(name))) : undefined;
    return { request: optional(request, stringLiteral), values: this.values(request ?? ''), carries: carried };
  }

  private proof(proof: StepProof): Record<string, Code | undefined> {
    return {
      ...this.write(proof),
      also: optional(proof.also, (writes) => array(writes.map((write) => object(this.write(write)) as Code))),
      redirects: flag(proof.redirects),
      shows: optional(proof.shows, (name) => this.text([{ param: name }])),
      removes: optional(proof.removes, (target) => this.target(target)),
    };
  }

  private values(template: string): Code | undefined {
    return object(Object.fromEntries(placeholdersIn(template).map((name) => [name, this.name(name)])));
  }

  private ref(ref: string): string {
    return stringLiteral(`${this.operation.name}.${ref}`);
  }

  private value(text: Text): string {
    return textExpression(text, (name) => this.name(name));
  }

  /** An expression of type string, whatever the parameter's type. */
  private text(text: Text): string {
    const [only] = text;
    const parameter = this.operation.parameters.find(
      ({ name }) => text.length === 1 && typeof only === 'object' && name === only.param,
    );
    const isString = !parameter || parameter.type === 'string' || parameter.name === this.looping;
    return isString ? this.value(text) : `String(${this.value(text)})`;
  }

  private name(parameter: string): string {
    const { name, parameters } = this.operation;
    if (!parameters.some((known) => known.name === parameter))
      throw refusal(`The operation ${name} uses "${parameter}", which is not one of its parameters.`);
    return parameter === this.looping ? `each_${parameter}` : variable(parameter);
  }
}

export const statementsOf = (operation: Operation): string[] => new Printer(operation).body();
