import type { CommandLine, Conversation, Harness, Profile, ResumeWish } from '@leeway/harness';
import { UserError } from '@leeway/home/user-error';
import { durationWords } from '@leeway/protocol';
import { askForKey, ENTER, isAttended } from '../terminal/keys.js';
import { clip, currentScreen } from '../terminal/layout.js';
import { plainLine } from '../terminal/plain.js';

/** One for each digit. */
const MOST_LISTED = 9;
const ID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

function summary({ updatedAtMs, profile, title }: Conversation): string {
  const { columns, nowMs } = currentScreen();
  return clip(
    plainLine(`${durationWords(nowMs - updatedAtMs)} ago, in ${profile.label}: ${title.slice(0, 200)}`),
    columns - 6,
  );
}

async function pick(found: Conversation[]): Promise<Conversation> {
  if (!isAttended()) {
    throw new UserError(
      ['Name the conversation by its id:', ...found.map((each) => `${each.id}  ${summary(each)}`)].join('\n'),
    );
  }
  const digits = found.map((_, index) => String(index + 1));
  const lines = found.map((each, index) => `  ${index + 1}  ${summary(each)}`);
  const key = await askForKey([...lines, 'Resume which? Enter takes the first, and q none.'], [ENTER, ...digits]);
  const chosen = found[key === ENTER ? 0 : Number(key) - 1];
  if (!chosen) throw new UserError('Nothing was resumed.');
  return chosen;
}

/** In whichever profile has it. With none found, the harness is left to look, and to say so. */
export async function findConversation(
  { conversations }: Harness,
  profiles: Profile[],
  { text, latest, anyFolder }: ResumeWish,
  { kind, cwd }: Pick<CommandLine, 'kind'> & { cwd: string },
): Promise<Conversation | undefined> {
  const id = text !== undefined && ID.test(text) ? text : undefined;
  const found: Conversation[] = [];
  for await (const each of conversations.list(profiles, id ? { id } : { cwd: anyFolder ? undefined : cwd })) {
    // Tasks leave their transcripts in the same profiles and folders.
    if (!id && each.headless && kind === 'terminal') continue;
    if (id !== undefined || latest || each.title === text) return each;
    if (each.title.toLowerCase().includes(text?.toLowerCase() ?? '')) found.push(each);
    if (found.length === MOST_LISTED) break;
  }
  return found.length > 0 ? pick(found) : undefined;
}
