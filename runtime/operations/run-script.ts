// Runs a caller's script in the browser, never in Node.
import { Script } from 'node:vm';
import type { Protocol } from 'devtools-protocol';
import { Failure, messageOf, refusal } from '../base/failure.ts';
import { withoutSecrets } from '../base/secrets.ts';
import { clip } from '../base/text.ts';
import { Driver } from '../browser/driver.ts';
import { interruptScript } from '../browser/recovery.ts';
import { knownEffects } from '../control/log.ts';
import { limitsWrites } from '../control/rules.ts';
import { supervised } from '../control/supervise.ts';
import { type Call, type Result, runTool, type Tool, verbatimResults } from '../mcp/tool.ts';
import { parametersOf } from './declarations.ts';
import { showApp } from './inspect.ts';
import { forgetPage } from './reuse.ts';
import { runInHelperPage } from './script-page.ts';
import type { Callable, LearnedServer } from './server.ts';
import { type Effect, Traffic } from './traffic.ts';

/** Under the owner's rules, how long a request that a script did not wait for has to show itself. */
const LAST_REQUEST_MS = 1000;
const LONGEST_THROWN = 20_000;

export interface Offered {
  operation: Callable;
  tool: Tool;
}

/** The script as the source of an async function. A lone expression is returned. It is only parsed here, not run. */
function asFunction(script: string, names: string[]): string {
  const head = `async ({ ${names.join(', ')} }) =>`;
  let problem: unknown;
  for (const source of [`${head} (\n${script.trim().replace(/;$/, '')}\n)`, `${head} {{\n${script}\n}}`]) {
    try {
      new Script(`(${source})`);
      return source;
    } catch (error) {
      problem = error;
    }
  }
  throw refusal(`The script has a syntax error: ${messageOf(problem)}`, { step: 'arguments', effect: 'none' });
}

export function valueOrThrow({ result, exceptionDetails }: Protocol.Runtime.EvaluateResponse): unknown {
  if (!exceptionDetails) return result.value;
  const { description, value } = exceptionDetails.exception ?? {};
  const thrown = description?.split('\n    at ')[0] ?? JSON.stringify(value) ?? 'undefined';
  throw new Failure('unknown', `The script threw ${clip(thrown, LONGEST_THROWN)}`);
}

function namedArguments(operation: Callable, args: unknown[]): unknown {
  const [first] = args;
  if (args.length === 1 && typeof first === 'object' && first !== null && !Array.isArray(first)) return first;
  const parameters = parametersOf(operation);
  if (args.length > parameters.length)
    throw refusal(`${operation.name} takes ${parameters.length} arguments, not ${args.length}.`, { effect: 'none' });
  return Object.fromEntries(args.flatMap((value, index) => (value === null ? [] : [[parameters[index]?.name, value]])));
}

/** One script's calls, which run one after another however the script makes them. */
class Batch {
  readonly completed: string[] = [];
  readonly failures: Failure[] = [];
  private readonly effects = new Set<Effect>();
  private queue: Promise<unknown> = Promise.resolve();
  private hasEnded = false;

  constructor(
    private readonly server: LearnedServer,
    private readonly offered: Offered[],
    private readonly call: Call,
  ) {}

  get effect(): Effect {
    return this.effects.has('unknown') ? 'unknown' : this.effects.has('partial') ? 'partial' : 'none';
  }

  request(name: string, args: unknown[]): Promise<unknown> {
    const failuresWhenAsked = this.failures.length;
    const result = this.queue.then(() => {
      // Calls made together, as with Promise.all, stop at the first that fails.
      if (this.hasEnded || this.failures.length > failuresWhenAsked)
        throw refusal(`${name} was not run, since an earlier call failed.`);
      return name === 'inPage'
        ? this.inPage(`(${String(args[0])})(...${JSON.stringify(args.slice(1))})`)
        : this.operate(name, args);
    });
    this.queue = result.catch(() => {});
    return result;
  }

  /** Waits for the calls that the script did not wait for, or with `abandon` only for the one that is running. */
  async finish(abandon: boolean): Promise<void> {
    this.hasEnded = abandon;
    await this.queue;
    this.hasEnded = true;
  }

  async inPage(expression: string): Promise<unknown> {
    const evaluate = async (): Promise<{ value: unknown }> => ({ value: await this.evaluate(expression) });
    return (await supervised(this.server.workspace, 'acting', this.call.deadline, evaluate)).value;
  }

  private async evaluate(expression: string): Promise<unknown> {
    const { deadline } = this.call;
    const tab = await deadline.race(this.server.workspace.tab());
    const traffic = new Traffic(undefined);
    return Driver.use(tab, deadline, async (driver) => {
      driver.answerDialog = ({ type }) => ({ accept: type === 'alert' || type === 'beforeunload' });
      await showApp(this.server, driver);
      await driver.mainFrame();
      forgetPage(tab);
      if (tab.gate) await deadline.race(tab.gate.admitScript());
      traffic.follow(tab);
      traffic.firstInputAt = performance.now();
      deadline.waitingFor = 'the script to end';
      try {
        const answer = await driver.send('Runtime.evaluate', { expression, awaitPromise: true, returnByValue: true });
        if (tab.gate) await driver.settle({ withinMs: LAST_REQUEST_MS });
        return valueOrThrow(answer);
      } catch (error) {
        // Nothing short of closing the tab stops a script that loops through timers.
        if (deadline.expired) {
          interruptScript(tab.session);
          void tab.close();
        }
        throw error;
      } finally {
        traffic.stop();
        if (!limitsWrites()) this.effects.add(deadline.expired || !tab.alive ? 'unknown' : traffic.effect);
      }
    });
  }

  private async operate(name: string, args: unknown[]): Promise<Result> {
    const { operation, tool } = this.offered.find((each) => each.tool.name === name) ?? {};
    if (!operation || !tool) throw refusal(`There is no operation named ${name}.`);
    try {
      const result = await runTool(tool, namedArguments(operation, args), this.call);
      this.completed.push(name);
      if (operation.kind === 'write') this.effects.add('partial');
      this.call.progress(`${this.completed.length} done, the last ${name}`);
      return withoutSecrets(result);
    } catch (error) {
      const failure = Failure.from(error).with({
        operation: name,
        index: this.completed.length + this.failures.length,
      });
      this.effects.add((failure.details.effect as Effect | undefined) ?? 'unknown');
      this.failures.push(failure);
      throw failure;
    }
  }
}

export async function runScript(
  server: LearnedServer,
  offered: Offered[],
  script: string,
  call: Call,
): Promise<Result> {
  const mentioned = new Set(script.match(/\w+/g));
  const names = offered.map(({ tool }) => tool.name).filter((name) => mentioned.has(name));
  const source = asFunction(script, ['inPage', ...names]);
  const batch = new Batch(server, offered, call);
  const progress = (): Result => ({ effect: batch.effect, completed: batch.completed });
  let value: unknown;
  try {
    value = names.length
      ? await runInHelperPage(
          server.workspace,
          source,
          ['inPage', ...names],
          (name, args) => batch.request(name, args),
          call.deadline,
        ).then(valueOrThrow)
      : await batch.inPage(`(${source})({ inPage: (run, ...args) => run(...args) })`);
  } catch (error) {
    await batch.finish(true);
    const cause = batch.failures.findLast(
      (failure) => call.deadline.expired || messageOf(error).includes(failure.message),
    );
    const failure = cause ?? Failure.from(error);
    throw failure.with({ step: failure.details.step ?? 'script', ...progress() });
  }
  const handled = batch.failures.length;
  await batch.finish(false);
  const unhandled = batch.failures[handled];
  if (unhandled) throw unhandled.with(progress());
  const fields =
    typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Result) : { result: value };
  if (fields.success === false)
    throw new Failure('unknown', 'The script reported that it failed.', {
      result: value,
      step: 'script',
      ...progress(),
    });
  const failed = handled
    ? { failed: withoutSecrets(batch.failures.map((failure) => ({ ...failure.toJSON(), steps: undefined }))) }
    : {};
  const result = { ...fields, success: true, ...failed };
  verbatimResults.add(result);
  knownEffects.set(result, batch.effect === 'partial' ? 'done' : batch.effect);
  return result;
}
