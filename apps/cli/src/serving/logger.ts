import { UserError } from '@leeway/home/user-error';
import { levels, type Logger, pino } from 'pino';
import { note } from '../terminal/output.js';

function writeForPerson(line: string): void {
  const { time, msg = '', err } = JSON.parse(line) as { time: number; msg?: string; err?: { message?: string } };
  note(`${new Date(time).toTimeString().slice(0, 8)}  ${msg}${err?.message ? `: ${err.message}` : ''}`);
}

/** On stderr: sentences on a terminal, and JSON lines anywhere else. */
export function createLogger(name: string, usualLevel: 'info' | 'warn' | 'error'): Logger {
  const level = process.env.LEEWAY_LOG_LEVEL || usualLevel;
  const known = [...Object.keys(levels.values), 'silent'];
  if (!known.includes(level)) throw new UserError(`LEEWAY_LOG_LEVEL must be one of ${known.join(', ')}.`);
  return pino({ name, level }, process.stderr.isTTY ? { write: writeForPerson } : process.stderr);
}

/** One failed piece of background work must not end a hub or an agent. */
export function logUnhandledRejections(): void {
  const logger = createLogger('leeway', 'error');
  process.on('unhandledRejection', (error) => logger.error({ err: error }, 'Background work failed'));
}
