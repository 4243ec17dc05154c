import { excerpt } from '@leeway/protocol/text';

/** Of results in one answer. Claude Code shows the model only a preview of 50,000 characters or more, and Codex cuts sooner. */
export const RESULT_BYTES = 28_000;

/** As much of the text from `offset` as takes up that many bytes in JSON. `nextOffset` is set when more follows. */
export function pageOf(text: string, offset: number, bytes: number): { page: string; nextOffset?: number } {
  let [end, left] = [offset, bytes];
  for (const character of text.slice(offset)) {
    left -= Buffer.byteLength(JSON.stringify(character)) - '""'.length;
    if (left < 0) return { page: excerpt(text, offset, end), nextOffset: end };
    end += character.length;
  }
  return { page: excerpt(text, offset) };
}
