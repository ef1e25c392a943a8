import '@shoelace-style/shoelace/dist/components/checkbox/checkbox.js';
import '@shoelace-style/shoelace/dist/components/input/input.js';
import '@shoelace-style/shoelace/dist/components/option/option.js';
import '@shoelace-style/shoelace/dist/components/radio-group/radio-group.js';
import '@shoelace-style/shoelace/dist/components/radio/radio.js';
import '@shoelace-style/shoelace/dist/components/select/select.js';
import '@shoelace-style/shoelace/dist/components/switch/switch.js';
import '@shoelace-style/shoelace/dist/themes/light.css';
import { COUNTRIES, form, SKILLS, state } from './shared.js';

const options = (labels) =>
  labels.map((label) => `<sl-option value="${label.replace(' ', '_')}">${label}</sl-option>`).join('');
form.innerHTML = `
  <sl-input name=name label=Name></sl-input>
  <sl-select name=country label=Country value=Canada>${options(COUNTRIES)}</sl-select>
  <sl-select name=skills label=Skills multiple value=Go>${options(SKILLS)}</sl-select>
  <sl-radio-group name=plan label=Plan><sl-radio value=free>Free</sl-radio><sl-radio value=pro>Pro</sl-radio></sl-radio-group>
  <sl-checkbox name=terms>Terms</sl-checkbox> <sl-switch name=alerts>Alerts</sl-switch>`;
for (const field of form.children) state[field.getAttribute('name')] = () => field.checked ?? field.value;
