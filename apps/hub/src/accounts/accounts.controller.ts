import * as Api from '@leeway/protocol';
import { Body, Controller, Delete, Get, Header, Param, Patch, Put, Query } from '@nestjs/common';
import { Endpoint, FLEET_READERS, OWNER } from '../access/endpoint.js';
import { AccountsService } from './accounts.service.js';
import { RankingService } from './ranking.service.js';

const JSON_TYPE = 'application/json; charset=utf-8';

@Controller('v1')
export class AccountsController {
  constructor(
    private readonly ranking: RankingService,
    private readonly accounts: AccountsService,
  ) {}

  @Get('worker-accounts')
  @Header('Content-Type', JSON_TYPE)
  @Endpoint({ summary: 'Rank every account', allow: FLEET_READERS, answer: Api.workerAccountsSchema })
  workerAccounts(@Query({ schema: Api.accountsQuerySchema }) { machine }: Api.AccountsQuery): Promise<Buffer> {
    return this.ranking.json('workerAccounts', machine);
  }

  @Get('usage')
  @Header('Content-Type', JSON_TYPE)
  @Endpoint({ summary: "Rank every account, with each window's pace", allow: FLEET_READERS, answer: Api.usageSchema })
  usage(@Query({ schema: Api.accountsQuerySchema }) { machine }: Api.AccountsQuery): Promise<Buffer> {
    return this.ranking.json('usage', machine);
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
