import { stripVTControlCharacters } from 'node:util';

/** Every control character but tab and newline, and those that reverse the direction of text. */
// eslint-disable-next-line no-control-regex -- finding them is the point
const CONTROLS = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** Untrusted text, with nothing left in it that a terminal would obey. */
export function plainText(text: string): string {
  return text.search(CONTROLS) < 0 ? text : stripVTControlCharacters(text).replace(CONTROLS, '');
}

export function plainLine(text: string): string {
  return plainText(text).replace(/[\t\n]+/g, ' ');
}

/** A copy in which every string is one plain line, so that no view has to remember to clean its own. */
export function plainCopy<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value), (_key, part: unknown) =>
    typeof part === 'string' ? plainLine(part) : part,
  ) as Value;
}

/** JSON keeps every character, so the ones that it would leave bare are escaped. */
export function plainJson(value: unknown): string {
  const escape = (control: string): string => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value, null, 2).replace(CONTROLS, escape);
}
