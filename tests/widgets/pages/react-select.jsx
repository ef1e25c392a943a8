import DatePicker from 'react-datepicker';
import 'react-datepicker/dist/react-datepicker.css';
import Select from 'react-select';
import AsyncSelect from 'react-select/async';
import CreatableSelect from 'react-select/creatable';
import { show, useSent } from './react.jsx';
import { COUNTRIES, findCities, pairs, SKILLS } from './shared.js';

const one = (option) => option?.value;
const all = (options) => options.map(one);

show(() => {
  const [country, setCountry] = useSent('country', pairs(['Canada'])[0], one);
  const [city, setCity] = useSent('city', null, one);
  const [skills, setSkills] = useSent('skills', pairs(['Go', 'C']), all);
  const [size, setSize] = useSent('size', null, one);
  const [tags, setTags] = useSent('tags', [], all);
  const [start, setStart] = useSent('start', null, (date) => date?.toLocaleDateString('sv'));
  return (
    <>
      <label htmlFor="country">Country</label>
      <Select inputId="country" name="country" options={pairs(COUNTRIES)} value={country} onChange={setCountry} />
      <div>City</div>
      <AsyncSelect
        loadOptions={(text) => findCities(text).then(pairs)}
        value={city}
        onChange={setCity}
        menuPortalTarget={document.body}
      />
      <Select aria-label="Skills" isMulti options={pairs(SKILLS)} value={skills} onChange={setSkills} />
      <p>Size</p>
      <Select isSearchable={false} options={pairs(['Small', 'Large'])} value={size} onChange={setSize} />
      <p>Tags</p>
      <CreatableSelect isMulti options={pairs(['urgently'])} value={tags} onChange={setTags} />
      <label htmlFor="start">Start</label>
      <DatePicker id="start" dateFormat="dd/MM/yyyy" selected={start} onChange={setStart} />
    </>
  );
});
