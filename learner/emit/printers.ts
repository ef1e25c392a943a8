// Each kind of text has one way into generated code, so that text from a page stays text.
import type { Text } from '../../runtime/operations/manifest.ts';

const RESERVED = new Set(
  `arguments await break case catch class const continue debugger default delete do else enum eval export extends false
  finally for function if implements import in instanceof interface let new null package private protected public return
  static super switch then this throw true try typeof undefined var void while with yield app inPage String __proto__`.split(
    /\s+/,
  ),
);
/** Characters that hide or reorder the code around them. */
const UNSEEN = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;

export const isReserved = (name: string): boolean => RESERVED.has(name);

/** The variable for a parameter, whose name the manifest's schema has limited to letters, digits and underscores. */
export const variable = (name: string): string => (RESERVED.has(name) ? `${name}$` : name);

const escaped = (text: string): string =>
  text
    .replaceAll('\\', '\\\\')
    .replace(UNSEEN, (mark) => (mark === '\n' ? '\\n' : `\\u{${mark.codePointAt(0)?.toString(16)}}`));

export const stringLiteral = (text: string): string =>
  text.includes("'") && !text.includes('"') ? `"${escaped(text)}"` : `'${escaped(text).replaceAll("'", "\\'")}'`;

/** One line that can stand inside a block comment. */
export const commentText = (text: string): string =>
  text
    .replace(UNSEEN, ' ')
    .replace(/\s+/g, ' ')
    .replaceAll('*/', '*\\/')
    .replace(/(^|\s)@/g, '$1\\@')
    .trim();

/** One line of Markdown that shows exactly this text. */
export const markdownText = (text: string): string => text.replace(UNSEEN, ' ').replace(/[\\`*_[\]<>|&#!]/g, '\\$&');

/** An expression for a text. `nameOf` gives the variable that holds a parameter. */
export function textExpression(text: Text, nameOf: (parameter: string) => string): string {
  if (typeof text === 'string') return stringLiteral(text);
  const [only] = text;
  if (text.length === 1 && typeof only === 'object') return nameOf(only.param);
  return `\`${text.map((piece) => (typeof piece === 'string' ? escaped(piece).replace(/[`$]/g, '\\$&') : `\${${nameOf(piece.param)}}`)).join('')}\``;
}
