// What every page has: a form, and a Send button that posts what the app itself believes the values are.
export const COUNTRIES = [
  'Australia',
  'Austria',
  'Belarus',
  'Canada',
  'Guinea',
  'Guinea-Bissau',
  'Niger',
  'Nigeria',
  'United Kingdom',
  'United States',
];
export const SKILLS = ['C', 'C++', 'Go', 'Java', 'JavaScript', 'Rust'];
export const ROOMS = Array.from({ length: 2000 }, (_, index) => `Room ${index + 1}`);

export const form = document.querySelector('form');
/** Values, or functions that read them. */
export const state = {};

export const pairs = (labels) => labels.map((label) => ({ label, value: label }));
export const optionTags = (labels, chosen = []) =>
  labels
    .map((label) => `<option value="${label}"${chosen.includes(label) ? ' selected' : ''}>${label}</option>`)
    .join('');
export const findCities = (text) => fetch(`/cities?q=${encodeURIComponent(text)}`).then((answer) => answer.json());

document.querySelector('#send').addEventListener('click', () => {
  const values = Object.entries(state).map(([name, value]) => [name, typeof value === 'function' ? value() : value]);
  void fetch('/sent', { method: 'POST', body: JSON.stringify(Object.fromEntries(values)) });
});
