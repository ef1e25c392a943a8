import { access, constants, stat } from 'node:fs/promises';
import { satisfies } from 'semver';
import { engines } from '../package.json';
import { Deadline } from '../runtime/base/deadline.ts';
import { messageOf } from '../runtime/base/failure.ts';
import { withoutSecrets } from '../runtime/base/secrets.ts';
import { callTimeoutMs, homeFolder } from '../runtime/base/settings.ts';
import { privateFolder } from '../runtime/base/stored.ts';
import { httpLogins } from '../runtime/browser/launch/authentication.ts';
import { browserStatus } from '../runtime/browser/launch/control.ts';
import { extraAuthorities } from '../runtime/browser/launch/profile.ts';
import { proxies } from '../runtime/browser/launch/proxy.ts';
import { dataMode, visibleByDefault } from '../runtime/browser/launch/settings.ts';
import { Workspace } from '../runtime/browser/workspace.ts';
import { Catalogue, holdsServer, serverOf } from '../runtime/router/catalogue.ts';
import { exitWhenWritten } from './report.ts';

/** A check throws when something will not work. */
type Finding = { status: 'ok' | 'warning' | 'failed'; detail: string };

const ok = (detail: string): Finding => ({ status: 'ok', detail });
const warning = (detail: string): Finding => ({ status: 'warning', detail });

async function node(): Promise<Finding> {
  if (!satisfies(process.version, engines.node)) throw new Error(`Node ${process.version} is not ${engines.node}.`);
  return ok(process.version);
}

async function home(): Promise<Finding> {
  const folder = await privateFolder(homeFolder());
  await access(folder, constants.W_OK);
  const isOpen = process.platform !== 'win32' && ((await stat(folder)).mode & 0o077) !== 0;
  return isOpen ? warning(`Other users can look into ${folder}. Give it mode 700.`) : ok(folder);
}

async function settings(): Promise<Finding> {
  const parts = [
    `${dataMode() ?? 'lasting'} profile`,
    visibleByDefault() ? 'visible' : 'headless',
    `${callTimeoutMs()} ms a call`,
    ...proxies().map(({ scheme, proxy }) => `${scheme} through ${proxy.host}`),
    ...httpLogins().map(({ origin }) => `a login for ${origin}`),
  ];
  const { length } = await extraAuthorities();
  return ok([...parts, ...(length ? [`${length} extra certificate authorities`] : [])].join(', '));
}

async function browser(): Promise<Finding> {
  const workspace = new Workspace();
  try {
    const status = await Deadline.run(callTimeoutMs(), async (deadline) => {
      await deadline.race(workspace.tab());
      return browserStatus(workspace, deadline);
    });
    const found = `${status.browser}, ${status.launched ? `launched on ${status.profile}` : 'attached'}`;
    if (dataMode() !== 'user' || !status.launched) return ok(found);
    return warning(`${found}. Your own Chrome was not reached: allow it at chrome://inspect/#remote-debugging.`);
  } finally {
    await workspace.close();
  }
}

async function catalogue(): Promise<Finding> {
  const apps = [...(await Catalogue.current()).apps.values()].filter(({ shipped }) => !shipped);
  const missing = apps.filter((app) => !app.entry.mcps.length || !holdsServer(serverOf(app).folder));
  if (!missing.length) return ok(`${apps.length} installed`);
  return warning(`Catalogued, but not on this machine: ${missing.map(({ name }) => name).join(', ')}.`);
}

export async function doctor({ json }: { json?: boolean }): Promise<void> {
  const checks: Array<Finding & { name: string }> = [];
  for (const [name, check] of Object.entries({ node, home, settings, browser, catalogue })) {
    const finding = await check().catch((error: unknown): Finding => ({ status: 'failed', detail: messageOf(error) }));
    const { status, detail } = withoutSecrets(finding);
    checks.push({ name, status, detail });
    if (!json) console.log(`${status.padEnd(8)}${name.padEnd(11)}${detail}`);
  }
  const success = checks.every(({ status }) => status !== 'failed');
  if (json) console.log(JSON.stringify({ success, checks }));
  if (!success) process.exitCode = 1;
  exitWhenWritten();
}
