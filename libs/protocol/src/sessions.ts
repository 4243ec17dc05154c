import { z } from 'zod';
import { isUnknownHarness } from './harnesses.js';
import { sessionLimitSchema } from './machine-view.js';
import { harnessSchema, idSchema, nameSchema, pathSchema, permissionSchema } from './primitives.js';
import { readingSchema } from './readings.js';

/** A session of a harness that is not known here is still a lead, with no seat and the narrowest permission. */
function narrowedIfUnknown(request: unknown): unknown {
  const { harness, ...rest } = (request ?? {}) as { harness?: unknown };
  return isUnknownHarness(harness) ? { ...rest, permission: 'read-only' } : request;
}

/** A machine asks for the lead of one of its sessions. Asking again renews its seat and finds the same lead. */
export const sessionLeadRequestSchema = z.preprocess(
  narrowedIfUnknown,
  z.object({
    /** The harness's session or thread id, or any stable key for a person at a terminal. */
    sessionId: idSchema,
    name: nameSchema,
    /** With `profileLabel`, the account it runs on, where it takes a seat. */
    harness: harnessSchema.optional(),
    profileLabel: nameSchema.optional(),
    /** The widest permission that its workers may have. */
    permission: permissionSchema,
    private: z.boolean().optional(),
    /** It runs on a hire, which is its seat. */
    hired: z.boolean().optional(),
    /** Set when the session is itself a task, which is then the parent of what it delegates. */
    attemptId: idSchema.optional(),
  }),
);
export type SessionLeadRequest = z.infer<typeof sessionLeadRequestSchema>;

export const sessionEndSchema = z.object({ sessionId: idSchema });
export type SessionEnd = z.infer<typeof sessionEndSchema>;

/** A wake for the machine to push into one of its Codex threads. */
export interface WakePush {
  wakeId: string;
  sessionId: string;
  profileLabel: string;
  text: string;
}

/** What a process asks of its own machine's agent, at `POST /sessions` on the local socket. */
export const sessionRequestSchema = z.preprocess(
  narrowedIfUnknown,
  z.object({
    sessionId: idSchema,
    name: nameSchema,
    harness: harnessSchema.optional(),
    /** The harness's config folder. Left out for its default profile. */
    profileFolder: pathSchema.optional(),
    /** Left out, the session keeps what it had. */
    permission: permissionSchema.optional(),
    private: z.boolean().optional(),
    /** `leeway launch` started it, and holds its seat. */
    hired: z.boolean().optional(),
    /** `LEEWAY_ATTEMPT_ID`, inside a task. */
    attemptId: idSchema.optional(),
    /** The agent renews the session's seat while this process lives, and then ends it. */
    pid: z.number().int().positive().optional(),
    /** The Codex thread that wakes go to, when the session is known by another id. */
    threadId: idSchema.optional(),
  }),
);
export type SessionRequest = z.infer<typeof sessionRequestSchema>;

/** A hook looks for its session's lead. A session that is cleared gets a new id, but keeps its process. */
export const sessionLookupSchema = z.object({ sessionId: idSchema, pid: z.number().int().positive() });
export type SessionLookup = z.infer<typeof sessionLookupSchema>;

/** Held while a session waits for a tool's answer. */
export const sessionCallSchema = z.object({ sessionId: idSchema });

/** A lead, and all that its session needs to reach the hub. */
export interface SessionGrant {
  leadId: string;
  url: string;
  token: string;
  certificate?: string;
}

/** One of this machine's profiles, as a process on it names it to the agent. */
export const profileInUseSchema = z.object({ harness: harnessSchema, profileFolder: pathSchema });

/** At `POST /session-limits`. */
export const limitMetSchema = profileInUseSchema.extend({
  ...sessionLimitSchema.pick({ limit: true, isDefaultModel: true }).shape,
  reading: readingSchema.nullable(),
});
export type LimitMet = z.infer<typeof limitMetSchema>;

/** What a status line leaves for the agent: the figures that it was given, and when they were new. */
export const statusLineNoteSchema = profileInUseSchema.extend({ reading: readingSchema.nullable() });
export type StatusLineNote = z.infer<typeof statusLineNoteSchema>;
