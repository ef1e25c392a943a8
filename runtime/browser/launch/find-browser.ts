import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

const MAC_APPS = ['Google Chrome', 'Chromium', 'Microsoft Edge'];
const WINDOWS_PROGRAMS = [
  'Google/Chrome/Application/chrome.exe',
  'Chromium/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe',
];
const LINUX_PROGRAMS = ['google-chrome-stable', 'google-chrome', 'chromium', 'chromium-browser', 'microsoft-edge'];

const macProgram = (app: string): string => `${app}.app/Contents/MacOS/${app}`;

const PLAYWRIGHT_PROGRAMS = [
  'chrome-linux64/chrome',
  'chrome-linux-arm64/chrome',
  'chrome-linux/chrome',
  `chrome-mac-arm64/${macProgram('Google Chrome for Testing')}`,
  `chrome-mac-x64/${macProgram('Google Chrome for Testing')}`,
  `chrome-mac/${macProgram('Chromium')}`,
  'chrome-win64/chrome.exe',
  'chrome-win/chrome.exe',
];

const eachIn = (folders: Array<string | undefined>, programs: string[]): string[] =>
  programs.flatMap((program) => folders.flatMap((folder) => (folder ? join(folder, program) : [])));

function installed(): string[] {
  const { env, platform } = process;
  if (platform === 'darwin')
    return eachIn(['/Applications', join(homedir(), 'Applications')], MAC_APPS.map(macProgram));
  if (platform === 'win32')
    return eachIn([env.LOCALAPPDATA, env.PROGRAMFILES, env['PROGRAMFILES(X86)']], WINDOWS_PROGRAMS);
  return eachIn((env.PATH ?? '/usr/bin').split(delimiter), LINUX_PROGRAMS);
}

function cacheFolder(): string {
  if (process.platform === 'darwin') return join(homedir(), 'Library/Caches');
  if (process.platform === 'win32') return process.env.LOCALAPPDATA || join(homedir(), 'AppData/Local');
  return process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
}

function downloadedByPlaywright(): string[] {
  const root = process.env.PLAYWRIGHT_BROWSERS_PATH || join(cacheFolder(), 'ms-playwright');
  if (!existsSync(root)) return [];
  return readdirSync(root)
    .filter((name) => /^chromium-\d+$/.test(name))
    .sort((one, other) => other.localeCompare(one, 'en', { numeric: true }))
    .flatMap((name) => eachIn([join(root, name)], PLAYWRIGHT_PROGRAMS));
}

/** The path of the browser to launch, if there is one. */
export const findBrowser = (): string | undefined =>
  process.env.CHROME_PATH || installed().find(existsSync) || downloadedByPlaywright().find(existsSync);
