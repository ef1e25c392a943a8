// Generated from manifest.json by webmcp-learner. To change an operation by hand, use overrides.ts.
import type { App, Outcome } from '../dist/runtime.js';

export interface SearchUsersInput {
  /** What to search for */
  query: string;
  /** The most rows to return (default 100) */
  limit?: number;
  /** Rows to skip: the nextOffset of a result that was cut */
  offset?: number;
}

/** Find users by username, name or email address. */
export async function search_users(app: App, { query, limit, offset }: SearchUsersInput): Promise<Outcome> {
  await app.open('/admin/auth/user/?q={query}', { query });
  return app.read({ ref: 'search_users', limit, offset });
}

export interface ListUsersInput {
  /** The most rows to return (default 100) */
  limit?: number;
  /** Rows to skip: the nextOffset of a result that was cut */
  offset?: number;
}

/** List the users. */
export async function list_users(app: App, { limit, offset }: ListUsersInput): Promise<Outcome> {
  await app.open('/admin/auth/user/');
  return app.read({ ref: 'list_users', limit, offset });
}

export interface ListGroupsInput {
  /** The most rows to return (default 100) */
  limit?: number;
  /** Rows to skip: the nextOffset of a result that was cut */
  offset?: number;
}

/** List the groups. */
export async function list_groups(app: App, { limit, offset }: ListGroupsInput): Promise<Outcome> {
  await app.open('/admin/auth/group/');
  return app.read({ ref: 'list_groups', limit, offset });
}

export interface CreateUserInput {
  /** The new username */
  username: string;
  /** The new password */
  password: string;
}

/** Add a user with a password. */
export async function create_user(app: App, { username, password }: CreateUserInput): Promise<Outcome> {
  await app.open('/admin/auth/user/add/');
  await app.fillAll([
    [{ role: 'textbox', name: 'Username:', ref: 'create_user.1' }, username],
    [{ role: 'textbox', name: 'Password:', ref: 'create_user.2' }, password],
    [{ role: 'textbox', name: 'Password confirmation:', ref: 'create_user.3' }, password],
  ]);
  return app.commit(
    { role: 'button', name: 'Save', ref: 'create_user.4' },
    { request: 'POST /admin/auth/user/add/', carries: [username], redirects: true, ref: 'create_user' },
  );
}

export interface UpdateUserInput {
  /** The user's username, in full */
  username: string;
  /** First name */
  first_name?: string;
  /** Last name */
  last_name?: string;
  /** Email address */
  email?: string;
  /** Staff status */
  staff_status?: boolean;
}

/** Change a user's name, email address or staff status. Those not given stay as they are. */
export async function update_user(app: App, input: UpdateUserInput): Promise<Outcome> {
  const { username, first_name, last_name, email, staff_status } = input;
  await app.open('/admin/auth/user/?q={username}', { username });
  await app.click({ role: 'link', text: username, ref: 'update_user.3' });
  if (first_name !== undefined) {
    await app.fill({ role: 'textbox', name: 'First name:', ref: 'update_user.21' }, first_name);
  }
  if (email !== undefined) {
    await app.fill({ role: 'textbox', name: 'Email address:', ref: 'update_user.4' }, email);
  }
  if (last_name !== undefined) {
    await app.fill({ role: 'textbox', name: 'Last name:', ref: 'update_user.8' }, last_name);
  }
  if (staff_status !== undefined) {
    await app.fill({ role: 'checkbox', name: 'Staff status', ref: 'update_user.10' }, staff_status);
  }
  return app.commit(
    { role: 'button', name: 'Save', ref: 'update_user.5' },
    { request: 'POST /admin/auth/user/*/change/', carries: [email], redirects: true, ref: 'update_user' },
  );
}

export interface SetUserPasswordInput {
  /** The user's username, in full */
  username: string;
  /** The new password */
  password: string;
}

/** Replace the password of a user who has one. */
export async function set_user_password(app: App, { username, password }: SetUserPasswordInput): Promise<Outcome> {
  await app.open('/admin/auth/user/?q={username}', { username });
  await app.click({ role: 'link', text: username, ref: 'set_user_password.3' });
  await app.click({ role: 'link', name: 'Reset password', within: { item: username }, ref: 'set_user_password.4' });
  await app.fill({ role: 'textbox', name: 'Password:', ref: 'set_user_password.5' }, password);
  await app.fill({ role: 'textbox', name: 'Password confirmation:', ref: 'set_user_password.6' }, password);
  return app.commit(
    { role: 'button', name: 'Change password', ref: 'set_user_password.7' },
    { request: 'POST /admin/auth/user/*/*/', redirects: true, ref: 'set_user_password' },
  );
}

export interface SetUserActiveInput {
  /** The user's username, in full */
  username: string;
  /** Whether the user may sign in */
  active: boolean;
}

/** Let a user sign in, or stop them. */
export async function set_user_active(app: App, { username, active }: SetUserActiveInput): Promise<Outcome> {
  await app.open('/admin/auth/user/?q={username}', { username });
  await app.click({ role: 'link', text: username, ref: 'set_user_active.3' });
  await app.fill({ role: 'checkbox', name: 'Active', ref: 'set_user_active.4' }, active);
  return app.commit(
    { role: 'button', name: 'Save', ref: 'set_user_active.5' },
    { request: 'POST /admin/auth/user/*/change/', redirects: true, ref: 'set_user_active' },
  );
}

export interface AddUserToGroupsInput {
  /** The user's username, in full */
  username: string;
  /** The groups' names, in full */
  groups: string[];
}

/** Add a user to groups that they are not yet in. Their other groups stay. */
export async function add_user_to_groups(app: App, { username, groups }: AddUserToGroupsInput): Promise<Outcome> {
  await app.open('/admin/auth/user/?q={username}', { username });
  await app.click({ role: 'link', text: username, ref: 'add_user_to_groups.3' });
  for (const each_groups of groups) {
    await app.fill({ role: 'listbox', ref: 'add_user_to_groups.4' }, each_groups, { keys: true });
    await app.click({ role: 'button', name: 'Choose selected groups', ref: 'add_user_to_groups.5' });
  }
  return app.commit(
    { role: 'button', name: 'Save', ref: 'add_user_to_groups.6' },
    { request: 'POST /admin/auth/user/*/change/', redirects: true, ref: 'add_user_to_groups' },
  );
}

export interface DeleteUserInput {
  /** The user's username, in full */
  username: string;
}

/** Delete a user, and the records that depend on them. */
export async function delete_user(app: App, { username }: DeleteUserInput): Promise<Outcome> {
  await app.open('/admin/auth/user/?q={username}', { username });
  await app.click({ role: 'link', text: username, ref: 'delete_user.3' });
  await app.click({ role: 'link', name: 'Delete', ref: 'delete_user.4' });
  return app.commit(
    { role: 'button', name: 'Yes, I’m sure', ref: 'delete_user.5' },
    {
      request: 'POST /admin/auth/user/*/delete/',
      redirects: true,
      removes: { role: 'link', text: username, ref: 'delete_user.3' },
      ref: 'delete_user',
    },
  );
}

export interface CreateGroupInput {
  /** The new group's name */
  name: string;
}

/** Add a group. */
export async function create_group(app: App, { name }: CreateGroupInput): Promise<Outcome> {
  await app.open('/admin/auth/group/add/');
  await app.fill({ role: 'textbox', name: 'Name:', ref: 'create_group.1' }, name);
  return app.commit(
    { role: 'button', name: 'Save', ref: 'create_group.2' },
    { request: 'POST /admin/auth/group/add/', carries: [name], redirects: true, ref: 'create_group' },
  );
}

export interface RenameGroupInput {
  /** The group's name, in full */
  group: string;
  /** Its new name */
  new_name: string;
}

/** Rename a group. */
export async function rename_group(app: App, { group, new_name }: RenameGroupInput): Promise<Outcome> {
  await app.open('/admin/auth/group/?q={group}', { group });
  await app.click({ role: 'link', text: group, ref: 'rename_group.3' });
  await app.fill({ role: 'textbox', name: 'Name:', ref: 'rename_group.4' }, new_name);
  return app.commit(
    { role: 'button', name: 'Save', ref: 'rename_group.5' },
    { request: 'POST /admin/auth/group/*/change/', carries: [new_name], redirects: true, ref: 'rename_group' },
  );
}

export interface DeleteGroupInput {
  /** The group's name, in full */
  group: string;
}

/** Delete a group. Its users stay. */
export async function delete_group(app: App, { group }: DeleteGroupInput): Promise<Outcome> {
  await app.open('/admin/auth/group/?q={group}', { group });
  await app.click({ role: 'link', text: group, ref: 'delete_group.3' });
  await app.click({ role: 'link', name: 'Delete', ref: 'delete_group.4' });
  return app.commit(
    { role: 'button', name: 'Yes, I’m sure', ref: 'delete_group.5' },
    {
      request: 'POST /admin/auth/group/*/delete/',
      redirects: true,
      removes: { role: 'link', text: group, ref: 'delete_group.3' },
      ref: 'delete_group',
    },
  );
}
