// This file is yours, and is carried to each new version of the server. After an edit, run `webmcp build`.
//
// A function replaces the steps of the learned operation of that name:
//
//   async create_note(app, { title }: { title: string }) { … }
//
// An object adds an operation:
//
//   list_all: { description: '…', kind: 'read', parameters: [], run: (app) => commands.search_notes(app, { query: '' }) }
import type { Overrides } from '../dist/runtime.js';

export const overrides: Overrides = {};
