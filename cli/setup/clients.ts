import { homedir } from 'node:os';
import { join } from 'node:path';
import { refusal } from '../../runtime/base/failure.ts';
import { essence, quote } from '../../runtime/base/text.ts';

/** Where a client keeps its settings and its skills, for the user or for one project. */
export interface Place {
  settings: string;
  skills?: string;
}

export interface Client {
  /** The key that holds its MCP servers. */
  key: string;
  user: Place;
  project?: Place;
}

function configFolder(): string {
  if (process.platform === 'darwin') return join(homedir(), 'Library/Application Support');
  if (process.platform === 'win32') return process.env.APPDATA || join(homedir(), 'AppData/Roaming');
  return process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
}

function clients(): Record<string, Client> {
  const home = homedir();
  const { CLAUDE_CONFIG_DIR: claudeFolder, CODEX_HOME: codexFolder } = process.env;
  return {
    'claude-code': {
      key: 'mcpServers',
      user: {
        settings: join(claudeFolder || home, '.claude.json'),
        skills: join(claudeFolder || join(home, '.claude'), 'skills'),
      },
      project: { settings: '.mcp.json', skills: '.claude/skills' },
    },
    'claude-desktop': {
      key: 'mcpServers',
      user: { settings: join(configFolder(), 'Claude/claude_desktop_config.json') },
    },
    cursor: {
      key: 'mcpServers',
      user: { settings: join(home, '.cursor/mcp.json'), skills: join(home, '.cursor/skills') },
      project: { settings: '.cursor/mcp.json', skills: '.cursor/skills' },
    },
    vscode: {
      key: 'servers',
      user: { settings: join(configFolder(), 'Code/User/mcp.json'), skills: join(home, '.copilot/skills') },
      project: { settings: '.vscode/mcp.json', skills: '.github/skills' },
    },
    codex: {
      key: 'mcp_servers',
      user: {
        settings: join(codexFolder || join(home, '.codex'), 'config.toml'),
        skills: join(home, '.agents/skills'),
      },
      project: { settings: '.codex/config.toml', skills: '.agents/skills' },
    },
  };
}

/** `VS Code`, `vs-code` and `vscode` are the same client. */
export function clientNamed(name: string): Client {
  const known = clients();
  const [, client] = Object.entries(known).find(([candidate]) => essence(candidate) === essence(name)) ?? [];
  if (!client) throw refusal(`${quote(name)} is not a known client. Use ${Object.keys(known).join(', ')}.`);
  return client;
}
