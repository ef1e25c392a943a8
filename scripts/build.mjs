// Builds dist/: the command, and the runtime that is copied into every generated server.
import { execFile } from 'node:child_process';
import { chmodSync, copyFileSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { forNode, pageInputs } from './bundling.mjs';
import { noticesFor } from './notices.mjs';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
rmSync('dist', { recursive: true, force: true });

// Libraries are bundled because loading them file by file triples start-up time.
async function bundle(options) {
  const { metafile } = await build({ ...forNode, splitting: true, minify: true, metafile: true, ...options });
  const notices = noticesFor([...Object.keys(metafile.inputs), ...pageInputs]);
  writeFileSync(`${options.outdir}/THIRD-PARTY-NOTICES.txt`, notices);
}

// A process of its own, found beside whichever bundle launches a browser.
const keeper = 'runtime/browser/launch/keeper.ts';

await Promise.all([
  bundle({
    entryPoints: { webmcp: 'cli/main.ts', keeper, 'find-browser': 'runtime/browser/launch/find-browser.ts' },
    outdir: 'dist',
    external: ['ts-morph', 'handlebars'],
  }),
  bundle({
    entryPoints: { runtime: 'runtime/operations/standalone.ts', keeper },
    outdir: 'dist/server-runtime',
  }),
  build({ ...forNode, entryPoints: ['runtime/native/index.ts'], outdir: 'dist/native', packages: 'external' }),
  promisify(execFile)(process.execPath, [
    'node_modules/typescript/bin/tsc',
    '-p',
    'runtime/native/tsconfig.types.json',
  ]),
]);
copyFileSync('runtime/operations/api.d.ts', 'dist/server-runtime/runtime.d.ts');
chmodSync('dist/webmcp.js', 0o755);
