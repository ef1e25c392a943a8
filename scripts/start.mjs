// `npm start` shows the main job on a real wiki; `npm start -- ARGS` runs `webmcp ARGS`.
import { fileURLToPath } from 'node:url';
import { node, setUp } from './setup.mjs';

const args = process.argv.slice(2);
await setUp();
if (args.length) {
  const command = fileURLToPath(new URL('../dist/webmcp.js', import.meta.url));
  node([command, ...args], { cwd: process.env.INIT_CWD ?? process.cwd() });
} else {
  node(['scripts/run.mjs', 'demos/wiki/main.ts']);
}
