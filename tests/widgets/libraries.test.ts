import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { installDependencies } from '../../scripts/setup.mjs';
import { startBrowser, type TestBrowser } from '../support/browser.ts';
import { type Mcp, startRouter } from '../support/mcp.ts';
import { scratchFolder } from '../support/scratch.ts';
import { type Site, startSite } from '../support/site.ts';
import { cities, routesOf } from './bundle.ts';
import { CASES, REFUSALS } from './cases.ts';

let chromium: TestBrowser;
let mcp: Mcp;
let site: Site;

beforeAll(() => installDependencies('tests/widgets'), 600_000);
beforeAll(async () => {
  chromium = await startBrowser();
  site = await startSite({ '/cities': cities, 'POST /sent': () => ({}), 'POST /photos': () => ({}) });
  mcp = await startRouter({ CHROME_CDP_URL: chromium.url });
});
afterAll(async () => {
  await mcp.close();
  await chromium.close();
  site.close();
});

async function sent() {
  site.received.length = 0;
  await mcp.must('geometra_click', { role: 'button', name: 'Send' });
  await expect.poll(() => site.received, { timeout: 10_000 }).toHaveLength(1);
  return JSON.parse(site.received[0]?.body as string);
}

describe.each(Object.entries(CASES))('%s', (file, cases) => {
  beforeAll(async () => {
    Object.assign(site.routes, await routesOf(file));
    await mcp.must('geometra_connect', { pageUrl: `${site.url}/${file}` });
    await mcp.must('geometra_wait_for', { role: 'button', name: 'Send', disabled: false, timeoutMs: 30_000 });
  });
  afterAll(() => mcp.must('geometra_disconnect'));

  test.each(REFUSALS[file] ?? [])('%s refuses %j, and is left as it was', async (label, value, cause) => {
    const before = await sent();
    const { body, text } = await mcp.call('geometra_fill_form', { valuesByLabel: { [label]: value } });
    expect(text).toMatch(cause);
    expect(body.completed).toBeFalsy();
    expect(await sent()).toEqual(before);
  });

  test('one fill_form sets every field', async () => {
    const valuesByLabel = Object.fromEntries(cases.map(([label, given]) => [label, given]));
    const { body, text } = await mcp.call('geometra_fill_form', { valuesByLabel });
    expect(body, text).toMatchObject({ completed: true, successCount: cases.length });
    expect(await sent()).toMatchObject(
      Object.fromEntries(cases.map(([label, given, kept = given]) => [label.toLowerCase(), kept])),
    );
  });

  if (file !== 'editors.js') return;
  test.each(['chooser', 'drop'])('Dropzone uploads a file given by %s', async (strategy) => {
    const path = join(scratchFolder(), `${strategy}.txt`);
    writeFileSync(path, `sent by ${strategy}`);
    await mcp.must('geometra_upload_files', { fieldLabel: 'Photos', paths: [path], strategy });
    await expect.poll(() => site.received.at(-1)?.body, { timeout: 10_000 }).toContain(`sent by ${strategy}`);
  });
});
