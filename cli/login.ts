import { createInterface } from 'node:readline';
import { Deadline } from '../runtime/base/deadline.ts';
import { refusal } from '../runtime/base/failure.ts';
import { callTimeoutMs } from '../runtime/base/settings.ts';
import { signInByHand } from '../runtime/browser/launch/control.ts';
import { dataMode } from '../runtime/browser/launch/settings.ts';
import type { Tab } from '../runtime/browser/tab.ts';
import { Workspace } from '../runtime/browser/workspace.ts';
import { Catalogue } from '../runtime/router/catalogue.ts';
import { type OutputOptions, report } from './report.ts';

async function addressOf(appOrUrl: string): Promise<string> {
  if (/^https?:\/\//i.test(appOrUrl)) return appOrUrl;
  const { app, entry } = (await Catalogue.current()).server(appOrUrl);
  const url = entry.url ?? app.entry.url;
  if (!url) throw refusal(`${app.name} is not bound to an address. Run: webmcp install ${app.name} --url URL`);
  return url;
}

function personIsDone(tab: Tab): Promise<void> {
  const keyboard = createInterface(process.stdin);
  return new Promise<void>((resolve) => {
    keyboard.once('line', () => resolve());
    tab.session.onEnd(() => resolve());
  }).finally(() => keyboard.close());
}

async function signIn(appOrUrl: string): Promise<{ success: true; url: string; profile?: string }> {
  if (dataMode() === 'sandbox') throw refusal('With DATA_MODE=sandbox, a sign-in would end with this command.');
  const url = await addressOf(appOrUrl);
  const workspace = new Workspace();
  try {
    const { next, profile } = await Deadline.run(callTimeoutMs(), (deadline) => signInByHand(workspace, url, deadline));
    const tab = await workspace.tab();
    console.error(`${next}\nThen close that tab, or press Enter here.`);
    await personIsDone(tab);
    return { success: true, url: tab.url, profile };
  } finally {
    await workspace.close();
  }
}

export const login = (appOrUrl: string, options: OutputOptions): Promise<void> =>
  report(
    options,
    () => signIn(appOrUrl),
    ({ profile }) => [`Any sign-in that you made is kept in ${profile ?? 'that browser'}.`],
  );
