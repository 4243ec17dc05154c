import { Injectable } from '@nestjs/common';
import { type Logger, pino } from 'pino';
import { AgentOptions } from './agent-options.js';

@Injectable()
export class Log {
  private readonly logger: Logger;

  constructor(options: AgentOptions) {
    this.logger = options.logger ?? pino({ level: 'silent' });
  }

  info(message: string, fields: object = {}): void {
    this.logger.info(fields, message);
  }

  warn(message: string, fields: object = {}): void {
    this.logger.warn(fields, message);
  }

  /** For work that nothing awaits: its failure is logged, and never ends the agent. */
  failuresOf(what: string, work: Promise<unknown>): void {
    work.catch((error: unknown) => this.logger.error({ err: error }, `${what} failed`));
  }
}
