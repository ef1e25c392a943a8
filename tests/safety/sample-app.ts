// The app that the stored samples were learned on. Its tasks need every kind of step and ending.
import type { Page } from 'playwright-core';
import { startSite } from '../support/site.ts';

const each = (render: (name: string) => string) => ['Amber', 'Birch', 'Cedar'].map(render).join('');

export interface Task {
  html: string;
  /** `file` is a file to upload. */
  act: (page: Page, file: string) => Promise<unknown>;
  values?: Record<string, unknown>;
  returns?: string[];
}

export const TASKS: Record<string, Task> = {
  rename_card: {
    html: `<ul>${each((name) => `<li class="card"><span ondblclick="edit(this)">${name}</span></li>`)}</ul><script>
      function edit(span) { const input = document.createElement('input'); span.replaceWith(input);
        input.onkeydown = (event) => event.key === 'Enter' && save([span.textContent, input.value]); }</script>`,
    values: { card: 'Birch', title: 'Maple' },
    async act(page) {
      await page.getByText('Birch').dblclick();
      await page.locator('input').fill('Maple');
      await page.keyboard.press('Enter');
    },
  },
  archive_card: {
    html: `${each((name) => `<div class="card" oncontextmenu="event.preventDefault(); picked = '${name}'; menu.hidden = false">${name}</div>`)}
      <div id="menu" role="menu" hidden><div role="menuitem">Copy</div><div role="menuitem" onclick="confirm('Sure?') && save([picked])">Archive</div></div>`,
    values: { card: 'Birch' },
    async act(page) {
      await page.getByText('Birch').click({ button: 'right' });
      await page.getByText('Archive').click();
    },
  },
  publish_card: {
    html: `<ul>${each((name) => `<li class="card" onclick="shown.textContent = '${name}'">${name}</li>`)}</ul><h1 id="shown">Nothing</h1>
      <button onmouseenter="window.go || this.insertAdjacentHTML('afterend', '<button id=go onclick=save([shown.textContent])>Publish</button>')">More</button>`,
    values: { card: 'Birch' },
    async act(page) {
      await page.getByText('Birch').click();
      await page.getByText('More').hover();
      await page.getByText('Publish').click();
    },
  },
  move_card: {
    html: `<div>${each((name) => `<p class="card" draggable="true" ondragstart="dragged = '${name}'">${name}</p>`)}</div>
      <div>${['Doing', 'Finished'].map((name) => `<section class="lane" style="height:90px" ondragover="event.preventDefault()" ondrop="save([dragged, '${name}'])"><h2>${name}</h2></section>`).join('')}</div>`,
    values: { card: 'Birch', lane: 'Doing' },
    act: (page) => page.getByText('Birch').dragTo(page.locator('.lane').first()),
  },
  add_attachment: {
    html: '<a href="/editor" target="_blank">Attach</a>',
    async act(page, file) {
      const [tab] = await Promise.all([page.waitForEvent('popup'), page.getByRole('link').click()]);
      await tab.getByLabel('Password').click({ delay: 1000 });
      await tab.getByLabel('Password').fill('open sesame 7');
      await tab.getByLabel('Size').press('ArrowDown');
      const [chooser] = await Promise.all([tab.waitForEvent('filechooser'), tab.getByLabel('File').click()]);
      await chooser.setFiles(file);
      await Promise.all([tab.waitForResponse('**/save'), tab.getByText('Save').click()]);
    },
  },
  list_cards: {
    html: `<table><thead><tr><th>Card<th>Colour<tbody>${each((name) => `<tr><td>${name}<td>${name.toLowerCase()} brown`)}</table>`,
    returns: ['Birch'],
    act: async () => {},
  },
  download_report: {
    html: '<a href="/report">Report</a>',
    act: (page) => Promise.all([page.waitForEvent('download'), page.getByRole('link').click()]),
  },
};

const EDITOR = `<label>Password <input type="password" id="word"></label><label>Size <select id="size"><option>Small<option>Medium<option>Large</select></label>
  <label>File <input type="file" id="file"></label><button onclick="save([word.value, size.value, file.files[0].name])">Save</button>`;
const SAVE = "<script>const save = (data) => fetch('/save', { method: 'POST', body: JSON.stringify(data) });</script>";

export const startSampleApp = () =>
  startSite({
    ...Object.fromEntries(Object.entries(TASKS).map(([name, { html }]) => [`/${name}`, SAVE + html])),
    '/editor': SAVE + EDITOR,
    '/report': ({ response }) => void response.setHeader('content-disposition', 'attachment').end('Three cards'),
    'POST /save': () => ({ ok: true }),
  });
