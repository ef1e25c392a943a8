// Runs `webmcp serve` for the plugin. A plugin arrives as a bare clone, so its first start installs and builds.
import { existsSync } from 'node:fs';

const command = new URL('../dist/webmcp.js', import.meta.url);
if (!existsSync(command)) await (await import('../scripts/setup.mjs')).setUp();
process.argv.push('serve');
await import(command.href);
