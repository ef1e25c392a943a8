import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Workspace } from '../browser/workspace.ts';
import type { Tool } from '../mcp/tool.ts';
import type { Command, Overrides } from './api.d.ts';
import { toolsOf } from './declarations.ts';
import type { Manifest } from './manifest.ts';
import { readManifest } from './manifest-file.ts';
import { callablesOf } from './server.ts';

/** Node keeps a module for ever, so a rebuilt one is asked for under a new name. */
async function importBuilt(folder: string, name: string): Promise<Record<string, unknown>> {
  const path = join(folder, 'dist', name);
  const { ino, ctimeMs } = await stat(path);
  return import(`${pathToFileURL(path).href}?${ino}-${ctimeMs}`);
}

/** The tools of the server in `folder`, run in this process on the workspace's tab. */
export async function loadServer(
  folder: string,
  workspace: Workspace,
  options: { url?: string } = {},
): Promise<{ manifest: Manifest; tools: Tool[] }> {
  const manifest = await readManifest(folder);
  const [commands, { overrides }] = await Promise.all([
    importBuilt(folder, 'commands.js'),
    importBuilt(folder, 'overrides.js'),
  ]);
  const operations = callablesOf(manifest, commands as Record<string, Command>, overrides as Overrides);
  return { manifest, tools: toolsOf({ manifest, operations, workspace, url: options.url ?? manifest.url }) };
}
