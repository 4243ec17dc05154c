import * as Api from '@leeway/protocol';
import { Body, Controller, Delete, Get, Param, Patch, Put, Query, Res } from '@nestjs/common';
import { ApiNotModifiedResponse } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { Endpoint, FLEET_READERS, OWNER, OWNER_OR_LEAD } from '../access/endpoint.js';
import { IdempotentPost } from '../access/idempotent-post.js';
import { AccountsService } from './accounts.service.js';
import { RankingService } from './ranking.service.js';
import { RefreshService } from './refresh.service.js';
import { sendTagged, taggedJson } from './tagged-json.js';

const NOT_MODIFIED = { description: 'It means the same as the answer whose ETag was sent in If-None-Match' };

@Controller('v1')
export class AccountsController {
  constructor(
    private readonly ranking: RankingService,
    private readonly accounts: AccountsService,
    private readonly refreshing: RefreshService,
  ) {}

  @Get('worker-accounts')
  @ApiNotModifiedResponse(NOT_MODIFIED)
  @Endpoint({ summary: 'Rank every account', allow: FLEET_READERS, answer: Api.workerAccountsSchema })
  async workerAccounts(
    @Query({ schema: Api.accountsQuerySchema }) { machine }: Api.AccountsQuery,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    sendTagged(reply, await this.ranking.json('workerAccounts', machine));
  }

  @Get('usage')
  @ApiNotModifiedResponse(NOT_MODIFIED)
  @Endpoint({ summary: "Rank every account, with each window's pace", allow: FLEET_READERS, answer: Api.usageSchema })
  async usage(
    @Query({ schema: Api.usageQuerySchema }) { machine, model }: Api.UsageQuery,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const { ranking } = this;
    sendTagged(
      reply,
      model ? taggedJson(await ranking.forModel(model, machine)) : await ranking.json('usage', machine),
    );
  }

  @IdempotentPost('worker-accounts/refresh')
  @Endpoint({
    summary: 'Read the accounts now, where their vendors may be asked again',
    allow: OWNER_OR_LEAD,
    answer: Api.refreshedSchema,
  })
  refresh(@Body({ schema: Api.accountsQuerySchema }) { machine }: Api.AccountsQuery): Promise<Api.Refreshed> {
    return this.refreshing.refresh(machine);
  }

  @Patch('worker-accounts/:id')
  @Endpoint({ summary: 'Rename an account', allow: OWNER, answer: Api.accountSchema })
  rename(
    @Param('id', { schema: Api.idSchema }) idOrName: string,
    @Body({ schema: Api.accountPatchSchema }) { name }: Api.AccountPatch,
  ): Promise<Api.Account> {
    return this.accounts.rename(idOrName, name);
  }

  @Put('worker-accounts/:id/hold')
  @Endpoint({ summary: 'Set an account aside', allow: OWNER, answer: Api.accountSchema })
  hold(
    @Param('id', { schema: Api.idSchema }) idOrName: string,
    @Body({ schema: Api.holdRequestSchema }) request: Api.HoldRequest,
  ): Promise<Api.Account> {
    return this.accounts.hold(idOrName, request);
  }

  @Delete('worker-accounts/:id/hold')
  @Endpoint({ summary: 'Release a held account', allow: OWNER, answer: Api.accountSchema })
  release(@Param('id', { schema: Api.idSchema }) idOrName: string): Promise<Api.Account> {
    return this.accounts.release(idOrName);
  }

  @Patch('worker-accounts/:id/policy')
  @Endpoint({
    summary: 'Keep a share back, fence to folders or allow overage',
    allow: OWNER,
    answer: Api.accountSchema,
  })
  changePolicy(
    @Param('id', { schema: Api.idSchema }) idOrName: string,
    @Body({ schema: Api.accountPolicyPatchSchema }) patch: Api.AccountPolicyPatch,
  ): Promise<Api.Account> {
    return this.accounts.changePolicy(idOrName, patch);
  }
}
