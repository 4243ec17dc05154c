import * as Api from '@leeway/protocol';
import { MessageBody } from '@nestjs/websockets';
import { Lifecycle } from '../lifecycle/lifecycle.js';
import { TaskLogs } from '../logs/task-logs.js';
import { Clock } from '../platform/clock.js';
import { AgentGateway, AgentRequest, MachineId } from '../sockets/agent-requests.js';
import { applyUpdates } from './attempt-reports.js';
import { OrdersService } from './orders.service.js';
import { Recounts } from './recounts.js';

@AgentGateway()
export class OrdersGateway {
  constructor(
    private readonly orders: OrdersService,
    private readonly recounts: Recounts,
    private readonly lifecycle: Lifecycle,
    private readonly logs: TaskLogs,
    private readonly clock: Clock,
  ) {}

  @AgentRequest('orders')
  async giveOrders(
    @MachineId() machineId: string,
    @MessageBody({ schema: Api.ordersRequestSchema }) { known }: Api.OrdersRequest,
  ): Promise<Api.Orders> {
    return (await this.recounts.ordersInstead(machineId)) ?? this.orders.for(machineId, new Set(known));
  }

  @AgentRequest('attempts.update')
  update(
    @MachineId() machineId: string,
    @MessageBody({ schema: Api.attemptUpdatesSchema }) updates: Api.AttemptUpdates,
  ): Promise<void> {
    const receivedAtMs = this.clock.nowMs();
    return this.lifecycle.change((change) => applyUpdates(change, machineId, updates, receivedAtMs));
  }

  @AgentRequest('attempts.recount')
  recount(
    @MachineId() machineId: string,
    @MessageBody({ schema: Api.recountSchema }) recount: Api.Recount,
  ): Promise<{ stop: string[] }> {
    return this.recounts.take(machineId, recount);
  }

  @AgentRequest('attempt.log')
  log(
    @MachineId() machineId: string,
    @MessageBody({ schema: Api.logAppendSchema }) slice: Api.LogAppend,
  ): Promise<{ nextOffset: number }> {
    return this.logs.append(machineId, slice);
  }
}
