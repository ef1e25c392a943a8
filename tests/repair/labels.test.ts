import { expect, test } from 'vitest';
import { kinshipOf } from '../../runtime/page/targets/labels.ts';

test.each([
  ['Save', 'SAVE CHANGES', 'same'],
  ['Email:', 'Your e-mail *', 'same'],
  ['Add user', 'Create a user…', 'same'],
  ['Log in', 'Sign in', 'same'],
  ['Issues', 'Issues (12)', 'same'],
  ['Reports', 'Reports (beta)', 'same'],
  ['Undoctrl-z', 'Undo ctrl-z', 'same'],
  ['Reports', 'Reports (old)', 'opposed'],
  ['Save', 'Save user', 'near'],
  ['Close issue', 'Reopen issue', 'opposed'],
  ['Save', 'Save as draft', 'opposed'],
  ['Save', 'Save draft', 'opposed'],
  ['Save', 'Don’t save', 'opposed'],
  ['Delete selected', 'Delete all', 'opposed'],
  ['Password', 'Confirm password', 'opposed'],
  ['Mark as read', 'Mark as unread', 'other'],
  ['Log in', 'Log out', 'other'],
  ['Delete issue', 'Delete repository', 'other'],
])('%s against %s is %s', (before, after, kinship) => {
  expect(kinshipOf(before, after)).toBe(kinship);
});
