import * as components from '@headlessui/vue';
import { ref } from 'vue/dist/vue.esm-bundler.js';
import { show } from './vue.js';

const POPUP = 'style="position: absolute; background: white; margin: 0"';

show(
  `<Listbox as="div" v-model="model.country"><ListboxLabel>Country</ListboxLabel><ListboxButton>{{ model.country }}</ListboxButton>
    <ListboxOptions ${POPUP}><ListboxOption v-for="name in COUNTRIES" :value="name">{{ name }}</ListboxOption></ListboxOptions></Listbox>
  <Listbox as="div" multiple v-model="model.skills"><ListboxLabel>Skills</ListboxLabel><ListboxButton>{{ model.skills.length }} selected</ListboxButton>
    <ListboxOptions ${POPUP}><ListboxOption v-for="name in SKILLS" :value="name">{{ name }}</ListboxOption></ListboxOptions></Listbox>
  <Combobox as="div" v-model="model.home"><ComboboxLabel>Home</ComboboxLabel><ComboboxInput @change="query = $event.target.value" />
    <ComboboxOptions ${POPUP}><ComboboxOption v-for="name in COUNTRIES.filter((name) => name.includes(query))" :key="name" :value="name">{{ name }}</ComboboxOption></ComboboxOptions></Combobox>
  <SwitchGroup><SwitchLabel>Alerts</SwitchLabel><Switch v-model="model.alerts" style="width: 40px; height: 20px" /></SwitchGroup>`,
  { country: 'Canada', skills: ['Go'], home: null, alerts: false },
  { components, extra: { query: ref('') } },
);
