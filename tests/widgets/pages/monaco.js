import { editor } from 'monaco-editor';
import { form, state } from './shared.js';

form.innerHTML = ['Script', 'Legacy']
  .map((label) => `<label>${label}</label><div id=${label} style="height: 150px"></div>`)
  .join('');
for (const id of ['Script', 'Legacy']) {
  const own = editor.create(document.getElementById(id), {
    value: 'old()',
    language: 'java',
    editContext: id === 'Script',
  });
  state[id.toLowerCase()] = () => own.getValue();
}
