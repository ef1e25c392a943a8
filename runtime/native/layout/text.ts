// Text measurement with no font files, so that a layout is the same on every machine.

/** Advances of the characters from space to tilde in the Helvetica and Arial families, in thousandths of an em. */
// biome-ignore format: a table
const ADVANCES = [
  278, 278, 355, 556, 556, 889, 667, 191, 333, 333, 389, 584, 278, 333, 278, 278, 556, 556, 556, 556, 556, 556, 556, 556,
  556, 556, 278, 278, 584, 584, 584, 556, 1015, 667, 667, 722, 722, 667, 611, 778, 722, 278, 500, 667, 556, 833, 722, 778,
  667, 778, 722, 667, 611, 722, 667, 944, 667, 667, 611, 278, 278, 278, 469, 556, 333, 556, 556, 500, 556, 556, 278, 556,
  556, 222, 222, 500, 222, 833, 556, 556, 556, 556, 333, 500, 278, 556, 500, 722, 500, 500, 500, 334, 260, 334, 584,
];
const OTHER = 600;
const BOLD_FACTOR = 1.07;
const WIDE = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\u3000-\\u30ff\\uff01-\\uff60';
const IS_WIDE = new RegExp(`^[${WIDE}]`, 'u');
const IS_EMOJI = /\p{Emoji_Presentation}|\ufe0f/u;
/** What stays together on a line: a wide character or a word, with the spaces after it. */
const UNBROKEN = new RegExp(`[${WIDE}]\\p{M}* *|[^ ${WIDE}]+ *| +`, 'gu');
const IS_ASCII = /^[ -~]*$/;
/** Intl.Segmenter copies its input for every segment, so long text is fed to it in pieces. */
const SEGMENTED_AT_ONCE = 256;

export const DEFAULT_FONT = '14px sans-serif';

const segmenter = new Intl.Segmenter();

/** Splits text into the characters that a reader sees. */
export function graphemes(text: string): string[] {
  if (IS_ASCII.test(text)) return text.split('');
  const found: string[] = [];
  for (let at = 0; at < text.length; at += SEGMENTED_AT_ONCE) {
    const unfinished = (found.at(-1)?.length ?? SEGMENTED_AT_ONCE) < SEGMENTED_AT_ONCE ? found.pop() : '';
    const piece = unfinished + text.slice(at + Number(splitsPair(text, at)), pieceEnd(text, at + SEGMENTED_AT_ONCE));
    for (const { segment } of segmenter.segment(piece)) found.push(segment);
  }
  return found;
}

const splitsPair = (text: string, at: number): boolean => (text.codePointAt(at - 1) ?? 0) > 0xffff;
const pieceEnd = (text: string, at: number): number => at + Number(splitsPair(text, at));

export const fontSize = (font: string): number => Number(/(\d+(?:\.\d+)?)px/.exec(font)?.[1] ?? 14);

function advance(character: string, monospace: boolean): number {
  if (character > '~') {
    if (IS_EMOJI.test(character)) return 1250;
    if (IS_WIDE.test(character)) return 1000;
  }
  return monospace ? OTHER : (ADVANCES[character.normalize('NFKD').charCodeAt(0) - 32] ?? OTHER);
}

/** A function that gives the width in pixels of text in a CSS `font`. */
export function measurer(font: string): (text: string) => number {
  const monospace = /mono|courier|consolas|menlo/i.test(font);
  const bold = !monospace && /\b(bold|[6-9]00)\b/.test(font);
  const scale = (fontSize(font) * (bold ? BOLD_FACTOR : 1)) / 1000;
  return (text) => graphemes(text).reduce((sum, character) => sum + advance(character, monospace), 0) * scale;
}

/** Breaks text into lines at spaces, between wide characters, and inside a word that fits no line. */
export function wrap(text: string, font: string, width: number): string[] {
  const widthOf = measurer(font);
  const room = width + 0.01;
  return text.split(/\r?\n/).flatMap((paragraph) => {
    if (widthOf(paragraph) <= room) return [paragraph];
    const lines: string[] = [];
    let line = '';
    let used = 0;
    for (const word of paragraph.match(UNBROKEN) ?? []) {
      for (const piece of widthOf(word.trimEnd()) > room ? graphemes(word) : [word]) {
        if (line && piece !== ' ' && used + widthOf(piece.trimEnd()) > room) {
          lines.push(line.trimEnd());
          line = '';
          used = 0;
        }
        line += piece;
        used += widthOf(piece);
      }
    }
    return [...lines, line.trimEnd()];
  });
}

/** The lines of a text node at a given width. */
export function linesOf(props: { text?: unknown; font?: unknown; whiteSpace?: unknown }, width: number): string[] {
  const text = props.text as string;
  return props.whiteSpace === 'nowrap' ? [text] : wrap(text, props.font as string, width);
}
