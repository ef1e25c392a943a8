// Runs server.ts from a fresh clone. It needs the repository's dependencies, but no build and no browser.
import { fileURLToPath } from 'node:url';
import { installDependencies } from '../../scripts/setup.mjs';

installDependencies();
process.argv.splice(2, 0, fileURLToPath(new URL('server.ts', import.meta.url)));
await import('../../scripts/run.mjs');
