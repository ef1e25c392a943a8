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
