import $ from './jquery.js';
import 'jquery-ui/dist/jquery-ui.js';
import 'jquery-ui/dist/themes/base/jquery-ui.css';
import addSelect2 from 'select2';
import 'select2/dist/css/select2.css';
import { COUNTRIES, findCities, form, optionTags, SKILLS, state } from './shared.js';

addSelect2(window, $);
form.innerHTML = `
  <p><label for=country>Country</label><select id=country>${optionTags(COUNTRIES, ['Canada'])}</select>
  <p><label>Skills <select id=skills multiple>${optionTags(SKILLS, ['Go'])}</select></label>
  <p><label for=office>Office</label><select id=office></select>
  <p><label for=city>City</label><input id=city>
  <p><label for=size>Size</label><select id=size>${optionTags(['Small', 'Large'])}</select>
  <p><label for=start>Start</label><input id=start>`;
$('#country, #skills').select2({ width: 300 });
$('#office').select2({
  width: 300,
  minimumInputLength: 2,
  ajax: {
    delay: 150,
    url: '/cities',
    processResults: (cities) => ({ results: cities.map((text) => ({ id: text, text })) }),
  },
});
$('#city').autocomplete({
  source: ({ term }, answer) => void findCities(term).then(answer),
  select: (_, { item }) => void (state.city = item.value),
});
$('#size').selectmenu();
$('#start').datepicker({ dateFormat: 'dd/mm/yy' });
for (const name of ['country', 'skills', 'office', 'size', 'start']) state[name] = () => $(`#${name}`).val();
