import { z } from 'zod';
import { isUnknownHarness } from './harnesses.js';
import { LIMITS } from './limits.js';
import {
  absolutePathSchema,
  harnessSchema,
  instantSchema,
  nameSchema,
  pageShape,
  pathSchema,
  permissionSchema,
  sentenceSchema,
  textSchema,
} from './primitives.js';
import { profileReportSchema } from './readings.js';
import { capacitySchema, costSchema, roomReasonSchema } from './scheduling.js';

/** A list's items name their harness, or are its name. */
function harnessesIn(list: unknown): unknown[] {
  return Array.isArray(list) ? list.map((item: { harness?: unknown } | null) => item?.harness ?? item) : [];
}

/** A newer agent may have a harness that this hub lacks, which is no reason to refuse the rest. */
function skippingUnknownHarnesses<List extends z.ZodType>(list: List): z.ZodType<z.output<List>> {
  return z.preprocess((items) => {
    const names = harnessesIn(items);
    return Array.isArray(items) ? items.filter((_, index) => !isUnknownHarness(names[index])) : items;
  }, list);
}

/** Those that were skipped, from a valid report as it was sent. */
export function unknownHarnessesIn({
  accounts,
  offer,
}: {
  accounts?: unknown;
  offer?: { harnesses: unknown };
}): string[] {
  return [...new Set([...harnessesIn(accounts), ...harnessesIn(offer?.harnesses)].filter(isUnknownHarness))];
}

/** What a machine's own config lets it run. The hub reads this and cannot widen it. */
export const offerSchema = z.object({
  /** Allowed folders, both as written and with links resolved. */
  folders: z.array(absolutePathSchema).max(LIMITS.foldersPerMachine),
  projects: z.array(z.object({ name: nameSchema, folder: absolutePathSchema })).max(LIMITS.foldersPerMachine),
  /** Holds its worktrees. Each is allowed as the checkout that it came from is. */
  worktrees: absolutePathSchema.optional(),
  commands: z.boolean(),
  harnesses: skippingUnknownHarnesses(z.array(harnessSchema).max(harnessSchema.options.length)),
  endpoints: z.array(z.object({ name: nameSchema, local: z.boolean() })).max(50),
  maxPermission: permissionSchema,
  /** Its agent's `AGENT_FEATURES`, which may include some that this hub does not know. */
  features: z.array(nameSchema).max(100).optional(),
});
export type Offer = z.infer<typeof offerSchema>;

/** The latest sample. It lives in memory only. */
export const machineLoadSchema = z.object({
  processors: z.number().min(0),
  /** Load per processor: 1 is fully busy. */
  load: z.number().min(0),
  memoryMiB: z.number().min(0),
  availableMiB: z.number().min(0),
  /** What Leeway may use, and what its work is counted as using. */
  budget: costSchema,
  committed: costSchema,
  /** Why new work waits, or null while there is room. */
  heldBy: roomReasonSchema.nullable(),
});
export type MachineLoad = z.infer<typeof machineLoadSchema>;

export const machineInfoSchema = z.object({
  version: nameSchema,
  platform: nameSchema,
  /** What `~` means there. */
  home: pathSchema.optional(),
  /** Where the agent looked for profiles. */
  searched: z.array(pathSchema).max(LIMITS.foldersPerMachine),
  /** What the owner should fix, such as a full disk or a mistake in the config. */
  problems: z.array(sentenceSchema).max(LIMITS.problemsPerMachine),
});
export type MachineInfo = z.infer<typeof machineInfoSchema>;

/** A part that is left out stays as it was. `accounts` replaces the machine's whole list of profiles. */
export const reportSchema = z.object({
  sentAt: instantSchema.optional(),
  accounts: skippingUnknownHarnesses(
    z
      .array(profileReportSchema)
      .max(LIMITS.profilesPerMachine)
      .refine(
        (profiles) => new Set(profiles.map(({ harness, label }) => `${harness}:${label}`)).size === profiles.length,
        'two profiles of one harness have the same label',
      ),
  ).optional(),
  info: machineInfoSchema.optional(),
  offer: offerSchema.optional(),
  load: machineLoadSchema.optional(),
});
export type Report = z.infer<typeof reportSchema>;

export const reportReceiptSchema = z.object({
  receivedAt: instantSchema,
  /** The harnesses that this hub does not know, if the report named any. Their profiles were skipped. */
  skippedHarnesses: z.array(z.string()).optional(),
});
export type ReportReceipt = z.infer<typeof reportReceiptSchema>;

export const machineSchema = z.object({
  id: z.string(),
  name: z.string(),
  status: z.enum(['online', 'unheard', 'revoked']),
  /** False for a machine that only posts reports: it serves hires, but is given no tasks. */
  connected: z.boolean(),
  draining: z.boolean(),
  /** Its agent is an older version than the hub. */
  behind: z.boolean(),
  /** The hub has been restored, and this machine has yet to tell what it ran since the backup. */
  owesRecount: z.boolean(),
  lastHeardAt: instantSchema.nullable(),
  /** How far its clock is ahead of the hub's. */
  clockSkewSeconds: z.number(),
  info: machineInfoSchema.nullable(),
  offer: offerSchema.nullable(),
  load: machineLoadSchema.nullable(),
  capacity: capacitySchema.nullable(),
});
export type Machine = z.infer<typeof machineSchema>;

export const machineListSchema = z.object({ machines: z.array(machineSchema), ...pageShape });
export type MachineList = z.infer<typeof machineListSchema>;

export const joinRequestSchema = z.strictObject({ key: textSchema(200).min(1), name: nameSchema });
export type JoinRequest = z.infer<typeof joinRequestSchema>;

export const joinedMachineSchema = z.object({ id: z.string(), name: z.string(), token: z.string() });
export type JoinedMachine = z.infer<typeof joinedMachineSchema>;

export const machinePatchSchema = z.strictObject({ draining: z.boolean() });
export type MachinePatch = z.infer<typeof machinePatchSchema>;
