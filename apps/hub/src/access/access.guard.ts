import { type CanActivate, type ExecutionContext, Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { Authenticator, refuseUnlessAmong } from './authenticator.js';
import type { Caller } from './caller.js';
import { type Audience, AUDIENCE } from './endpoint.js';

const BEARER = /^Bearer +(.+)$/i;

/** Every route is closed until its `Endpoint` says who may call it. */
@Injectable()
export class AccessGuard implements CanActivate {
  constructor(private readonly authenticator: Authenticator) {}

  canActivate(context: ExecutionContext): boolean | Promise<boolean> {
    // A socket is admitted once, when it connects.
    if (context.getType() !== 'http') return true;
    const audience = (Reflect.getMetadata(AUDIENCE, context.getHandler()) as Audience | undefined) ?? [];
    if (audience === 'anyone') return true;

    const request = context.switchToHttp().getRequest<FastifyRequest>();
    const admit = (caller: Caller): true => {
      refuseUnlessAmong(audience, caller);
      request.caller = caller;
      return true;
    };
    const caller = this.authenticator.callerOf(BEARER.exec(request.headers.authorization ?? '')?.[1], request.ip);
    return caller instanceof Promise ? caller.then(admit) : admit(caller);
  }
}
