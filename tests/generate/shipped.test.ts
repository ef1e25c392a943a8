import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { filesUnder } from '../../learner/generation/own-files.ts';
import { shippedFiles } from '../../scripts/shipped.ts';
import { webmcp } from '../support/cli.ts';
import { startMcp } from '../support/mcp.ts';
import { scratchFolder } from '../support/scratch.ts';

const APPS = ['django-admin', 'gitea', 'tiddlywiki'];

test('the servers that we ship are what their manifests give: if not, run `npm run shipped`', async () => {
  const wanted = await shippedFiles(scratchFolder());
  const present = (await Promise.all(APPS.map((app) => filesUnder(`MCPs/${app}/server`)))).flatMap((files, index) =>
    files.map((file) => `MCPs/${APPS[index]}/server/${file}`),
  );
  expect([...present, 'catalogue.json']).toEqual([...wanted.keys()]);
  for (const [path, text] of wanted) expect(readFileSync(path, 'utf8').replaceAll('\r\n', '\n'), path).toBe(text);
});

test.each(APPS)('%s has eight operations or more, and no address or password', (app) => {
  const text = readFileSync(`MCPs/${app}/server/manifest.json`, 'utf8');
  const { url, origins, operations } = JSON.parse(text);
  expect([url, origins]).toEqual([undefined, []]);
  expect(operations.length).toBeGreaterThanOrEqual(8);
  expect(text).not.toMatch(/https?:\/\/|127\.0\.0\.1|localhost|\[secret\]/);
});

test('one of them is installed by name, and then serves its tools', async () => {
  const home = scratchFolder();
  const { body } = await webmcp(home, ['install', 'gitea', '--url', 'https://git.example.test', '--json']);
  const server = await startMcp([body.path]);
  await server.close();
  const { inputSchema } = server.tools.find(({ name }) => name === 'create_issue')!;
  expect(inputSchema.required).toEqual(['owner', 'repo', 'title', 'body']);
});
