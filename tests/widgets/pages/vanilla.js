import './vanilla.css';
import Choices from 'choices.js';
import flatpickr from 'flatpickr';
import IMask from 'imask';
import Inputmask from 'inputmask';
import TomSelect from 'tom-select';
import { COUNTRIES, form, optionTags, SKILLS, state } from './shared.js';

const row = (label, tag, rest = '') => `<div><label for=${label}>${label}</label><${tag} id=${label}>${rest}</div>`;
form.innerHTML = [
  row('Country', 'select', `${optionTags(COUNTRIES, ['Canada'])}</select>`),
  row('Skills', 'select multiple', `${optionTags(SKILLS, ['Go'])}</select>`),
  row('Home', 'select', `<option value="">Pick one</option>${optionTags(COUNTRIES)}</select>`),
  row('Visited', 'select multiple', `${optionTags(COUNTRIES, ['Belarus'])}</select>`),
  ...['Wanted', 'Born', 'Phone', 'Price', 'Tax', 'Expiry'].map((label) => row(label, 'input')),
].join('');
const at = (id) => document.getElementById(id);
const [country, skills] = ['Country', 'Skills'].map((id) => new Choices(at(id), { removeItemButton: id === 'Skills' }));
const home = new TomSelect(at('Home'));
const visited = new TomSelect(at('Visited'), { plugins: ['remove_button'] });
const wanted = new TomSelect(at('Wanted'), { options: SKILLS.map((text) => ({ text, value: text })) });
flatpickr(at('Born'), { altInput: true, altFormat: 'F j, Y' });
const phone = IMask(at('Phone'), { mask: '+{1} (000) 000-0000' });
const price = IMask(at('Price'), { mask: Number, radix: '.', thousandsSeparator: ',', padFractionalZeros: true });
Inputmask('99-9999999').mask(at('Tax'));
Inputmask({ alias: 'datetime', inputFormat: 'dd/mm/yyyy' }).mask(at('Expiry'));
at('Expiry').placeholder = 'dd/mm/yyyy';
Object.assign(state, {
  country: () => country.getValue(true),
  skills: () => skills.getValue(true),
  home: () => home.getValue(),
  visited: () => visited.getValue(),
  wanted: () => wanted.items,
  born: () => at('Born').value,
  phone: () => phone.unmaskedValue,
  price: () => price.typedValue,
  tax: () => at('Tax').inputmask.unmaskedvalue(),
  expiry: () => at('Expiry').value,
});
