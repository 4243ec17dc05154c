import { z } from 'zod';
import { harnessSchema, idSchema, nameSchema, permissionSchema } from './primitives.js';

/** A machine asks for the lead of one of its sessions. Asking again renews its seat and finds the same lead. */
export const sessionLeadRequestSchema = z.object({
  /** The harness's session or thread id, or any stable key for a person at a terminal. */
  sessionId: idSchema,
  name: nameSchema,
  /** With `profileLabel`, the account it runs on, where it takes a seat. */
  harness: harnessSchema.optional(),
  profileLabel: nameSchema.optional(),
  /** The widest permission that its workers may have. */
  permission: permissionSchema,
  private: z.boolean().optional(),
  /** Set when the session is itself a task, which is then the parent of what it delegates. */
  attemptId: idSchema.optional(),
});
export type SessionLeadRequest = z.infer<typeof sessionLeadRequestSchema>;

export const sessionEndSchema = z.object({ sessionId: idSchema });
export type SessionEnd = z.infer<typeof sessionEndSchema>;

/** A wake for the machine to push into one of its Codex threads. */
export interface WakeDelivery {
  wakeId: string;
  sessionId: string;
  profileLabel: string;
  text: string;
}
