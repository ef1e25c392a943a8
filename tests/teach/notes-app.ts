import { escapeHtml, redirect, startSite, type Visit } from '../support/site.ts';

export interface Note {
  id: number;
  title: string;
  body: string;
  folder: string;
}

/** Nothing inline, no styles from anywhere, and no markup from scripts. */
const STRICT = "default-src 'none'; script-src 'self'; form-action 'self'; require-trusted-types-for 'script'";

/** A server-rendered notes app. `design.isNew` gives it other labels and addresses. */
export async function startNotes() {
  const notes: Note[] = ['Buy milk', 'Buy stamps', 'Call the plumber'].map((title, index) => ({
    id: 101 + index,
    title,
    body: `About ${index}`,
    folder: 'Inbox',
  }));
  const design = { isNew: false };
  const page = ({ response }: Visit, content: string) => {
    response.setHeader('content-security-policy', STRICT);
    return `<!doctype html><title>Notes</title><nav><a href="/notes">All notes</a></nav><main>${content}</main>`;
  };
  const row = ({ title, body, folder }: Note) =>
    `<tr><td class="title">${escapeHtml(title)}</td><td class="body">${escapeHtml(body)}</td><td class="folder">${folder}</td></tr>`;
  const save = (visit: Visit) => {
    const { title = '', body = '', folder = '' } = Object.fromEntries(new URLSearchParams(visit.body));
    notes.push({ id: 101 + notes.length, title, body, folder });
    redirect(visit, '/notes');
  };
  const site = await startSite({
    '/notes': (visit) => {
      const found = notes.filter(({ title }) => title.includes(visit.query.get('q') ?? ''));
      return page(
        visit,
        `<a href="/notes/new">${design.isNew ? 'Compose' : 'New note'}</a>
        <form><input type="search" name="q" aria-label="Search"></form>
        <table><thead><tr><th>Title</th><th>Body</th><th>Folder</th></tr></thead><tbody>${found.map(row).join('')}</tbody></table>`,
      );
    },
    '/notes/new': (visit) =>
      page(
        visit,
        `<form method="post" action="${design.isNew ? '/v2/entries' : '/notes'}">
        <label>${design.isNew ? 'Headline' : 'Title'} <input name="title"></label>
        <label>Body <textarea name="body"></textarea></label>
        <label>Folder <select name="folder"><option>Inbox</option><option>Work</option><option>Trips</option></select></label>
        <button>${design.isNew ? 'Publish' : 'Save'}</button></form>`,
      ),
    'POST /notes': save,
    'POST /v2/entries': save,
  });
  return { ...site, notes, design };
}

export type Notes = Awaited<ReturnType<typeof startNotes>>;
