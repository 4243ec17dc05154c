import { createHash } from 'node:crypto';
import type { Answer, Question } from '@leeway/harness';
import type { Assignment, Estimate } from '@leeway/protocol';
import { PLANNER, planPrompt, readPlan } from '@leeway/scheduler';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { MachineService } from '../machine/machine.service.js';
import { Clock } from '../platform/clock.js';
import { Log } from '../platform/log.js';
import { MachineConfig } from '../platform/machine-config.js';
import { messageOf } from '../platform/sentence.js';
import { type PromptPart, type SmallModel, SmallModels } from './small-models.js';

export interface PlannedTask {
  taskId: string;
  estimate: Estimate;
  /** Earlier parts to start after, however they end. */
  after: Assignment['after'];
}

/** Asks a small model about each batch, once. Nothing waits for it. */
@Injectable()
export class Planner {
  /** By question. One still being asked is here too. */
  private readonly recent = new LRUCache<string, Promise<string | null>>({ max: PLANNER.rememberedBatches });
  private asking = 0;

  constructor(
    private readonly models: SmallModels,
    private readonly machine: MachineService,
    private readonly config: MachineConfig,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  /** Null when the rules' estimates stand. Commands are left out: their arguments may hold secrets. */
  async planWork(batch: readonly Assignment[], enabled: boolean): Promise<PlannedTask[] | null> {
    const parts = batch.filter((part): part is PromptPart => part.work.kind !== 'command');
    if (parts.length === 0 || !enabled || !this.config.current.planner.enabled) return null;

    const prompt = planPrompt(parts.map(({ title, work }) => ({ title, instructions: work.prompt })));
    const key = createHash('sha256').update(prompt.text).digest('base64');
    const asked = this.recent.get(key) ?? this.askAbout(parts, { ...prompt, deadlineMs: PLANNER.timeoutMs });
    if (!asked) return null;
    this.recent.set(key, asked);

    const plan = readPlan(
      (await asked) ?? '',
      parts.map(({ estimate }) => estimate),
    );
    if (!plan) this.recent.delete(key);

    return (
      plan &&
      parts.map(({ taskId, estimate }, index) => ({
        taskId,
        estimate: plan[index]?.estimate ?? estimate,
        after: parts
          .filter((_, earlier) => plan[index]?.after.includes(earlier))
          .map(({ taskId, title }) => ({ taskId, title })),
      }))
    );
  }

  private askAbout(parts: readonly PromptPart[], question: Question): Promise<string | null> | undefined {
    // A question to a harness is a process of its own, which no scheduler admitted.
    if (this.asking >= PLANNER.atOnce || this.machine.room().heldBy === 'memory') return undefined;
    const model = this.models.pick(parts);
    return model && this.ask(model, question);
  }

  private async ask(model: SmallModel, question: Question): Promise<string | null> {
    this.asking++;
    const answer = await new Promise<Answer>((resolve) => {
      const cancel = this.clock.after(question.deadlineMs, () => resolve({ ok: false, reason: 'It took too long.' }));
      void model(question)
        .then(resolve, (error: unknown) => resolve({ ok: false, reason: messageOf(error) }))
        .finally(cancel);
    });
    this.asking--;
    if (answer.ok) return answer.text;
    this.log.info("The planner gave no answer, so the rules' estimates stand", { reason: answer.reason });
    return null;
  }
}
