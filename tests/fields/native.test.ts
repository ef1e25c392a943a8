import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { recheck, setFields } from '../../runtime/browser/fields/set-field.ts';
import { scratchFolder } from '../support/scratch.ts';
import { useFormPages } from './form-pages.ts';

const onPage = useFormPages();

test('every native control is described, set in one batch and sent', () =>
  onPage(
    `<label>Name * <input name=name value=old></label>
    <label for=bio>Bio:</label><textarea id=bio name=bio></textarea>
    <div><span>Age</span><input type=number name=age></div>
    <label>Start <input type=date name=start></label>
    <label>Country <select name=country><option value="">Choose<option value=1>United States<option value=2>Chad</select></label>
    <label>Days <select name=days multiple><option>Mon<option selected>Tue<option>Wed</select></label>
    <fieldset><legend>Relocate?</legend><label><input type=radio name=move value=0> No</label><label><input type=radio name=move value=1> Yes</label></fieldset>
    <p>Skills</p><div><label><input type=checkbox name=skill value=c checked> C</label><label><input type=checkbox name=skill value=cpp> C++</label></div>
    <label><input type=checkbox name=terms hidden> I agree</label>
    <label>CV <input type=file name=cv hidden></label>
    <div contenteditable aria-label=Notes oninput="notes.value = this.innerText">old</div><textarea hidden id=notes name=notes></textarea>`,
    async (form) => {
      const cv = join(scratchFolder(), 'cv.txt');
      writeFileSync(cv, 'cv');
      const values = {
        Name: 'Zoë 😀',
        Bio: 'one\n  two',
        Age: '41',
        Start: 'March 5, 2030',
        Country: 'US',
        Days: ['Mon', 'Wed'],
        'Relocate?': true,
        Skills: ['C++'],
        'I agree': true,
        CV: [cv],
        Notes: 'a\nb',
      };
      const fields = await form.fields();
      expect(fields.map(({ label }) => label)).toEqual(Object.keys(values));
      expect(fields[0]).toMatchObject({ required: true, value: 'old' });
      const fills = fields.map(({ handle, label }) => ({ handle, value: values[label] }));
      const results = await setFields(form.driver, fills);
      expect(results.filter((result) => result instanceof Error)).toEqual([]);
      expect(results[4]).toEqual({ readback: 'United States', matchMethod: 'alias' });
      expect(await form.sent()).toEqual({
        name: 'Zoë 😀',
        bio: 'one\n  two',
        age: '41',
        start: '2030-03-05',
        country: '1',
        days: 'Mon|Wed',
        move: '1',
        skill: 'cpp',
        terms: 'on',
        cv: 'cv.txt',
        notes: 'a\nb',
      });
      const expectations = fills.map(({ handle, value }) => ({ handle, expected: value }));
      expect(await recheck(form.driver, expectations)).toEqual({ mismatches: [], reformatted: [] });
    },
  ));

test('fields are labelled by the text that a person would take for their label', () =>
  onPage(
    `<table><tr><td>First name<td><input><tr><th>Last name *<td><input placeholder="Smith"></table>
    <div><label>Town</label><div><input placeholder="e.g. Oslo"></div></div>
    Postcode: <input><br><input type=checkbox> Subscribe<br>
    <h2>Sign in</h2><input placeholder=Email>
    <div>Do you smoke?<br><input type=radio name=a> Yes <input type=radio name=a> No</div>
    <div><b>Pets</b><label><input type=radio name=b>Cat</label><label><input type=radio name=b>Dog</label>
    <b>Cars</b><label><input type=radio name=c>One</label><label><input type=radio name=c>Two</label></div>
    <input aria-label=Trap style="position: absolute; left: -9999px"><input aria-label=Hidden hidden>`,
    async (form) => {
      expect((await form.fields()).map(({ label, options }) => [label, ...(options ?? [])].join())).toEqual([
        'First name',
        'Last name',
        'Town',
        'Postcode',
        'Subscribe',
        'Email',
        'Do you smoke?,Yes,No',
        'Pets,Cat,Dog',
        'Cars,One,Two',
      ]);
    },
  ));

test.each([
  [
    'is drawn anew on each edit',
    `oninput="const twin = cloneNode(); twin.value = value; replaceWith(twin); twin.focus()"`,
    {},
  ],
  ['is read-only until it is focused', `readonly onfocus="readOnly = false"`, {}],
  [
    'takes only real keys',
    `onkeydown="this.keyed = true" oninput="if (!this.keyed) value = ''; this.keyed = false"`,
    {},
  ],
  [
    'needs a last real key',
    `onkeydown="this.keyed = event.isTrusted" onkeyup="if (event.isTrusted && !this.keyed) value = ''"`,
    { keys: true },
  ],
])('an input that %s is set and keeps the focus', (_, attributes, options) =>
  onPage(`<input name=field aria-label=Field ${attributes}>`, async (form) => {
    expect(await form.set('Field', 'Ann Lee', options)).toMatchObject({ readback: 'Ann Lee' });
    expect(await form.sent()).toEqual({ field: 'Ann Lee' });
    expect(await form.evaluate('document.activeElement.name')).toBe('field');
  }),
);

test('text is appended, cleared, and kept whole when it is long', () =>
  onPage(
    `<input name=a aria-label=A value=one><input name=b aria-label=B value=two><textarea name=c aria-label=C></textarea>`,
    async (form) => {
      const long = 'line\n'.repeat(20_000);
      await form.set('A', ' more', { append: true });
      await form.set('B', '');
      await form.set('C', long);
      expect(await form.sent()).toEqual({ a: 'one more', b: '', c: long });
    },
  ));

test('a strict content policy with Trusted Types stops nothing', () =>
  onPage(
    `<input name=a aria-label=A><div contenteditable aria-label=B>old</div><select name=c aria-label=C><option>x<option>y</select>`,
    async (form) => {
      for (const label of ['A', 'B', 'C']) expect(await form.set(label, 'y')).toMatchObject({ readback: 'y' });
      expect(await form.sent()).toEqual({ a: 'y', c: 'y' });
    },
    {
      'content-security-policy':
        "default-src 'none'; connect-src 'self'; require-trusted-types-for 'script'; trusted-types 'none'",
    },
  ));
