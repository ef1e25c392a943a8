// Stores a home folder, as this release writes it, in tests/samples/VERSION. Run it once for each release:
// node scripts/build.mjs && node scripts/run.mjs tests/safety/make-samples.ts
import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { VERSION } from '../../runtime/base/version.ts';
import { startBrowser } from '../support/browser.ts';
import { webmcp } from '../support/cli.ts';
import { startRouter } from '../support/mcp.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startSampleApp, TASKS } from './sample-app.ts';

const [browser, site] = await Promise.all([startBrowser(), startSampleApp()]);
const env = { CHROME_CDP_URL: browser.url };
const router = await startRouter(env);
try {
  const file = join(scratchFolder(), 'rows.csv');
  writeFileSync(file, 'card\nAmber\n');
  for (const [name, { act, values, returns }] of Object.entries(TASKS)) {
    const { targetId } = await router.must('learn_start', { app: 'cards', url: `${site.url}/${name}` });
    await browser.asPerson(targetId, (page) => act(page, file));
    await router.must('learn_stop', { name, values, returns });
  }
  await router.must('learn_generate', { app: 'cards' });
  const { code, stderr } = await webmcp(router.home, ['call', 'cards', 'archive_card', '--each', file], { env });
  if (code) throw new Error(stderr);
  const control = { readOnly: false, allowOrigins: ['http://127.0.0.1:*'], allowOperations: ['cards/*'] };
  writeFileSync(join(router.home, 'control.json'), `${JSON.stringify(control, null, 2)}\n`);
  const folder = join('tests/samples', VERSION);
  rmSync(folder, { recursive: true, force: true });
  cpSync(router.home, folder, { recursive: true, filter: (path) => !/^(dist|downloads)$/.test(basename(path)) });
} finally {
  await router.close();
  await browser.close();
  site.close();
}
