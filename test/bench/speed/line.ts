import assert from 'node:assert/strict';
import { LIMITS } from '@leeway/protocol';
import { eventually } from '../../support/eventually.js';
import { rounded } from './figures.js';
import { startPueue } from './peers.js';
import { processorMs } from './process-use.js';
import type { Rig, Row } from './row.js';

const COMMANDS = 300;
const AT_ONCE = 8;
const SHORT_LINE = 100;
const TURNS = 5;
const TASKS_A_TURN = 40;

async function times<Answer>(count: number, act: (index: number) => Promise<Answer>): Promise<Answer[]> {
  const answers: Answer[] = [];
  while (answers.length < count) answers.push(await act(answers.length));
  return answers;
}

async function tookMs(work: () => Promise<unknown>): Promise<number> {
  const fromMs = performance.now();
  await work();
  return performance.now() - fromMs;
}

/** Each submitted once the one before was accepted, until the last has ended. */
export const shortCommands: Row = {
  needs: ['pueue', 'pueued'],
  async *measure(rig) {
    const hub = await rig.fleet.addHub();
    await rig.fleet.addMachine('bench', { config: { limits: { ceiling: AT_ONCE } } });
    const done = async () => (await hub.client.taskCounts()).counts.done ?? 0;
    async function leewayMs(submit: () => Promise<unknown>): Promise<number> {
      const before = await done();
      return tookMs(async () => {
        await times(COMMANDS, submit);
        await eventually(async () => assert.equal(await done(), before + COMMANDS), 120_000);
      });
    }
    const through = {
      REST: await leewayMs(() => hub.client.submitTask({ command: ['true'], cwd: rig.fleet.workFolder })),
      'leeway run': await leewayMs(() => hub.output(['run', '--', 'true'])),
    };

    const pueue = await rig.peer(startPueue);
    await pueue.run('pueue', 'parallel', String(AT_ONCE));
    const pueueMs = await tookMs(async () => {
      await times(COMMANDS, () => pueue.run('pueue', 'add', '--', 'true'));
      await eventually(async () => {
        const { tasks } = JSON.parse(await pueue.run('pueue', 'status', '--json'));
        assert.equal(
          Object.values<{ status: object }>(tasks).filter(({ status }) => 'Done' in status).length,
          COMMANDS,
        );
      }, 120_000);
    });

    for (const [way, ms] of Object.entries(through)) {
      yield {
        measure: `${COMMANDS} short commands, submitted one by one through ${way} and run to their end, against pueue`,
        value: ms / pueueMs,
        unit: '×',
        ...(way === 'REST' && { must: 1, aim: 0.5 }),
        beside: `Leeway ${rounded(ms / 1000)} s, pueue ${rounded(pueueMs / 1000)} s, each ${AT_ONCE} at once`,
      };
    }
  },
};

/** A hub, and a machine whose one place is taken for good. */
async function busyFleet({ fleet }: Rig) {
  const { client, process } = await fleet.addHub();
  await fleet.addMachine('bench', { config: { limits: { ceiling: 1 } } });
  const request = { cwd: fleet.workFolder, command: ['sleep', '600'] };
  const first = await client.submitTask(request);
  await eventually(async () => assert.equal((await client.task(first.id)).status, 'running'));
  const usedMs = async (work: () => Promise<unknown>): Promise<number> => {
    const fromMs = processorMs(process.child.pid!);
    await work();
    return processorMs(process.child.pid!) - fromMs;
  };
  return { client, request, first, usedMs };
}

export const longLine: Row = {
  needs: [],
  async *measure(rig) {
    const { client, request, usedMs } = await busyFleet(rig);
    async function withWaiting(count: number): Promise<{ submit: number; stop: number }> {
      const missing = count - (await client.taskCounts({ status: 'unfinished' })).total;
      const parts = Array(LIMITS.batchParts).fill(request);
      await times(Math.floor(missing / parts.length), () => client.submitBatch({ parts }));
      const used = { submit: 0, stop: 0 };
      await times(TURNS, async () => {
        const ids: string[] = [];
        used.submit += await usedMs(() =>
          times(TASKS_A_TURN, async () => ids.push((await client.submitTask(request)).id)),
        );
        used.stop += await usedMs(() => times(TASKS_A_TURN, (index) => client.stopTask(ids[index])));
      });
      return { submit: used.submit / (TURNS * TASKS_A_TURN), stop: used.stop / (TURNS * TASKS_A_TURN) };
    }

    // The first rounds would measure the compiler, and flatter the long line.
    await times(3, () => withWaiting(SHORT_LINE));
    const short = await withWaiting(SHORT_LINE);
    const long = await withWaiting(LIMITS.unfinishedTasks - TASKS_A_TURN);
    for (const verb of ['submit', 'stop'] as const) {
      yield {
        measure: `The hub's processor time for a ${verb}, with 10,000 tasks waiting against 100`,
        value: long[verb] / short[verb],
        unit: '×',
        must: 2,
        beside: `${rounded(long[verb])} ms and ${rounded(short[verb])} ms`,
      };
    }
  },
};

export const longChain: Row = {
  needs: [],
  async *measure(rig) {
    const { client, request, first, usedMs } = await busyFleet(rig);
    let last = first;
    const extendBy = (count: number): Promise<number> =>
      usedMs(() => times(count, async () => (last = await client.submitTask({ ...request, after: [last.id] }))));
    const stopHead = (id: string): Promise<number> =>
      usedMs(async () => {
        await client.stopTask(id);
        assert.equal((await client.task(last.id, { waitSeconds: 60 })).status, 'skipped');
      });
    /** For each task that is skipped. As in `first`'s chain, the head is running. */
    async function skipInChainOf(length: number): Promise<number> {
      const head = (last = await client.submitTask(request));
      await eventually(async () => assert.equal((await client.task(head.id)).status, 'running'));
      await extendBy(length - 1);
      return (await stopHead(head.id)) / (length - 1);
    }

    await extendBy(100);
    const earlyMs = (await extendBy(100)) / 100;
    await extendBy(LIMITS.tasksPerChain - 301);
    const lateMs = (await extendBy(100)) / 100;
    yield {
      measure: "The hub's processor time to add a task to a chain of 1,000, against one of 100",
      value: lateMs / earlyMs,
      unit: '×',
      must: 2,
      beside: `${rounded(lateMs)} ms and ${rounded(earlyMs)} ms`,
    };

    // The first stop would measure the compiler.
    await stopHead(first.id);
    const shortMs = (await times(TURNS, () => skipInChainOf(100))).reduce((sum, each) => sum + each) / TURNS;
    const longMs = await skipInChainOf(LIMITS.tasksPerChain);
    yield {
      measure: "The hub's processor time for each task skipped when the head of a chain of 1,000 stops, against 100",
      value: longMs / shortMs,
      unit: '×',
      must: 2,
      beside: `${rounded(longMs)} ms and ${rounded(shortMs)} ms`,
    };
  },
};
