// Words that hint at what a control or an operation is. They only add to evidence from structure and traffic.
import { words } from '../../runtime/base/text.ts';

const setOf = (text: string): Set<string> => new Set(text.split(/\s+/));

const READ_VERBS = setOf('search find list get show read lookup look fetch count filter query browse view open');
const DESTRUCTIVE_VERBS = setOf(
  'delete remove destroy drop erase purge clear discard revoke trash wipe reset ban uninstall empty cancel',
);
const ADDING_VERBS = setOf('create add new post comment upload insert submit register invite send reply append attach');
const CHANGING_VERBS =
  setOf(`update edit set rename change move mark toggle assign save publish close reopen archive approve
  enable disable complete star pin tag label like vote restore merge deploy activate deactivate`);
const COMMITTING = setOf(
  'save submit confirm publish deploy apply ok yes done send create add update delete remove post',
);
const NAVIGATION =
  setOf(`cancel no back next previous more menu settings preferences options help home dashboard profile
  account about admin overview general advanced details all import export print share copy cut paste undo redo duplicate
  select sort refresh reload continue go log logout sign preview download configuration manage actions tools file`);

const firstWord = (text: string): string => words(text)[0] ?? '';

export const isReadName = (name: string): boolean => READ_VERBS.has(firstWord(name)) && firstWord(name) !== 'open';

export const isDestructiveText = (text: string): boolean =>
  words(text).some((word) => DESTRUCTIVE_VERBS.has(word) && (word !== 'cancel' || words(text).length > 1));

export const isAddingName = (name: string): boolean => ADDING_VERBS.has(firstWord(name));

export const isWriteName = (name: string): boolean =>
  isAddingName(name) ||
  CHANGING_VERBS.has(firstWord(name).replace(/^un/, '')) ||
  DESTRUCTIVE_VERBS.has(firstWord(name));

export const isCommittingText = (text: string): boolean => words(text).some((word) => COMMITTING.has(word));

/** Whether a short text reads as one of an app's own commands. */
export function isCommandText(text: string): boolean {
  const first = firstWord(text);
  const isVerb = /^(choose|pick)$/.test(first) || isWriteName(text) || READ_VERBS.has(first) || COMMITTING.has(first);
  return words(text).length <= (isVerb ? 4 : 2) && (isVerb || NAVIGATION.has(first));
}
