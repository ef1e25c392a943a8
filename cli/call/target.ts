// Finds the tool that APP and TOOL name.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Deadline } from '../../runtime/base/deadline.ts';
import { refusal } from '../../runtime/base/failure.ts';
import { callTimeoutMs } from '../../runtime/base/settings.ts';
import { quote, quoteAll } from '../../runtime/base/text.ts';
import { Workspace } from '../../runtime/browser/workspace.ts';
import type { Tool } from '../../runtime/mcp/tool.ts';
import { loadServer } from '../../runtime/operations/load.ts';
import { Catalogue, holdsServer, isOriginalServer } from '../../runtime/router/catalogue.ts';
import type { Servers } from '../../runtime/router/servers.ts';
import { installedServers } from '../servers.ts';

interface App {
  tools: Tool[];
  /** The installation that it acts on. */
  url?: string;
}

/** One tool with a tab of its own. */
export interface Target {
  tool: Tool;
  url?: string;
  workspace: Workspace;
  close(): Promise<void>;
}

async function inFolder(folder: string, workspace: Workspace): Promise<App> {
  if (isOriginalServer(folder)) throw refusal(`${folder} is a server of the original AutoWebMCP. Install it first.`);
  if (!holdsServer(folder)) throw refusal(`There is no server in ${folder}.`, { notFound: true });
  if (!existsSync(join(folder, 'dist', 'commands.js')))
    await (await import('../../learner/emit/emit.ts')).buildServer(folder);
  const url = process.env.WEBMCP_APP_URL || undefined;
  const { manifest, tools } = await loadServer(folder, workspace, { url });
  return { tools, url: url ?? manifest.url };
}

async function appNamed(name: string, servers: Servers): Promise<App> {
  const isPath = /[\\/]|^\./.test(name) || (holdsServer(name) && !(await Catalogue.current()).apps.has(name));
  if (isPath) return inFolder(resolve(name), servers.workspace);
  const tools = await Deadline.run(callTimeoutMs(), (deadline) => servers.tools(name, deadline));
  const { app, entry, folder } = (await Catalogue.current()).server(name);
  return process.env.WEBMCP_APP_URL ? inFolder(folder, servers.workspace) : { tools, url: entry.url ?? app.entry.url };
}

export async function openTarget(appName: string, toolName: string): Promise<Target> {
  const workspace = new Workspace();
  const servers = installedServers(workspace);
  const close = (): Promise<void> => servers.close().then(() => workspace.close());
  try {
    const { tools, url } = await appNamed(appName, servers);
    const tool = tools.find(({ name }) => name === toolName);
    if (tool) return { tool, url, workspace, close };
    const names = tools.map(({ name }) => name);
    throw refusal(`${appName} has no tool named ${quote(toolName)}. It has ${quoteAll(names, 60)}.`, {
      notFound: true,
    });
  } catch (error) {
    await close();
    throw error;
  }
}
