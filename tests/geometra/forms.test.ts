import { expect, test } from 'vitest';
import { useGeometra } from './support.ts';

const { rig, must, mustFail, show, posted, told } = useGeometra({
  'POST /save': '<h1>Saved</h1>',
  '/regions': () => ['Bavaria', 'Hesse'],
});
const form = (fields: string) => `<form method=post action=/save>${fields}<button>Submit</button></form>`;

test.each([
  ['after', { Country: 'Germany', Region: 'Hesse', 'I need a visa': true, 'Visa type': 'Work' }],
  ['before', { 'Visa type': 'Work', Country: 'Germany', Region: 'Hesse', 'I need a visa': true }],
])('a field that a choice brings is filled, when it is given %s that choice', async (_, valuesByLabel) => {
  await show(
    form(`<label>Country <select name=country onchange="fetch('/regions').then((answer) => answer.json()).then((names) => {
        region.innerHTML = names.map((name) => '<option>' + name).join(''); region.disabled = false; })"><option><option>Germany</select></label>
      <label>Region <select id=region name=region disabled></select></label>
      <label><input type=checkbox onchange="setTimeout(() => more.innerHTML = '<label>Visa type <input name=visa></label>', 100)"> I need a visa</label><p id=more></p>`),
  );
  expect(await must('submit_form', { valuesByLabel })).toMatchObject({
    completed: true,
    navigated: true,
    afterUrl: `${rig.site.url}/save`,
  });
  expect(posted('/save')).toEqual([{ country: 'Germany', region: 'Hesse', visa: 'Work' }]);
});

test('two fields of one label are refused, with what tells them apart', async () => {
  const address = (name: string) =>
    `<fieldset><legend>${name}</legend><label>City <input name=${name}></label><label>Street <input></label></fieldset>`;
  await show(form(address('Billing') + address('Shipping')));
  const { completed, steps } = await must('fill_form', { valuesByLabel: { City: 'Oslo' } });
  expect(completed).toBe(false);
  expect(steps[0].candidates).toMatchObject([
    { context: { section: 'Billing' } },
    { context: { section: 'Shipping' } },
  ]);
  await must('fill_fields', {
    fields: [{ kind: 'text', fieldLabel: 'City', sectionText: 'Shipping', value: 'Bergen' }],
  });
  await must('submit_form', { valuesById: { [steps[0].candidates[0].id]: 'Oslo' } });
  expect(posted('/save')).toEqual([{ Billing: 'Oslo', Shipping: 'Bergen' }]);
});

test('a loose label never takes a field that is named exactly, nor a different word', async () => {
  await show(form('<label>Company name <input name=company></label><label>Statement <input name=statement></label>'));
  const filled = await must('fill_form', {
    valuesByLabel: { 'Company name': 'Acme', Name: 'Jane', State: 'Ohio' },
    stopOnError: false,
    timeoutMs: 0,
  });
  expect(filled).toMatchObject({ completed: false, successCount: 1, errorCount: 2 });
  expect(filled.steps[0].availableLabels).toEqual(['Company name', 'Statement']);
  await must('submit_form', { skipFill: true });
  expect(posted('/save')).toEqual([{ company: 'Acme', statement: '' }]);
});

test('single toggles, radio buttons and selects', async () => {
  const question = (text: string, name: string) =>
    `<fieldset><legend>${text}</legend><label><input type=radio name=${name} value=y> Yes</label><label><input type=radio name=${name} value=n> No</label></fieldset>`;
  await show(
    form(`${question('Can you travel?', 'travel')}${question('Can you move?', 'move')}
    <label><input type=checkbox name=news checked> Newsletter</label><label>Size <select name=size><option value=s>Small<option value=l>Large</select></label>`),
  );
  expect((await mustFail('set_checked', { label: 'Yes' })).candidates).toHaveLength(2);
  await must('set_checked', { label: 'Yes', contextText: 'Can you move' });
  await must('set_checked', { label: 'Newsletter', checked: false });
  expect((await must('select_option', { fieldLabel: 'Size', index: 1 })).readback.value).toBe('Large');
  expect(
    (await mustFail('select_option', { fieldLabel: 'Size', label: 'Smaller', timeoutMs: 0 })).visibleOptions,
  ).toEqual(['Small', 'Large']);
  await must('submit_form', { skipFill: true });
  expect(posted('/save')).toEqual([{ move: 'y', size: 'l' }]);
});

test('a one-time code goes into its boxes', async () => {
  const box = `<input maxlength=1 inputmode=numeric size=1 oninput="nextElementSibling ? nextElementSibling.focus() : tell([...parentNode.children].map((one) => one.value).join(''))">`;
  await show(`<p>Verification code</p><div>${box.repeat(6)}</div>`);
  expect(await must('fill_otp', { value: '493817' })).toMatchObject({ cellCount: 6, filledCount: 6 });
  expect(told()).toEqual(['493817']);
});

test('a password appears in no result', async () => {
  await show('<label>Password <input type=password value=pre1></label><label>PIN <input id=pin type=password></label>');
  const calls: Array<[string, object]> = [
    ['form_schema', {}],
    ['fill_form', { valuesByLabel: { Password: 'k9x' }, includeSteps: true, verifyFills: true }],
    ['click', { name: 'PIN', role: 'textbox' }],
    ['type', { text: 'q7z' }],
    ['query', { role: 'textbox', detail: 'verbose' }],
    ['snapshot', { view: 'full' }],
    ['workflow_state', {}],
  ];
  for (const [name, input] of calls) expect(JSON.stringify(await must(name, input))).not.toMatch(/pre1|k9x|q7z/);
  expect((await must('query', { value: 'k9x' })).matchCount).toBe(0);
});

test('strict CSP and Trusted Types stop nothing', async () => {
  const policy = `default-src 'none'; require-trusted-types-for 'script'; trusted-types 'none'`;
  await show(`<meta http-equiv=Content-Security-Policy content="${policy}">${form('Nickname <input name=nick>')}`);
  await must('submit_form', { valuesByLabel: { Nickname: '<b>Jo</b>' } });
  expect(posted('/save')).toEqual([{ nick: '<b>Jo</b>' }]);
});

test('a control that is wrapped in another of its kind is one field', async () => {
  await show(
    form(`<label>Active</label><label role=switch aria-label=Active><input type=checkbox name=active aria-label=Active></label>
      <label for=size>Size</label><div class=ui-select style="position: relative; height: 30px">
      <select id=size name=size style="position: absolute"><option>Small<option>Large</select></div>`),
  );
  await must('submit_form', { valuesByLabel: { Active: true, Size: 'Large' } });
  expect(posted('/save')).toEqual([{ active: 'on', size: 'Large' }]);
});

test('a button that the press itself moves is clicked, once', async () => {
  await show(
    form(
      `<input name=city autofocus onblur="hint.hidden = false"><p id=hint hidden style="height: 90px">Looks good</p><br>`,
    ),
  );
  await must('click', { role: 'textbox' });
  await must('type', { text: 'Oslo' });
  expect(await must('click', { name: 'Submit' })).toMatchObject({ navigated: true });
  expect(posted('/save')).toEqual([{ city: 'Oslo' }]);
});

test('a form that the app draws after a silent pause is there when connecting ends', async () => {
  rig.site.routes['/late'] = `<body><script>const timer = setInterval(() => {
    clearInterval(timer); document.body.innerHTML = '<label>City <input></label>'; }, 400)</script>`;
  expect(await must('connect', { pageUrl: `${rig.site.url}/late` })).toMatchObject({ formCount: 1 });
});

test('a button that updates is not taken for that of a calendar', async () => {
  await show(
    form(
      `<div class=date-picker><input name=due aria-label=Due readonly><button class=update aria-label=Update>Go</button></div>`,
    ),
  );
  await rig.mcp.call('geometra_fill_form', { valuesByLabel: { Due: '2030-01-31' } });
  expect(posted('/save')).toEqual([]);
});
