import { z } from 'zod';
import { WorktreeBases } from '@leeway/client/worktree-bases';
import { type BacklogItem, backlogItemSchema, LIMITS, nameSchema, pathSchema } from '@leeway/protocol';
import { confine, trustOf } from '../confinement.js';
import { ADDS, defineTool } from '../tool.js';

const MOST_LINES = 50;
const field = backlogItemSchema.shape;

const itemSchema = z.strictObject({
  prompt: field.prompt.unwrap().describe('Whole instructions: the worker sees nothing of this conversation'),
  title: field.title,
  key: field.key.describe('Names the item, so that it is not added again when its prompt changes'),
  after: field.after.describe('Indexes of earlier items that must succeed first'),
  touches: field.touches,
  estimate: field.estimate,
});

export const queueBacklog = defineTool({
  name: 'queue_backlog',
  title: 'Queue a backlog',
  description:
    `Queue up to ${LIMITS.backlogItems} independent tasks for later, all or none. Sent again under the same name, it ` +
    'adds only what is new. With dryRun it says what would start when. List them with tasks, by backlog.',
  annotations: { ...ADDS, idempotentHint: true },
  input: z.strictObject({
    name: nameSchema,
    items: z.array(itemSchema).min(1).max(LIMITS.backlogItems),
    cwd: pathSchema.optional().describe('The working folder. Default: yours'),
    worktree: field.worktree.describe('Give each a branch of its own, from your HEAD'),
    priority: field.priority.describe('spare runs only on quota that would expire'),
    notBefore: z.string().optional().describe('An ISO time, with its zone, before which none starts'),
    harness: field.harness,
    model: field.model,
    permission: field.permission.describe('Default: edit. Never wider than your own'),
    dryRun: z.boolean().optional(),
  }),
  output: z.object({
    added: z.number(),
    /** With `dryRun`. */
    fits: z.boolean().optional(),
    until: z.string().optional(),
    /** The first of the new ones. */
    items: z.array(
      z.object({
        title: z.string(),
        taskId: z.string().nullish(),
        startsAt: z.string().optional(),
        waitsFor: z.string().optional(),
      }),
    ),
    remarks: z.array(z.string()),
  }),
  async answer({ name, items: parts, dryRun, ...shared }, { hub, confinement, env }) {
    const bases = new WorktreeBases({ hub, env, folder: confinement.folder, trust: trustOf(confinement), dryRun });
    const items: BacklogItem[] = [];
    for (const { key, ...part } of parts) {
      items.push({ ...(await bases.add(confine({ ...shared, ...part }, confinement))), key });
    }
    const remarks = [...bases.remarks];
    const firstNew = <Item extends { isNew: boolean }>(all: Item[]): Item[] =>
      all.filter(({ isNew }) => isNew).slice(0, MOST_LINES);
    if (!dryRun) {
      const backlog = await hub.submitBacklog({ name, items });
      return { added: backlog.added, items: firstNew(backlog.items), remarks: [...remarks, ...backlog.narrowed] };
    }
    const plan = await hub.planBacklog({ name, items });
    const planned = firstNew(plan.items).map(({ title, start, waiting }) => ({
      title,
      startsAt: start?.at,
      waitsFor: waiting?.words,
    }));
    return { added: 0, fits: plan.fits, until: plan.until, items: planned, remarks };
  },
});
