// `webmcp call`
import type { Command } from 'commander';
import { Failure, refusal } from '../../runtime/base/failure.ts';
import { quote } from '../../runtime/base/text.ts';
import { checkedArguments, type Result, type Tool } from '../../runtime/mcp/tool.ts';
import { columns, exitWhenWritten, plain, reportFailure } from '../report.ts';
import { readFlags } from './flags.ts';
import { type CallOptions, type Format, OPTIONS_OF_EACH } from './options.ts';
import { isRowList, printJson, printRows } from './print.ts';
import { prepare, runOnce } from './run.ts';
import { openTarget, type Target } from './target.ts';

function usageOf({ name, description, inputSchema: { properties = {}, required = [] } }: Tool): string {
  const parameters = Object.entries(properties).map(([parameter, schema]) => {
    const about = typeof schema.description === 'string' ? schema.description : '';
    return [`  --${parameter}`, String(schema.type), required.includes(parameter) ? 'required' : '', about];
  });
  return plain([`${name}: ${description}`, ...columns(parameters)].join('\n'));
}

function optionsOf(command: Command): CallOptions {
  const options = command.opts<CallOptions & { json?: boolean }>();
  return options.json ? { ...options, format: 'json' } : options;
}

function printResult(result: Result, format: Format): void {
  const { success: _, rows, ...facts } = result;
  if (format === 'json') return printJson(result);
  if (isRowList(rows)) {
    printRows(rows, format);
    if (!rows.length) console.error('No rows.');
    if (facts.truncated) console.error('There are more rows: raise --limit.');
  } else if (format === 'csv') {
    printRows([result], format);
  } else {
    const lines = Object.entries(facts)
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`);
    console.log(plain(['Done.', ...lines].join('\n')));
  }
}

async function callWith(target: Target, app: string, words: string[], command: Command): Promise<void> {
  const { tool } = target;
  const { input, rest } = readFlags(tool.inputSchema, words);
  if (rest.includes('--help') || rest.includes('-h')) return console.log(usageOf(tool));
  const { operands, unknown } = command.parseOptions(rest);
  const [stray] = [...operands, ...unknown];
  if (stray !== undefined)
    throw refusal(`${quote(stray.split('=')[0] ?? '')} is not a parameter or an option.\n${usageOf(tool)}`);
  const options = optionsOf(command);
  if (options.each !== undefined) {
    const job = { file: options.each, target, defaults: input, openAnother: () => openTarget(app, tool.name) };
    return (await import('./each.ts')).callEach(job, options);
  }
  const misplaced = command.options.find((option) => {
    const name = option.attributeName();
    return OPTIONS_OF_EACH.includes(name) && command.getOptionValueSource(name) === 'cli';
  });
  if (misplaced) throw refusal(`${misplaced.long} needs --each.`);
  await checkedArguments(tool, input);
  await prepare(target);
  printResult(await runOnce(target, input, options.onFailure), options.format);
}

/** What a person needs to know besides the error itself. */
function notesOn({ effect, step, screenshot, stepList, noEvidence }: Result): string[] {
  const notes = { step, effect, screenshot, steps: stepList, 'no evidence': noEvidence };
  return Object.entries(notes).flatMap(([name, value]) => (typeof value === 'string' ? `${name}: ${value}` : []));
}

export async function call(app: string, toolName: string, words: string[], command: Command): Promise<void> {
  let target: Target | undefined;
  try {
    target = await openTarget(app, toolName);
    await callWith(target, app, words, command);
  } catch (error) {
    const failure = Failure.from(error);
    const json = optionsOf(command).format === 'json' || words.includes('--json');
    reportFailure(failure, { json }, notesOn(failure.details));
  } finally {
    await target?.close();
    exitWhenWritten();
  }
}
