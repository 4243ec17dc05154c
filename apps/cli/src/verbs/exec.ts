import { setTimeout as sleep } from 'node:timers/promises';
import type { Lease } from '@leeway/client/local-agent';
import { UserError } from '@leeway/home/user-error';
import type { SlotAnswer, SlotRequest } from '@leeway/protocol';
import { durationWords, SECOND_MS } from '@leeway/protocol/durations';
import { LIMITS } from '@leeway/protocol/limits';
import { type Command, InvalidArgumentError } from 'commander';
import { runInForeground } from '../foreground.js';
import { localAgent } from '../local-agent.js';
import { note } from '../terminal/output.js';

const DEFAULT_WAIT_SECONDS = 600;

export const examples = ['leeway exec -- npm test', 'leeway exec --wait 30 -- cargo build --release'];

export function define(command: Command): void {
  command
    .argument('<command...>', 'the program and its arguments, after --')
    .option('--wait <seconds>', 'give up if there is no room by then', parseWait, DEFAULT_WAIT_SECONDS)
    .passThroughOptions()
    .action(async ([program = '', ...args]: string[], { wait }: { wait: number }) => {
      if (program === '') command.error('error: the command must start with a program');
      const lease = await takeSlot(wait);
      void keepHolding(lease);
      process.exitCode = await runInForeground(program, args, { ...process.env, LEEWAY_COMMAND_SLOT: lease.answer });
    });
}

function parseWait(written: string): number {
  if (/^\d+$/.test(written) && Number(written) <= LIMITS.slotWaitSeconds) return Number(written);
  throw new InvalidArgumentError(`Give whole seconds, from 0 to ${LIMITS.slotWaitSeconds}.`);
}

async function takeSlot(waitSeconds: number): Promise<Lease<string>> {
  let lease = await askForSlot(0);
  if (lease.answer.slot === null && waitSeconds > 0) {
    note(lease.answer.words);
    lease = await askForSlot(waitSeconds);
  }
  const { answer } = lease;
  if (answer.slot !== null) return { ...lease, answer: answer.slot };
  const waited = durationWords(waitSeconds * SECOND_MS);
  throw new UserError(`Not started after ${waited}. ${answer.words}. Try again, or give a longer --wait.`);
}

/** Tells each agent that starts while the command runs. It never keeps this process alive, whose exit frees the slot. */
async function keepHolding(first: Lease<string>): Promise<never> {
  const request: SlotRequest = { waitSeconds: 0, held: first.answer };
  for (let lease: Lease<unknown> | null = first; ;) {
    lease?.unref();
    await lease?.ended;
    await sleep(SECOND_MS, null, { ref: false });
    lease = await leaseSlot(request).catch(() => null);
  }
}

function leaseSlot(request: SlotRequest): Promise<Lease<SlotAnswer>> {
  return localAgent().lease('/commands', request);
}

async function askForSlot(waitSeconds: number): Promise<Lease<SlotAnswer>> {
  const request: SlotRequest = { waitSeconds, inside: process.env.LEEWAY_COMMAND_SLOT || undefined };
  const lease = await leaseSlot(request);
  if (lease.answer.slot === null) lease.release();
  return lease;
}
