// Starts the browser's process. Only the keeper uses this.
import { type ChildProcess, spawn } from 'node:child_process';
import { readlink } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { type Failure, refusal } from '../../base/failure.ts';
import { announcedSocket } from './attach.ts';
import { findBrowser } from './find-browser.ts';
import { isRunning } from './keeper-record.ts';
import { prepareProfile } from './profile.ts';
import { proxyFlags } from './proxy.ts';

const START_MS = 60_000;
const POLL_MS = 25;
/** Chrome hands over to the browser that holds the profile and leaves with one of these codes. */
const PROFILE_IN_USE = [0, 21];

const UNWANTED_FEATURES = [
  'AutofillServerCommunication',
  'BackForwardCache',
  'CalculateNativeWinOcclusion',
  'IntensiveWakeUpThrottling',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'Translate',
  // Each costs processor time on every navigation: a new frame host, and pages for the address bar's suggestions.
  'RenderDocument',
  'WebUIOmniboxAimPopup',
  'WebUIOmniboxPopup',
  // Closing the last window would drop the profile, and its session cookies with it.
  'DestroyProfileOnBrowserClose',
];

const FLAGS = [
  '--remote-debugging-port=0',
  '--enable-features=WebMCP',
  `--disable-features=${UNWANTED_FEATURES.join(',')}`,
  '--disable-back-forward-cache',
  // Idle QUIC connections cannot be closed, so a write could not be given a new one.
  '--disable-quic',
  // The browser lives on with no window, and keeps session cookies from one run to the next.
  '--no-startup-window',
  '--restore-last-session',
  '--hide-crash-restore-bubble',
  '--no-first-run',
  '--no-default-browser-check',
  '--disable-search-engine-choice-screen',
  // No traffic of its own.
  '--disable-background-networking',
  '--disable-breakpad',
  '--disable-client-side-phishing-detection',
  '--disable-component-update',
  '--disable-component-extensions-with-background-pages',
  '--disable-default-apps',
  '--disable-domain-reliability',
  '--disable-sync',
  '--metrics-recording-only',
  '--no-pings',
  // The flags above leave on-demand component updates and a check for Google accounts, which these send nowhere.
  '--component-updater=url-source=data:',
  '--gaia-config-contents={"urls":{"list_accounts_url":{"url":"data:,"}}}',
  // Each client's tab runs at full speed, whichever is in front.
  '--disable-background-timer-throttling',
  '--disable-backgrounding-occluded-windows',
  '--disable-renderer-backgrounding',
  '--disable-ipc-flooding-protection',
];

function flagsFor(profile: string, visible: boolean): string[] {
  const flags = [...FLAGS, ...proxyFlags(), `--user-data-dir=${profile}`];
  if (!visible) flags.push('--headless', '--window-size=1280,1000', '--screen-info={1280x1000}');
  if (process.getuid?.() === 0) flags.push('--no-sandbox');
  // A Linux keyring is out of reach without a desktop session, and Chrome drops the cookies it cannot decrypt.
  if (!process.env.CHROME_USER_DATA_DIR) flags.push('--password-store=basic');
  return flags;
}

const inUse = (profile: string): Failure =>
  refusal(`Another browser is using the profile ${profile} and does not allow debugging. Close it and try again.`);

/** On Linux and macOS, a link to `host-pid` marks a profile that is open. */
async function isOpen(profile: string): Promise<boolean> {
  const [, host, pid] = /^(.*)-(\d+)$/.exec(await readlink(join(profile, 'SingletonLock')).catch(() => '')) ?? [];
  return host === hostname() && isRunning(Number(pid));
}

/** Ends the browser along with the script that wraps it. */
export function killChrome(child: ChildProcess): void {
  try {
    process.kill(process.platform === 'win32' ? Number(child.pid) : -Number(child.pid), 'SIGKILL');
  } catch {
    // It has already gone.
  }
}

export async function startChrome(
  profile: string,
  visible: boolean,
): Promise<{ child: ChildProcess; socketUrl: string }> {
  const program = findBrowser();
  if (!program) throw refusal('No Chrome, Chromium or Edge was found. Install one, or set CHROME_PATH.');
  if (!(await isOpen(profile))) await prepareProfile(profile);
  const child = spawn(program, flagsFor(profile, visible), { detached: true, stdio: ['ignore', 'ignore', 'pipe'] });
  let said = '';
  let failure: Failure | undefined;
  child.stderr.on('data', (chunk) => (said = (said + chunk).slice(-2000)));
  child.on('error', (error) => (failure = refusal(`The browser ${program} cannot be run: ${error.message}`)));
  child.on('close', (code) => {
    const lastWords = said.trim().split('\n').slice(-4).join(' ');
    failure ??= PROFILE_IN_USE.includes(code ?? -1)
      ? inUse(profile)
      : refusal(`The browser ${program} ended as it started. ${lastWords}`.trim());
  });
  const givesUpAt = performance.now() + START_MS;
  while (!failure && performance.now() < givesUpAt) {
    // A wrapper script may hide the browser's output, or give it another profile.
    const socketUrl = /DevTools listening on (ws:\S+)\s/.exec(said)?.[1] ?? (await announcedSocket(profile));
    if (socketUrl) return { child, socketUrl };
    await pause(POLL_MS);
  }
  killChrome(child);
  throw failure ?? refusal(`The browser ${program} did not start within ${START_MS / 1000} s.`);
}
