import { Database, type Transaction } from '@leeway/database';
import { LIMITS, type LogAppend, type LogQuery, type LogSlice, SECOND_MS } from '@leeway/protocol';
import { hasEnded } from '@leeway/protocol/task-status';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { TASK_NEWS } from '../lifecycle/task-signals.js';
import { Refusal } from '../platform/refusal.js';
import { Signals } from '../platform/signals.js';
import { noSuchTask, visibleTo } from '../tasks/own-task.js';

const CUT_NOTE = Buffer.from(`\n[The log is cut here: it reached ${LIMITS.logBytes} bytes.]\n`);

/** One log for each task, made of its attempts' logs in turn. */
@Injectable()
export class TaskLogs {
  constructor(
    private readonly database: Database,
    private readonly signals: Signals,
  ) {}

  /** Keeps only what follows on from the bytes already held, so a slice may come twice or out of turn. */
  async append(machineId: string, { attemptId: id, offset, text }: LogAppend): Promise<{ nextOffset: number }> {
    const { taskId, nextOffset } = await this.database.$transaction(async (tx) => {
      const select = { taskId: true, logBytes: true, machineName: true, outcome: true } as const;
      // Written to, though unchanged, for the row's lock.
      const data = { logBytes: { increment: 0 } };
      const [attempt] = await tx.attempt.updateManyAndReturn({ where: { id, machineId }, data, select });
      if (!attempt) throw new Refusal('not_found', `This machine has no attempt ${id}.`);
      const { taskId, logBytes, machineName, outcome } = attempt;
      const fresh = Buffer.from(text).subarray(offset > logBytes ? Infinity : logBytes - offset);
      if (fresh.length > 0) {
        await tx.attempt.updateMany({ where: { id }, data: { logBytes: logBytes + fresh.length } });
        // An attempt that was given up for lost would write into its successor's log.
        if (outcome === null) await store(tx, taskId, fresh, logBytes === 0 ? machineName : null);
      }
      return { taskId, nextOffset: logBytes + fresh.length };
    });
    this.signals.emit(TASK_NEWS, { taskId, changed: false });
    return { nextOffset };
  }

  read(id: string, query: LogQuery, caller: Caller): Promise<LogSlice> {
    return this.signals.wait({
      signal: TASK_NEWS,
      concerns: ({ taskId }) => taskId === id,
      look: () => this.slice(id, query, caller),
      isReady: ({ text, complete }) => text !== '' || complete,
      waitMs: query.waitSeconds * SECOND_MS,
    });
  }

  private async slice(taskId: string, { offset, tail = Infinity }: LogQuery, caller: Caller): Promise<LogSlice> {
    // The status is read first: a log is whole before its task ends.
    const task = await this.database.task.findFirst({
      where: { id: taskId, ...visibleTo(caller) },
      select: { status: true },
    });
    if (!task) throw noSuchTask(taskId);
    const length = await lengthOf(this.database, taskId);
    const from = Math.max(offset, length - tail);
    const { bytes, nextOffset } =
      from < length ? await this.bytesFrom(taskId, from) : { bytes: Buffer.alloc(0), nextOffset: from };
    return {
      text: bytes.toString(),
      offset: nextOffset - bytes.length,
      nextOffset,
      complete: hasEnded(task.status) && nextOffset >= length,
      ...(length === 0 && hasEnded(task.status) && (await this.hadLog(taskId)) && { deleted: true }),
    };
  }

  private async hadLog(taskId: string): Promise<boolean> {
    return (await this.database.attempt.count({ where: { taskId, logBytes: { gt: 0 } } })) > 0;
  }

  /** Ends where a chunk does, which is never inside a character. */
  private async bytesFrom(taskId: string, from: number): Promise<{ bytes: Buffer; nextOffset: number }> {
    const after = { where: { taskId, endOffset: { gt: from } }, orderBy: { endOffset: 'asc' } } as const;
    const near = await this.database.logChunk.findMany({
      ...after,
      where: { taskId, endOffset: { gt: from, lte: from + LIMITS.logSliceBytes } },
    });
    const chunks = near.length > 0 ? near : await this.database.logChunk.findMany({ ...after, take: 1 });
    const nextOffset = chunks.at(-1)?.endOffset ?? from;
    const bytes = Buffer.concat(chunks.map((chunk) => chunk.bytes)).subarray(from - nextOffset);
    const firstWhole = bytes.findIndex((byte) => !continuesCharacter(byte));
    return { bytes: bytes.subarray(firstWhole < 0 ? bytes.length : firstWhole), nextOffset };
  }
}

/** A machine keeps no log that a hub has acknowledged, so a restored hub cannot be sent it again. */
export function noteLostLog(tx: Transaction, taskId: string): Promise<void> {
  return store(tx, taskId, Buffer.from('\n[Any more of this log was lost in a restore.]\n'), null);
}

async function store(tx: Transaction, taskId: string, fresh: Buffer, startsOn: string | null): Promise<void> {
  const length = await lengthOf(tx, taskId);
  if (length > LIMITS.logBytes) return;
  const heading = startsOn !== null && length > 0 ? `\n[The next attempt starts here, on ${startsOn}.]\n` : '';
  const bytes = withinLimit(Buffer.concat([Buffer.from(heading), fresh]), LIMITS.logBytes - length);
  await tx.logChunk.createMany({ data: { taskId, endOffset: length + bytes.length, bytes: new Uint8Array(bytes) } });
}

function withinLimit(bytes: Buffer, room: number): Buffer {
  if (bytes.length <= room) return bytes;
  const cut = bytes.subarray(0, room + 1).findLastIndex((byte) => !continuesCharacter(byte));
  return Buffer.concat([bytes.subarray(0, cut), CUT_NOTE]);
}

function continuesCharacter(byte: number): boolean {
  return byte >> 6 === 0b10;
}

async function lengthOf(tx: Transaction, taskId: string): Promise<number> {
  const last = await tx.logChunk.findFirst({
    where: { taskId },
    orderBy: { endOffset: 'desc' },
    select: { endOffset: true },
  });
  return last?.endOffset ?? 0;
}
