import * as Api from '@leeway/protocol';
import { Body, Controller } from '@nestjs/common';
import { type Caller, CallerOf } from '../access/caller.js';
import { Endpoint } from '../access/endpoint.js';
import { IdempotentPost } from '../access/idempotent-post.js';
import { ReportsService } from './reports.service.js';

@Controller('v1/reports')
export class ReportsController {
  constructor(private readonly reports: ReportsService) {}

  @IdempotentPost()
  @Endpoint({ summary: "Report a machine's profiles and usage", allow: ['machine'], answer: Api.reportReceiptSchema })
  post(@CallerOf() caller: Caller, @Body({ schema: Api.reportSchema }) report: Api.Report): Promise<Api.ReportReceipt> {
    return this.reports.take(caller.machineId ?? '', report, 'post');
  }
}
