import { type Report, type ReportReceipt, reportSchema } from '@leeway/protocol';
import { MessageBody } from '@nestjs/websockets';
import { AgentGateway, AgentRequest, MachineId } from '../sockets/agent-requests.js';
import { ReportsService } from './reports.service.js';

@AgentGateway()
export class ReportsGateway {
  constructor(private readonly reports: ReportsService) {}

  @AgentRequest('report')
  take(@MachineId() machineId: string, @MessageBody({ schema: reportSchema }) report: Report): Promise<ReportReceipt> {
    return this.reports.take(machineId, report, 'socket');
  }
}
