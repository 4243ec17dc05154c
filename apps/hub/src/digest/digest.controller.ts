import * as Api from '@leeway/protocol';
import { Controller, Get, Query } from '@nestjs/common';
import { type Caller, CallerOf } from '../access/caller.js';
import { Endpoint, FLEET_READERS } from '../access/endpoint.js';
import { DigestService } from './digest.service.js';

@Controller('v1/digest')
export class DigestController {
  constructor(private readonly digests: DigestService) {}

  @Get()
  @Endpoint({ summary: 'What has happened since a time', allow: FLEET_READERS, answer: Api.digestSchema })
  digest(
    @CallerOf() { leadId }: Caller,
    @Query({ schema: Api.digestQuerySchema }) { since }: Api.DigestQuery,
  ): Promise<Api.Digest> {
    return this.digests.since(since, leadId);
  }
}
