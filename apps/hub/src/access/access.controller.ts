import { VERSION } from '@leeway/home/version';
import * as Api from '@leeway/protocol';
import { Body, Controller, Delete, Get, Ip, Param, Query } from '@nestjs/common';
import { Clock } from '../platform/clock.js';
import { HubConfig } from '../platform/hub-config.js';
import { type Caller, CallerOf } from './caller.js';
import { Endpoint, OWNER } from './endpoint.js';
import { IdempotentPost } from './idempotent-post.js';
import { type Remember, RememberOf } from './remember.js';
import { SingleUseKeys } from './single-use-keys.js';
import { Tokens } from './tokens.service.js';

const CONSOLE_SIGN_IN_MS = 30 * Api.DAY_MS;

@Controller('v1')
export class AccessController {
  constructor(
    private readonly tokens: Tokens,
    private readonly keys: SingleUseKeys,
    private readonly config: HubConfig,
    private readonly clock: Clock,
  ) {}

  @Get('me')
  @Endpoint({ summary: 'Whose token this is', allow: Api.tokenKindSchema.options, answer: Api.whoAmISchema })
  whoAmI(@CallerOf() { tokenId, kind, name, leadId }: Caller): Api.WhoAmI {
    const hub = { version: VERSION, now: this.clock.now().toISOString(), simulated: this.config.simulated };
    return { tokenId, kind, name, leadId, hub };
  }

  @Get('tokens')
  @Endpoint({ summary: 'List tokens, without their secrets', allow: OWNER, answer: Api.tokenListSchema })
  list(@Query({ schema: Api.pageQuerySchema }) query: Api.PageQuery): Promise<Api.TokenList> {
    return this.tokens.list(query);
  }

  @IdempotentPost('tokens')
  @Endpoint({ summary: 'Make an owner or reader token', allow: OWNER, answer: Api.issuedTokenSchema, status: 201 })
  create(
    @Body({ schema: Api.tokenRequestSchema }) request: Api.TokenRequest,
    @RememberOf() remember: Remember<Api.IssuedToken>,
  ): Promise<Api.IssuedToken> {
    return this.tokens.create(request, remember);
  }

  @Delete('tokens/:id')
  @Endpoint({ summary: 'Revoke a token and drop its sockets', allow: OWNER })
  revoke(@Param('id', { schema: Api.idSchema }) id: string): Promise<void> {
    return this.tokens.revoke(id);
  }

  @IdempotentPost('sign-in-keys')
  @Endpoint({ summary: 'Make a key that signs one browser in', allow: OWNER, answer: Api.keySchema, status: 201 })
  createSignInKey(): Promise<Api.Key> {
    return this.keys.create('sign-in');
  }

  @IdempotentPost('sign-ins')
  @Endpoint({ summary: 'Spend a sign-in key on a token', allow: 'anyone', answer: Api.issuedTokenSchema, status: 201 })
  signIn(
    @Body({ schema: Api.signInRequestSchema }) { key }: Api.SignInRequest,
    @Ip() address: string,
    @RememberOf() remember: Remember<Api.IssuedToken>,
  ): Promise<Api.IssuedToken> {
    const expiresAt = new Date(this.clock.nowMs() + CONSOLE_SIGN_IN_MS);
    return this.keys.spend('sign-in', key, address, async (tx) =>
      remember(tx, await this.tokens.issue({ kind: 'owner', name: 'Console', expiresAt }, tx)),
    );
  }

  @IdempotentPost('login-keys')
  @Endpoint({
    summary: 'Make a key that logs the owner in on one machine',
    allow: OWNER,
    answer: Api.keySchema,
    status: 201,
  })
  createLoginKey(): Promise<Api.Key> {
    return this.keys.create('login');
  }

  /** The token is tied to the machine, so that removing a lost laptop revokes it too. */
  @IdempotentPost('logins')
  @Endpoint({
    summary: "Spend a login key on an owner's token",
    allow: ['machine'],
    answer: Api.issuedTokenSchema,
    status: 201,
  })
  logIn(
    @Body({ schema: Api.signInRequestSchema }) { key }: Api.SignInRequest,
    @CallerOf() { name, machineId }: Caller,
    @Ip() address: string,
    @RememberOf() remember: Remember<Api.IssuedToken>,
  ): Promise<Api.IssuedToken> {
    const grant = { kind: 'owner', name: `Login on ${name}`, machineId: machineId ?? undefined } as const;
    return this.keys.spend('login', key, address, async (tx) => remember(tx, await this.tokens.issue(grant, tx)));
  }
}
