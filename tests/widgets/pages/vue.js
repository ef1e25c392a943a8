import { createApp, reactive } from 'vue/dist/vue.esm-bundler.js';
import { COUNTRIES, form, pairs, ROOMS, SKILLS, state } from './shared.js';

export function show(template, initial, { components = {}, plugin, extra = {} }) {
  const model = reactive(initial);
  for (const name of Object.keys(initial)) state[name] = () => model[name];
  const app = createApp({ template, components, setup: () => ({ model, COUNTRIES, ROOMS, SKILLS, pairs, ...extra }) });
  if (plugin) app.use(plugin);
  app.mount(form);
}
