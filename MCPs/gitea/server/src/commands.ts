// Generated from manifest.json by webmcp-learner. To change an operation by hand, use overrides.ts.
import type { App, Outcome } from '../dist/runtime.js';

export interface ListIssuesInput {
  /** The user or organisation that owns the repository */
  owner: string;
  /** The repository's name */
  repo: string;
  /** The most rows to return (default 100) */
  limit?: number;
  /** Rows to skip: the nextOffset of a result that was cut */
  offset?: number;
}

/** List a repository's open issues. */
export async function list_issues(app: App, { owner, repo, limit, offset }: ListIssuesInput): Promise<Outcome> {
  await app.open('/{owner}/{repo}/issues', { owner, repo });
  return app.read({ ref: 'list_issues', limit, offset });
}

export interface SearchIssuesInput {
  /** The user or organisation that owns the repository */
  owner: string;
  /** The repository's name */
  repo: string;
  /** What to search for */
  query: string;
  /** The most rows to return (default 100) */
  limit?: number;
  /** Rows to skip: the nextOffset of a result that was cut */
  offset?: number;
}

/** Search a repository's open issues. */
export async function search_issues(app: App, input: SearchIssuesInput): Promise<Outcome> {
  const { owner, repo, query, limit, offset } = input;
  await app.open(
    '/{owner}/{repo}/issues?state=open&type=all&labels=&milestone=0&project=0&assignee=&poster=&sort=&q={query}',
    { owner, repo, query },
  );
  return app.read({ ref: 'search_issues', limit, offset });
}

export interface ListLabelsInput {
  /** The user or organisation that owns the repository */
  owner: string;
  /** The repository's name */
  repo: string;
  /** The most rows to return (default 100) */
  limit?: number;
  /** Rows to skip: the nextOffset of a result that was cut */
  offset?: number;
}

/** List a repository's labels. */
export async function list_labels(app: App, { owner, repo, limit, offset }: ListLabelsInput): Promise<Outcome> {
  await app.open('/{owner}/{repo}/labels', { owner, repo });
  return app.read({ ref: 'list_labels', limit, offset });
}

export interface CreateIssueInput {
  /** The user or organisation that owns the repository */
  owner: string;
  /** The repository's name */
  repo: string;
  /** Title */
  title: string;
  /** The description, as Markdown */
  body: string;
  /** One of the repository's labels */
  label?: string;
}

/** Open an issue, with a label if one is given. */
export async function create_issue(app: App, { owner, repo, title, body, label }: CreateIssueInput): Promise<Outcome> {
  await app.open('/{owner}/{repo}/issues/new', { owner, repo });
  await app.fill({ role: 'textbox', name: 'Title', ref: 'create_issue.1' }, title);
  await app.fill({ role: 'textbox', name: 'Leave a comment', ref: 'create_issue.2' }, body);
  if (label !== undefined) {
    await app.click({ role: 'combobox', ref: 'create_issue.3' });
    await app.click({ role: 'link', text: label, ref: 'create_issue.4' });
    await app.click({ role: 'textbox', name: 'Title', ref: 'create_issue.5' });
  }
  return app.commit(
    { role: 'button', name: 'Create Issue', ref: 'create_issue.6' },
    { request: 'POST /*/*/issues/new', carries: [title, body], ref: 'create_issue' },
  );
}

export interface CommentOnIssueInput {
  /** The user or organisation that owns the repository */
  owner: string;
  /** The repository's name */
  repo: string;
  /** The issue's number */
  number: number;
  /** The comment, as Markdown */
  body: string;
}

/** Comment on an issue. */
export async function comment_on_issue(app: App, { owner, repo, number, body }: CommentOnIssueInput): Promise<Outcome> {
  await app.open('/{owner}/{repo}/issues/{number}', { owner, repo, number });
  await app.fill({ role: 'textbox', name: 'Leave a comment', ref: 'comment_on_issue.1' }, body);
  return app.commit(
    { role: 'button', name: 'Comment', ref: 'comment_on_issue.2' },
    { request: 'POST /*/*/issues/*/comments', carries: [body], ref: 'comment_on_issue' },
  );
}

export interface RenameIssueInput {
  /** The user or organisation that owns the repository */
  owner: string;
  /** The repository's name */
  repo: string;
  /** The issue's number */
  number: number;
  /** The new title */
  title: string;
}

/** Change an issue's title. */
export async function rename_issue(app: App, { owner, repo, number, title }: RenameIssueInput): Promise<Outcome> {
  await app.open('/{owner}/{repo}/issues/{number}', { owner, repo, number });
  await app.click({ role: 'button', name: 'Edit', ref: 'rename_issue.1' });
  await app.fill({ role: 'textbox', ref: 'rename_issue.2' }, title);
  return app.commit(
    { role: 'button', name: 'Save', ref: 'rename_issue.3' },
    { request: 'POST /*/*/issues/*/title', carries: [title], ref: 'rename_issue' },
  );
}

export interface CloseIssueInput {
  /** The user or organisation that owns the repository */
  owner: string;
  /** The repository's name */
  repo: string;
  /** The issue's number */
  number: number;
}

/** Close an open issue. */
export async function close_issue(app: App, { owner, repo, number }: CloseIssueInput): Promise<Outcome> {
  await app.open('/{owner}/{repo}/issues/{number}', { owner, repo, number });
  return app.commit(
    { role: 'button', name: 'Close Issue', ref: 'close_issue.1' },
    { request: 'POST /*/*/issues/*/comments', ref: 'close_issue' },
  );
}

export interface ReopenIssueInput {
  /** The user or organisation that owns the repository */
  owner: string;
  /** The repository's name */
  repo: string;
  /** The issue's number */
  number: number;
}

/** Reopen a closed issue. */
export async function reopen_issue(app: App, { owner, repo, number }: ReopenIssueInput): Promise<Outcome> {
  await app.open('/{owner}/{repo}/issues/{number}', { owner, repo, number });
  return app.commit(
    { role: 'button', name: 'Reopen', ref: 'reopen_issue.1' },
    { request: 'POST /*/*/issues/*/comments', ref: 'reopen_issue' },
  );
}

export interface CreateLabelInput {
  /** The user or organisation that owns the repository */
  owner: string;
  /** The repository's name */
  repo: string;
  /** The label's name */
  name: string;
  /** Its colour, such as #ee0701 */
  color: string;
}

/** Add a label to a repository. */
export async function create_label(app: App, { owner, repo, name, color }: CreateLabelInput): Promise<Outcome> {
  await app.open('/{owner}/{repo}/labels', { owner, repo });
  await app.click({ role: 'button', name: 'New Label', ref: 'create_label.1' });
  await app.fill({ role: 'textbox', name: '#c320f6', ref: 'create_label.2' }, color);
  await app.fill({ role: 'textbox', name: 'Label name', ref: 'create_label.3' }, name);
  return app.commit(
    { role: 'button', name: 'Save', ref: 'create_label.4' },
    { request: 'POST /*/*/labels/new', carries: [name, color], ref: 'create_label' },
  );
}

export interface DeleteLabelInput {
  /** The user or organisation that owns the repository */
  owner: string;
  /** The repository's name */
  repo: string;
  /** The label's name, in full */
  name: string;
}

/** Delete a label, and take it off all issues. */
export async function delete_label(app: App, { owner, repo, name }: DeleteLabelInput): Promise<Outcome> {
  await app.open('/{owner}/{repo}/labels', { owner, repo });
  await app.click({ role: 'link', name: 'Delete', within: { item: name }, ref: 'delete_label.1' });
  return app.commit(
    { role: 'button', name: 'Confirm', ref: 'delete_label.2' },
    {
      request: 'POST /*/*/labels/delete',
      removes: { role: 'link', name: 'Delete', within: { item: name }, ref: 'delete_label.1' },
      ref: 'delete_label',
    },
  );
}

export interface CreateMilestoneInput {
  /** The user or organisation that owns the repository */
  owner: string;
  /** The repository's name */
  repo: string;
  /** Title */
  title: string;
  /** Description */
  description?: string;
}

/** Add a milestone to a repository. */
export async function create_milestone(app: App, input: CreateMilestoneInput): Promise<Outcome> {
  const { owner, repo, title, description } = input;
  await app.open('/{owner}/{repo}/milestones/new', { owner, repo });
  await app.fill({ role: 'textbox', name: 'Title', ref: 'create_milestone.1' }, title);
  if (description !== undefined) {
    await app.fill({ role: 'textbox', name: 'Description', ref: 'create_milestone.4' }, description);
  }
  return app.commit(
    { role: 'button', name: 'Create Milestone', ref: 'create_milestone.2' },
    { request: 'POST /*/*/milestones/new', carries: [title], redirects: true, ref: 'create_milestone' },
  );
}

export interface CreateRepositoryInput {
  /** The repository's name */
  name: string;
  /** Make repository private */
  make_repository_private?: boolean;
  /** Description */
  description?: string;
}

/** Create a repository for the signed-in user. */
export async function create_repository(app: App, input: CreateRepositoryInput): Promise<Outcome> {
  const { name, make_repository_private, description } = input;
  await app.open('/repo/create');
  await app.fill({ role: 'textbox', name: 'Repository Name', ref: 'create_repository.1' }, name);
  if (make_repository_private !== undefined) {
    await app.fill(
      { role: 'checkbox', name: 'Make repository private', ref: 'create_repository.4' },
      make_repository_private,
    );
  }
  if (description !== undefined) {
    await app.fill({ role: 'textbox', name: 'Description', ref: 'create_repository.5' }, description);
  }
  return app.commit(
    { role: 'button', name: 'Create Repository', ref: 'create_repository.2' },
    { request: 'POST /repo/create', carries: [name], redirects: true, ref: 'create_repository' },
  );
}
