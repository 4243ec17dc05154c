import { z } from 'zod';
import type { PacedAccount } from './accounts.js';
import type { Fence } from './assignment.js';
import { outcomeSchema } from './outcomes.js';
import { harnessSchema, nameSchema } from './primitives.js';
import type { Settings } from './settings.js';

export interface WorkUnderWay {
  running: number;
  waiting: number;
}

/** What a machine needs to know of the fleet to draw a status line, and to choose an account while the hub is down. */
export interface MachineView {
  /** Its own accounts, ranked among themselves, each with the labels of its profiles there. */
  accounts: (PacedAccount & { profileLabels: string[] })[];
  /** Of the whole fleet, since an account elsewhere may claim a folder here. */
  fences: Fence[];
  settings: Pick<Settings, 'usage' | 'planWeights' | 'fleet' | 'roles'>;
  tasks: { inFleet: WorkUnderWay; bySession: Record<string, WorkUnderWay> };
}

export const profileNameSchema = z.object({ harness: harnessSchema, label: nameSchema });
export type ProfileName = z.infer<typeof profileNameSchema>;

/** A person's session on this profile was stopped by a limit. */
export const sessionLimitSchema = profileNameSchema.extend({
  limit: outcomeSchema.shape.limit.unwrap(),
  /** The session named no model, so a limit on one is a limit on the account's default. */
  isDefaultModel: z.boolean(),
});
export type SessionLimit = z.infer<typeof sessionLimitSchema>;
