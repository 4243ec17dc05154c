import { z } from 'zod';
import { LIMITS } from './limits.js';
import { idSchema } from './primitives.js';

/** `POST /room` on the agent's socket: answers once there is room, or the wait runs out. */
export const roomRequestSchema = z.object({ waitSeconds: z.number().min(0).max(LIMITS.slotWaitSeconds) });
export type RoomAnswer = { open: true } | { open: false; words: string };

/** `POST /commands` on the agent's socket: a managed command's slot, held until the caller hangs up. */
export const slotRequestSchema = roomRequestSchema.extend({
  /** The slot of the managed command that this one runs inside. */
  inside: idSchema.optional(),
  /** The slot that an earlier agent gave this command, which is still running. */
  held: idSchema.optional(),
});
export type SlotRequest = z.infer<typeof slotRequestSchema>;
export type SlotAnswer = { slot: string } | { slot: null; words: string };
