import { z } from 'zod';

/** Every refusal's stable code, with its HTTP status. */
export const PROBLEM_STATUS = {
  invalid_request: 400,
  unauthorized: 401,
  invalid_key: 401,
  forbidden: 403,
  host_not_allowed: 403,
  origin_not_allowed: 403,
  not_found: 404,
  name_taken: 409,
  ambiguous_account: 409,
  account_held: 409,
  account_unavailable: 409,
  no_eligible_account: 409,
  seat_ended: 409,
  cannot_run: 409,
  cannot_start_now: 409,
  task_ended: 409,
  task_started: 409,
  task_unfinished: 409,
  protocol_mismatch: 409,
  link_in_use: 409,
  too_large: 413,
  unsupported_media_type: 415,
  idempotency_key_reused: 422,
  queue_full: 429,
  rate_limited: 429,
  internal: 500,
  unavailable: 503,
  disk_full: 507,
} as const;
export type ProblemCode = keyof typeof PROBLEM_STATUS;

/** RFC 9457 problem JSON. `detail` is a sentence that says what to do. */
export const problemSchema = z.object({
  type: z.string(),
  title: z.string(),
  status: z.number().int(),
  code: z.enum(Object.keys(PROBLEM_STATUS) as ProblemCode[]),
  detail: z.string(),
  errors: z.array(z.object({ field: z.string(), message: z.string() })).optional(),
  /** When asking again may succeed, such as the next reset. */
  retryAt: z.string().optional(),
  /** Why each account was ruled out, when a hire finds none. */
  accounts: z
    .array(z.object({ id: z.string(), name: z.string().optional(), label: z.string(), reason: z.string() }))
    .optional(),
});
export type Problem = z.infer<typeof problemSchema>;
