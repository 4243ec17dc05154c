import { z } from 'zod';
import { AGENT_PROTOCOL_VERSION } from './limits.js';
import { idSchema } from './primitives.js';

export const REMEMBERED_STARTS = 100;

/** Each agent that starts on a journal leaves a random id in it, so two copies differ from their next start on. */
export const journalHistorySchema = z.object({
  id: idSchema,
  /** How many agents have started on it. */
  count: z.int().min(0),
  /** The latest of them, oldest first. */
  starts: z.array(idSchema).max(REMEMBERED_STARTS),
});
export type JournalHistory = z.infer<typeof journalHistorySchema>;

/** What an agent says when it connects, beside its token. The first release's says only its protocol. */
export const agentHandshakeSchema = z.object({
  protocol: z.unknown().default(AGENT_PROTOCOL_VERSION),
  /** The same for as long as its process lives. */
  agentId: idSchema.optional(),
  journal: journalHistorySchema.optional(),
});
export type AgentHandshake = z.infer<typeof agentHandshakeSchema>;
