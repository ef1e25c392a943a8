import { Editor } from '@tiptap/core';
import StarterKit from '@tiptap/starter-kit';
import { basicSetup, EditorView } from 'codemirror';
import Dropzone from 'dropzone';
import Quill from 'quill';
import 'quill/dist/quill.snow.css';
import { form, state } from './shared.js';

form.innerHTML = ['Summary', 'Story', 'Script', 'Photos']
  .map((label) => `<section><h4>${label}</h4><div id=${label}></div></section>`)
  .join('');
const quill = new Quill('#Summary', { theme: 'snow' });
quill.setText('Old\ntext');
const tiptap = new Editor({
  element: document.querySelector('#Story'),
  extensions: [StarterKit],
  content: '<p>Old</p>',
});
const codeMirror = new EditorView({
  parent: document.querySelector('#Script'),
  doc: 'old()',
  extensions: [basicSetup, EditorView.theme({ '&': { height: '120px' } })],
});
document.querySelector('#Photos').className = 'dropzone';
const dropzone = new Dropzone('#Photos', { url: '/photos' });
Object.assign(state, {
  summary: () => quill.getText().trimEnd(),
  story: () => tiptap.getText({ blockSeparator: '\n' }),
  script: () => codeMirror.state.doc.toString(),
  photos: () => dropzone.getAcceptedFiles().map(({ name }) => name),
});
