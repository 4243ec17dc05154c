import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { homePaths } from '@leeway/home/paths';
import { type Assignment, type Cost, costSchema, type Work } from '@leeway/protocol';
import { ruleEstimate } from '@leeway/scheduler';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { AgentOptions } from '../platform/agent-options.js';
import { Log } from '../platform/log.js';
import { StateFile } from '../platform/state-file.js';

const KINDS_REMEMBERED = 500;
const RUNS_REMEMBERED = 5;

export type WorkDescription = Pick<Assignment, 'cwd' | 'title' | 'work'>;

/** Each kind of work with its latest runs, the longest unused first. */
const storedSchema = z.object({ version: z.literal(1), peaks: z.array(z.tuple([z.string(), z.array(costSchema)])) });

/** What similar work was measured to use: the same command, or the same sort of prompt, in the same folder. */
@Injectable()
export class RememberedPeaks implements OnModuleDestroy {
  private readonly file: StateFile<z.infer<typeof storedSchema>>;
  private readonly runsByKind = new LRUCache<string, Cost[]>({ max: KINDS_REMEMBERED });
  private readonly kinds = new WeakMap<Work, string>();

  constructor(options: AgentOptions, log: Log) {
    this.file = new StateFile(join(homePaths(options.env).agentFolder, 'peaks.json'), storedSchema, log);
    for (const [kind, runs] of this.file.read()?.peaks ?? []) this.runsByKind.set(kind, runs);
  }

  /** The middle of the latest runs, so that one freak does not make all the rest run alone. */
  of(description: WorkDescription): Cost | undefined {
    const runs = this.runsByKind.get(this.kindOf(description));
    if (!runs) return undefined;
    return {
      processors: median(runs.map((run) => run.processors)),
      memoryMiB: median(runs.map((run) => run.memoryMiB)),
    };
  }

  remember(description: WorkDescription, used: Cost): void {
    const kind = this.kindOf(description);
    const runs = [...(this.runsByKind.get(kind) ?? []), used].slice(-RUNS_REMEMBERED);
    this.runsByKind.set(kind, runs);
    this.file.write({ version: 1, peaks: [...this.runsByKind].reverse() });
  }

  onModuleDestroy(): Promise<void> {
    return this.file.written();
  }

  /** Hashed, because a command line may hold a secret. */
  private kindOf({ cwd, title, work }: WorkDescription): string {
    const kind =
      this.kinds.get(work) ??
      createHash('sha256')
        .update(JSON.stringify([cwd, likeness(title, work)]))
        .digest('base64url');
    this.kinds.set(work, kind);
    return kind;
  }
}

function likeness(title: string, work: Work): unknown {
  if (work.kind === 'command') return work.command;
  const { weight, uses } = ruleEstimate({ title, prompt: work.prompt });
  return [work.kind === 'harness' ? work.harness : work.endpoint, weight, uses];
}

function median(values: number[]): number {
  return values.sort((one, other) => one - other)[Math.floor(values.length / 2)] ?? 0;
}
