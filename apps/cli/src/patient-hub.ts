import { type HubClient, HubRefusal } from '@leeway/client';
import { Unreachable } from '@leeway/client/connection-errors';
import { durationWords } from '@leeway/protocol/durations';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect } from './connect.js';
import { note } from './terminal/output.js';

const RETRY_MS = 1000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** The longest that one request asks to be held. */
export const WAIT_SECONDS = 30;

function mayPass(error: unknown): error is Error {
  return error instanceof Unreachable || (error instanceof HubRefusal && error.problem.code === 'unavailable');
}

/** For following and waiting, which go on across a restart of the hub. */
export class PatientHub {
  private client: HubClient | undefined;

  async ask<Answer>(request: (client: HubClient) => Promise<Answer>): Promise<Answer> {
    for (let failures = 0; ; failures++) {
      try {
        return await request((this.client ??= await connect()));
      } catch (error) {
        if (!mayPass(error)) throw error;
        if (failures === 0) note('The hub cannot be reached. Waiting for it to come back.');
        // It may come back on another port.
        this.client = undefined;
        await sleep(RETRY_MS);
      }
    }
  }
}

/** Fails the command if it is still waiting by then. */
export function giveUpAfter(seconds: number | undefined): void {
  if (seconds === undefined) return;
  const giveUp = (): void => {
    note(`Stopped waiting after ${durationWords(seconds * 1000)}.`);
    process.exit(1);
  };
  setTimeout(giveUp, Math.min(seconds * 1000, LONGEST_TIMER_MS)).unref();
}
