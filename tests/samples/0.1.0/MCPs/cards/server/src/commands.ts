// Generated from manifest.json by webmcp-learner. To change an operation by hand, use overrides.ts.
import type { App, Outcome } from '../dist/runtime.js';

export interface RenameCardInput {
  /** The text that names the record, in full */
  card: string;
  /** Amber */
  title: string;
}

/** Rename card. */
export async function rename_card(app: App, { card, title }: RenameCardInput): Promise<Outcome> {
  await app.open('/rename_card');
  await app.doubleClick({ text: card, ref: 'rename_card.1' });
  await app.fill({ role: 'textbox', ref: 'rename_card.2' }, title);
  return app.commit(
    () => app.press('Enter', { role: 'textbox', ref: 'rename_card.2' }),
    { request: 'POST /save', carries: [title], ref: 'rename_card' },
  );
}

export interface ArchiveCardInput {
  /** The text that names the record, in full */
  card: string;
}

/** Archive card. */
export async function archive_card(app: App, { card }: ArchiveCardInput): Promise<Outcome> {
  await app.open('/archive_card');
  await app.rightClick({ text: card, ref: 'archive_card.1' });
  app.acceptDialog();
  return app.commit(
    { role: 'menuitem', name: 'Archive', ref: 'archive_card.2' },
    { request: 'POST /save', ref: 'archive_card' },
  );
}

export interface PublishCardInput {
  /** The text that names the record, in full */
  card: string;
}

/** Publish card. */
export async function publish_card(app: App, { card }: PublishCardInput): Promise<Outcome> {
  await app.open('/publish_card');
  await app.click({ role: 'listitem', text: card, ref: 'publish_card.1' });
  await app.see({ role: 'heading', text: card, ref: 'publish_card.2' });
  await app.hover({ role: 'button', name: 'More', ref: 'publish_card.3' });
  return app.commit(
    { role: 'button', name: 'Publish', ref: 'publish_card.4' },
    { request: 'POST /save', ref: 'publish_card' },
  );
}

export interface MoveCardInput {
  /** The text that names the record, in full */
  card: string;
  /** The text that names the record, in full */
  lane: string;
}

/** Move card. */
export async function move_card(app: App, { card, lane }: MoveCardInput): Promise<Outcome> {
  await app.open('/move_card');
  return app.commit(
    () => app.drag({ text: card, ref: 'move_card.1' }, { role: 'region', text: lane, ref: 'move_card.2' }),
    { request: 'POST /save', ref: 'move_card' },
  );
}

export interface AddAttachmentInput {
  /** Password */
  password: string;
  /** Size, as its list shows it */
  size: string;
  /** File: a path on this computer */
  file: string;
}

/** Add attachment. */
export async function add_attachment(app: App, { password, size, file }: AddAttachmentInput): Promise<Outcome> {
  await app.open('/add_attachment');
  await app.click({ role: 'link', name: 'Attach', ref: 'add_attachment.1' });
  await app.followTab();
  await app.fill({ role: 'textbox', name: 'Password', ref: 'add_attachment.2' }, password);
  await app.choose({ role: 'combobox', name: 'Size', ref: 'add_attachment.3' }, size);
  await app.upload({ role: 'button', name: 'File', ref: 'add_attachment.4' }, file);
  return app.commit(
    { role: 'button', name: 'Save', ref: 'add_attachment.5' },
    { request: 'POST /save', ref: 'add_attachment' },
  );
}

export interface ListCardsInput {
  /** The most rows to return (default 100) */
  limit?: number;
  /** Rows to skip: the nextOffset of a result that was cut */
  offset?: number;
}

/** List cards. */
export async function list_cards(app: App, { limit, offset }: ListCardsInput): Promise<Outcome> {
  await app.open('/list_cards');
  return app.read({ ref: 'list_cards', limit, offset });
}

/** Download report. */
export async function download_report(app: App): Promise<Outcome> {
  await app.open('/download_report');
  return app.download({ role: 'link', name: 'Report', ref: 'download_report.1' });
}
