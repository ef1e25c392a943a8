// What `npm start` and `npm test` need on a fresh machine: dependencies, a build and a browser.
import { spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const at = (path) => new URL(`../${path}`, import.meta.url);

/** Runs a command line in the checkout. Its output goes to stderr, since stdout may be carrying MCP. */
const succeeds = (line, env) =>
  spawnSync(line, { cwd: root, shell: true, stdio: ['ignore', 2, 2], env: { ...process.env, ...env } }).status === 0;

function fail(message) {
  console.error(message);
  process.exit(1);
}

/** `folder` is that of a package in the checkout. */
export function installDependencies(folder = '.') {
  const installed = statSync(at(`${folder}/node_modules/.package-lock.json`), { throwIfNoEntry: false });
  if (installed && installed.mtimeMs >= statSync(at(`${folder}/package-lock.json`)).mtimeMs) return;
  if (!succeeds(`npm ci --prefix ${folder} --include=dev --ignore-scripts --no-audit --no-fund`))
    fail('Could not install dependencies.');
}

async function installBrowser() {
  const { findBrowser } = await import('../dist/find-browser.js');
  if (findBrowser()) return;
  const debian = 'apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium';
  const isDebian = existsSync('/etc/debian_version');
  if (isDebian && process.getuid() === 0 && succeeds(debian, { DEBIAN_FRONTEND: 'noninteractive' }) && findBrowser())
    return;
  const download = 'npx playwright-core install --no-shell chromium';
  if (succeeds(download, { PLAYWRIGHT_DOWNLOAD_CONNECTION_TIMEOUT: '10000' }) && findBrowser()) return;
  fail(`No Chrome, Chromium or Edge was found. Run: ${isDebian ? 'sudo apt-get install chromium' : download}`);
}

export async function setUp() {
  installDependencies();
  if (!succeeds('node scripts/build.mjs')) fail('The build failed.');
  await installBrowser();
}

/** Runs Node with these arguments, and ends this process if that fails. */
export function node(args, options) {
  const { status } = spawnSync(process.execPath, args, { cwd: root, stdio: 'inherit', ...options });
  if (status !== 0) process.exit(status ?? 1);
}

export function npmRun(script) {
  if (!succeeds(`npm run --silent ${script}`)) process.exit(1);
}
