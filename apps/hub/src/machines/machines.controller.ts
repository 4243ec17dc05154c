import * as Api from '@leeway/protocol';
import { Body, Controller, Get, Ip, Param, Patch, Query, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { type Caller, CallerOf } from '../access/caller.js';
import { Endpoint, FLEET_READERS, OWNER } from '../access/endpoint.js';
import { IdempotentPost } from '../access/idempotent-post.js';
import { type Remember, RememberOf } from '../access/remember.js';
import { MachinesService } from './machines.service.js';

@Controller('v1')
export class MachinesController {
  constructor(private readonly machines: MachinesService) {}

  @IdempotentPost('join-keys')
  @Endpoint({ summary: 'Make a key that links one machine', allow: OWNER, answer: Api.joinKeySchema, status: 201 })
  createJoinKey(@Req() request: FastifyRequest): Promise<Api.JoinKey> {
    return this.machines.createJoinKey(request.socket.localPort ?? 0);
  }

  @IdempotentPost('machines')
  @Endpoint({
    summary: 'Spend a join key to link a machine',
    allow: 'anyone',
    answer: Api.joinedMachineSchema,
    status: 201,
  })
  join(
    @Body({ schema: Api.joinRequestSchema }) request: Api.JoinRequest,
    @Ip() address: string,
    @RememberOf() remember: Remember<Api.JoinedMachine>,
  ): Promise<Api.JoinedMachine> {
    return this.machines.join(request, address, remember);
  }

  @Get('machines')
  @Endpoint({ summary: 'List machines by name', allow: FLEET_READERS, answer: Api.machineListSchema })
  list(@Query({ schema: Api.pageQuerySchema }) query: Api.PageQuery): Api.MachineList {
    return this.machines.list(query);
  }

  @Patch('machines/:id')
  @Endpoint({
    summary: 'Drain a machine, or give it work again',
    allow: ['owner', 'machine'],
    answer: Api.machineSchema,
  })
  change(
    @Param('id', { schema: Api.idSchema }) idOrName: string,
    @Body({ schema: Api.machinePatchSchema }) patch: Api.MachinePatch,
    @CallerOf() caller: Caller,
  ): Promise<Api.Machine> {
    return this.machines.change(idOrName, patch, caller);
  }
}
