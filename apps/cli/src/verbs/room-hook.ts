import { UserError } from '@leeway/home/user-error';
import type { RoomAnswer } from '@leeway/protocol';
import { SECOND_MS } from '@leeway/protocol/durations';
import type { Command } from 'commander';
import { localAgent } from '../local-agent.js';

const WAIT_SECONDS = 60;
const ANSWER_WITHIN_MS = (WAIT_SECONDS + 10) * SECOND_MS;

export const examples = ['leeway room-hook'];

export function define(command: Command): void {
  command.action(waitForRoom);
}

/**
 * Runs before each of a task's shell commands, and exits once there is room. It delays and never refuses:
 * the command may be the very one that frees the memory, and work goes on when the agent is away.
 */
async function waitForRoom(): Promise<void> {
  const agent = localAgent();
  const request = { method: 'POST', path: '/room', body: { waitSeconds: WAIT_SECONDS } } as const;
  // The harness describes the command on stdin, and should not find the pipe closed.
  process.stdin.resume();
  try {
    const answer = await agent.ask<RoomAnswer>(request, ANSWER_WITHIN_MS);
    if (!answer.open) console.error(`Going ahead after ${WAIT_SECONDS}s. ${answer.words}.`);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
  } finally {
    process.stdin.destroy();
  }
}
