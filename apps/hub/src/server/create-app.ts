import { LIMITS } from '@leeway/protocol';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyInstance, FastifyReply } from 'fastify';
import type { Logger } from 'pino';
import { HostRules } from '../access/host-rules.js';
import { HubModule } from '../hub.module.js';
import { OpenApiDocument } from '../operations/openapi-document.js';
import type { Platform } from '../platform/platform.module.js';
import { sendProblem } from '../platform/problem.filter.js';
import { problemOf } from '../platform/problem.js';
import { SocketAdapter } from '../sockets/socket-adapter.js';
import { serveConsole } from './console-files.js';
import { nestLogger } from './nest-logger.js';
import type { TlsIdentity } from './tls.js';

export async function createApp(
  platform: Platform,
  tls: TlsIdentity | null,
  logger: Logger,
): Promise<NestFastifyApplication> {
  const adapter = new FastifyAdapter({
    bodyLimit: LIMITS.bodyBytes,
    forceCloseConnections: true,
    // Room for a name whose every character is escaped.
    routerOptions: { maxParamLength: 12 * LIMITS.nameCharacters },
    frameworkErrors: (error: Error, _request: unknown, reply: FastifyReply) => sendProblem(reply, problemOf(error)),
    ...(tls && { https: tls }),
  });
  const app = await NestFactory.create<NestFastifyApplication>(HubModule.on(platform), adapter, {
    logger: nestLogger(logger),
    abortOnError: false,
    bodyParser: false,
  });
  const server = adapter.getInstance<FastifyInstance>();
  const hostRules = app.get(HostRules);
  server.decorateRequest('caller', null);
  server.decorateRequest('remember', null);
  server.decorateRequest('bodyText', '');
  server.addHook('onRequest', (request, reply, proceed) => {
    const objection = hostRules.objection(request.headers);
    if (objection) sendProblem(reply, problemOf(objection));
    else proceed();
  });
  acceptOnlyJson(server);
  await serveConsole(server, platform.config.assetsFolder);
  app.get(OpenApiDocument).describe(app);
  return app.useWebSocketAdapter(new SocketAdapter(app));
}

/** Many clients label every request as JSON, so an empty body is taken for none. */
function acceptOnlyJson(server: FastifyInstance): void {
  const parseJson = server.getDefaultJsonParser('error', 'error');
  server.removeAllContentTypeParsers();
  server.addContentTypeParser<string>(
    ['application/json', 'application/merge-patch+json'],
    { parseAs: 'string' },
    (request, text, done) => {
      request.bodyText = text;
      if (text === '') done(null);
      else void parseJson(request, text, done);
    },
  );
}
