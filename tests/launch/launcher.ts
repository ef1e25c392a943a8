import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findBrowser } from '../../runtime/browser/launch/find-browser.ts';
import { scratchFolder } from '../support/scratch.ts';

export const SOON = { timeout: 30_000, interval: 50 };

export function isAlive(pid: number) {
  try {
    process.kill(pid, 0);
    // In a container, nobody may be collecting orphans that have ended.
    return !existsSync(`/proc/${pid}`) || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/**
 * Settings under which the product launches its own browser, through a wrapper script that notes each launch. The
 * wrapper keeps the browser headless whatever is asked for, and lets only names ending in .test resolve.
 */
export function launcher(more: Record<string, string> = {}) {
  const folder = scratchFolder();
  const [wrapper, log] = [join(folder, 'my chrome.sh'), join(folder, 'launches')];
  const hosts = '--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1';
  const script = `#!/bin/sh\necho "$$ $PPID $*" >> '${log}'\nexec '${findBrowser()}' "$@" --headless '${hosts}'\n`;
  writeFileSync(wrapper, script, { mode: 0o755 });
  const unset = { CHROME_CDP_URL: '', BROWSER_WS_ENDPOINT: '', DATA_MODE: '', NODE_EXTRA_CA_CERTS: '' };
  const home = join(folder, 'a home');
  const launches = () =>
    (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : []).map((line) => {
      const [pid, keeper, ...flags] = line.split(' ');
      return { pid: Number(pid), keeper: Number(keeper), flags };
    });
  return {
    home,
    env: { ...unset, WEBMCP_HOME: home, CHROME_PATH: wrapper, BROWSER_MODE: 'headless', ...more },
    launches,
    running: () => launches().filter(({ pid, keeper }) => isAlive(pid) || isAlive(keeper)).length,
  };
}
