import { stat } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { conversationNoted, type Conversations, type ConversationTurn } from '@leeway/harness';

const LOOK_EVERY_MS = 500;

export interface Sighting {
  id: string;
  /** Null until this run of the harness has taken one. */
  turn: ConversationTurn | null;
}

/**
 * Which conversation a harness has open and how its latest turn stands, twice a second and once more after `ended`.
 * The transcript is the one place where both harnesses say that a limit stopped them, and which.
 */
export async function* watchTurns(
  conversations: Conversations,
  { noteFile, resumed, sinceMs }: { noteFile: string; resumed?: { id: string; file: string }; sinceMs: number },
  ended: AbortSignal,
): AsyncGenerator<Sighting> {
  let open = resumed;
  let seen = { stamp: '', turn: null as ConversationTurn | null };
  for (let isLast = false; !isLast;) {
    await sleep(LOOK_EVERY_MS, null, { signal: ended }).catch(() => null);
    isLast = ended.aborted;
    open = (await conversationNoted(noteFile)) ?? open;
    if (!open) continue;
    const stamp = `${open.file} ${(await stat(open.file).catch(() => null))?.size}`;
    if (stamp !== seen.stamp) seen = { stamp, turn: await conversations.lastTurn(open.file) };
    yield { id: open.id, turn: seen.turn && seen.turn.atMs >= sinceMs ? seen.turn : null };
  }
}
