import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Conversation, Conversations } from '@leeway/harness';

/** Writes out what was said, as plain text that any account can read, and gives the prompt that points at it. */
export async function freshStartPrompt(
  conversations: Conversations,
  { file }: Conversation,
  folder: string,
): Promise<string> {
  const parts: string[] = [];
  for await (const { by, text } of conversations.remarks(file)) parts.push(`## ${by}\n\n${text}\n`);
  const record = join(folder, 'so-far.md');
  await writeFile(record, parts.join('\n'), { mode: 0o600 });
  return `This session takes over from one that could not be resumed. What was said there is in ${record}. Read it, look at the state of the files, and go on with the work.`;
}
