import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { chromium, type Page } from 'playwright-core';
import { findBrowser } from '../../runtime/browser/launch/find-browser.ts';
import { scratchFolder } from './scratch.ts';

// Names ending in .test all lead to this machine, which gives tests cross-site frames. No other name resolves.
const HOSTS = '--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost';
const QUIET = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
];

export type TestBrowser = Awaited<ReturnType<typeof startBrowser>>;

/** A headless Chromium. Give `url` to the product as CHROME_CDP_URL. */
export async function startBrowser(extraArgs: string[] = [], profile = scratchFolder()) {
  const args = [...QUIET, HOSTS, '--headless', '--window-size=1280,1000', '--remote-debugging-port=0', ...extraArgs];
  if (process.getuid?.() === 0) args.push('--no-sandbox');
  const child = spawn(findBrowser() as string, [...args, `--user-data-dir=${profile}`, 'about:blank'], {
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exited = once(child, 'exit');
  for await (const line of createInterface(child.stderr)) {
    const [socketUrl, port] = /ws:\/\/127\.0\.0\.1:(\d+)\S+/.exec(line) ?? [];
    if (!socketUrl) continue;
    child.stderr.resume();
    const url = `http://127.0.0.1:${port}`;
    return {
      url,
      socketUrl,
      pid: child.pid as number,
      /** Lends `act` the tab with this id, or the first tab, as a person's hands. Dialogs are accepted. */
      asPerson: <T>(targetId: string | undefined, act: (page: Page) => Promise<T>) => asPerson(url, targetId, act),
      async close() {
        child.kill();
        await exited;
      },
    };
  }
  throw new Error('Chromium did not start');
}

async function asPerson<T>(url: string, targetId: string | undefined, act: (page: Page) => Promise<T>) {
  const browser = await chromium.connectOverCDP(url);
  try {
    for (const page of browser.contexts().flatMap((context) => context.pages())) {
      const { targetInfo } = await (await page.context().newCDPSession(page)).send('Target.getTargetInfo');
      if (targetId && targetInfo.targetId !== targetId) continue;
      page.on('dialog', (dialog) => void dialog.accept(dialog.defaultValue()).catch(() => {}));
      page.setDefaultTimeout(20_000);
      return await act(page);
    }
    throw new Error(`No tab has the id ${targetId}`);
  } finally {
    await browser.close();
  }
}
