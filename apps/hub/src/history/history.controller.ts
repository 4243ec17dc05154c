import * as Api from '@leeway/protocol';
import { Controller, Get, Param } from '@nestjs/common';
import { Endpoint, FLEET_READERS } from '../access/endpoint.js';
import { History } from './history.service.js';

@Controller('v1/worker-accounts')
export class HistoryController {
  constructor(private readonly history: History) {}

  @Get(':id/history')
  @Endpoint({
    summary: "An account's readings, forecasts and ended windows",
    allow: FLEET_READERS,
    answer: Api.accountHistorySchema,
  })
  of(@Param('id', { schema: Api.idSchema }) idOrLabel: string): Promise<Api.AccountHistory> {
    return this.history.of(idOrLabel);
  }
}
