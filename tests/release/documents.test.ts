import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { routerService } from '../../cli/serve.ts';
import { toolReference } from '../../scripts/tool-reference.ts';

const read = (path: string) => readFileSync(path, 'utf8');

test('docs/tools.md is current; `npm run docs` writes it', async () => {
  for (const { name } of routerService().tools) expect(toolReference()).toContain(`### \`${name}\``);
  await expect(toolReference()).toMatchFileSnapshot('../../docs/tools.md');
});

test('server.json, the plugin and the changelog agree with package.json', () => {
  const { name, mcpName, version } = JSON.parse(read('package.json'));
  const server = JSON.parse(read('server.json'));
  expect(server).toMatchObject({ name: mcpName, version, packages: [{ identifier: name, version }] });
  expect(server.description.length).toBeLessThanOrEqual(100);
  expect(JSON.parse(read('.claude-plugin/plugin.json')).version).toBe(version);
  expect(read('CHANGELOG.md')).toContain(`## ${version}\n`);
});
