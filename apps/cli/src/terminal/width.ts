import { eastAsianWidth } from 'get-east-asian-width';
import { stripVTControlCharacters } from 'node:util';

// The usual libraries load Unicode's tables as they start, which takes half as long as Node itself.
// Here, only text that needs the tables pays for them.

/** Latin letters and Leeway's own symbols, each one column wide. */
const NARROW = /^[ -~\u00a0-\u017f─└█▒░▚…“”’]*$/;

let segmenter: Intl.Segmenter | undefined;
let emoji: RegExp | undefined;

function graphemes(text: string): string[] {
  segmenter ??= new Intl.Segmenter();
  return Array.from(segmenter.segment(text), ({ segment }) => segment);
}

function graphemeWidth(grapheme: string): number {
  emoji ??= new RegExp(String.raw`\p{Emoji_Presentation}|\ufe0f`, 'u');
  return emoji.test(grapheme) ? 2 : eastAsianWidth(grapheme.codePointAt(0) ?? 0);
}

/** The columns that text takes on a terminal. Colours take none. */
export function widthOf(text: string): number {
  const bare = text.includes('\x1b') ? stripVTControlCharacters(text) : text;
  return NARROW.test(bare) ? bare.length : graphemes(bare).reduce((sum, grapheme) => sum + graphemeWidth(grapheme), 0);
}

/** As much of the start of uncoloured text as fits. */
export function fitting(text: string, columns: number): string {
  if (NARROW.test(text)) return text.slice(0, columns);
  let width = 0;
  return graphemes(text)
    .filter((grapheme) => (width += graphemeWidth(grapheme)) <= columns)
    .join('');
}
