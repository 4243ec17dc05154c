import type { QueuedTask, ScheduledTask } from './types.js';

/** Field by field: V8 gives each object built by spreading a shape of its own, and a pass then takes far longer. */
export function queuedTask(
  { id, title, leadId, folder, estimate, provider, rememberedPeak }: ScheduledTask,
  { batchId, priority, sequence, queuedAtMs, after, parentTaskId }: Omit<QueuedTask, keyof ScheduledTask>,
): QueuedTask {
  return {
    id,
    title,
    leadId,
    folder,
    estimate,
    provider,
    rememberedPeak,
    batchId,
    priority,
    sequence,
    queuedAtMs,
    after,
    parentTaskId,
  };
}
