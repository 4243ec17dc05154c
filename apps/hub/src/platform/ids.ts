import { customAlphabet } from 'nanoid';

/** No look-alike letters, since people read ids aloud and type them. */
const randomPart = customAlphabet('0123456789abcdefghjkmnpqrstvwxyz', 12);

/** Such as `task_4kq7m2x9c1vb`. */
export function newId(noun: string): string {
  return `${noun}_${randomPart()}`;
}
