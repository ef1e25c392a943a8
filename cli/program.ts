import { Command } from 'commander';
import { VERSION } from '../runtime/base/version.ts';
import { addCallCommand } from './call/options.ts';
import { addCatalogueCommands } from './catalogue-commands.ts';
import { wholeNumber } from './numbers.ts';

// Each command's code is loaded only when it runs, to keep start-up short.
export const program = new Command('webmcp')
  .description('Learn web apps and serve them to agents over MCP.')
  .version(VERSION);

program
  .command('serve')
  .description('run the router as an MCP server, on stdio by default')
  .option('--http <port>', 'serve Streamable HTTP on this loopback port (0 picks a free one)', wholeNumber(0, 65_535))
  .option('--no-auth', 'with --http: ask for no bearer token')
  .option('--max-clients <count>', 'with --http: the most clients at once', wholeNumber(1, 10_000), 64)
  .option('--idle <seconds>', "with --http: close a client's tabs after this long", wholeNumber(1, 1_000_000), 1800)
  .action(async (options) =>
    options.http === undefined
      ? (await import('./serve.ts')).serve()
      : (await import('./serve-http.ts')).serveOverHttp(options),
  );

program
  .command('learn')
  .description('open an app with a toolbar, record tasks in it, and generate its server')
  .argument('<url>')
  .option('--app <name>', "the app's name (default: one taken from the address)")
  .option('--explore', 'find the operations with no demonstration, and without writing to the app')
  .option('--budget <seconds>', 'with --explore: how long to look (default: 100)', wholeNumber(1, 3600))
  .option('--approve <names...>', 'with --explore: also generate these destructive operations')
  .option('--json', 'with --explore: print the result as JSON')
  .action(async (url, options) => (await import('./learn/learn.ts')).learn(url, options));

addCatalogueCommands(program);

addCallCommand(program);

program
  .command('validate')
  .description("dry-run each of an app's operations against the live app, without writing")
  .argument('<app>')
  .option('--json', 'print the result as JSON')
  .action(async (app, options) => (await import('./validate.ts')).validate(app, options));

program
  .command('login')
  .description('open an app in the browser so that you can sign in')
  .argument('<app>', 'an installed app, or a URL')
  .option('--json', 'print the result as JSON')
  .action(async (app, options) => (await import('./login.ts')).login(app, options));

program
  .command('setup')
  .description('register the server and its skills with a client')
  .argument('<client>', 'claude-code, claude-desktop, cursor, vscode or codex')
  .option('--app <app>', "register this app's own server instead of the router")
  .option('--project', "write the working folder's settings instead of the user's")
  .option('--print', 'print the settings and write nothing')
  .action(async (client, options) => (await import('./setup/setup.ts')).setup(client, options));

program
  .command('doctor')
  .description('check the settings, the browser and the catalogue')
  .option('--json', 'print the result as JSON')
  .action(async (options) => (await import('./doctor.ts')).doctor(options));
