import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Page } from 'playwright-core';
import { scratchFolder } from './scratch.ts';

const TIDDLYWIKI = createRequire(import.meta.url).resolve('tiddlywiki/tiddlywiki.js');

export interface Note {
  title: string;
  text: string;
  tags: string;
}

export type Wiki = Awaited<ReturnType<typeof startWiki>>;

/** A real TiddlyWiki on a free port, holding notes with these titles. */
export async function startWiki(titles: string[] = []) {
  const folder = join(scratchFolder(), 'wiki');
  execFileSync(process.execPath, [TIDDLYWIKI, folder, '--init', 'server']);
  mkdirSync(join(folder, 'tiddlers'), { recursive: true });
  titles.forEach((title, index) =>
    writeFileSync(join(folder, 'tiddlers', `${index}.tid`), `title: ${title}\n\nSeeded.`),
  );
  const child = spawn(process.execPath, [TIDDLYWIKI, folder, '--listen', 'host=127.0.0.1', 'port=0'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const exited = once(child, 'exit');
  for await (const line of createInterface(child.stdout)) {
    const url = /http:\/\/127\.0\.0\.1:\d+/.exec(line)?.[0];
    if (!url) continue;
    child.stdout.resume();
    return {
      url,
      /** What the wiki's server has stored, drafts included. */
      async notes(): Promise<Note[]> {
        const stored = (await (
          await fetch(`${url}/recipes/default/tiddlers.json?exclude=bag`)
        ).json()) as Partial<Note>[];
        return stored.map(({ title = '', text = '', tags = '' }) => ({ title, text, tags }));
      },
      async close() {
        child.kill();
        await exited;
      },
    };
  }
  throw new Error('TiddlyWiki did not start');
}

const editor = (page: Page) => page.frameLocator('iframe.tc-edit-texteditor-body').locator('textarea');
const card = (page: Page, title: string) =>
  page.locator(`.tc-tiddler-frame[data-tiddler-title=${JSON.stringify(title)}]`);
const untilSaved = (page: Page) => page.locator('body.tc-dirty').waitFor({ state: 'detached' });

async function confirm(page: Page, title: string) {
  await page.getByRole('button', { name: 'Confirm changes' }).click();
  await card(page, title).first().waitFor();
  await untilSaved(page);
}

async function search(page: Page, { query }: { query: string }) {
  await page.getByRole('searchbox').fill(query);
  await page.locator('.tc-search-drop-down .tc-menu-list-item').first().waitFor();
}

async function open(page: Page, title: string) {
  await search(page, { query: title });
  await page.locator('.tc-search-drop-down').getByRole('link', { name: title, exact: true }).first().click();
}

/** Tasks as a person does them, written by hand in Playwright: the demonstrations, and the benchmark's baseline. */
export const wikiTasks = {
  async create_note(page: Page, { title, tag, text }: { title: string; tag: string; text: string }) {
    await page.getByRole('button', { name: 'new tiddler' }).click();
    await page.locator('input.tc-titlebar').fill(title);
    await page.getByPlaceholder('tag name').fill(tag);
    await page.locator('.tc-add-tag-button button').click();
    await editor(page).fill(text);
    await confirm(page, title);
  },
  async edit_note(page: Page, { title, text }: { title: string; text: string }) {
    await open(page, title);
    await card(page, title).getByRole('button', { name: 'Edit this tiddler' }).click();
    await editor(page).fill(text);
    await confirm(page, title);
  },
  search_notes: search,
  async delete_note(page: Page, { title }: { title: string }) {
    await open(page, title);
    await card(page, title).getByRole('button', { name: 'more', exact: true }).click();
    await card(page, title).getByRole('button', { name: 'Delete this tiddler' }).click();
    await card(page, title).first().waitFor({ state: 'detached' });
    await untilSaved(page);
  },
};
