// Each kind of gesture is shown once, and replayed with other values.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Mcp } from '../support/mcp.ts';
import { scratchFolder } from '../support/scratch.ts';
import { type Site, startSite } from '../support/site.ts';
import { useClassroom } from '../support/teach.ts';

const PASSWORD = 'correct horse 9';
const files = scratchFolder();
const file = (name: string) => {
  writeFileSync(join(files, name), `inside ${name}`);
  return join(files, name);
};
const cards = (render: (name: string) => string) => ['Amber', 'Birch', 'Cedar'].map(render).join('');

interface Case {
  html: string;
  act: (page: Page) => Promise<unknown>;
  /** Left out, inference decides the parameters. */
  values?: Record<string, unknown>;
  call: Record<string, unknown>;
  stored: unknown;
}

const CASES: Record<string, Case> = {
  rename_by_double_click: {
    html: `<ul>${cards((name) => `<li class="card"><span ondblclick="edit(this)">${name}</span></li>`)}</ul><script>
      function edit(span) { const input = document.createElement('input'); input.value = span.textContent; span.replaceWith(input);
        input.onkeydown = (e) => e.key === 'Enter' && save([span.textContent, input.value]); }</script>`,
    async act(page) {
      await page.getByText('Birch').dblclick();
      await page.locator('input').fill('Maple');
      await page.keyboard.press('Enter');
    },
    values: { card: 'Birch', title: 'Maple' },
    call: { card: 'Cedar', title: 'Willow' },
    stored: ['Cedar', 'Willow'],
  },
  create_from_a_card_in_a_wizard: {
    html: `<div id="first">${cards((name) => `<div class="card"><label>${name}<p>${'Good for all kinds of work. '.repeat(4)}</p><input type="radio" name="kind" value="${name}" onchange="kind = value; first.hidden = true; second.hidden = false"></label></div>`)}</div>
      <div id="second" hidden><label>Title <input id="text"></label><button onclick="save([kind, text.value])">Create</button></div>
      <script>if (localStorage.shown) first.prepend(first.lastChild); localStorage.shown = 1</script>`,
    async act(page) {
      await page.getByText('Birch').click();
      await page.getByLabel('Title').fill('Maple');
      await page.getByText('Create').click();
    },
    values: { title: 'Maple' },
    call: { title: 'Willow' },
    stored: ['Birch', 'Willow'],
  },
  set_a_time_that_a_press_unlocks: {
    html: `<div class="date-picker"><label>Starts <input id="start" readonly onmousedown="readOnly = false"></label></div>
      <button onclick="save(start.value)">Save</button>`,
    async act(page) {
      await page.getByLabel('Starts').click();
      await page.keyboard.type('2030-01-31 08:30');
      await page.getByText('Save').click();
    },
    call: { starts: '2031-02-03 17:45' },
    stored: '2031-02-03 17:45',
  },
  delete_after_typing_the_word: {
    html: `${cards((name) => `<div class="row"><b>${name}</b> <button onclick="picked = '${name}'; ask.showModal()">Trash</button></div>`)}
      <dialog id="ask"><p>Type "DELETE" to confirm</p><input id="word"><button onclick="save([picked, word.value])">Delete</button></dialog>`,
    async act(page) {
      await page.getByText('Trash').nth(1).click();
      await page.locator('#word').fill('DELETE');
      await page.getByRole('button', { name: 'Delete' }).click();
    },
    call: { name: 'Cedar' },
    stored: ['Cedar', 'DELETE'],
  },
  assign_from_a_list_that_stays_open: {
    html: `<style>.box { border: 1px solid; cursor: pointer; width: 200px } .box input { width: 2px; border: 0 } #list { position: absolute; background: white }</style>
      <form onsubmit="return false">${['Access', 'Colours'].map((title) => `<div class="part"><h3 onclick="list.hidden = true">${title}</h3></div>`).join('')}
      <div class="part"><label>Owners</label><div class="box" onclick="list.hidden = false"><input role="combobox" aria-label="Owners"><span id="shown">Select ...</span></div></div>
      <div id="list" hidden>${cards((name) => `<div class="choice" role="option" onclick="shown.textContent = '${name}'">${name}</div>`)}</div>
      <button onclick="save(shown.textContent)">Save</button></form>`,
    async act(page) {
      await page.getByText('Select ...').click();
      await page.getByText('Birch').click();
      await page.getByText('Access').click();
      await page.getByText('Save').click();
    },
    call: { owners: 'Cedar' },
    stored: 'Cedar',
  },
  create_under_labels_that_are_not_linked: {
    html: `<button onclick="box.innerHTML = drawn.innerHTML">New</button><div id="box"></div><template id="drawn"><form onsubmit="save([...elements].slice(0, 2).map(({ value }) => value)); return false">
      ${['Name', 'Notes (optional)', 'Size', 'Colour'].map((label, at) => `<div class="field"><div><label for="gone${at}">${label}</label></div><div>${at ? `<textarea class="kind${at}"></textarea>` : '<input>'}</div></div>`).join('')}
      <button>Save</button></form></template>`,
    async act(page) {
      await page.getByText('New').click();
      await page.locator('input').fill('Maple');
      await page.locator('.kind1').fill('Red leaves');
      await page.getByText('Save').click();
    },
    call: { name: 'Willow', notes: 'By the river' },
    stored: ['Willow', 'By the river'],
  },
  set_a_switch_whose_label_names_nothing: {
    html: `<ul><li><label for="gone" onclick="box.checked = !box.checked">Featured <input id="box" type="checkbox" hidden></label></ul>
      <button onclick="save(box.checked)">Save</button><script>box.checked = 'seen' in localStorage; localStorage.seen = 1</script>`,
    async act(page) {
      await page.getByText('Featured').click();
      await page.getByText('Save').click();
    },
    call: {},
    stored: true,
  },
  create_in_a_table_of_headed_rows: {
    html: `<table>${['city', 'street', 'note'].map((name) => `<tr><th>${name}<td><select name="function[${name}]"><option><option>NULL</select><td><textarea id="${name}" name="fields[${name}]"></textarea>`).join('')}</table>
      <button onclick="save([city.value, street.value])">Save</button>`,
    async act(page) {
      await page.locator('#city').fill('Oslo');
      await page.locator('#street').fill('High Road');
      await page.getByText('Save').click();
    },
    call: { city: 'Lima', street: 'Low Road' },
    stored: ['Lima', 'Low Road'],
  },
  close_by_title_and_not_by_hash: {
    html: `<table><thead><tr><th>#<th>Title<th></thead>${cards((name) => `<tr><td><a href="/t/${name.length}">${Buffer.from(name).toString('hex')}</a><td>${name}<td><button onclick="save('${name}')">Close</button>`)}</table>`,
    act: (page) => page.getByText('Close').nth(1).click(),
    call: { title: 'Cedar' },
    stored: 'Cedar',
  },
  grow_what_shows_a_count: {
    html: cards(
      (name) =>
        `<div class="card"><p>${name} (${name.charCodeAt(0)} Slots)</p><button onclick="save('${name}')">Add</button></div>`,
    ),
    act: (page) => page.getByText('Add').nth(1).click(),
    call: { name: 'Cedar' },
    stored: 'Cedar',
  },
  archive_by_right_click: {
    html: `${cards((name) => `<div class="card" oncontextmenu="event.preventDefault(); picked = '${name}'; menu.hidden = false">${name}</div>`)}
      <div id="menu" role="menu" hidden><button id=":r1:"><span>Copy</span> <kbd>C</kbd></button><button id=":r2:" onclick="save(picked)"><span>Archive</span> <kbd>A</kbd></button></div>`,
    async act(page) {
      await page.getByText('Birch').click({ button: 'right' });
      await page.getByText('Archive').click();
    },
    call: { name: 'Amber' },
    stored: 'Amber',
  },
  star_behind_hover: {
    html: `<style>.row button { display: none } .row:hover button { display: inline }</style>
      ${cards((name) => `<div class="row"><b>${name}</b> <button onclick="save('${name}')">Star</button></div>`)}`,
    async act(page) {
      await page.getByText('Birch').hover();
      await page.getByRole('button').click();
    },
    call: { name: 'Cedar' },
    stored: 'Cedar',
  },
  pin_from_off_screen: {
    html: `<style>td div { position: relative; left: -9999em } tr:hover div { left: 0 } label { position: absolute; width: 1px; overflow: hidden }</style>
      <table>${cards((name) => `<tr><th><label>Select ${name}</label><td><span>${name}</span><div><button onclick="save('${name}')">Pin</button></div>`)}</table>`,
    async act(page) {
      await page.getByText('Birch', { exact: true }).hover();
      await page.getByRole('button').nth(1).click();
    },
    call: { name: 'Cedar' },
    stored: 'Cedar',
  },
  rank_from_styled_submenu: {
    html: `<style>li ul { display: none } li:hover > ul { display: block }</style>
      <ul><li><a href="#">Rank</a><ul class="ranks">${cards((name) => `<li><a href="#" onclick="save('${name}')">${name}</a>`)}</ul></ul>`,
    async act(page) {
      await page.getByText('Rank').hover();
      await page.getByText('Birch').click();
    },
    values: { rank: 'Birch' },
    call: { rank: 'Cedar' },
    stored: 'Cedar',
  },
  tick_a_pressed_button: {
    html: `${cards((name) => `<div class="row"><button role="checkbox" aria-pressed="false" name="${name}" onclick="this.ariaPressed = true">☐</button> <b>${name}</b></div>`)}
      <button onclick="save([...document.querySelectorAll('[aria-pressed=true]')].map(({ name }) => name))">Remove</button>`,
    async act(page) {
      await page.getByRole('checkbox').nth(1).click();
      await page.getByText('Remove').click();
    },
    values: { card: 'Birch' },
    call: { card: 'Cedar' },
    stored: ['Cedar'],
  },
  tick_one_of_a_form: {
    html: `<div class="block"><h1>Woods</h1></div><div class="block"><form onsubmit="event.preventDefault(); save([...new FormData(this).values()])">
      <div>${cards((name) => `<div><label><input type="checkbox" name="w" value="${name}"> ${name}</label></div>`)}</div><button>Save</button></form></div>`,
    async act(page) {
      await page.getByLabel('Birch').check();
      await page.getByRole('button').click();
    },
    values: { wood: 'Birch' },
    call: { wood: 'Cedar' },
    stored: ['Cedar'],
  },
  wait_for_a_derived_field: {
    html: `<form onsubmit="event.preventDefault(); save([heading.value, slug.value])"><input type="hidden" id="slug">
      <label>Title <input id="heading" onchange="setTimeout(() => (slug.value = value.toLowerCase()), 300)"></label><button>Save</button></form>`,
    async act(page) {
      await page.getByLabel('Title').fill('Old Harbour');
      await page.keyboard.press('Tab');
      await page.waitForFunction('slug.value');
      await page.getByRole('button').click();
    },
    call: { title: 'New Haven' },
    stored: ['New Haven', 'new haven'],
  },
  post_from_an_editor_that_syncs_late: {
    html: `<div contenteditable aria-label="Body" oninput="setTimeout(() => (synced = this.innerText), 300)"></div>
      <button onclick="go.hidden = false">More</button><button id="go" hidden onclick="save(window.synced)">Publish</button>`,
    async act(page) {
      await page.getByLabel('Body').fill('Old Harbour');
      await page.waitForFunction('window.synced');
      await page.getByText('More').click();
      await page.getByText('Publish').click();
    },
    call: { body: 'New Haven' },
    stored: 'New Haven',
  },
  retire_from_the_menu_of_a_row: {
    html: `<table>${cards((name) => `<tr><td>${name}<td><button aria-label="More" onclick="nextSibling.hidden = false">…</button><div hidden style="position: absolute; background: white" onclick="event.preventDefault(); save(['${name}', event.target.text])">${['Edit', 'Retire', 'Delete', 'Move'].map((command) => `<a class="entry" href="/pages/${name.charCodeAt(0)}/${command.toLowerCase()}">${command}</a>`).join(' ')}</div>`)}</table>`,
    async act(page) {
      await page.getByRole('button').nth(1).click();
      await page.getByRole('link', { name: 'Retire' }).click();
    },
    call: { name: 'Cedar' },
    stored: ['Cedar', 'Retire'],
  },
  press_in_a_toolbar_of_groups: {
    html: `<div class="group"><button onclick="save(1)">Sweep</button><button>Filters</button></div>
      <div class="group"><button>Columns</button></div>`,
    act: (page) => page.getByText('Sweep').click(),
    call: {},
    stored: 1,
  },
  edit_through_a_worker: {
    html: `<label>Payee <input id="payee" disabled onchange="rules.postMessage([value, amount.value])"></label><button onclick="amount.hidden = false">More</button>
      <input id="amount" aria-label="Amount" hidden><button onclick="setTimeout(() => save([payee.value, amount.value]), 200)">Save</button><script>
      const rules = new Worker(URL.createObjectURL(new Blob(['onmessage = ({ data }) => setTimeout(() => postMessage(data), 100)'])));
      rules.onmessage = ({ data }) => { [payee.value, amount.value] = data; document.title = payee.value; payee.disabled = false };
      rules.postMessage(['', ''])</script>`,
    async act(page) {
      await page.getByLabel('Payee').fill('Old Harbour');
      await page.getByText('More').click();
      await page.waitForFunction('document.title');
      await page.getByLabel('Amount').fill('Twelve');
      await Promise.all([page.waitForResponse('**/save'), page.getByText('Save').click()]);
    },
    call: { payee: 'New Haven', amount: 'Forty' },
    stored: ['New Haven', 'Forty'],
  },
  flag_in_a_frame_that_follows_late: {
    html: `<ul>${cards((name) => `<li class="card" onclick="setTimeout(() => show('${name}'), 200)">${name}`)}</ul><iframe id="pane"></iframe><script>
      const show = (name) => pane.srcdoc = '<button onclick="parent.save(\\'' + name + '\\')">Flag</button>'; show('Amber');</script>`,
    async act(page) {
      await page.getByText('Birch').click();
      await page.frameLocator('iframe').locator('[onclick*=Birch]').click();
    },
    values: { card: 'Birch' },
    call: { card: 'Cedar' },
    stored: 'Cedar',
  },
  snooze_for_an_amount: {
    html: `<span role="combobox" tabindex="0" aria-label="Period" onclick="list.hidden = false">Choose</span>
      <div id="list" role="listbox" style="position: absolute" hidden onclick="save(event.target.textContent)">${['1 day', '3 days', '1 week'].map((period) => `<div role="option">${period}</div>`).join('')}</div>`,
    async act(page) {
      await page.getByRole('combobox').click();
      await page.getByText('1 day').click();
    },
    call: { period: '1 week' },
    stored: '1 week',
  },
  fill_the_first_of_two_copies: {
    html: `${[0, 3].map((base) => `<table>${['title', 'town', 'trade'].map((label, at) => `<tr><td>${label}<td>text<td><input id="field_${base + at}">`).join('')}</table>`).join('')}
      <button onclick="save([field_1.value, field_4.value])">Insert</button>`,
    async act(page) {
      await page.locator('#field_1').fill('Old Harbour');
      await page.getByText('Insert').click();
    },
    values: { town: 'Old Harbour' },
    call: { town: 'New Haven' },
    stored: ['New Haven', ''],
  },
  type_while_the_pointer_rests: {
    html: `<label>Title <input id="box" oninput="go.className = 'ready'; cover.hidden = false"></label>
      <p style="position: relative"><span id="rest" style="cursor: pointer">Help</span><b id="cover" hidden style="position: absolute; inset: 0">Checked</b></p>
      <button id="go" onclick="save(box.value)">Save</button>`,
    async act(page) {
      await page.getByText('Help').hover();
      await page.getByLabel('Title').fill('Old Harbour');
      await page.getByText('Save').click();
    },
    call: { title: 'New Haven' },
    stored: 'New Haven',
  },
  open_a_panel_under_the_pointer: {
    html: `<button onclick="panel.hidden = false; setTimeout(() => fields.className = 'ready', 400)">Add</button>
      <div id="panel" hidden style="position: absolute; inset: 0"><div style="height: 40px; cursor: pointer">Help</div>
      <b id="cover" hidden style="position: absolute; inset: 0; height: 40px">Checked</b>
      <div id="fields"><label>Title <input id="box" oninput="cover.hidden = false"></label> <button onclick="save(box.value)">Save</button></div></div>`,
    async act(page) {
      await page.getByText('Add').click();
      await page.locator('.ready input').fill('Old Harbour');
      await page.getByText('Save').click();
    },
    call: { title: 'New Haven' },
    stored: 'New Haven',
  },
  follow_a_bare_link: {
    html: `<ul class="index">${cards((name) => `<li><a href="#/${name}" onclick="save('${name}')">${name}</a>`)}</ul>`,
    act: (page) => page.getByText('Birch').click(),
    values: { page: 'Birch' },
    call: { page: 'Cedar' },
    stored: 'Cedar',
  },
  publish_from_hover_menu: {
    html: `<button onmouseenter="if (!window.go) document.body.insertAdjacentHTML('beforeend', '<button id=go onclick=save(1)>Publish</button>')">More</button>`,
    async act(page) {
      await page.getByText('More').hover();
      await page.getByText('Publish').click();
    },
    call: {},
    stored: 1,
  },
  move_by_drag: {
    html: `<div>${cards((name) => `<p class="card" draggable="true" ondragstart="dragged = '${name}'">${name}</p>`)}</div>
      <div>${['Doing', 'Finished'].map((name) => `<section class="lane" style="height:90px" ondragover="event.preventDefault()" ondrop="save([dragged, '${name}'])"><h2>${name}</h2></section>`).join('')}</div>`,
    act: (page) => page.getByText('Birch').dragTo(page.locator('.lane').first()),
    values: { card: 'Birch', lane: 'Doing' },
    call: { card: 'Cedar', lane: 'Finished' },
    stored: ['Cedar', 'Finished'],
  },
  save_choices: {
    html: `<form onsubmit="event.preventDefault(); save([...new FormData(this).values()])"><label>Size <select name="s"><option>Small<option>Medium<option>Large</select></label>
      <fieldset><legend>Wood</legend>${cards((name) => `<label><input type="radio" name="w" value="${name}"> ${name}</label>`)}</fieldset>
      <label><input type="checkbox" name="g"> Gift wrap</label><button>Save</button></form>`,
    async act(page) {
      await page.getByLabel('Size').press('ArrowDown');
      await page.getByLabel('Birch').check();
      await page.getByLabel('Gift wrap').check();
      await page.getByRole('button').click();
    },
    call: { size: 'Large', wood: 'Cedar', gift_wrap: false },
    stored: ['Large', 'Cedar'],
  },
  save_address: {
    // Typing in the first field replaces the last, as a framework may.
    html: `<form onsubmit="event.preventDefault(); save([...new FormData(this).values()])">
      <label>Street <input name="a" oninput="form.c.replaceWith(form.c.cloneNode())"></label><label>Town <input name="b"></label><label>Land <input name="c"></label><button>Save</button></form>`,
    async act(page) {
      for (const label of ['Street', 'Town', 'Land']) await page.getByLabel(label).fill(`Shown ${label}`);
      await page.getByRole('button').click();
    },
    call: { street: 'High Road', town: 'Bath', land: 'England' },
    stored: ['High Road', 'Bath', 'England'],
  },
  add_tags: {
    html: `<input aria-label="Tags" onkeydown="if (event.key === 'Enter') { tags.push(this.value); this.value = '' }"><button onclick="save(tags)">Save</button><script>tags = []</script>`,
    async act(page) {
      for (const tag of ['first', 'second']) await page.getByLabel('Tags').pressSequentially(`${tag}\n`);
      await page.getByRole('button').click();
    },
    call: { tags: ['one', 'two', 'three'] },
    stored: ['one', 'two', 'three'],
  },
  assign_from_dropdown: {
    html: `<label>Owner <input role="combobox" id="box" oninput="setTimeout(offer, 150)"></label><ul role="listbox" id="list" style="position:absolute"></ul><button style="margin-top:200px" onclick="save(owner)">Save</button>
      <script>function offer() { list.innerHTML = ['Ann Lee', 'Ann Leeds', 'Bo Park'].filter((n) => n.includes(box.value)).reverse().map((n) => '<li role=option onclick="owner = box.value = this.textContent; list.innerHTML = null">' + n.replace(box.value, '<b>$&</b>') + '</li>').join(''); }</script>`,
    async act(page) {
      await page.getByLabel('Owner').pressSequentially('Bo');
      await page.getByRole('option', { name: 'Bo Park' }).click();
      await page.getByRole('button').click();
    },
    call: { owner: 'Ann Lee' },
    stored: 'Ann Lee',
  },
  pin_account: {
    html: `<ul>${['Wallet 0.00', 'Wallet Plus 7.00', 'Savings 1,200.50'].map((text) => `<li><a href="#" onclick="save('${text}')">${text}</a></li>`).join('')}</ul>`,
    act: (page) => page.getByText('Savings').click(),
    values: { account: 'Savings' },
    call: { account: 'Wallet' },
    stored: 'Wallet 0.00',
  },
  set_due_date: {
    html: `<label>Due <input id="due" onclick="days.hidden = false"></label><div class="datepicker" id="days" hidden>
      ${[14, 15].map((day) => `<button onclick="due.value = '2027-03-${day}'; days.hidden = true">${day}</button>`).join('')}</div><button onclick="save(due.value)">Save</button>`,
    async act(page) {
      await page.getByLabel('Due').click();
      await page.getByText('15').click();
      await page.getByText('Save').click();
    },
    call: { due: '2028-11-02' },
    stored: '2028-11-02',
  },
  attach_file: {
    html: `<input type="file" id="f" hidden onchange="f.files[0].text().then(save)"><button onclick="f.click()">Attachment</button>`,
    async act(page) {
      const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.getByRole('button').click()]);
      await chooser.setFiles(file('a.txt'));
    },
    values: { path: file('a.txt') },
    call: { path: file('b.txt') },
    stored: 'inside b.txt',
  },
  create_by_prompt: {
    html: `<button onclick="const name = prompt('Name?', 'New folder'); if (name && confirm('Sure?')) save(name)">Add</button>`,
    act: (page) => page.getByRole('button').click(),
    values: { folder: 'New folder' },
    call: { folder: 'Taxes' },
    stored: 'Taxes',
  },
  post_in_new_tab: {
    html: `<a href="/editor" target="_blank">Write</a>`,
    async act(page) {
      const [tab] = await Promise.all([page.waitForEvent('popup'), page.getByRole('link').click()]);
      await tab.getByLabel('Message').click({ delay: 300 });
      await tab.getByLabel('Message').fill('From a tab');
      await Promise.all([tab.waitForResponse('**/save'), tab.getByRole('button').click()]);
    },
    call: { message: 'Other words' },
    stored: 'Other words',
  },
  post_in_cross_site_frame: {
    html: `<script>document.write('<iframe src="http://other.test:' + location.port + '/editor"></iframe>')</script>`,
    async act(page) {
      await page.frameLocator('iframe').getByLabel('Message').fill('From a frame');
      await page.frameLocator('iframe').getByRole('button').click();
    },
    call: { message: 'Other words' },
    stored: 'Other words',
  },
  post_in_rewritten_frame: {
    html: `<iframe id="f"></iframe><iframe sandbox srcdoc="<p>Preview</p>"></iframe><button onclick="save(f.contentDocument.body.innerText.trim())">Save</button><script>
      onload = () => { const d = f.contentDocument; d.open(); d.write('<body contenteditable aria-label="Body">'); d.close(); }</script>`,
    async act(page) {
      await page.frameLocator('#f').locator('body').pressSequentially('Rich text');
      await page.getByRole('button').click();
    },
    call: { body: 'Other words' },
    stored: 'Other words',
  },
  post_in_closed_shadow_root: {
    html: `<div id="host"></div><script>const root = host.attachShadow({ mode: 'closed' }); root.innerHTML = '<input aria-label="Note"><button>Save</button>';
      root.lastChild.onclick = () => save(root.firstChild.value);</script>`,
    async act(page) {
      await page.mouse.click(30, 18);
      await page.keyboard.type('Hidden words');
      await page.keyboard.press('Tab');
      await page.keyboard.press('Enter');
    },
    call: { note: 'Other words' },
    stored: 'Other words',
  },
  save_by_shortcut: {
    html: `<textarea aria-label="Text" onkeydown="if (event.ctrlKey && event.key === 's') { event.preventDefault(); save(this.value) }"></textarea>`,
    async act(page) {
      await page.getByLabel('Text').pressSequentially('One\nTwo');
      await page.keyboard.press('Control+s');
    },
    call: { text: 'Three\nFour' },
    stored: 'Three\nFour',
  },
  change_password: {
    html: `<label>New password <input type="password" id="a"></label><label>Repeat <input type="password" id="b"></label><button onclick="save([a.value, b.value])">Save</button>`,
    async act(page) {
      for (const label of ['New password', 'Repeat']) await page.getByLabel(label).fill(PASSWORD);
      await page.getByRole('button').click();
    },
    values: { password: PASSWORD },
    call: {},
    stored: ['from the environment', 'from the environment'],
  },
};

const room = useClassroom();
const withSave = (html: string) =>
  `<!doctype html><script>save = (data) => fetch('/save', { method: 'POST', body: JSON.stringify(data) })</script>${html}`;
const unlearned = new Map<string, string>();
let site: Site;
let server: Mcp & { path: string };

beforeAll(async () => {
  site = await startSite({
    ...Object.fromEntries(Object.entries(CASES).map(([name, { html }]) => [`/${name}`, withSave(html)])),
    '/editor': withSave('<label>Message <input id="m"></label><button onclick="save(m.value)">Send</button>'),
    '/forging': withSave(`<input id="i"><button id="b" onclick="save(i.value)">Save</button><script>
      setInterval(() => { i.focus(); document.execCommand('insertText', false, 'x'); b.dispatchEvent(new PointerEvent('pointerdown', { bubbles: true })); b.click(); }, 50)</script>`),
    '/reports': `<table>${cards((name) => `<tr><td>${name}<td><a download href="/files/${name}">Download</a>`)}</table>`,
    '/files/*': ({ path }) => `report ${path}`,
    '/local': `<input aria-label="Task" onchange="localStorage.tasks = (localStorage.tasks ?? '') + this.value + ';'; list.append(Object.assign(document.createElement('li'), { textContent: this.value }))"><ul id="list"></ul>`,
    'POST /save': () => ({ ok: true }),
  });
  for (const [name, { act, values }] of Object.entries(CASES)) {
    const { ok, text } = await room.show('gestures', { name, url: `${site.url}/${name}`, act, values });
    if (!ok) unlearned.set(name, text);
  }
  await room.teach('gestures', {
    name: 'download_report',
    url: `${site.url}/reports`,
    act: (page) => Promise.all([page.waitForEvent('download'), page.getByRole('link').nth(1).click()]),
  });
  await room.teach('gestures', {
    name: 'add_task',
    url: `${site.url}/local`,
    act: (page) => page.getByLabel('Task').pressSequentially('Water plants\n'),
  });
  server = await room.serve('gestures', { WEBMCP_SECRET_GESTURES_PASSWORD: 'from the environment' });
}, 300_000);
afterAll(() => site.close());

test.each(Object.entries(CASES))('%s', async (name, { call, stored }) => {
  expect(unlearned.get(name)).toBeUndefined();
  site.received.length = 0;
  expect((await server.must(name, call)).repairs).toBeUndefined();
  expect(site.received.map(({ body }) => JSON.parse(body))).toEqual([stored]);
});

test('a download returns its file', async () => {
  const { path } = await server.must('download_report', { name: 'Cedar' });
  expect(readFileSync(path, 'utf8')).toBe('report /files/Cedar');
});

test("an app with no server is proved by the browser's storage", async () => {
  await server.must('add_task', { task: 'Feed the cat' });
  expect((await server.must('run_script', { script: 'localStorage.tasks' })).result).toBe('Water plants;Feed the cat;');
});

test('a password is write-only, and is in no stored file', () => {
  expect(server.tools.find(({ name }) => name === 'change_password')?.inputSchema.properties).toMatchObject({
    password: { writeOnly: true },
  });
  const stored = readdirSync(room.router.home, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  expect(
    stored.filter((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8').includes('correct horse')),
  ).toEqual([]);
});

test("a page's own events are no steps, so the recording is empty", async () => {
  const { ok, text } = await room.show('gestures', {
    name: 'save_forged',
    url: `${site.url}/forging`,
    act: (page) => page.waitForResponse('**/save'),
  });
  expect([ok, text]).toEqual([false, expect.stringContaining('Nothing was recorded')]);
});
