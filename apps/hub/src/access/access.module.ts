import { Module } from '@nestjs/common';
import { APP_GUARD, APP_INTERCEPTOR } from '@nestjs/core';
import { AccessController } from './access.controller.js';
import { AccessGuard } from './access.guard.js';
import { Authenticator } from './authenticator.js';
import { HostRules } from './host-rules.js';
import { IdempotencyInterceptor } from './idempotency.interceptor.js';
import { SignInLimiter } from './sign-in-limiter.js';
import { SingleUseKeys } from './single-use-keys.js';
import { Tokens } from './tokens.service.js';

@Module({
  controllers: [AccessController],
  providers: [
    Authenticator,
    HostRules,
    SignInLimiter,
    SingleUseKeys,
    Tokens,
    { provide: APP_GUARD, useClass: AccessGuard },
    { provide: APP_INTERCEPTOR, useClass: IdempotencyInterceptor },
  ],
  exports: [Authenticator, HostRules, SingleUseKeys, Tokens],
})
export class AccessModule {}
