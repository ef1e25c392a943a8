// Judges whether a control's new label still says what its old one did. Pure.
import { words } from '../../base/text.ts';

const setOf = (text: string): Set<string> => new Set(text.split(/\s+/));

const FILLERS = setOf('a an the this your my now please here it s i m am change optional required');
/** Each group stands for its first word. */
const SYNONYMS = [
  'add create new',
  'delete remove',
  'edit modify',
  'search find',
  'setting preference',
  'confirm ok okay',
  'login signin',
  'logout signout',
  'phone telephone',
  'go run',
].map((group) => group.split(' '));
const COMPOUNDS = /\b(e mail|(log|sign) (in|out)|user name|pass word|web site|post code|zip code)\b/g;
/** Words that turn an action into another, or a field into its neighbour. */
const QUALIFIERS =
  setOf(`not no don dont never without undo redo all every everything none other another more only and or
  then as later draft copy template permanently forever force anyway again instead too also except previous next first last
  old confirm repeat retype current default test preview private public publicly privately selected bulk silently on off
  up down back from to min max minimum maximum start end second secondary alternate backup billing shipping cancel close
  discard delete reset restore clear disable enable hide show stop send publish exit quit auto with for`);
const SHORTCUT = /[([]\s*((ctrl|alt|shift|cmd|meta|⌘|⌥|⇧)\s*[-+]?\s*)+\w+\s*[)\]]/gi;

/** Says how mature a feature is or who may use it, and nothing of what it does. */
const BADGE = /[([]\s*(beta|alpha|experimental|labs|pro|premium|recommended|deprecated)\s*[)\]]|(?<=\w)\s+beta$/gi;

const singular = (word: string): string => word.replace(/ies$/, 'y').replace(/(?<=..[^s])s$/, '');

/** The words of a label that carry its meaning. Numbers in it are counts, or are told apart elsewhere. */
function gistOf(label: string): string[] {
  const plain = words(label.replace(SHORTCUT, '').replace(BADGE, '').toLowerCase())
    .join(' ')
    .replace(COMPOUNDS, (compound) => compound.replace(' ', ''));
  const all = plain
    .split(' ')
    .filter((word) => /\p{L}/u.test(word))
    .map(singular);
  const telling = all.filter((word) => !FILLERS.has(word) && word !== 'thi');
  const usual = (telling.length ? telling : all).map(
    (word) => SYNONYMS.find((group) => group.includes(word))?.[0] ?? word,
  );
  return usual.filter((word, index) => word !== usual[index - 1]);
}

/**
 * `same` differs only in case, punctuation, number, filler words or synonyms. `near` has gained or lost a word or two
 * that may only describe it. `other` is all else, and `opposed` has a word that makes it mean something else.
 */
export type Kinship = 'same' | 'near' | 'other' | 'opposed';

export function kinshipOf(before: string, after: string): Kinship {
  // Whether the parts of a label run together depends on how they are laid out.
  if (before.replace(/\s/g, '') === after.replace(/\s/g, '')) return 'same';
  const [old, now] = [gistOf(before), gistOf(after)];
  if (!old.length || !now.length) return 'other';
  const lost = old.filter((word) => !now.includes(word));
  const gained = now.filter((word) => !old.includes(word));
  if (old.join('') === now.join('')) return 'same';
  if (!lost.length && !gained.length) return old.some((word) => QUALIFIERS.has(word)) ? 'opposed' : 'same';
  if ([...lost, ...gained].some((word) => QUALIFIERS.has(word))) return 'opposed';
  if (lost.length && gained.length) return 'other';
  // The first word of a command is its verb.
  return lost.length + gained.length <= 2 && old[0] === now[0] ? 'near' : 'other';
}

/** Beginnings of words, one of which any rewording of the label has. */
export const stemsOf = (label: string): string[] =>
  gistOf(label)
    .flatMap((word) => SYNONYMS.find((group) => group[0] === word) ?? word)
    .map((word) => (word === 'email' ? 'mail' : word.slice(0, 3)));
