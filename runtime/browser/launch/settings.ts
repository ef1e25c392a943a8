import { randomUUID } from 'node:crypto';
import { join, resolve } from 'node:path';
import { refusal } from '../../base/failure.ts';
import { homeFolder } from '../../base/settings.ts';

/** All clients of one process share its throwaway profile. */
const sandboxName = randomUUID();

function choice<Word extends string>(variable: string, words: Word[]): Word | undefined {
  const text = process.env[variable]?.trim();
  const word = words.find((candidate) => candidate === text?.toLowerCase());
  if (text && !word) throw refusal(`${variable} must be ${words.join(' or ')}, not "${text}".`);
  return word;
}

export const dataMode = (): 'user' | 'sandbox' | undefined => choice('DATA_MODE', ['user', 'sandbox']);

function hasDisplay(): boolean {
  const { env, platform } = process;
  if (platform === 'darwin' || platform === 'win32') return !env.SSH_CONNECTION;
  return Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);
}

const browserMode = (): string | undefined => choice('BROWSER_MODE', ['visible', 'headless']);

/** A wrapper script can bring a display of its own, so BROWSER_MODE is believed. */
export const canShowWindows = (): boolean => hasDisplay() || browserMode() === 'visible';

export function visibleByDefault(): boolean {
  const mode = browserMode();
  return mode ? mode === 'visible' : hasDisplay();
}

/** The profile of a browser that we launch. */
export function profileFolder(): string {
  if (dataMode() === 'sandbox') return join(homeFolder(), 'sandboxes', sandboxName);
  return resolve(process.env.CHROME_USER_DATA_DIR || join(homeFolder(), 'profile'));
}
