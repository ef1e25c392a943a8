#!/usr/bin/env node
import { Command } from 'commander';
import { messageOf } from '../runtime/base/failure.ts';
import { withoutSecrets } from '../runtime/base/secrets.ts';
import { VERSION } from '../runtime/base/version.ts';

// Each command's code is loaded only when it runs, to keep start-up short.
const program = new Command('webmcp').description('Learn web apps and serve them to agents over MCP.').version(VERSION);

program
  .command('serve')
  .description('run the router as an MCP server')
  .action(async () => (await import('./serve.ts')).serve());

try {
  await program.parseAsync();
} catch (error) {
  console.error(withoutSecrets(messageOf(error)));
  process.exitCode = 1;
}
