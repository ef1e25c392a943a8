// Widgets with no library: the patterns of the ARIA Authoring Practices, and what apps build with no ARIA at all.
import { COUNTRIES, findCities, form, ROOMS, state } from './shared.js';

const POPUP = 'position: absolute; z-index: 1; background: white; margin: 0; min-width: 200px';
const rows = (labels, attributes = 'role=option') =>
  labels.map((label) => `<div ${attributes}>${label}</div>`).join('');

function add(html, wire) {
  const field = Object.assign(document.createElement('div'), { innerHTML: html });
  form.append(field);
  wire(...field.querySelectorAll('[data-part]'));
}

function popUp(control, list, choose) {
  const show = (open) => {
    list.hidden = !open;
    if (control.role) control.ariaExpanded = open;
  };
  control.onclick = () => show(list.hidden);
  addEventListener('click', ({ target }) => control.contains(target) || list.contains(target) || show(false));
  list.onclick = ({ target }) => {
    choose(target.textContent);
    show(false);
  };
  return show;
}

const selectOnly = (label, extra = '') => `<span id=${label}-label>${label}</span>
  <div data-part role=combobox tabindex=0 aria-labelledby=${label}-label aria-controls=${label}-list aria-expanded=false>Choose one</div>
  <div data-part id=${label}-list role=listbox hidden style="${POPUP}">${rows(COUNTRIES)}</div>${extra}`;

add(selectOnly('Country'), (control, list) =>
  popUp(control, list, (name) => (state.country = control.textContent = name)),
);
add(selectOnly('Deaf'), (control, list) => popUp(control, list, () => {}));
add(selectOnly('Hollow', '<input type=hidden name=hollow>'), (control, list) =>
  popUp(control, list, (name) => (control.textContent = name)),
);

for (const label of ['City', 'Nickname']) {
  const named = label === 'Nickname' ? 'name=nickname' : '';
  add(
    `<label>${label} <input data-part ${named} role=combobox aria-autocomplete=list aria-expanded=false></label><div data-part role=listbox hidden style="${POPUP}"></div>`,
    (input, list) => {
      const show = popUp(input, list, (name) => (state[label.toLowerCase()] = input.value = name));
      if (named) state.nickname = () => input.value;
      input.oninput = async () => {
        list.innerHTML = rows(await findCities(input.value));
        show(true);
      };
    },
  );
}

add(
  `<label>Size</label><div data-part class=dropdown style="border: 1px solid">Select…</div><div data-part hidden style="${POPUP}">${rows(['Small', 'Large'], '')}</div>`,
  (control, list) => popUp(control, list, (name) => (state.size = control.textContent = name)),
);

add(
  `<label>Colour <input data-part readonly style="cursor: pointer"></label><div data-part hidden style="${POPUP}">${rows(['Red', 'Dark red'], '')}</div>`,
  (input, list) => popUp(input, list, (name) => (state.colour = input.value = name)),
);

add(
  `<p>Room</p><button data-part aria-haspopup=listbox>Choose</button><div data-part role=listbox hidden style="${POPUP}; height: 200px; overflow: auto"></div>`,
  (button, list) => {
    const shuffled = ROOMS.slice(0, 200).map((_, index) => ROOMS[(index * 77) % 200]);
    const draw = () => {
      const first = Math.floor(list.scrollTop / 20);
      list.innerHTML = `<div style="box-sizing: border-box; height: 4000px; padding-top: ${first * 20}px; line-height: 20px">${rows(shuffled.slice(first, first + 11))}</div>`;
    };
    list.onscroll = draw;
    draw();
    popUp(button, list, (name) => (state.room = button.textContent = name));
  },
);

add(
  `<div data-part role=listbox aria-label=Toppings aria-multiselectable=true>${rows(['Ham'], 'role=option aria-selected=true')}${rows(['Egg', 'Leek'])}</div>`,
  (list) => {
    list.onclick = ({ target }) => (target.ariaSelected = target.ariaSelected !== 'true');
    state.toppings = () => [...list.querySelectorAll('[aria-selected=true]')].map((option) => option.textContent);
  },
);

add(
  `<div data-part role=radiogroup aria-label=Crust>${rows(['Thin', 'Deep'], 'role=radio aria-checked=false')}</div>`,
  (group) => {
    group.onclick = ({ target }) => {
      for (const radio of group.children) radio.ariaChecked = radio === target;
      state.crust = target.textContent;
    };
  },
);

for (const [role, label, start] of [
  ['checkbox', 'All', 'mixed'],
  ['switch', 'Alerts', 'false'],
]) {
  add(`<div data-part role=${role} tabindex=0 aria-checked=${start}>${label}</div>`, (toggle) => {
    toggle.onclick = () => (toggle.ariaChecked = state[label.toLowerCase()] = toggle.ariaChecked !== 'true');
  });
}

add('<div data-part role=spinbutton tabindex=0 aria-label=Guests aria-valuenow=1>1</div>', (spinner) => {
  spinner.onkeydown = ({ key }) => {
    state.guests = Number(spinner.ariaValueNow) + ({ ArrowUp: 1, ArrowDown: -1 }[key] ?? 0);
    spinner.textContent = spinner.ariaValueNow = state.guests;
  };
});

add(`<fieldset><legend>Code</legend>${'<input data-part maxlength=1 size=1>'.repeat(6)}</fieldset>`, (...cells) => {
  for (const [at, cell] of cells.entries()) cell.oninput = () => cell.value && cells[at + 1]?.focus();
  state.code = () => cells.map(({ value }) => value).join('');
});

add('<label>Due <input data-part placeholder="DD.MM.YYYY"></label>', (input) => (state.due = () => input.value));
