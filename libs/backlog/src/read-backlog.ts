import { type BacklogItem, backlogItemSchema, LIMITS } from '@leeway/protocol';
import { BacklogError, type BacklogFile, type BacklogEntry } from './entry.js';
import { readJsonLines } from './json-lines.js';
import { readMarkdown } from './markdown.js';

const OPENS_AS_JSON = /^\s*(\/\/.*\s+)*(\{|".*",?[^\S\n]*$|\[\s*[{"])/m;

/** Reads a Markdown list or JSON Lines, by how the text begins. */
export function readBacklog(written: string): BacklogFile {
  if (written.length > LIMITS.bodyBytes) throw new BacklogError('A backlog can be at most 1 MiB. Split it.');
  const text = written.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const file = OPENS_AS_JSON.exec(text)?.index === 0 ? readJsonLines(text) : readMarkdown(text);
  if (file.entries.length + file.finished === 0) {
    throw new BacklogError('It has no tasks. Start each with "- ", or give one JSON object a line.');
  }
  if (file.entries.length > LIMITS.backlogItems) {
    throw new BacklogError(
      `It has ${file.entries.length} tasks, and can have at most ${LIMITS.backlogItems}. Split it.`,
    );
  }
  return file;
}

/** Checks entries that have their defaults. An `after` that names an earlier entry's key becomes its index. */
export function itemsOf(entries: readonly BacklogEntry[]): BacklogItem[] {
  const keyOf = (value: unknown): unknown => (typeof value === 'number' ? String(value) : value);
  const keys = entries.map(({ fields }) => keyOf(fields.key));
  return entries.map(({ line, fields }, index) => {
    const key = keys[index];
    const sameKey = entries[keys.indexOf(key)];
    if (key !== undefined && sameKey && sameKey.line !== line) {
      throw BacklogError.onLine(line, `line ${sameKey.line} has the same key`);
    }
    const after = [fields.after ?? []].flat().map((written: unknown) => {
      const earlier = keys.indexOf(keyOf(written));
      if (earlier >= index) throw BacklogError.onLine(line, 'after may name only the keys of earlier lines');
      return earlier === -1 ? keyOf(written) : earlier;
    });
    const checked = backlogItemSchema.safeParse({ ...fields, key, after: after.length > 0 ? after : undefined });
    if (checked.success) return checked.data;
    const troubles = checked.error.issues.map(({ path, message }) =>
      [path.join('.'), message].filter(Boolean).join(': '),
    );
    throw BacklogError.onLine(line, troubles.join('; '));
  });
}
