import { Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { AccessController } from './access.controller.js';
import { AccessGuard } from './access.guard.js';
import { AnswerRetention } from './answer-retention.js';
import { Authenticator } from './authenticator.js';
import { HostRules } from './host-rules.js';
import { SignInLimiter } from './sign-in-limiter.js';
import { SingleUseKeys } from './single-use-keys.js';
import { Tokens } from './tokens.service.js';

@Module({
  controllers: [AccessController],
  providers: [
    AnswerRetention,
    Authenticator,
    HostRules,
    SignInLimiter,
    SingleUseKeys,
    Tokens,
    { provide: APP_GUARD, useClass: AccessGuard },
  ],
  exports: [Authenticator, HostRules, SingleUseKeys, Tokens],
})
export class AccessModule {}
