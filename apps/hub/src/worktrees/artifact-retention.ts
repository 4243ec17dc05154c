import { Database } from '@leeway/database';
import { DAY_MS } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { Artifacts } from '../artifacts/artifacts.service.js';
import { Jobs } from '../platform/jobs.js';
import { type WorktreeRow, worktreeRows } from './worktree-rows.js';

/** Small, since a query on the embedded database holds up every other. */
const TASKS_AT_ONCE = 100;

/** A bundle or patch is kept for as long as a task names it. */
@Injectable()
export class ArtifactRetention {
  constructor(
    private readonly database: Database,
    artifacts: Artifacts,
    jobs: Jobs,
  ) {
    jobs.every('forget-artifacts', DAY_MS / 4, () => artifacts.forgetAllBut(() => this.named()));
  }

  private async named(): Promise<Set<string>> {
    const ids = new Set<string>();
    const page = (lt?: number): Promise<WorktreeRow[]> =>
      worktreeRows(this.database, { worktreeId: { not: null }, sequence: { lt } }, TASKS_AT_ONCE);
    for (let tasks = await page(); tasks.length > 0; tasks = await page(tasks.at(-1)?.sequence)) {
      for (const id of tasks.flatMap(artifactsOf)) ids.add(id);
    }
    return ids;
  }
}

function artifactsOf({ spec, attempts }: WorktreeRow): string[] {
  const changes = attempts.flatMap(({ worktree }) => worktree?.changes ?? []);
  const named = [spec.base?.bundle, ...changes.flatMap(({ bundles, patch }) => [...(bundles ?? []), patch?.id])];
  return named.filter((id) => id !== undefined);
}
