// Generated from manifest.json by webmcp-learner. To change an operation by hand, use overrides.ts.
import type { App, Outcome } from '../dist/runtime.js';

export interface SearchTiddlersInput {
  /** At least three characters to search for */
  query: string;
  /** The most rows to return (default 100) */
  limit?: number;
  /** Rows to skip: the nextOffset of a result that was cut */
  offset?: number;
}

/** Find tiddlers by words in their title or text. */
export async function search_tiddlers(app: App, { query, limit, offset }: SearchTiddlersInput): Promise<Outcome> {
  await app.open('/');
  await app.fill({ role: 'searchbox', ref: 'search_tiddlers.1' }, query);
  return app.read({ ref: 'search_tiddlers', limit, offset });
}

export interface FilterTiddlersInput {
  /** A TiddlyWiki filter expression */
  filter: string;
  /** The most rows to return (default 100) */
  limit?: number;
  /** Rows to skip: the nextOffset of a result that was cut */
  offset?: number;
}

/** List the tiddlers that a filter expression selects, such as [tag[Journal]]. */
export async function filter_tiddlers(app: App, { filter, limit, offset }: FilterTiddlersInput): Promise<Outcome> {
  await app.open('/');
  await app.click({ role: 'button', name: 'advanced search', ref: 'filter_tiddlers.1' });
  await app.click({ role: 'tab', name: 'Filter', ref: 'filter_tiddlers.2' });
  await app.fill({ role: 'searchbox', ref: 'filter_tiddlers.3' }, filter);
  return app.read({ ref: 'filter_tiddlers', limit, offset });
}

export interface ListTiddlersInput {
  /** The most rows to return (default 100) */
  limit?: number;
  /** Rows to skip: the nextOffset of a result that was cut */
  offset?: number;
}

/** List all tiddlers other than system ones. */
export async function list_tiddlers(app: App, { limit, offset }: ListTiddlersInput): Promise<Outcome> {
  await app.open('/');
  await app.click({ role: 'tab', name: 'More', ref: 'list_tiddlers.1' });
  await app.click({ role: 'tab', name: 'All', ref: 'list_tiddlers.2' });
  return app.read({ ref: 'list_tiddlers', limit, offset });
}

export interface CreateTiddlerInput {
  /** A title that no tiddler has yet */
  title: string;
  /** The text, as wikitext */
  text: string;
  /** Its tags */
  tags?: string[];
}

/** Create a tiddler, with tags if any are given. */
export async function create_tiddler(app: App, { title, text, tags }: CreateTiddlerInput): Promise<Outcome> {
  await app.open('/');
  await app.click({ role: 'button', name: 'new tiddler', ref: 'create_tiddler.1' });
  await app.fill({ role: 'textbox', ref: 'create_tiddler.2' }, title);
  for (const each_tags of tags ?? []) {
    await app.fill({ role: 'textbox', name: 'tag name', ref: 'create_tiddler.3' }, each_tags, { keys: true });
    await app.click({ role: 'button', name: 'add', ref: 'create_tiddler.4' });
  }
  await app.fill({ role: 'textbox', name: 'Type the text for this tiddler', ref: 'create_tiddler.7' }, text);
  return app.commit(
    { role: 'button', name: 'Confirm changes to this tiddler', ref: 'create_tiddler.8' },
    {
      request: 'PUT /recipes/default/tiddlers/{title}',
      values: { title },
      carries: [title, text, tags],
      ref: 'create_tiddler',
    },
  );
}

export interface EditTiddlerInput {
  /** The tiddler's title, in full */
  title: string;
  /** The text, as wikitext */
  text: string;
}

/** Replace a tiddler's text. */
export async function edit_tiddler(app: App, { title, text }: EditTiddlerInput): Promise<Outcome> {
  await app.open('/');
  await app.fill({ role: 'searchbox', ref: 'edit_tiddler.1' }, title, { keys: true });
  await app.click({ role: 'link', text: title, ref: 'edit_tiddler.2' });
  await app.click({ role: 'button', name: 'Edit this tiddler', within: { item: title }, ref: 'edit_tiddler.3' });
  await app.fill({ role: 'textbox', name: 'Type the text for this tiddler', ref: 'edit_tiddler.4' }, text);
  return app.commit(
    { role: 'button', name: 'Confirm changes to this tiddler', ref: 'edit_tiddler.5' },
    { request: 'PUT /recipes/default/tiddlers/{title}', values: { title }, carries: [text], ref: 'edit_tiddler' },
  );
}

export interface AppendToTiddlerInput {
  /** The tiddler's title, in full */
  title: string;
  /** The text, as wikitext */
  text: string;
}

/** Add a paragraph to the end of a tiddler's text. */
export async function append_to_tiddler(app: App, { title, text }: AppendToTiddlerInput): Promise<Outcome> {
  await app.open('/');
  await app.fill({ role: 'searchbox', ref: 'append_to_tiddler.1' }, title, { keys: true });
  await app.click({ role: 'link', text: title, ref: 'append_to_tiddler.2' });
  await app.click({ role: 'button', name: 'Edit this tiddler', within: { item: title }, ref: 'append_to_tiddler.3' });
  await app.fill(
    { role: 'textbox', name: 'Type the text for this tiddler', ref: 'append_to_tiddler.4' },
    `\n\n${text}`,
    { append: true },
  );
  return app.commit(
    { role: 'button', name: 'Confirm changes to this tiddler', ref: 'append_to_tiddler.5' },
    { request: 'PUT /recipes/default/tiddlers/{title}', values: { title }, carries: [text], ref: 'append_to_tiddler' },
  );
}

export interface AddTagInput {
  /** The tiddler's title, in full */
  title: string;
  /** The tag */
  tag: string;
}

/** Add a tag to a tiddler. Its other tags stay. */
export async function add_tag(app: App, { title, tag }: AddTagInput): Promise<Outcome> {
  await app.open('/');
  await app.fill({ role: 'searchbox', ref: 'add_tag.1' }, title, { keys: true });
  await app.click({ role: 'link', text: title, ref: 'add_tag.2' });
  await app.click({ role: 'button', name: 'Edit this tiddler', within: { item: title }, ref: 'add_tag.3' });
  await app.fill({ role: 'textbox', name: 'tag name', ref: 'add_tag.4' }, tag, { keys: true });
  await app.click({ role: 'button', name: 'add', ref: 'add_tag.5' });
  return app.commit(
    { role: 'button', name: 'Confirm changes to this tiddler', ref: 'add_tag.6' },
    { request: 'PUT /recipes/default/tiddlers/{title}', values: { title }, carries: [tag], ref: 'add_tag' },
  );
}

export interface RemoveTagInput {
  /** The tiddler's title, in full */
  title: string;
  /** The tag */
  tag: string;
}

/** Take a tag off a tiddler. */
export async function remove_tag(app: App, { title, tag }: RemoveTagInput): Promise<Outcome> {
  await app.open('/');
  await app.fill({ role: 'searchbox', ref: 'remove_tag.1' }, title, { keys: true });
  await app.click({ role: 'link', text: title, ref: 'remove_tag.2' });
  await app.click({ role: 'button', name: 'Edit this tiddler', within: { item: title }, ref: 'remove_tag.3' });
  await app.click({ role: 'button', within: { item: tag }, ref: 'remove_tag.4' });
  return app.commit(
    { role: 'button', name: 'Confirm changes to this tiddler', ref: 'remove_tag.5' },
    {
      request: 'PUT /recipes/default/tiddlers/{title}',
      values: { title },
      removes: { role: 'button', within: { item: tag }, ref: 'remove_tag.4' },
      ref: 'remove_tag',
    },
  );
}

export interface SetFieldInput {
  /** The tiddler's title, in full */
  title: string;
  /** The field's name */
  field: string;
  /** Its value */
  value: string;
}

/** Give a tiddler a field with a value. */
export async function set_field(app: App, { title, field, value }: SetFieldInput): Promise<Outcome> {
  await app.open('/');
  await app.fill({ role: 'searchbox', ref: 'set_field.1' }, title, { keys: true });
  await app.click({ role: 'link', text: title, ref: 'set_field.2' });
  await app.click({ role: 'button', name: 'Edit this tiddler', within: { item: title }, ref: 'set_field.3' });
  await app.fill({ role: 'textbox', name: 'field name', ref: 'set_field.4' }, field, { keys: true });
  await app.fill({ role: 'textbox', name: 'field value', ref: 'set_field.5' }, value);
  await app.click({ role: 'button', name: 'add', ref: 'set_field.6' });
  return app.commit(
    { role: 'button', name: 'Confirm changes to this tiddler', ref: 'set_field.7' },
    { request: 'PUT /recipes/default/tiddlers/{title}', values: { title }, carries: [field, value], ref: 'set_field' },
  );
}

export interface RenameTiddlerInput {
  /** The tiddler's title, in full */
  title: string;
  /** A title that no tiddler has yet */
  new_title: string;
}

/** Give a tiddler another title. */
export async function rename_tiddler(app: App, { title, new_title }: RenameTiddlerInput): Promise<Outcome> {
  await app.open('/');
  await app.fill({ role: 'searchbox', ref: 'rename_tiddler.1' }, title, { keys: true });
  await app.click({ role: 'link', text: title, ref: 'rename_tiddler.2' });
  await app.click({ role: 'button', name: 'Edit this tiddler', within: { item: title }, ref: 'rename_tiddler.3' });
  await app.fill({ role: 'textbox', ref: 'rename_tiddler.4' }, new_title);
  return app.commit(
    { role: 'button', name: 'Confirm changes to this tiddler', ref: 'rename_tiddler.5' },
    {
      request: 'DELETE /bags/default/tiddlers/{title}',
      values: { title },
      also: [{ request: 'PUT /recipes/default/tiddlers/{new_title}', values: { new_title }, carries: [new_title] }],
      ref: 'rename_tiddler',
    },
  );
}

export interface DeleteTiddlerInput {
  /** The tiddler's title, in full */
  title: string;
}

/** Delete a tiddler. */
export async function delete_tiddler(app: App, { title }: DeleteTiddlerInput): Promise<Outcome> {
  await app.open('/');
  await app.fill({ role: 'searchbox', ref: 'delete_tiddler.1' }, title, { keys: true });
  await app.click({ role: 'link', text: title, ref: 'delete_tiddler.2' });
  await app.click({ role: 'button', name: 'more', within: { item: title }, ref: 'delete_tiddler.3' });
  app.acceptDialog();
  return app.commit(
    { role: 'button', name: 'Delete this tiddler', within: { item: title }, ref: 'delete_tiddler.4' },
    {
      request: 'DELETE /bags/default/tiddlers/*',
      removes: { role: 'button', name: 'more', within: { item: title }, ref: 'delete_tiddler.3' },
      ref: 'delete_tiddler',
    },
  );
}
