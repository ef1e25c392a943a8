import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageFolder } from '../runtime/base/package-folder.ts';
import type { Prompt } from '../runtime/mcp/server.ts';

export const SKILLS = ['webmcp', 'learn-webapp'];

export const skillText = (name: string): string =>
  readFileSync(join(packageFolder(), 'skills', name, 'SKILL.md'), 'utf8');

function asPrompt(name: string): Prompt {
  const [, frontMatter = '', text = ''] = /^---\r?\n(.*?)\n---\s+(.*)$/s.exec(skillText(name)) ?? [];
  return { name, description: /^description: (.*)$/m.exec(frontMatter)?.[1] ?? '', text };
}

/** The skills, for clients that have none: each as a prompt, and the opening of the first as the server's instructions. */
export function guidance(): { instructions: string; prompts: Prompt[] } {
  const prompts = SKILLS.map(asPrompt);
  const opening = prompts[0]?.text.split('\n## ')[0] ?? '';
  return { instructions: opening.replace(/^# .*/, '').trim(), prompts };
}
