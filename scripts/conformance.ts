// Runs the MCP conformance scenarios that apply to us against `webmcp serve --http`. The suite is fetched by npx.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const SUITE = '@modelcontextprotocol/conformance@0.1.13';
const SCENARIOS = [
  'server-initialize',
  'ping',
  'tools-list',
  'prompts-list',
  'dns-rebinding-protection',
  'server-sse-multiple-streams',
];

const home = mkdtempSync(join(tmpdir(), 'webmcp-conformance-'));
// The suite cannot send a token.
const server = spawn(process.execPath, ['dist/webmcp.js', 'serve', '--http', '0', '--no-auth'], {
  env: { ...process.env, WEBMCP_HOME: home },
});
try {
  const [said] = await once(server.stderr, 'data');
  const url = /http:\S+/.exec(String(said))?.[0];
  if (!url) throw new Error(`The server did not start: ${said}`);
  const failed = SCENARIOS.filter((scenario) => {
    const args = ['--yes', SUITE, 'server', '--url', url, '--scenario', scenario];
    return spawnSync('npx', args, { cwd: home, stdio: 'inherit', shell: process.platform === 'win32' }).status !== 0;
  });
  console.log(failed.length ? `Failed: ${failed.join(', ')}.` : `All ${SCENARIOS.length} scenarios pass.`);
  process.exitCode = failed.length ? 1 : 0;
} finally {
  server.kill();
  rmSync(home, { recursive: true, force: true });
}
