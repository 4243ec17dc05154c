import { HubRefusal } from '@leeway/client';
import { UserError } from '@leeway/home/user-error';
import { inLocalTime } from '@leeway/protocol/clock-times';
import { CommanderError } from 'commander';
import { note } from './terminal/output.js';
import { plainText } from './terminal/plain.js';

const FAILURE = 1;
const MISUSE = 2;

/** Says what went wrong on stderr, and gives the exit status. Only a bug shows a stack. */
export function reportFailure(error: unknown): number {
  // Commander has already printed its help or its complaint.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : MISUSE;
  if (error instanceof HubRefusal) {
    console.error(plainText(inLocalTime(error.message, Date.now())));
    for (const { label, name = label, reason } of error.problem.accounts ?? []) {
      if (!error.message.includes(reason)) note(`  ${name}: ${reason}`);
    }
    return error.problem.code === 'invalid_request' ? MISUSE : FAILURE;
  }
  console.error(error instanceof UserError ? plainText(error.message) : error);
  return FAILURE;
}
