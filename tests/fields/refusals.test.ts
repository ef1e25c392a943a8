import { expect, test } from 'vitest';
import { withoutSecrets } from '../../runtime/base/secrets.ts';
import { recheck } from '../../runtime/browser/fields/set-field.ts';
import { Blocked } from '../../runtime/browser/input.ts';
import { useFormPages } from './form-pages.ts';

const onPage = useFormPages();
const input = (attributes: string) => `<label>Field <input name=field ${attributes}></label>`;
const select = (options: string, attributes = '') =>
  `<label>Field <select name=field ${attributes}>${options}</select></label>`;

test.each([
  ['a length limit', input('value=old maxlength=5'), 'too long by far', /at most 5 characters/],
  [
    'a script that cuts',
    input('value=old oninput="value = value.slice(0, 4)"'),
    'abcdefg',
    /truncated the value to "abcd"/,
  ],
  ['a script that reverts', input(`value=old oninput="value = 'old'"`), 'new', /reverted to "old"/],
  ['a revert on leaving', input(`value=old onblur="value = 'old'"`), 'new', /reverted to "old"/],
  ['a lost decimal point', input(`oninput="value = value.replace(/\\D/g, '')"`), '12.5', /changed the value to "125"/],
  [
    'a lost apostrophe',
    input(`oninput="value = value.replace(/\\W/g, '')"`),
    "O'Brien",
    /changed the value to "OBrien"/,
  ],
  ['words in a number', input('type=number value=3'), 'three', /rejected|reverted|changed/],
  ['a date that does not exist', input('type=date value=2030-01-01'), '2030-02-30', /does not take/],
  ['a date out of range', input('type=date max=2030-01-01'), '2031-01-01', /does not take/],
  ['an ambiguous date', input('type=date'), '03/05/2030', /2030-03-05 or 2030-05-03/],
  ['a step that a slider lacks', input('type=range step=10 value=20'), '35', /in steps of 10/],
  ['a word that starts the same', select('<option>Chad<option>Nigeria'), 'Niger', /no option "Niger"/],
  ['a longer name', select('<option>Pear<option>Apple Pie'), 'Apple', /no option "Apple"/],
  [
    'twin options',
    select('<option>-<option value=1>Ann<option value=2>Ann'),
    'Ann',
    /2 options.*optionIndex 1.*optionIndex 2/,
  ],
  ['a disabled option', select('<option>A<option disabled>B'), 'B', /disabled/],
  ['a select that reverts', select('<option>A<option>B', 'onchange="selectedIndex = 0"'), 'B', /reverted to "A"/],
  ['two values for one', select('<option>A<option>B'), ['A', 'B'], /takes one value/],
  ['a checkbox that stays off', input('type=checkbox onclick="return false"'), true, /stayed unchecked/],
  ['a word for a checkbox', input('type=checkbox'), 'perhaps', /true or false/],
])('%s is refused, and the field is left as it was', (_, html, value, cause) =>
  onPage(html, async (form) => {
    const before = await form.sent();
    await expect(form.set('Field', value, { leave: true })).rejects.toThrow(cause);
    expect(await form.sent()).toEqual(before);
  }),
);

test.each([
  [input('disabled'), /disabled/],
  [`<fieldset disabled>${input('')}</fieldset>`, /disabled/],
  [input('readonly'), /read-only/],
  [`${input('')}<div style="position: fixed; inset: 0">We use cookies</div>`, /covered by "We use cookies"/],
  [
    `${input('type=checkbox')}<div style="position: fixed; inset: 0">We use cookies</div>`,
    /covered by "We use cookies"/,
  ],
])('%s is blocked, so it may be tried again', (html, cause) =>
  onPage(html, async (form) => {
    const error = await form.set('Field', 'yes').catch((thrown) => thrown);
    expect(error).toBeInstanceOf(Blocked);
    expect(error.message).toMatch(cause);
    expect((await form.sent()).field ?? '').toBe('');
  }),
);

test('an editor that cuts its text gets the old text back', () =>
  onPage(
    `<div contenteditable aria-label=Field onbeforeinput="if (event.data?.length > 5) { event.preventDefault(); document.execCommand('insertText', false, event.data.slice(0, 5)) }"><b>old</b></div>`,
    async (form) => {
      await expect(form.set('Field', 'a long text')).rejects.toThrow(/truncated/);
      expect(await form.evaluate('document.querySelector("div").innerHTML')).toBe('<b>old</b>');
    },
  ));

test('a recheck tells a late revert from reformatting, and skips what has gone', () =>
  onPage(
    `<input aria-label=Price onblur="value = Number(value).toFixed(2)"><input aria-label=Gone id=gone><input aria-label=City id=city>`,
    async (form) => {
      const values = { Price: '12.5', Gone: 'soon', City: 'Oslo' };
      const expectations = (await form.fields()).map(({ handle, label }) => ({ handle, expected: values[label] }));
      for (const [label, value] of Object.entries(values)) await form.set(label, value);
      await form.evaluate(`gone.remove(); setTimeout(() => city.value = '', 100)`);
      expect(await recheck(form.driver, expectations, 20_000)).toMatchObject({
        mismatches: [{ index: 2, label: 'City', expected: 'Oslo', actual: '' }],
        reformatted: [{ index: 0, actual: '12.50' }],
      });
    },
  ));

test('a secret is in no description, readback or error, and is struck from other text', () =>
  onPage(
    `${input('type=password')}<input type=password aria-label=Short oninput="value = value.slice(0, 8)">`,
    async (form) => {
      const said = [
        await form.set('Field', 'hunter2-hunter2'),
        await form.fields(),
        await form.set('Short', 'hunter2-hunter3').catch((error) => error),
      ];
      expect(JSON.stringify(said)).toMatch(/cut the value short/);
      expect(JSON.stringify(said)).not.toContain('hunter2');
      expect(withoutSecrets('Wrong: hunter2-hunter2')).toBe('Wrong: [secret]');
      expect(await form.sent()).toEqual({ field: 'hunter2-hunter2' });
    },
  ));

test('a value that a list drops is not proved by a longer one that it keeps', () =>
  onPage(
    `<div class=multi id=box role=combobox aria-label=Field aria-controls=list tabindex=0 style="min-height: 20px"
       onclick="list.hidden = !list.hidden" onkeydown="list.hidden = true"></div>
     <div id=list role=listbox aria-multiselectable=true hidden style="position: absolute"
       onclick="box.innerHTML = '<span class=chip>' + event.target.textContent + '</span>'">
       <div role=option>Guinea</div><div role=option>Guinea-Bissau</div></div>`,
    (form) =>
      expect(form.set('Field', ['Guinea', 'Guinea-Bissau'])).rejects.toThrow(/did not keep the option "Guinea"/),
  ));
