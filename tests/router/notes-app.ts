// A small notes app, a manifest for it, and ways to lay out servers and catalogues as files.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Manifest, Operation } from '../../runtime/operations/manifest.ts';
import { scratchFolder } from '../support/scratch.ts';
import { escapeHtml, redirect, startSite } from '../support/site.ts';

export async function startNotes() {
  const notes: string[] = [];
  const site = await startSite({
    '/': () =>
      `<title>Notes</title><form method="post" action="/notes"><label>Title <input name="title"></label><button>Save</button></form>
       <ul>${notes.map((note) => `<li>${escapeHtml(note)}</li>`).join('')}</ul>`,
    'POST /notes': (visit) => {
      notes.push(new URLSearchParams(visit.body).get('title') ?? '');
      redirect(visit, '/');
    },
  });
  return { ...site, notes };
}

export function operation(name = 'create_note', confidence = 0.9, path = '/'): Operation {
  return {
    name,
    description: `${name.replaceAll('_', ' ')}.`,
    kind: 'write',
    destructive: false,
    source: 'demonstrated',
    confidence,
    parameters: [{ name: 'title', type: 'string', description: 'Title', required: true }],
    steps: [
      { action: 'open', path },
      { action: 'fill', target: { role: 'textbox', name: 'Title', ref: 'title' }, value: [{ param: 'title' }] },
      { action: 'click', target: { role: 'button', name: 'Save', ref: 'save' } },
    ],
    ending: { kind: 'commit', proof: { request: 'POST /notes', carries: ['title'], redirects: true }, evidence: {} },
    fingerprints: {
      title: { features: ['tag=input', 'role=textbox', 'name=Title', '@name=title'], rivals: [] },
      save: { features: ['tag=button', 'role=button', 'name=Save'], rivals: [] },
    },
    background: [],
  };
}

export const notesManifest = (more: Partial<Manifest> = {}): Manifest => ({
  formatVersion: 1,
  app: 'notes',
  displayName: 'Notes',
  version: '1.0.0',
  origins: [],
  operations: [operation()],
  ...more,
});

/** Writes the files, objects as JSON, and returns their folder. */
export function folderWith(files: Record<string, string | object>, folder = scratchFolder()): string {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), typeof content === 'string' ? content : JSON.stringify(content));
  }
  return folder;
}

export const listed = (app: string, about: object = {}, server: object = {}) => ({
  [app]: { ...about, mcps: [{ name: `${app}-mcp`, version: '1.0.0', path: `MCPs/${app}/server`, ...server }] },
});

export const catalogueOf = (applications: object, more: object = {}) => ({ version: '2.0.0', applications, ...more });

export const storedCatalogue = (home: string) => JSON.parse(readFileSync(join(home, 'catalogue.json'), 'utf8'));
