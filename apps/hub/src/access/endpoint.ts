import type { TokenKind } from '@leeway/protocol';
import { applyDecorators, HttpCode, SetMetadata } from '@nestjs/common';
import { ApiBearerAuth, ApiExtension, ApiOperation, ApiResponse, getSchemaPath } from '@nestjs/swagger';
import type { z } from 'zod';

export type Audience = readonly TokenKind[] | 'anyone';

export const OWNER: Audience = ['owner'];
export const OWNER_OR_LEAD: Audience = ['owner', 'lead'];
/** Everyone who may look at the fleet. */
export const FLEET_READERS: Audience = ['owner', 'lead', 'reader'];

export const AUDIENCE = Symbol('audience');

interface EndpointOptions {
  summary: string;
  allow: Audience;
  /** Without one, the route answers 204. */
  answer?: z.ZodType;
  /** 201 for a route that creates. */
  status?: number;
}

/** Opens a route to its audience and describes it. A route without this is closed to everyone. */
export function Endpoint({ summary, allow, answer, status = answer ? 200 : 204 }: EndpointOptions): MethodDecorator {
  return applyDecorators(
    SetMetadata(AUDIENCE, allow),
    HttpCode(status),
    ApiOperation({ summary }),
    ApiExtension('x-tokens', allow),
    ApiResponse({ status, description: summary, standardSchema: answer }),
    ApiResponse({
      status: 'default',
      description: 'A refusal',
      content: { 'application/problem+json': { schema: { $ref: getSchemaPath('Problem') } } },
    }),
    ...(allow === 'anyone' ? [] : [ApiBearerAuth()]),
  );
}
