import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse as parseJson } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { mergeJson, mergeToml } from '../../cli/setup/merge.ts';
import { folderWith, notesManifest } from '../router/notes-app.ts';
import { webmcp } from '../support/cli.ts';
import { startMcp } from '../support/mcp.ts';
import { scratchFolder } from '../support/scratch.ts';

const server = { command: 'C:\\Program Files\\node.exe', args: ['a "b"'], env: { DATA_MODE: 'sandbox' } };

function setup(user: string, args: string[], home = scratchFolder()) {
  const folders = {
    HOME: user,
    USERPROFILE: user,
    APPDATA: user,
    XDG_CONFIG_HOME: '',
    CLAUDE_CONFIG_DIR: '',
    CODEX_HOME: '',
  };
  return webmcp(home, ['setup', ...args], {
    cwd: user,
    env: { ...folders, BROWSER_WS_ENDPOINT: 'ws://127.0.0.1:1/?token=hunter2x' },
  });
}

test.runIf(process.platform === 'linux').concurrent.each([
  [['claude-code'], '.claude.json', 'mcpServers', '.claude/skills'],
  [['claude-code', '--project'], '.mcp.json', 'mcpServers', '.claude/skills'],
  [['claude-desktop'], '.config/Claude/claude_desktop_config.json', 'mcpServers', undefined],
  [['cursor'], '.cursor/mcp.json', 'mcpServers', '.cursor/skills'],
  [['VS Code'], '.config/Code/User/mcp.json', 'servers', '.copilot/skills'],
  [['codex'], '.codex/config.toml', 'mcp_servers', '.agents/skills'],
])('setup %j writes %s', async (args, file, key, skills) => {
  const user = scratchFolder();
  await setup(user, args);
  const text = readFileSync(join(user, file), 'utf8');
  const settings = file.endsWith('.toml') ? parseToml(text) : JSON.parse(text);
  expect(settings[key].webmcp).toMatchObject({ command: process.execPath, args: [expect.any(String), 'serve'] });
  expect(text).not.toContain('hunter2x');
  expect(skills && readdirSync(join(user, skills))).toEqual(skills && ['learn-webapp', 'webmcp']);
});

test("what --print gives starts the router, or one app's server, and writes nothing", async () => {
  const [user, home] = [scratchFolder(), scratchFolder()];
  await webmcp(home, ['install', folderWith({ 'manifest.json': notesManifest() }), '--url', 'http://notes.test']);
  for (const [more, name, tool] of [
    [[], 'webmcp', 'webmcp_route'],
    [['--app', 'notes'], 'notes', 'create_note'],
  ] as const) {
    const { args, env } = JSON.parse((await setup(user, ['cursor', '--print', ...more], home)).stdout).mcpServers[name];
    const started = await startMcp(args, env);
    await started.close();
    expect(started.tools.map((listed) => listed.name)).toContain(tool);
  }
  expect(readdirSync(user)).toEqual([]);
});

test('damaged settings are named and left alone', async () => {
  const user = folderWith({ '.cursor/mcp.json': '{\n"mcpServers": {' });
  const { code, stderr } = await setup(user, ['cursor']);
  expect([code, readFileSync(join(user, '.cursor/mcp.json'), 'utf8')]).toEqual([1, '{\n"mcpServers": {']);
  expect(stderr).toMatch(/mcp.json was left as it is.*line 2/);
  expect(existsSync(join(user, '.cursor/skills'))).toBe(false);
});

test('JSON settings keep their comments and other entries', () => {
  const before =
    '// Mine\n{\n\t"servers": {\n\t\t"other": { "command": "x" }, // keep\n\t\t"webmcp": { "command": "old", "env": { "A": "1" } },\n\t},\n}\n';
  const after = mergeJson(before, 'servers', 'webmcp', server);
  expect(parseJson(after).servers).toEqual({
    other: { command: 'x' },
    webmcp: { ...server, env: { A: '1', ...server.env } },
  });
  expect(after).toMatch(/^\/\/ Mine\n.*\/\/ keep/s);
  expect(mergeJson(after, 'servers', 'webmcp', server)).toBe(after);
});

test('TOML settings keep their comments and other entries', () => {
  const theirs = '# About other\n[mcp_servers.other]\ncommand = "x" # keep\n';
  const before = `model = "m"\n[mcp_servers."webmcp"]\ncommand = "o#ld" # mine\nenabled = true\n[mcp_servers.webmcp.env]\nA = "1"\n${theirs}`;
  const after = mergeToml(before, 'mcp_servers', 'webmcp', server);
  const ours = { ...server, enabled: true, env: { A: '1', ...server.env } };
  expect(parseToml(after)).toEqual({ model: 'm', mcp_servers: { other: { command: 'x' }, webmcp: ours } });
  expect(after).toContain(`# mine\n${theirs}`);
  expect(mergeToml(after, 'mcp_servers', 'webmcp', server)).toBe(after);
});
