import tinymce from 'tinymce';
import 'tinymce/icons/default';
import 'tinymce/models/dom';
import 'tinymce/skins/ui/oxide/skin.css';
import 'tinymce/themes/silver';
import { form, state } from './shared.js';

form.innerHTML = '<label for=body>Body</label><textarea id=body>Old</textarea>';
const [editor] = await tinymce.init({
  selector: '#body',
  license_key: 'gpl',
  skin: false,
  content_css: false,
  promotion: false,
});
state.body = () => editor.getContent({ format: 'text' }).replace(/\n+/g, '\n');
