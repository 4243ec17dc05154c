import * as Api from '@leeway/protocol';
import { Body, Controller, Req } from '@nestjs/common';
import { type Caller, CallerOf } from '../access/caller.js';
import { Endpoint } from '../access/endpoint.js';
import { IdempotentPost } from '../access/idempotent-post.js';
import { ReportsService } from './reports.service.js';

@Controller('v1/reports')
export class ReportsController {
  constructor(private readonly reports: ReportsService) {}

  @IdempotentPost()
  @Endpoint({ summary: "Report a machine's profiles and usage", allow: ['machine'], answer: Api.reportReceiptSchema })
  async post(
    @CallerOf() caller: Caller,
    @Body({ schema: Api.reportSchema }) report: Api.Report,
    @Req() { body }: { body: object },
  ): Promise<Api.ReportReceipt> {
    const receipt = await this.reports.take(caller.machineId ?? '', report, 'post');
    const skippedHarnesses = Api.unknownHarnessesIn(body);
    return skippedHarnesses.length > 0 ? { ...receipt, skippedHarnesses } : receipt;
  }
}
