import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { SKILLS, skillText } from '../../cli/skills.ts';
import { folderWith, notesManifest } from '../router/notes-app.ts';
import { webmcp } from '../support/cli.ts';
import { startMcp } from '../support/mcp.ts';

const read = (path: string) => JSON.parse(readFileSync(path, 'utf8'));
const plugin = read('.claude-plugin/plugin.json');
const router = await startMcp(
  plugin.mcpServers.webmcp.args.map((arg: string) => arg.replace(/\$\{CLAUDE_PLUGIN_ROOT\}/, resolve())),
);
await webmcp(router.home, ['install', folderWith({ 'manifest.json': notesManifest() }), '--url', 'http://notes.test']);
const generated = await startMcp([resolve(router.home, 'MCPs/notes/server')]);
const tools = new Map(
  [...router.tools, ...generated.tools].map(({ name, inputSchema }) => [
    name,
    inputSchema.properties as Record<string, any>,
  ]),
);
afterAll(() => Promise.all([router.close(), generated.close()]));

const RESULT_WORDS = ['selector_not_found', 'state_error'];

test.each(SKILLS)('%s names only tools, parameters and choices that exist', (skill) => {
  const text = skillText(skill);
  const named = [...text.matchAll(/`([a-z]+_\w+)[`(]|\b((?:webmcp|learn|geometra)_\w+)/g)].map(
    ([, quoted, bare]) => quoted ?? bare ?? '',
  );
  expect(named.length).toBeGreaterThan(10);
  expect(named.filter((name) => !tools.has(name) && !RESULT_WORDS.includes(name))).toEqual([]);
  for (const [, name = '', list = ''] of text.matchAll(/`(\w+)\(\{([^}]*)\}\)`/g)) {
    for (const [, parameter = '', choice] of list.matchAll(/(\w+)(?:: "(\w+)")?/g)) {
      const schema = tools.get(name)?.[parameter];
      expect(schema, `${name}'s ${parameter}`).toBeDefined();
      if (choice) expect(schema.enum).toContain(choice);
    }
  }
  expect(text.split('\n').length).toBeLessThan(150);
  expect(text).toMatch(new RegExp(`^---\r?\nname: ${skill}\r?\ndescription: .{50,1024}\r?\n`));
});

test("the learning skill's modes are those of learn_generate", () => {
  const modes = [...skillText('learn-webapp').matchAll(/^\| `(\w+)` \|/gm)].map(([, mode]) => mode).slice(1);
  expect(new Set(modes)).toEqual(new Set(tools.get('learn_generate')?.mode.enum));
});

test('clients without skills get the same text as prompts and short instructions', async () => {
  const { prompts } = await router.client.listPrompts();
  expect(prompts.map(({ name }) => name)).toEqual(SKILLS);
  for (const name of SKILLS) {
    const { messages } = await router.client.getPrompt({ name, arguments: { request: 'Add a note' } });
    const [guide, request] = messages.map(({ content }) => (content as { text: string }).text);
    expect(skillText(name).endsWith(`\n${guide}`) && guide?.startsWith('# ')).toBe(true);
    expect(request).toBe('Add a note');
  }
  const instructions = router.client.getInstructions() ?? '';
  expect(skillText('webmcp')).toContain(instructions);
  expect(instructions).toMatch(/^For any task.{100,700}$/s);
});

test('the plugin has the version of the package, and is in its marketplace', () => {
  expect(plugin.version).toBe(read('package.json').version);
  expect(read('.claude-plugin/marketplace.json').plugins).toMatchObject([{ name: plugin.name, source: './' }]);
});
