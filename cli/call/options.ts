import { type Command, Option } from 'commander';
import { wholeNumber } from '../numbers.ts';

const FORMATS = ['table', 'json', 'csv'] as const;

export type Format = (typeof FORMATS)[number];

export interface CallOptions {
  format: Format;
  onFailure?: string;
  each?: string;
  parallel: number;
  check?: boolean;
  ignoreColumn?: string[];
  redo?: number[];
  edited?: boolean;
  restart?: boolean;
}

export const OPTIONS_OF_EACH = ['parallel', 'check', 'ignoreColumn', 'redo', 'edited', 'restart'];

const lines = (text: string, before: number[] = []): number[] => [
  ...before,
  ...text.split(',').map(wholeNumber(1, 1e9)),
];
const another = (name: string, before: string[] = []): string[] => [...before, name];

/** The tool's own flags are known only once it is loaded, so everything after APP is left unparsed here. */
export function addCallCommand(program: Command): void {
  program
    .enablePositionalOptions()
    .command('call')
    .description('run one operation, once or for each row of a file')
    .argument('<app>', 'an installed app, or the folder of a server')
    .argument('<tool>')
    .argument('[values...]', '--NAME VALUE for each parameter; --help after the tool lists them')
    .option('--json', 'the same as --format json')
    .addOption(new Option('--format <format>', 'how to print the result').choices(FORMATS).default('table'))
    .option('--on-failure <folder>', 'leave a screenshot and the step list of a failed call here')
    .option('--each <file>', 'run once for each row of this CSV or JSON Lines file')
    .option('--parallel <count>', 'with --each: rows at once', wholeNumber(1, 64), 1)
    .option('--check', 'with --each: print the rows as they were read, and run none')
    .option('--ignore-column <name>', 'with --each: a column that is no parameter', another)
    .option('--redo <lines>', 'with --each: run the rows on these lines again, such as 4,17', lines)
    .option('--edited', 'with --each: run rows that were changed after they ran')
    .option('--restart', 'with --each: forget earlier runs of this file')
    .passThroughOptions()
    .action(async (app, tool, words, _, command) => (await import('./call.ts')).call(app, tool, words, command));
}
