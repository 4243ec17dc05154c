import type { HubClient } from '@leeway/client';
import type { Task } from '@leeway/protocol';
import { clientFor } from '../connect.js';
import type { Lifetime } from '../serving/lifetime.js';
import { until } from '../serving/until.js';
import { ERRANDS, LEADS, NIGHT, OPENING, PROLOGUE, REPLY, type Scene, SOMEDAY } from './scenes.js';

const PROLOGUE_MS = 60_000;
const CURTAIN_MS = 10_000;
const ERRAND_EVERY_MS = 30_000;
const MOST_UNFINISHED = 20;

async function unfinished(owner: HubClient): Promise<Task[]> {
  return (await owner.tasks({ status: 'unfinished' })).tasks;
}

/** Tasks outlive their agents, so the demo has to stop its own. */
async function stopEveryTask(owner: HubClient): Promise<void> {
  await Promise.allSettled((await unfinished(owner)).map(({ id }) => owner.stopTask(id)));
  await until(async () => (await unfinished(owner)).length === 0, CURTAIN_MS);
}

/** Has the leads submit their work, through the same API as real ones. */
export async function play(url: string, owner: HubClient, { keep, signal }: Lifetime): Promise<void> {
  const leads = new Map<string, HubClient>();
  for (const name of LEADS) leads.set(name, clientFor({ url, token: (await owner.createLead({ name })).token }));
  const submit = async ({ lead, parts }: Scene): Promise<void> => {
    await leads.get(lead)?.submitBatch({ parts });
  };
  const allEnded = (): Promise<unknown> =>
    until(async () => (await unfinished(owner)).length === 0, PROLOGUE_MS, signal);
  keep({ stop: () => stopEveryTask(owner).catch(() => undefined) });

  await owner.runRound();
  for (const scene of PROLOGUE) await submit(scene);
  const [first] = (await owner.submitBacklog(NIGHT)).items;
  await allEnded();
  if (first?.taskId) await owner.replyToTask(first.taskId, { prompt: REPLY });
  await allEnded();
  for (const scene of OPENING) await submit(scene);
  await owner.submitBacklog(SOMEDAY);
  await until(
    async () => (await unfinished(owner)).every(({ status, waiting }) => status === 'running' || waiting),
    PROLOGUE_MS,
    signal,
  );

  let played = 0;
  const runErrand = async (): Promise<void> => {
    const scenes = [...ERRANDS, ...ERRANDS, ...ERRANDS, ...OPENING.slice(0, -1)];
    const scene = scenes[played % scenes.length];
    if (!scene || (await unfinished(owner)).length + scene.parts.length > MOST_UNFINISHED) return;
    played++;
    await submit(scene);
  };
  // The person may have held the account or drained the machine that an errand asks for.
  const errands = setInterval(() => void runErrand().catch(() => undefined), ERRAND_EVERY_MS);
  keep({ stop: () => clearInterval(errands) });
}
