import type { LoggerService } from '@nestjs/common';
import type { Level, Logger } from 'pino';

/** Nest's commentary on starting up. A failure there is thrown too, and said once by whoever catches it. */
const FRAMEWORK = new Set([
  'NestFactory',
  'InstanceLoader',
  'RoutesResolver',
  'RouterExplorer',
  'NestApplication',
  'WebSocketsController',
]);

export function nestLogger(logger: Logger): LoggerService {
  const at =
    (level: Level) =>
    (message: unknown, ...rest: unknown[]): void => {
      // A context is a class's name, which the bundler may have begun with an underscore or ended with a number.
      const context = String(rest.at(-1)).replace(/^_|\d+$/g, '');
      if (FRAMEWORK.has(context)) return;
      if (message instanceof Error) logger[level]({ context, err: message }, message.message);
      else logger[level]({ context }, String(message));
    };
  return { debug: at('debug'), log: at('info'), warn: at('warn'), error: at('error') };
}
