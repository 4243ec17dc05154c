import type { Transaction } from '@leeway/database';

interface Kept {
  id: string;
  /** Shared by tasks that ask the same and wait for the same reason. One with a history or a chain has its own id. */
  likeness: string;
  /** The prerequisite that it waits behind. */
  behind: string | null;
}

/** The tasks that the hub keeps, for one review. Once one has to stay, so do all that are like it or behind it. */
export class KeptLine {
  private readonly staying = new Set<string>();
  private readonly byId: Map<string, Kept>;
  private next = 0;

  private constructor(private readonly line: Kept[]) {
    this.byId = new Map(line.map((kept) => [kept.id, kept]));
  }

  static async read(tx: Transaction): Promise<KeptLine> {
    return new KeptLine(
      await tx.$queryRaw<Kept[]>`
        SELECT id, waiting->'on'->>0 AS behind,
          CASE WHEN "chainId" IS NULL AND NOT EXISTS (SELECT FROM public."Attempt" WHERE "taskId" = task.id)
            THEN md5(concat(spec, estimate - 'touches', waiting)) ELSE id END AS likeness
        FROM public."Task" task WHERE status = 'queued' AND "attemptId" IS NULL ORDER BY sequence`,
    );
  }

  /** The next ids in line that are worth a decision. */
  take(most: number): string[] {
    const ids: string[] = [];
    for (; this.next < this.line.length && ids.length < most; this.next++) {
      const { id } = this.line[this.next] as Kept;
      if (this.mayMove(id)) ids.push(id);
    }
    return ids;
  }

  /** Ask in line order, so that staying passes down a chain. */
  mayMove(id: string): boolean {
    const { likeness, behind } = this.byId.get(id) as Kept;
    if (behind !== null && this.staying.has(behind)) this.stays(id);
    return !this.staying.has(likeness);
  }

  stays(id: string): void {
    this.staying.add((this.byId.get(id) as Kept).likeness);
  }
}
