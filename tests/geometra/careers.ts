// A small careers site with the habits of real ones.
import { setTimeout as pause } from 'node:timers/promises';
import type { Handler } from '../support/site.ts';

const CITIES = [
  'New York, New York, United States',
  'Newark, New Jersey, United States',
  'York, England, United Kingdom',
];

const input = (label: string, name: string, more = '') =>
  `<p><label for=${name}>${label}</label> <input id=${name} name=${name} ${more}>`;
const select = (label: string, name: string, options: string[], more = '') =>
  `<p><label for=${name}>${label}</label> <select id=${name} name=${name} ${more}><option value="">Select…${options.map((one) => `<option>${one}`).join('')}</select>`;

/** A searchable dropdown whose options come from the server and are drawn at the end of the body. */
const LOCATION = `<p><label for=where>Location</label>
  <input id=where role=combobox aria-autocomplete=list aria-expanded=false aria-controls=places autocomplete=off><input type=hidden name=place>
  <script>addEventListener('DOMContentLoaded', () => {
    const list = Object.assign(document.createElement('ul'), { id: 'places', role: 'listbox', hidden: true });
    list.style = 'position:fixed;top:0;right:0;background:white';
    document.body.append(list);
    const chosen = where.form.place;
    const show = (open) => { list.hidden = !open; where.ariaExpanded = open; };
    where.oninput = async () => {
      const asked = where.value;
      const found = await (await fetch('/cities?q=' + encodeURIComponent(asked))).json();
      if (asked !== where.value || document.activeElement !== where) return;
      list.innerHTML = found.map((city) => '<li role=option>' + city).join('');
      show(true);
    };
    list.onmousedown = (event) => event.preventDefault();
    list.onclick = ({ target }) => { chosen.value = where.value = target.textContent; show(false); };
    where.onkeydown = ({ key }) => key === 'Escape' && show(false);
    where.onblur = () => { where.value = chosen.value; show(false); };
  })</script>`;

const APPLICATION = `<!doctype html><title>Engineer</title>
  <header><form role=search><input type=search aria-label="Search jobs"></form></header>
  <main><h1>Apply: Engineer</h1><form id=application>
  ${input('First Name *', 'first', 'required')}${input('Last Name *', 'last', 'required')}${input('Email *', 'email', 'type=email required')}
  ${input('Phone', 'phone', `type=tel onblur="value = value.replace(/\\D/g, '')"`)}${input('LinkedIn URL', 'linkedin')}
  ${select('How did you hear about us?', 'source', ['Referral', 'LinkedIn', 'Job board'])}${LOCATION}
  ${input('Resume/CV', 'resume', 'type=file')}${input('Cover Letter', 'letter', 'type=file')}
  <div id=banner role=status></div><button>Submit Application</button></form></main>
  <dialog id=thanks aria-label="Application submitted"><p>Application submitted</p></dialog>
  <script>
    resume.onchange = async () => {
      banner.textContent = 'Parsing your resume…';
      const parsed = await (await fetch('/parse', { method: 'POST', body: resume.files[0] })).json();
      first.value = parsed.first; last.value = parsed.last;
      banner.textContent = '';
    };
    application.onsubmit = async (event) => {
      event.preventDefault();
      const body = new URLSearchParams([...new FormData(application)].map(([key, value]) => [key, value.name ?? value]));
      await fetch('/apply', { method: 'POST', body });
      application.reset();
      thanks.showModal();
    };
  </script>`;

/** The first step is a page of its own; the second and third share a URL. */
const WIZARD = {
  '/wizard': `<!doctype html><h1>My Information</h1><form method=post action=/wizard/questions>
    ${input('First Name', 'first', 'required')}${input('Last Name', 'last', 'required')}${input('Email Address', 'email', 'required')}
    ${input('Phone Number', 'phone')}${select('Country', 'country', ['Canada', 'United States', 'United States Minor Outlying Islands'], 'required')}
    <button>Next</button></form>`,
  'POST /wizard/questions': `<!doctype html><form method=post action=/wizard/done>
    <section id=questions><h1>Questions</h1>${select('How did you hear about us?', 'source', ['Referral', 'LinkedIn'])}
    <fieldset><legend>Are you legally authorized to work in the United States?</legend>
      <label><input type=radio name=authorized value=y required> Yes</label><label><input type=radio name=authorized value=n> No</label></fieldset>
    <button type=button onclick="form.reportValidity() && setTimeout(() => { questions.hidden = true; review.hidden = false; }, 100)">Next</button></section>
    <section id=review hidden><h1>Review</h1><button>Submit</button></section></form>`,
  'POST /wizard/done': '<h1>Your application was submitted</h1>',
};

export const CAREERS: Record<string, Handler | string> = {
  '/jobs/123': APPLICATION,
  '/cities': ({ query }) => CITIES.filter((city) => city.toLowerCase().includes(query.get('q')?.toLowerCase() ?? '')),
  async 'POST /parse'({ body }) {
    await pause(700);
    const [first, last] = body.split(' ');
    return { first, last };
  },
  'POST /apply': () => ({}),
  ...WIZARD,
  '/guarded': `<!doctype html><form>${input('Email', 'email')}
    <div class=g-recaptcha><iframe title=reCAPTCHA src="/recaptcha/api2/anchor" width=304 height=78></iframe>
    <textarea name=g-recaptcha-response hidden></textarea></div></form>`,
  '/recaptcha/api2/anchor': `<label><input type=checkbox onchange="parent.document.querySelector('textarea').value = 'solved'"> I'm not a robot</label>`,
  '/scored': `<!doctype html><script src="/recaptcha/api.js?render=key"></script>${input('Email', 'email')}`,
  '/blocked': ({ response }) =>
    void response.writeHead(403, { 'content-type': 'text/html' }).end('<h1>Access denied</h1>'),
};
