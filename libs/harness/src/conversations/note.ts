import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { parseJson } from '../text.js';
import { NOTE_VARIABLE } from './conversations.js';

/** For the start of a conversation. It is the same line in every session, so Codex is asked to trust it only once. */
export const NOTE_HOOK = `cat > "\${${NOTE_VARIABLE}:-/dev/null}"`;

const noteSchema = z
  .object({ session_id: z.guid(), transcript_path: z.string() })
  .transform(({ session_id: id, transcript_path: file }) => ({ id, file }));

/** The conversation that a launched session has open. Null until it has one, and while the hook is writing. */
export async function conversationNoted(noteFile: string): Promise<{ id: string; file: string } | null> {
  return parseJson(await readFile(noteFile, 'utf8').catch(() => ''), noteSchema);
}
