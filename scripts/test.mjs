// `npm test` checks everything; `npm test -- FILTER` runs only the tests that match.
import { node, npmRun, setUp } from './setup.mjs';

const filters = process.argv.slice(2);
await setUp();
if (!filters.length) for (const script of ['lint', 'typecheck']) npmRun(script);
node(['node_modules/vitest/vitest.mjs', 'run', ...filters]);
