// A German browser on a dense, zoomed screen, a home with spaces in its path, and apps in German and in Arabic.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startBrowser, type TestBrowser } from '../support/browser.ts';
import { type Mcp, startMcp, startRouter } from '../support/mcp.ts';
import { scratchFolder } from '../support/scratch.ts';
import { escapeHtml, redirect, type Site, startSite } from '../support/site.ts';

const GERMAN = {
  root: 'lang="de"',
  name: 'Größe und Name',
  city: 'Straße',
  save: 'Speichern',
  remove: 'Löschen',
  taken: 'Fehler: Dieser Name ist bereits vergeben.',
  shown: ['Jürgen Weiß', 'Königsallee'],
  others: ['Özlem Groß', 'Bärbel Süß', 'Änne Voß'],
};
const ARABIC = {
  root: 'lang="ar" dir="rtl"',
  name: 'الاسم',
  city: 'المدينة',
  save: 'حفظ',
  remove: 'حذف',
  taken: 'خطأ: هذا الاسم مستخدم بالفعل.',
  shown: ['ليلى حسن', 'القاهرة'],
  others: ['يوسف علي', 'مُحَمَّد ٣', 'سلمى نور'],
};
type Language = typeof GERMAN;

let browser: TestBrowser;
let router: Mcp;
const sites: Site[] = [];

beforeAll(async () => {
  const home = join(scratchFolder(), 'Jürgen Weiß & Söhne #1', '100% Daten');
  const profile = scratchFolder();
  mkdirSync(home, { recursive: true });
  mkdirSync(join(profile, 'Default'));
  // Chrome's zoom levels are powers of 1.2. This one is 150 %.
  const preferences = { partition: { default_zoom_level: { x: Math.log(1.5) / Math.log(1.2) } } };
  writeFileSync(join(profile, 'Default', 'Preferences'), JSON.stringify(preferences));
  browser = await startBrowser(['--lang=de', '--accept-lang=de-DE', '--force-device-scale-factor=2'], profile);
  router = await startRouter({ CHROME_CDP_URL: browser.url, WEBMCP_HOME: home, LC_ALL: 'de_DE.UTF-8' });
});
afterAll(async () => {
  await router.close();
  await browser.close();
  for (const site of sites) site.close();
});

/** One form is posted and one fetches. Both answer a refusal with status 200, and show it in words alone. */
async function startRegister(words: Language) {
  const people = new Map(words.others.slice(0, 2).map((name) => [name, words.city]));
  const rows = () =>
    [...people].map(
      ([name, city]) =>
        `<tr><td>${escapeHtml(name)}<td>${escapeHtml(city)}<td><form method="post" action="/weg"><button name="who" value="${escapeHtml(name)}">${words.remove}</button></form>`,
    );
  // Its controls start outside the window, on whichever side the text ends.
  const page = (body: string) =>
    `<!doctype html><html ${words.root}><title>Register</title><main style="margin: 900px 0 0; margin-inline-start: 1200px; width: 500px">${body}</main>`;
  const form = (notice = '') =>
    page(`<p role="alert" id="notice">${notice}</p><form method="post"><p><label>${words.name} <input name="a"></label>
      <p><label>${words.city} <input name="b"></label><p><button>${words.save}</button></form>`);
  const add = (body: string) => {
    const { a = '', b = '' } = Object.fromEntries(new URLSearchParams(body));
    return !people.has(a) && people.set(a, b);
  };
  const site = await startSite({
    '/': () => page(`<table><thead><tr><th>${words.name}<th>${words.city}<th><tbody>${rows().join('')}</table>`),
    '/posted': form(),
    'POST /posted': (visit) => (add(visit.body) ? redirect(visit, '/') : form(words.taken)),
    '/fetched': `${form()}<script>onsubmit = async (event) => {
      event.preventDefault();
      const answer = await fetch('/fetched', { method: 'POST', body: new URLSearchParams(new FormData(event.target)) });
      notice.textContent = await answer.text() || '✓';
    }</script>`,
    'POST /fetched': ({ body }) => (add(body) ? '' : words.taken),
    'POST /weg': (visit) => (people.delete(new URLSearchParams(visit.body).get('who') ?? ''), redirect(visit, '/')),
  });
  sites.push(site);
  return { url: site.url, people };
}

describe.each([
  ['german', GERMAN],
  ['arabic', ARABIC],
])('an app in %s', (app, words) => {
  const [shownName, shownCity] = words.shown as [string, string];
  const [first, second, third] = words.others as [string, string, string];
  let register: Awaited<ReturnType<typeof startRegister>>;
  let server: Mcp;

  async function teach(name: string, path: string, act: (page: Page) => Promise<unknown>, hints = {}) {
    const { targetId } = await router.must('learn_start', { app, url: register.url + path });
    await browser.asPerson(targetId, act);
    await router.must('learn_stop', { name, ...hints });
  }
  const adding = (name: string) => async (page: Page) => {
    expect(await page.evaluate('[navigator.language, devicePixelRatio]')).toEqual(['de-DE', 3]);
    await page.getByLabel(words.name).fill(name);
    await page.getByLabel(words.city).fill(shownCity);
    await page.getByRole('button').press('Enter');
    await page.getByText(new RegExp(`${name}|✓`)).waitFor();
  };
  const required = (tool: string) => server.tools.find(({ name }) => name === tool)?.inputSchema.required as string[];

  beforeAll(async () => {
    register = await startRegister(words);
    await teach('add_posted', '/posted', adding(shownName));
    await teach('delete_person', '/', async (page) => {
      await page.getByRole('row', { name: shownName }).getByRole('button').click();
      await page.getByText(shownName).waitFor({ state: 'detached' });
    });
    await teach('add_fetched', '/fetched', adding(shownName), { values: { name: shownName, city: shownCity } });
    await teach('list_people', '/', async () => {}, { returns: [first] });
    const { path } = await router.must('learn_generate', { app });
    server = await startMcp([path], { CHROME_CDP_URL: browser.url });
    return () => server.close();
  });

  test.each(['add_posted', 'add_fetched'])('%s stores, and fails in the words of a refusal', async (tool) => {
    const [name, city] = required(tool) as [string, string];
    register.people.delete(third);
    await server.must(tool, { [name]: third, [city]: second });
    expect(register.people.get(third)).toBe(second);
    expect((await server.mustFail(tool, { [name]: third, [city]: first })).error).toContain(words.taken);
  });

  test('the named record is removed, and the rest are read', async () => {
    await server.must('delete_person', { [required('delete_person')[0] as string]: second });
    expect([...register.people.keys()]).toEqual([first, shownName, third]);
    const { rows } = await router.must('webmcp_call', { app, tool: 'list_people', arguments: {} });
    expect(rows.map((row: object) => Object.values(row).slice(0, 2))).toEqual([...register.people]);
  });

  test('the generic tools fill and click', async () => {
    await router.must('geometra_connect', { pageUrl: `${register.url}/posted` });
    await router.must('geometra_fill_form', { valuesByLabel: { [words.name]: second, [words.city]: third } });
    await router.must('geometra_click', { role: 'button', name: words.save });
    expect(register.people.get(second)).toBe(third);
  });
});
