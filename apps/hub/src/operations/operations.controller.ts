import { Database } from '@leeway/database';
import { Controller, Get, Res } from '@nestjs/common';
import type { OpenAPIObject } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { Endpoint, FLEET_READERS } from '../access/endpoint.js';
import { RedisConnections } from '../platform/redis.js';
import { Refusal } from '../platform/refusal.js';
import { Metrics, METRICS_CONTENT_TYPE } from './metrics.js';
import { OpenApiDocument } from './openapi-document.js';

const healthSchema = z.object({ status: z.literal('ok') });
type Health = z.infer<typeof healthSchema>;

const READY_WITHIN_MS = 2000;

/** A frozen server neither answers nor hangs up. */
async function mustAnswer(server: string, asking: Promise<unknown> | undefined): Promise<void> {
  const answered = Promise.resolve(asking).then(
    () => true,
    () => false,
  );
  if (await Promise.race([answered, sleep(READY_WITHIN_MS, false, { ref: false })])) return;
  throw new Refusal('unavailable', `The hub cannot reach ${server}.`);
}

@Controller()
export class OperationsController {
  constructor(
    private readonly database: Database,
    private readonly redis: RedisConnections,
    private readonly openApi: OpenApiDocument,
    private readonly metrics: Metrics,
  ) {}

  @Get('healthz')
  @Endpoint({ summary: 'The hub is running', allow: 'anyone', answer: healthSchema })
  health(): Health {
    return { status: 'ok' };
  }

  @Get('readyz')
  @Endpoint({
    summary: 'The hub reaches its database, and Redis if it uses one',
    allow: 'anyone',
    answer: healthSchema,
  })
  async readiness(): Promise<Health> {
    await Promise.all([
      mustAnswer('its database', this.database.$queryRaw`SELECT 1`),
      mustAnswer('Redis', this.redis.publisher?.ping()),
    ]);
    return { status: 'ok' };
  }

  @Get('metrics')
  @Endpoint({ summary: "The fleet's figures, as Prometheus text", allow: FLEET_READERS, status: 200 })
  async scrape(@Res({ passthrough: true }) reply: FastifyReply): Promise<string> {
    const text = await this.metrics.scrape();
    reply.type(METRICS_CONTENT_TYPE);
    return text;
  }

  @Get('v1/openapi.json')
  @Endpoint({ summary: 'This document', allow: FLEET_READERS, answer: z.looseObject({ openapi: z.string() }) })
  document(): OpenAPIObject {
    return this.openApi.get();
  }
}
