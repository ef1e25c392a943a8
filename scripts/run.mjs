// Runs a TypeScript entry point of the repository: node scripts/run.mjs FILE [ARGS...]
import { rmSync } from 'node:fs';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { forNode } from './bundling.mjs';

const [entry] = process.argv.splice(2, 1);
const output = new URL(`../.cache/${basename(entry, '.ts')}-${process.pid}.mjs`, import.meta.url);
await build({
  ...forNode,
  entryPoints: [entry],
  outfile: fileURLToPath(output),
  packages: 'external',
  sourcemap: 'inline',
});
process.once('exit', () => rmSync(output, { force: true }));
process.setSourceMapsEnabled(true);
await import(output.href);
