// The entry point of the runtime that is bundled into every generated server.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { messageOf } from '../base/failure.ts';
import { Workspace } from '../browser/workspace.ts';
import { serveStdio } from '../mcp/server.ts';
import type * as api from './api.d.ts';
import { toolsOf } from './declarations.ts';
import { MANIFEST_FILE, MANIFEST_FORMAT, type Manifest } from './manifest.ts';
import { callablesOf, type LearnedServer } from './server.ts';

/** The manifest was checked when the server was built. Checking it again would double the time to start. */
function serverIn(folder: URL, ...code: [Parameters<typeof api.serve>[1], api.Overrides]): LearnedServer {
  const manifest = JSON.parse(readFileSync(new URL(MANIFEST_FILE, folder), 'utf8')) as Manifest;
  if (manifest.formatVersion !== MANIFEST_FORMAT) throw new Error('it is in the format of another release');
  return {
    manifest,
    operations: callablesOf(manifest, ...code),
    workspace: new Workspace(),
    url: process.env.WEBMCP_APP_URL || manifest.url,
  };
}

export const serve: typeof api.serve = async (folder, commands, overrides) => {
  try {
    const server = serverIn(folder, commands, overrides);
    const { app, version } = server.manifest;
    await serveStdio({ name: `${app}-mcp`, version, tools: toolsOf(server), close: () => server.workspace.close() });
  } catch (error) {
    console.error(
      `The server described by ${fileURLToPath(new URL(MANIFEST_FILE, folder))} cannot start: ${messageOf(error)}`,
    );
    process.exitCode = 1;
  }
};
