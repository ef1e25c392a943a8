import { mkdir, readFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { Deadline } from '../../runtime/base/deadline.ts';
import { messageOf, refusal } from '../../runtime/base/failure.ts';
import { packageFolder } from '../../runtime/base/package-folder.ts';
import { callTimeoutMs } from '../../runtime/base/settings.ts';
import { Workspace } from '../../runtime/browser/workspace.ts';
import { RULE_VARIABLES } from '../../runtime/control/rules.ts';
import { Catalogue } from '../../runtime/router/catalogue.ts';
import { installedServers } from '../servers.ts';
import { SKILLS, skillText } from '../skills.ts';
import { clientNamed } from './clients.ts';
import { mergeJson, mergeToml, type ServerSettings } from './merge.ts';

export interface SetupOptions {
  app?: string;
  project?: boolean;
  print?: boolean;
}

// Clients start servers with hardly any environment. Variables that can hold a secret are not written down.
const PATH_VARIABLES = ['WEBMCP_HOME', 'CHROME_USER_DATA_DIR'];
const PLAIN_VARIABLES = ['CHROME_PATH', 'BROWSER_MODE', 'DATA_MODE', 'WEBMCP_TIMEOUT_MS', 'NODE_EXTRA_CA_CERTS'];

function carriedVariables(): Record<string, string> {
  const holdsNoSecret = /^https?:\/\/[^@?/]+\/?$/.test(process.env.CHROME_CDP_URL ?? '');
  const names = [
    ...PATH_VARIABLES,
    ...PLAIN_VARIABLES,
    ...RULE_VARIABLES,
    ...(holdsNoSecret ? ['CHROME_CDP_URL'] : []),
  ];
  return Object.fromEntries(
    names.flatMap((name) => {
      const value = process.env[name];
      // An empty list of the owner's allows nothing, where a missing one allows everything.
      if (value === undefined || (!value && !RULE_VARIABLES.includes(name))) return [];
      return [[name, PATH_VARIABLES.includes(name) ? resolve(value) : value]];
    }),
  );
}

async function serverFor(appName: string | undefined): Promise<[name: string, server: ServerSettings]> {
  const started = { command: process.execPath, env: carriedVariables() };
  if (!appName) return ['webmcp', { ...started, args: [join(packageFolder(), 'dist', 'webmcp.js'), 'serve'] }];
  // Loading it downloads and builds what is missing, and refuses code that the user has not allowed.
  const workspace = new Workspace();
  const servers = installedServers(workspace);
  await Deadline.run(callTimeoutMs(), (deadline) => servers.tools(appName, deadline)).finally(() =>
    servers.close().then(() => workspace.close()),
  );
  const { app, entry, folder } = (await Catalogue.current()).server(appName);
  if (entry.url) started.env.WEBMCP_APP_URL = entry.url;
  return [app.name, { ...started, args: [folder] }];
}

async function textOf(path: string): Promise<string> {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return '';
    throw error;
  }
}

async function write(path: string, text: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFileAtomic(path, text);
  console.log(`Wrote ${path}`);
}

async function installSkills(folder: string): Promise<void> {
  for (const name of SKILLS) {
    const path = resolve(folder, name, 'SKILL.md');
    const [before, text] = [await textOf(path), skillText(name)];
    if (before === text) continue;
    if (before) await write(`${path}.old`, before);
    await write(path, text);
  }
}

export async function setup(clientName: string, { app, project, print }: SetupOptions): Promise<void> {
  const client = clientNamed(clientName);
  const place = project ? client.project : client.user;
  if (!place) throw refusal(`${clientName} has no settings for a project. Leave out --project.`);
  const path = resolve(place.settings);
  const merge = path.endsWith('.toml') ? mergeToml : mergeJson;
  const [name, server] = await serverFor(app);
  if (print) {
    console.error(`Add this to ${path}:`);
    return void process.stdout.write(merge('', client.key, name, server));
  }
  try {
    await write(path, merge(await textOf(path), client.key, name, server));
  } catch (error) {
    throw refusal(`${path} was left as it is: ${messageOf(error)}\nUse --print to see what to add by hand.`);
  }
  // The skills are about the router's tools.
  if (place.skills && !app) await installSkills(place.skills);
  console.log(`Restart the client to load the server "${name}".`);
}
