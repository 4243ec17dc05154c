import { stripVTControlCharacters } from 'node:util';

/** Every control character but tab and newline, and those that reverse the direction of text. */
const CONTROLS = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Untrusted text, with nothing left in it that a terminal would obey. */
export function plainText(text: string): string {
  return stripVTControlCharacters(text).replace(CONTROLS, '');
}

export function plainLine(text: string): string {
  return plainText(text).replace(/[\t\n]+/g, ' ');
}
