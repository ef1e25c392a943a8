import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { TELL, useGeometra } from './support.ts';

const { rig, must, mustFail, show, told } = useGeometra({
  '/inner': `${TELL}<label>Card holder <input onchange="tell(value)"></label><button onclick="tell('inner')">Pay</button>`,
  '/popup': `${TELL}<button onclick="tell('popup').then(() => window.close())">Allow</button>`,
  '/report': ({ response }) =>
    void response.writeHead(200, { 'content-disposition': 'attachment; filename=report.csv' }).end('a,b'),
  'POST /broken': ({ response }) => void response.writeHead(500).end(),
  'POST /refused': '<p class=error>That name is already taken</p><form><input aria-label=Name></form>',
});
const FRUIT = ['Apple Pie', 'Apple', 'Applesauce', 'Pear'];
const deleting = (name: string) => (name === 'Pear' ? '' : `<button onclick="tell('${name}')">Delete</button>`);

test.each([
  ['a table', `<table>${FRUIT.map((name) => `<tr><td>${name}<td>1 kg<td>${deleting(name)}`).join('')}</table>`],
  [
    'cards',
    `<div class=column>${FRUIT.map((name) => `<div class=card><div class=line>${name}</div><div class=line>1 kg</div><div class=line>${deleting(name)}</div></div>`).join('')}</div>`,
  ],
  [
    'a list with lists of buttons',
    `<ul>${FRUIT.map((name) => `<li><h3>${name}</h3><ul><li><button>Edit</button><li>${deleting(name)}</ul>`).join('')}</ul>`,
  ],
])('in %s, a repeated button is told apart by its record', async (_, html) => {
  await show(html);
  const { candidates } = await mustFail('click', { role: 'button', name: 'Delete' });
  expect(candidates.map(({ context }: any) => context.item)).toEqual(
    FRUIT.slice(0, 3).map((name) => expect.stringContaining(name)),
  );
  await must('click', { name: 'Delete', itemText: 'Apple' });
  for (const itemText of ['Pear', 'Apples']) await mustFail('click', { name: 'Delete', itemText, timeoutMs: 0 });
  await must('click', { role: 'button', name: 'Delete', index: 2 });
  await must('click', { id: candidates[0].id });
  expect(told()).toEqual(['Apple', 'Applesauce', 'Apple Pie']);
});

test('headings and questions tell buttons apart, in flat markup too', async () => {
  const yes = (what: string) => `<button onclick="tell('${what}')">Yes</button>`;
  await show(
    `<h2>Work</h2><p>Can you travel?</p>${yes('travel')}<p>Can you move?</p>${yes('move')}<h2>Privacy</h2>${yes('privacy')}`,
  );
  await must('click', { name: 'Yes', promptText: 'Can you move' });
  await must('click', { name: 'Yes', sectionText: 'Privacy' });
  expect((await must('find_action', { name: 'Yes', sectionText: 'Work' })).matches).toMatchObject([
    { context: { prompt: 'Can you travel?', section: 'Work' } },
    { context: { prompt: 'Can you move?' } },
  ]);
  expect(told()).toEqual(['move', 'privacy']);
});

test('a disabled, covered or merely similar button gets no click', async () => {
  await show(`<button disabled>Send</button><button aria-disabled=true onclick="tell(1)">Post</button><button onclick="tell(2)">Saved items</button>
    <div style="position:relative"><button onclick="tell(3)">Buy</button><div style="position:absolute;inset:0">We use cookies</div></div>`);
  const error = async (name: string) => (await mustFail('click', { name, timeoutMs: 0 })).error;
  expect(await error('Send')).toMatch(/"Send" is disabled/);
  expect(await error('Post')).toMatch(/disabled/);
  expect(await error('Buy')).toMatch(/covered by "We use cookies"/);
  expect((await mustFail('click', { name: 'Save', timeoutMs: 0 })).similar).toMatchObject([{ name: 'Saved items' }]);
  expect((await mustFail('click', { name: 'Buy', itemTxt: 'a' })).error).toMatch(/itemTxt/);
  expect(told()).toEqual([]);
});

test('a result says what changed, and what the server refused', async () => {
  await show(`<p id=old>Draft</p><p id=note role=status></p><div id=box role=dialog aria-label=Details style="display:none">More</div>
    <button onclick="old.remove(); note.textContent = 'Saved'; box.style.display = ''; tell('saved')">Save</button>
    <button>Nothing</button><button onclick="fetch('/broken', { method: 'POST' })">Break</button>`);
  expect(await must('click', { name: 'Save' })).toMatchObject({
    wait: 'updated',
    appeared: expect.arrayContaining(['Saved', 'More']),
    removed: ['Draft'],
    opened: [{ role: 'dialog', name: 'Details' }],
    requests: ['POST /told 200'],
  });
  expect((await must('click', { name: 'Nothing' })).wait).toBe('acknowledged');
  expect((await mustFail('click', { name: 'Nothing', waitFor: { text: 'Saved', timeoutMs: 100 } })).error).toMatch(
    /there before/,
  );
  expect((await must('click', { name: 'Break' })).failedRequests).toEqual(['POST /broken 500']);
});

test('a form that comes back with an error, or does nothing, is not submitted', async () => {
  await show(
    '<form method=post action=/refused><input aria-label=Name name=n><button type=button>Idle</button><button>Submit</button></form>',
  );
  expect(await must('submit_form', { valuesByLabel: { Name: 'x' }, submit: { name: 'Idle' } })).toMatchObject({
    completed: false,
    outcome: 'unconfirmed',
  });
  expect(await must('submit_form', { skipFill: true })).toMatchObject({
    completed: false,
    navigated: true,
    errors: ['That name is already taken'],
  });
});

test('a success that the page announces but the server refuses is none', async () => {
  await show(
    `<p id=note></p><button onclick="note.textContent = 'Thanks'; fetch('/broken', { method: 'POST' })">Submit</button>`,
  );
  expect(await must('submit_form', { skipFill: true, waitFor: { text: 'Thanks' } })).toMatchObject({
    completed: false,
    failedRequests: ['POST /broken 500'],
  });
});

test('a frame that merely loads is no navigation', async () => {
  await show(
    `<button onclick="document.body.append(Object.assign(document.createElement('iframe'), { src: '/inner' }))">Next</button>`,
  );
  await must('click', { name: 'Next' });
  await must('wait_for', { name: 'Pay' });
  expect((await mustFail('wait_for_navigation', { timeoutMs: 0 })).navigated).toBe(false);
});

test('JavaScript dialogs are quoted, and answered by clicking', async () => {
  await show(
    `<button onclick="tell(confirm('Really?'))">Drop</button><button onclick="tell(prompt('Name?', 'old'))">Rename</button>`,
  );
  expect((await must('click', { name: 'Drop' })).dialog).toEqual({ type: 'confirm', message: 'Really?' });
  expect((await must('query', { role: 'dialog' })).matches).toMatchObject([{ name: 'Really?' }]);
  expect((await mustFail('click', { name: 'Rename' })).dialog.message).toBe('Really?');
  await must('click', { role: 'button', name: 'Cancel' });
  await must('click', { name: 'Rename' });
  await must('type', { text: 'new' });
  await must('click', { name: 'OK' });
  await expect.poll(told).toEqual(['false', 'new']);
  expect((await show(`<script>alert('Welcome')</script>`)).dialog.message).toBe('Welcome');
  expect((await show('<p>Next</p>')).dialog).toBeUndefined();
});

test('a new tab is followed and left again, and a download gives its path', async () => {
  await show(`<button onclick="window.open('/popup')">Sign in</button><a href=/report>Export</a>`);
  expect(await must('click', { name: 'Sign in' })).toMatchObject({ newTab: true, url: `${rig.site.url}/popup` });
  await must('click', { name: 'Allow' });
  await must('wait_for', { name: 'Export' });
  expect(readFileSync((await must('click', { name: 'Export' })).download, 'utf8')).toBe('a,b');
  expect(told()).toEqual(['popup']);
});

test('hover and drag are steps, and a button that hovering shows is found', async () => {
  await show(`<style>.menu a, li button { display: none } .menu:hover a, li:hover button { display: inline }</style>
    <div class=menu>Account <a href=# onclick="tell('out')">Sign out</a></div>
    <ul><li>One <button onclick="tell('one')">Pin</button><li>Two <button onclick="tell('two')">Pin</button></ul>
    <p draggable=true ondragstart="event.dataTransfer.setData('text', 'card')">Card</p>
    <p ondragover="event.preventDefault()" ondrop="event.preventDefault(); tell(event.dataTransfer.getData('text'))">Done</p>`);
  const actions = [
    { type: 'hover', text: 'Account' },
    { type: 'click', name: 'Sign out' },
    { type: 'click', name: 'Pin', itemText: 'Two' },
    { type: 'drag', from: { text: 'Card' }, to: { text: 'Done' } },
  ];
  expect(await must('run_actions', { actions })).toMatchObject({ completed: true });
  await expect.poll(told).toEqual(['out', 'two', 'card']);
  expect((await mustFail('run_actions', { actions: [actions[2], { type: 'click', nme: 'x' }] })).error).toMatch(
    /actions\.1.*nme/,
  );
  const stopped = await must('run_actions', { actions: [{ type: 'click', name: 'Absent', timeoutMs: 0 }, actions[2]] });
  expect(stopped).toMatchObject({ completed: false, stoppedAt: 0, steps: [{ ok: false }] });
  expect(told()).toHaveLength(3);
});

test('typing goes to the focus, and fails when the text goes nowhere or is cut', async () => {
  await show(
    `<input aria-label=Title value=old onkeydown="event.key === 'Enter' && tell(value)"><input aria-label=Code maxlength=3>`,
  );
  expect((await mustFail('type', { text: 'lost' })).error).toMatch(/focus/);
  await must('click', { name: 'Title' });
  await must('key', { key: 'Meta+a' });
  expect(await must('type', { text: 'Größe 日本' })).toMatchObject({ value: 'Größe 日本' });
  await must('key', { key: 'Enter' });
  await must('click', { name: 'Code' });
  expect((await mustFail('type', { text: 'abcdef' })).error).toMatch(/"abc"/);
  expect((await must('query', { name: 'Code' })).matches[0].value).toBeUndefined();
  expect(told()).toEqual(['Größe 日本']);
});

test('frames and closed shadow roots are part of the page', async () => {
  await show(`<div id=host></div><div style="height:2000px"></div><iframe src="http://other.test:${rig.site.port}/inner"></iframe>
    <iframe hidden src=/inner></iframe><script>host.attachShadow({ mode: 'closed' }).innerHTML =
    '<label>Coupon <input onchange="tell(value)"></label><button onclick="tell(1)">Redeem</button>'</script>`);
  await must('wait_for', { name: 'Pay' });
  expect(await must('fill_form', { valuesByLabel: { Coupon: 'FREE', 'Card holder': 'Jane' } })).toMatchObject({
    completed: true,
  });
  await must('click', { text: 'Redeem' });
  await must('click', { name: 'Pay' });
  await expect.poll(() => told().sort()).toEqual(['1', 'FREE', 'Jane', 'inner']);
});

test('a web component is as disabled as the button inside it', async () => {
  await show(`<fancy-box id=box>Terms</fancy-box><fancy-button id=host onclick="tell(1)">Order</fancy-button><script>
    box.attachShadow({ mode: 'open' }).innerHTML = '<p><slot></slot></p>';
    host.attachShadow({ mode: 'open' }).innerHTML = '<button disabled><slot></slot></button>'</script>`);
  expect((await mustFail('click', { name: 'Order', timeoutMs: 0 })).error).toMatch(/disabled/);
  expect((await must('query', { text: 'Terms' })).matchCount).toBe(1);
  expect(told()).toEqual([]);
});

test('an id never comes to mean another element', async () => {
  const html = `<p id=slot><button onclick="tell('pressed'); slot.innerHTML += ''">Go</button></p>`;
  await show(html);
  const [{ id }] = (await must('query', { role: 'button' })).matches;
  await must('click', { id });
  await mustFail('click', { id, timeoutMs: 0 });
  await show(html);
  await must('query', { role: 'button' });
  await mustFail('click', { id, timeoutMs: 0 });
  expect(told()).toEqual(['pressed']);
});
