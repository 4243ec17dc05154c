import { Database } from '@leeway/database';
import { Controller, Get } from '@nestjs/common';
import type { OpenAPIObject } from '@nestjs/swagger';
import { z } from 'zod';
import { Endpoint, FLEET_READERS } from '../access/endpoint.js';
import { RedisConnections } from '../platform/redis.js';
import { Refusal } from '../platform/refusal.js';
import { OpenApiDocument } from './openapi-document.js';

const healthSchema = z.object({ status: z.literal('ok') });
type Health = z.infer<typeof healthSchema>;

@Controller()
export class OperationsController {
  constructor(
    private readonly database: Database,
    private readonly redis: RedisConnections,
    private readonly openApi: OpenApiDocument,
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
    await this.database.$queryRaw`SELECT 1`.catch(() => {
      throw new Refusal('unavailable', 'The hub cannot reach its database.');
    });
    await this.redis.publisher?.ping().catch(() => {
      throw new Refusal('unavailable', 'The hub cannot reach Redis.');
    });
    return { status: 'ok' };
  }

  @Get('v1/openapi.json')
  @Endpoint({ summary: 'This document', allow: FLEET_READERS, answer: z.looseObject({ openapi: z.string() }) })
  document(): OpenAPIObject {
    return this.openApi.get();
  }
}
