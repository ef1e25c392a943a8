// The cookbook's browser recipes, with its own arguments.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/scratch.ts';
import { CAREERS } from './careers.ts';
import { useGeometra } from './support.ts';

const { rig, must, mustFail, open, show, posted, told } = useGeometra(CAREERS);
const resume = join(scratchFolder(), 'resume.pdf');
writeFileSync(resume, 'Jane Doe');
const JANE = { 'First Name': 'Jane', 'Last Name': 'Doe', Email: 'jane@example.com' };
const MORE = { Phone: '555-0100', 'LinkedIn URL': 'https://linkedin.com/in/janedoe' };
const NEW_YORK = 'New York, New York, United States';
const submit = () =>
  must('click', {
    name: 'Submit Application',
    role: 'button',
    waitFor: { text: 'Application submitted', timeoutMs: 10_000 },
  });
const fieldsOf = (schema: any) => Object.fromEntries(schema.forms[0].fields.map((field: any) => [field.label, field]));

test('1: a job application, from opening to submitting', async () => {
  const opened = await open('/jobs/123', { returnForms: true, includeOptions: true, returnPageModel: true });
  expect(opened).toMatchObject({
    formCount: 2,
    schemaId: expect.stringMatching(/^fs:/),
    pageModel: { archetypes: ['form'] },
  });
  expect(opened.pageModel.captcha).toBeUndefined();
  expect(opened.pageModel.forms[0].id).toBe('fm:1.0');
  const valuesByLabel = { ...JANE, ...MORE, 'How did you hear about us?': 'Referral' };
  const filled = await must('fill_form', { formId: 'fm:1.0', valuesByLabel, skipPreFilled: false, verifyFills: true });
  expect(filled).toMatchObject({ completed: true, errorCount: 0, final: { invalidCount: 0 } });
  expect(await must('upload_files', { paths: [resume], fieldLabel: 'Resume' })).toMatchObject({ fileCount: 1 });
  await must('wait_for_resume_parse', { text: 'Parsing', timeoutMs: 15_000 });
  const fields = fieldsOf(await must('form_schema', { formId: 'fm:1.0', includeOptions: true }));
  expect(fields['How did you hear about us?']).toMatchObject({
    type: 'select',
    value: 'Referral',
    options: expect.arrayContaining(['Job board']),
  });
  expect((await submit()).postWait).toMatchObject({ present: true, matchCount: 1 });
  expect(posted('/apply')).toMatchObject([
    { first: 'Jane', email: 'jane@example.com', phone: '5550100', source: 'Referral', resume: 'resume.pdf' },
  ]);
});

test('2: a wizard, across a page load and a step that keeps its URL', async () => {
  const { pageModel } = await open('/wizard', { returnForms: true, returnPageModel: true, includeOptions: true });
  expect(pageModel.archetypes).toEqual(['form', 'wizard']);
  const early = await mustFail('fill_form', { valuesByLabel: { 'First Name': 'Jane' }, failOnInvalid: true });
  expect(early.final.invalidFields.map(({ name }: any) => name)).toEqual(['Last Name', 'Email Address', 'Country']);
  expect((await must('click', { name: 'Next', role: 'button' })).invalidFields).toHaveLength(3);
  expect(await mustFail('wait_for_navigation', { timeoutMs: 100 })).toMatchObject({ navigated: false });

  const valuesByLabel = {
    'First Name': 'Jane',
    'Last Name': 'Doe',
    'Email Address': 'jane@example.com',
    'Phone Number': '555-0100',
    Country: 'United States',
  };
  const filled = await must('fill_form', {
    formId: 'fm:1.0',
    valuesByLabel,
    skipPreFilled: true,
    failOnInvalid: true,
    includeSteps: true,
  });
  expect(filled).toMatchObject({ completed: true, skippedPreFilled: 1, steps: { length: 5 } });
  await must('click', { name: 'Next', role: 'button' });
  expect(await must('wait_for_navigation', { timeoutMs: 15_000 })).toMatchObject({
    navigated: true,
    formCount: 1,
    headings: ['Questions'],
  });
  expect(await must('workflow_state', {})).toMatchObject({
    pageCount: 1,
    totalFieldsFilled: 5,
    totalInvalidRemaining: 0,
  });
  expect((await must('form_schema', { includeOptions: true })).forms[0].formId).toBe('fm:2.0');
  await must('fill_form', {
    valuesByLabel: {
      'How did you hear about us?': 'LinkedIn',
      'Are you legally authorized to work in the United States?': 'Yes',
    },
    skipPreFilled: true,
  });
  await must('click', { name: 'Next', role: 'button' });
  expect(await must('wait_for_navigation', { timeoutMs: 15_000 })).toMatchObject({
    navigated: true,
    headings: ['Review'],
  });
  await must('click', { name: 'Submit', role: 'button', waitFor: { text: 'submitted', timeoutMs: 20_000 } });
  expect(posted('/wizard/questions')).toMatchObject([{ last: 'Doe', country: 'United States' }]);
  expect(posted('/wizard/done')).toEqual([{ source: 'LinkedIn', authorized: 'y' }]);
});

test('3: a custom dropdown, and a native one by its place', async () => {
  await open('/jobs/123');
  expect(fieldsOf(await must('form_schema', { includeOptions: true })).Location.type).toBe('combobox');
  const missed = await mustFail('pick_listbox_option', { fieldLabel: 'Location', label: 'Newcastle', query: 'New' });
  expect(missed.visibleOptions).toContain(NEW_YORK);
  const picked = await must('pick_listbox_option', {
    fieldLabel: 'Location',
    label: 'New York, NY',
    query: 'New York',
  });
  expect(picked.readback.value).toBe(NEW_YORK);
  await must('pick_listbox_option', { fieldLabel: 'Location', label: NEW_YORK, exact: true });
  const { matches } = await must('query', { role: 'combobox', name: 'hear about' });
  await must('select_option', { ...matches[0].center, label: 'Job board' });
  await must('fill_form', { valuesByLabel: JANE });
  await submit();
  expect(posted('/apply')).toMatchObject([{ place: NEW_YORK, source: 'Job board' }]);
});

test('4: a CAPTCHA is reported and left to the person', async () => {
  const { pageModel } = await open('/guarded', { returnPageModel: true });
  expect(pageModel.captcha).toEqual({ kind: 'recaptcha-v2', visible: true });
  await mustFail('click', { role: 'checkbox' });
  expect((await mustFail('click', { x: 30, y: 75 })).error).toMatch(/CAPTCHA/);
  const [tab] = (await (await fetch(`${rig.browser.url}/json`)).json()).filter(({ url }: any) =>
    url.endsWith('/guarded'),
  );
  await rig.browser.asPerson(tab.id, (page) => page.frameLocator('iframe').getByRole('checkbox').check());
  expect((await must('page_model', {})).captcha.visible).toBe(false);
  expect((await open('/scored')).captcha).toEqual({ kind: 'recaptcha-v3', visible: false });
  expect((await open('/blocked')).blockedSite).toMatchObject({ type: 'access-denied' });
  await mustFail('page_model', { blockedSitePolicy: 'error' });
  for (const evasion of [{ stealth: true }, { browserMode: 'cloakbrowser' }]) {
    expect((await mustFail('connect', { pageUrl: rig.site.url, ...evasion })).error).toMatch(/never evades/);
  }
});

test('5: what parsing filled is not filled again', async () => {
  await open('/jobs/123');
  expect((await mustFail('upload_files', { paths: [resume] })).candidates).toHaveLength(2);
  await must('upload_files', { paths: [resume], fieldLabel: 'Resume/CV', timeoutMs: 10_000 });
  await must('wait_for_resume_parse', { text: 'Parsing', timeoutMs: 20_000 });
  await must('wait_for', { name: 'First Name', role: 'textbox', timeoutMs: 5000 });
  expect(fieldsOf(await must('form_schema', { includeOptions: true }))['Last Name'].value).toBe('Doe');
  const filled = await must('fill_form', { valuesByLabel: { ...JANE, ...MORE }, skipPreFilled: true });
  expect(filled).toMatchObject({ completed: true, skippedPreFilled: 2 });
  await must('upload_files', { paths: [resume], fieldLabel: 'Cover Letter' });
  await submit();
  expect(posted('/apply')).toMatchObject([{ first: 'Jane', linkedin: MORE['LinkedIn URL'], letter: 'resume.pdf' }]);
});

test.each([
  ['only what is left', { Resume: resume }],
  ['all its values', { 'First Name': 'Not again', Location: 'Gotham', Resume: resume }],
])('6: a fill that stopped is resumed with %s', async (_, valuesByLabel) => {
  await open('/jobs/123');
  const stopped = await must('fill_form', {
    valuesByLabel: { 'First Name': 'Jane', Location: 'Gotham', Resume: resume },
    stopOnError: true,
    includeSteps: true,
  });
  expect(stopped).toMatchObject({
    completed: false,
    stoppedAt: 1,
    resumeFromIndex: 2,
    steps: [
      { index: 0, kind: 'text', ok: true },
      { index: 1, kind: 'choice', ok: false, suggestion: expect.stringContaining('geometra_pick_listbox_option') },
    ],
  });
  expect(posted('/parse')).toEqual([]);
  await must('pick_listbox_option', { fieldLabel: 'Location', label: 'NYC', query: 'New York' });
  expect(await must('fill_form', { valuesByLabel, resumeFromIndex: 2 })).toMatchObject({
    completed: true,
    successCount: 1,
  });
  await must('wait_for_resume_parse');
  await must('fill_form', { valuesByLabel: { Email: JANE.Email } });
  await submit();
  expect(posted('/apply')).toMatchObject([{ place: NEW_YORK, resume: 'resume.pdf' }]);
});

test('7: verification tells a reformatted value from a lost one, and confidence a loose label', async () => {
  await open('/jobs/123');
  const valuesByLabel = { 'First Name': 'Jane', Surname: 'Doe', Phone: '(555) 010-0100', 'hear about us': 'Referral' };
  const filled = await must('fill_form', { valuesByLabel, verifyFills: true, includeSteps: true });
  expect(filled).toMatchObject({
    completed: true,
    verification: {
      verified: 4,
      mismatches: [
        { fieldLabel: 'Phone', expected: '(555) 010-0100', actual: '5550100100', fieldId: expect.any(String) },
      ],
    },
  });
  expect(filled.steps.map(({ matchMethod }: any) => matchMethod)).toEqual(['exact', 'alias', 'exact', 'fuzzy']);
  expect(filled.minConfidence).toBeLessThan(0.7);

  await show(`<label>City <input oninput="setTimeout(() => value = '', 150)"></label>`);
  expect(await must('fill_form', { valuesByLabel: { City: 'NYC' }, verifyFills: true })).toMatchObject({
    completed: false,
    verification: { mismatches: [{ fieldLabel: 'City', expected: 'NYC', actual: '' }] },
  });
});

test('11: one call opens, fills, submits and waits', async () => {
  await must('disconnect');
  const ending = {
    submit: { role: 'button', name: 'Submit application' },
    waitFor: { role: 'dialog', name: 'Application submitted', timeoutMs: 15_000 },
  };
  const done = await must('submit_form', {
    pageUrl: `${rig.site.url}/jobs/123`,
    isolated: true,
    valuesByLabel: JANE,
    ...ending,
  });
  expect(done).toMatchObject({
    completed: true,
    waitFor: { present: true, matchCount: 1 },
    final: { invalidCount: 0 },
  });
  await must('disconnect');

  await open('/jobs/123');
  expect(await must('submit_form', { valuesByLabel: { ...JANE, Pager: '1' } })).toMatchObject({
    completed: false,
    submitted: false,
  });
  await must('fill_form', { valuesByLabel: { Email: 'no address' } });
  expect(await mustFail('submit_form', { skipFill: true, ...ending })).toMatchObject({ outcome: 'validation_failed' });
  expect(await must('submit_form', { skipFill: true })).toMatchObject({ completed: false, final: { invalidCount: 1 } });
  expect(posted('/apply')).toHaveLength(1);
  await must('fill_form', { valuesByLabel: { Email: 'second@example.com' } });
  expect(await must('submit_form', { skipFill: true, ...ending })).toMatchObject({ completed: true });
  expect(posted('/apply').map(({ email }) => email)).toEqual([JANE.Email, 'second@example.com']);
});

test('12: fallbacks say what really happened', async () => {
  await show(`<button onclick="setTimeout(() => late.hidden = false, 1100)">Start</button><button id=late hidden onclick="tell('late')">Late</button>
    <label>Region <input id=region></label><label>Land <input onchange="setTimeout(() => region.value = '', 100)"></label>
    <button style="height:3000px" onclick="tell('tall')">Tall</button>`);
  const actions = [
    {
      type: 'fill_fields',
      fields: [
        { kind: 'text', fieldLabel: 'Region', value: 'Bavaria' },
        { kind: 'text', fieldLabel: 'Land', value: 'Germany' },
      ],
    },
    { type: 'click', name: 'Start', timeoutMs: 0 },
    { type: 'click', name: 'Late' },
  ];
  const used = { attempted: true, used: true, attempts: 2 };
  expect(await must('run_actions', { actions, includeSteps: false })).toMatchObject({
    completed: true,
    stepCount: 3,
    successCount: 3,
    fallbacks: [
      { stepIndex: 0, type: 'fill_fields', reason: 'batched-invalid-readback', ...used },
      { stepIndex: 2, type: 'click', reason: 'revision-retry', ...used },
    ],
  });
  expect((await must('query', { name: 'Region', role: 'textbox' })).matches[0].value).toBe('Bavaria');
  expect((await must('click', { name: 'Late' })).fallback).toBeUndefined();
  expect((await must('click', { name: 'Tall' })).fallback).toEqual({ reason: 'relaxed-visibility', ...used });
  expect(await mustFail('click', { role: 'button', name: 'Submit' })).toMatchObject({
    error: expect.stringMatching(/^No elements found matching/),
    fallback: { attempted: true, used: false, reasonsTried: ['revision-retry', 'relaxed-visibility'], attempts: 3 },
  });
  expect(told()).toEqual(['late', 'late', 'tall']);
});
