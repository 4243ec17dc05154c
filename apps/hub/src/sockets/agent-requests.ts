import type { Acknowledgement, AgentRequests } from '@leeway/protocol';
import {
  applyDecorators,
  type ArgumentsHost,
  type CallHandler,
  Catch,
  createParamDecorator,
  type ExceptionFilter,
  type ExecutionContext,
  type NestInterceptor,
  UseFilters,
  UseInterceptors,
} from '@nestjs/common';
import { SubscribeMessage, WebSocketGateway } from '@nestjs/websockets';
import { map, type Observable } from 'rxjs';
import { problemOf } from '../platform/problem.js';
import type { CallerSocket } from './socket-guard.js';

class AcknowledgeAnswer implements NestInterceptor {
  intercept(_context: ExecutionContext, next: CallHandler<unknown>): Observable<Acknowledgement<unknown>> {
    return next.handle().pipe(map((answer) => ({ ok: true, answer: answer ?? null })));
  }
}

/** A handler that throws would otherwise leave the agent waiting for its timeout. */
@Catch()
class AcknowledgeProblem implements ExceptionFilter {
  catch(thrown: unknown, host: ArgumentsHost): void {
    const refusal: Acknowledgement<never> = { ok: false, problem: problemOf(thrown) };
    host.getArgByIndex<((answer: unknown) => void) | undefined>(2)?.(refusal);
  }
}

/** Marks a class whose methods answer agents. Only a machine's token gets into their namespace. */
export function AgentGateway(): ClassDecorator {
  return WebSocketGateway({ namespace: '/agents' });
}

/** What the method returns, or the refusal it throws, is the acknowledgement. Take the body with `@MessageBody({ schema })`. */
export function AgentRequest(name: keyof AgentRequests): MethodDecorator {
  return applyDecorators(SubscribeMessage(name), UseInterceptors(AcknowledgeAnswer), UseFilters(AcknowledgeProblem));
}

/** The asking machine, from its token. */
export const MachineId = createParamDecorator(
  (_: unknown, context: ExecutionContext) => context.switchToWs().getClient<CallerSocket>().data.caller.machineId,
);
