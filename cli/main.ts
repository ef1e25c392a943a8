#!/usr/bin/env node
import { messageOf } from '../runtime/base/failure.ts';
import { withoutSecrets } from '../runtime/base/secrets.ts';

try {
  // This is what a client runs each time it starts, and it has no options to parse.
  if (process.argv.slice(2).join() === 'serve') await (await import('./serve.ts')).serve();
  else await (await import('./program.ts')).program.parseAsync();
} catch (error) {
  console.error(withoutSecrets(messageOf(error)));
  process.exitCode = 1;
}
