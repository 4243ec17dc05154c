import * as Api from '@leeway/protocol';
import { Controller, Get, Param } from '@nestjs/common';
import { Endpoint, FLEET_READERS } from '../access/endpoint.js';
import { History } from './history.service.js';
import { WeekAheadService } from './week-ahead.service.js';

@Controller('v1')
export class HistoryController {
  constructor(
    private readonly history: History,
    private readonly weekAhead: WeekAheadService,
  ) {}

  @Get('week-ahead')
  @Endpoint({
    summary: 'Where each account will run out or lose quota, and when spare work would start',
    allow: FLEET_READERS,
    answer: Api.weekAheadSchema,
  })
  ahead(): Promise<Api.WeekAhead> {
    return this.weekAhead.whole();
  }

  @Get('worker-accounts/:id/history')
  @Endpoint({
    summary: "An account's readings, forecasts and ended windows",
    allow: FLEET_READERS,
    answer: Api.accountHistorySchema,
  })
  of(@Param('id', { schema: Api.idSchema }) idOrLabel: string): Promise<Api.AccountHistory> {
    return this.history.of(idOrLabel);
  }
}
