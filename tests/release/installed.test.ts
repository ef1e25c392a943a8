// Installs the package into an empty project, as a user would. `npm run test:release` also installs it from git.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startBoard } from '../safety/board.ts';
import { startBrowser, type TestBrowser } from '../support/browser.ts';
import { startMcp } from '../support/mcp.ts';
import { scratchFolder } from '../support/scratch.ts';

const INSTALL_MS = 600_000;
const NATIVE_APP = `import { box, createServer, type Element } from 'webmcp-learner/native';
const view = (): Element => box({}, []);
// @ts-expect-error The types are real ones.
const wrong: Element = 1;
const server = await createServer(view, { port: 0 });
console.log(server.url, wrong);
await server.close();
`;

let browser: TestBrowser;
let board: Awaited<ReturnType<typeof startBoard>>;

// On Windows, npm and what it installs are scripts that only a shell runs.
const run = async (command: string, args: string[], cwd: string, env = {}) =>
  (
    await promisify(execFile)(command, args, {
      cwd,
      env: { ...process.env, ...env },
      shell: process.platform === 'win32',
    })
  ).stdout;

/** Packs a copy, because npm would build again here, under the feet of other tests. */
async function packed() {
  const folder = scratchFolder();
  const { scripts: _, ...manifest } = JSON.parse(readFileSync('package.json', 'utf8'));
  for (const path of [...manifest.files, 'LICENSE'].filter(existsSync))
    cpSync(path, join(folder, path), { recursive: true });
  writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest));
  return join(folder, (await run('npm', ['pack', '--silent'], folder)).trim());
}

async function useInstalled(source: string) {
  const project = scratchFolder();
  writeFileSync(join(project, 'package.json'), '{ "type": "module", "private": true }');
  await run('npm', ['install', '--prefer-offline', '--no-audit', '--no-fund', source], project);
  const installed = join(project, 'node_modules/webmcp-learner');

  const env = { CHROME_CDP_URL: browser.url, WEBMCP_HOME: scratchFolder() };
  const router = await startMcp([join(installed, 'dist/webmcp.js'), 'serve'], env);
  onTestFinished(router.close);
  await router.must('learn_start', { app: 'board', url: board.url });
  await router.must('geometra_submit_form', {
    valuesByLabel: { Title: 'Figs' },
    submit: { role: 'button', name: 'Add' },
  });
  await router.must('learn_stop', { name: 'add_card' });
  const { path } = await router.must('learn_generate', { app: 'board' });
  await run(join(project, 'node_modules/.bin/webmcp'), ['call', 'board', 'add_card', '--title', 'Dates'], project, env);
  expect(board.writes.splice(0)).toEqual(['add Figs', 'add Dates']);

  for (const folder of [installed, path]) {
    const notices = readFileSync(join(folder, 'dist/THIRD-PARTY-NOTICES.txt'), 'utf8');
    for (const name of ['@modelcontextprotocol/sdk', 'ajv', 'ws', 'dom-accessibility-api'])
      expect(notices).toMatch(new RegExp(`^${name} [\\d.]+ .*\\n\\n[^-]*Copyright`, 'm'));
  }

  writeFileSync(join(project, 'app.ts'), NATIVE_APP);
  const compiler = [
    resolve('node_modules/typescript/bin/tsc'),
    '--strict',
    '--module',
    'nodenext',
    '--target',
    'es2022',
  ];
  await run('node', [...compiler, 'app.ts'], project);
  expect(await run('node', ['app.js'], project)).toMatch(/^ws:\/\//);
}

beforeAll(async () => void ([browser, board] = await Promise.all([startBrowser(), startBoard()])));
afterAll(async () => {
  board.close();
  await browser.close();
});

test('from npm pack, it learns, generates, calls and imports', async () => useInstalled(await packed()), INSTALL_MS);

// It installs every development dependency and builds, which is too slow for each run. It takes the last commit.
test.runIf(process.env.npm_lifecycle_event === 'test:release')(
  'and so it does from a git URL',
  () => useInstalled(`git+${pathToFileURL(resolve('.')).href}`),
  INSTALL_MS,
);
